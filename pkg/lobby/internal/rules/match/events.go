package match

import (
	"cmp"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
)

// journal journals something that some of a match's players have done, or that has happened to them.
// An offer of seats is known by its own id, as its players know it.
func journal(tx *record.Tx, m *record.Match, eventType game.EventType, reason string, players ...string) {
	tx.JournalSince(m.Offered, record.Event{Type: eventType, MatchID: m.ID, Mode: m.Mode, Room: m.Room, Players: players, Reason: reason})
}

// journalLineup journals who is in a match, on what terms, and how long they waited for it.
func journalLineup(tx *record.Tx, m *record.Match, eventType game.EventType) {
	e := record.Event{
		Type: eventType, MatchID: m.ID, Mode: m.Mode, Room: m.Room, Server: m.Server, Players: seated(m),
		Region: m.Terms.Region, Quality: m.Terms.Quality, Teams: make([][]string, m.Teams),
	}
	switch {
	case m.Into != "":
		e.Reason = "backfill"
	case m.Arranged:
		e.Reason = "arranged"
	}
	for i := range m.Seats {
		if seat := &m.Seats[i]; !seat.Spectates() {
			e.Teams[seat.Team] = append(e.Teams[seat.Team], seat.ID)
		}
	}
	for i := range m.Tickets {
		if t := &m.Tickets[i]; t.ID != "" {
			e.Parties = append(e.Parties, record.MatchedParty{Ticket: t.ID, Players: t.PlayerIDs(), Wait: max(0, m.Offered-t.Since)})
		}
	}
	tx.JournalSince(m.Offered, e)
}

// endTicket journals the end of a ticket that was offered a match. Those of an arranged match have no
// ids, and were never in a queue.
func endTicket(tx *record.Tx, m *record.Match, t *record.Ticket, why queue.Ending) {
	if t.ID == "" {
		return
	}
	e := queue.EndEvent(t, why, m.Offered)
	e.Mode, e.MatchID, e.Region, e.Quality = m.Mode, m.ID, m.Terms.Region, m.Terms.Quality
	if why == queue.Matched {
		e.MatchID = cmp.Or(m.Into, m.ID)
		e.Roles = rolesOf(m, e.Players)
	}
	tx.JournalSince(m.Offered, e)
}

// rolesOf returns the role of each of a match's players, or nil if none of them has one.
func rolesOf(m *record.Match, players []string) (roles []string) {
	for i, id := range players {
		if seat := m.Seat(id); seat != nil && seat.Role != "" {
			if roles == nil {
				roles = make([]string, len(players))
			}
			roles[i] = seat.Role
		}
	}
	return roles
}

// seated returns the ids of all who have had a seat in a match.
func seated(m *record.Match) []string {
	ids := make([]string, len(m.Seats))
	for i := range ids {
		ids[i] = m.Seats[i].ID
	}
	return ids
}
