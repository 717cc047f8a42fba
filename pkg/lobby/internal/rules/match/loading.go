package match

import (
	"slices"

	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/protocol"
)

// load holds a new game until its players have loaded it, if the mode asks for that.
func load(tx *record.Tx, m *record.Match) {
	if m.LoadTimeout == 0 {
		play(tx, m)
		return
	}
	m.Phase, m.Timer = record.Loading, tx.After(m.LoadTimeout)
	for i := range m.Seats {
		m.Seats[i].Loaded = m.FromBackend(m.Seats[i].ID) || m.Seats[i].Spectates()
	}
	carryOnIfWhole(tx, m)
}

// carryOnIfWhole calls off a loading game that is short of players. One that is still
// starting waits, or the backend could hear of its cancel before its start.
func carryOnIfWhole(tx *record.Tx, m *record.Match) {
	if m.Phase == record.Loading && short(m) {
		loadFailed(tx, m, nil)
	} else {
		carryOn(tx, m)
	}
}

// short reports whether a game from the queue has lost players that it cannot do
// without, and asks for none. A large mode goes on, unless one of two sides is empty.
func short(m *record.Match) bool {
	if m.Room != "" || len(m.Open) > 0 {
		return false
	}
	present := m.Present()
	return slices.ContainsFunc(m.Seats, func(s record.Seat) bool {
		return s.Left && (!m.Replace || m.Teams <= 2 && !slices.ContainsFunc(present, func(o *record.Seat) bool { return o.Team == s.Team }))
	})
}

// Loaded notes that a player has loaded their game. The last one lets it begin.
func Loaded(tx *record.Tx, p *record.Player, req *protocol.GameLoaded) error {
	m, err := gameOf(tx, p, req.MatchID)
	if err == nil && m.Phase == record.Loading {
		m.Seat(p.ID).Loaded = true
		carryOn(tx, m)
	}
	return err
}

func stillLoading(m *record.Match) []*record.Seat {
	return slices.DeleteFunc(m.Present(), func(s *record.Seat) bool { return s.Loaded })
}

func play(tx *record.Tx, m *record.Match) {
	played(tx, m, m.ID)
	m.Phase, m.Tickets = record.Playing, nil
	m.Timer = tx.After(m.GameTimeout)
	carryOn(tx, m)
}

// played ends a match's tickets, and notes in the backend's that they have had their game.
func played(tx *record.Tx, m *record.Match, gameID string) {
	for i := range m.Tickets {
		endTicket(tx, m, &m.Tickets[i], queue.Matched)
	}
	staying := slices.DeleteFunc(slices.Clone(m.Tickets), func(t record.Ticket) bool {
		return !slices.ContainsFunc(t.Entrants, func(e record.Entrant) bool { return !m.Seat(e.ID).Left })
	})
	for _, b := range tx.BackendTicketsOf(staying...) {
		b.Match, b.Played = gameID, true
	}
}

// loadFailed calls a game off, at the cost of the blamed alone. A room's own game
// locks nobody out of the queue.
func loadFailed(tx *record.Tx, m *record.Match, blamed []string) {
	const message = "a player did not load the game"
	dismiss(tx, m, blamed, protocol.ReasonLoadFailed, message)
	callOff(tx, m, protocol.ReasonLoadFailed, message)
	tx.EndBridge(m)
	for _, p := range tx.Players(blamed) {
		tx.Notify(p, protocol.ReasonLoadFailed, "you did not load the game in time")
		if m.Room == "" {
			lock(tx, p, m, protocol.ReasonLoadFailed)
		}
	}
}
