package state

// Ticket is a player, or a room as a party, in a mode's queue.
type Ticket struct {
	ID       string    `cbor:"1,keyasint"`
	Mode     string    `cbor:"2,keyasint"`
	Room     string    `cbor:"3,keyasint,omitempty"`
	Entrants []Entrant `cbor:"4,keyasint"` // exactly the room's members, if there is a room
	Since    int64     `cbor:"5,keyasint"` // kept when the ticket returns from a failed match

	// Hooked says that the ticket's gateway has a start hook. The matcher goes by
	// this, so it cannot skip a hook that it was not told about.
	Hooked   bool `cbor:"6,keyasint,omitempty"`
	Failures int  `cbor:"7,keyasint,omitempty"` // starts that failed
	Paused   bool `cbor:"8,keyasint,omitempty"` // an entrant is not connected
	Held     bool `cbor:"9,keyasint,omitempty"` // backing off after a failed start
	// The timer ends the hold, or else the ticket.
	Timer `cbor:"10,keyasint,omitzero"`
}

// Entrant is a player on a ticket.
type Entrant struct {
	ID     string  `cbor:"1,keyasint"`
	Rating float64 `cbor:"2,keyasint"`
}

// Key implements [Record].
func (t *Ticket) Key() string { return ticketKind + t.ID }

// Ticket returns a ticket that another record points to.
func (tx *Tx) Ticket(id string) *Ticket { return get[*Ticket](tx, ticketKind+id) }

// FindTickets returns the ticket under each key, or nil, in one round trip.
func (tx *Tx) FindTickets(keys []string) []*Ticket {
	tx.need("", keys)
	return each(keys, func(key string) *Ticket { return find[*Ticket](tx, key) })
}

// Searchable reports whether the ticket may be matched now.
func (t *Ticket) Searchable() bool { return !t.Paused && !t.Held }

// PlayerIDs returns the ids of the entrants.
func (t *Ticket) PlayerIDs() []string {
	return each(t.Entrants, func(e Entrant) string { return e.ID })
}
