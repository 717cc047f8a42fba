package record

import (
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
)

// Seat is a player's place in a match.
type Seat struct {
	codec.Unknown
	Contact `field:"1"`
	Team    int     `field:"4"` // [NoTeam] for a spectator
	Rating  float64 `field:"5"`
	Left    bool    `field:"6"` // the player no longer points here
	Excused bool    `field:"7"` // lost their gateway during the check or the loading
	Payload []byte  `field:"8"` // for this player's eyes only; read it with [Tx.Payload]

	Role       string          `field:"9"`
	Attributes game.Attributes `field:"10"`
	Loaded     bool            `field:"11"`
	Replaced   bool            `field:"12"` // the player left, and another has their place
	Address    string          `field:"13"`
	// Earlier is the gateway that the player came from, late in the check or the loading.
	Earlier    string    `field:"14"`
	Backfilled bool      `field:"15"` // the player came into the running game from the queue, or by an invite
	Last       *LastGame `field:"16"` // before this one, for a rematch rule in backfill
	// Report is how the player says that the game came out: for each team, how many did better.
	Report []int `field:"17"`
}

// NoTeam is the team of a spectator's seat.
const NoTeam = -1

// Spectates reports whether the player only watches.
func (s *Seat) Spectates() bool { return s.Team == NoTeam }

// Vacate notes that the seat's player has left.
func (s *Seat) Vacate() { s.Left, s.Route, s.Address = true, relay.Route{}, "" }

// Seat returns a player's seat, or nil.
func (m *Match) Seat(id string) *Seat {
	for i := range m.Seats {
		if m.Seats[i].ID == id {
			return &m.Seats[i]
		}
	}
	return nil
}

// Present returns the seats whose players have not left. They are good until a seat is added.
func (m *Match) Present() []*Seat {
	seats := make([]*Seat, 0, len(m.Seats))
	for i := range m.Seats {
		if !m.Seats[i].Left {
			seats = append(seats, &m.Seats[i])
		}
	}
	return seats
}

// Contestants is [Match.Present] without the spectators.
func (m *Match) Contestants() []*Seat { return slices.DeleteFunc(m.Present(), (*Seat).Spectates) }

// Unanswered returns the seats whose players are there and have not accepted.
func (m *Match) Unanswered() []*Seat {
	return slices.DeleteFunc(m.Present(), func(s *Seat) bool { return slices.Contains(m.Accepted, s.ID) })
}
