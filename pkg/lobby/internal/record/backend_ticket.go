package record

import (
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

var backendTicketKind = txn.Register[BackendTicket](Schema, "order")

// BackendTicket is the backend's view of a ticket that it made, and has that ticket's id.
// It outlasts the ticket, so that the backend can learn what became of it.
type BackendTicket struct {
	codec.Unknown
	ID      string   `field:"1"`
	Request []byte   `field:"2"` // a hash, to tell a repeat from another request
	Mode    string   `field:"3"`
	Players []string `field:"4"`
	Since   int64    `field:"5"`

	Match    string `field:"6"` // the latest, which may have been called off
	Played   bool   `field:"7"` // that match became a game
	TimedOut bool   `field:"8"`

	// Over says that the ticket and its match had ended when the timer was last due. The
	// record is then deleted when the timer is next due.
	Over  bool `field:"9"`
	Timer `field:"10"`

	Modes []string `field:"11"` // if it asked for several
}

// Key implements [Record].
func (b *BackendTicket) Key() string { return backendTicketKind.Key(b.ID) }

// FindBackendTicket returns a backend ticket, or nil.
func (tx *Tx) FindBackendTicket(id string) *BackendTicket {
	return backendTicketKind.Find(tx.Tx, id)
}

// BackendTicketsOf returns the backend tickets of those tickets that have one.
func (tx *Tx) BackendTicketsOf(tickets ...Ticket) []*BackendTicket {
	var ids []string
	for _, t := range tickets {
		if t.FromBackend {
			ids = append(ids, t.ID)
		}
	}
	return backendTicketKind.GetAll(tx.Tx, ids)
}
