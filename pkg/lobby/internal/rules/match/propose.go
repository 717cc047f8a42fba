package match

import (
	"cmp"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/protocol"
)

// Stale refuses a proposal, and names its tickets that can no longer be matched.
type Stale []string

func (Stale) Error() string { return "a ticket has left the queue" }

// Propose makes the match that a matcher proposes.
func Propose(tx *record.Tx, id string, mode *game.Mode, proposal matchmaker.Match) error {
	m := &record.Match{ID: id, Mode: mode.ID, Terms: termsOf(proposal), Replace: mode.ReplaceFailed}
	if err := seat(tx, m, proposal.Teams, proposal.Roles); err != nil {
		return err
	}
	m.Adopt(tx.Config, mode)
	ask(tx, m, mode)
	return nil
}

// seat moves tickets out of the queue into a new match, whose Mode is set. The matcher knows them by
// their record keys.
func seat(tx *record.Tx, m *record.Match, teams [][]matchmaker.Ticket, roles map[string]string) error {
	var keys, ids []string
	for _, t := range (matchmaker.Match{Teams: teams}).Tickets() {
		keys = append(keys, t.ID)
	}
	var stale Stale
	last := map[string]*record.LastGame{}
	for i, t := range tx.FindTickets(keys) {
		if t == nil || !t.Searchable() || t.Mode != m.Mode && t.In(m.Mode) == nil {
			stale = append(stale, keys[i])
			continue
		}
		for j, e := range t.Entrants {
			if e.Last != nil {
				last[e.ID] = e.Last
			}
			if t.FromBackend || e.AcceptedUntil > tx.Now {
				m.Accepted = append(m.Accepted, e.ID)
			} else {
				t.Entrants[j].AcceptedUntil = 0
			}
		}
		m.Tickets, ids = append(m.Tickets, *t), append(ids, t.PlayerIDs()...)
		tx.Delete(t)
	}
	if stale != nil {
		return stale
	}
	players := tx.Players(ids)
	for team, tickets := range teams {
		for _, t := range tickets {
			if t.NoFill {
				m.Closed = append(m.Closed, team)
			}
			for _, p := range t.Players {
				m.Seats = append(m.Seats, record.Seat{Contact: tx.Player(p.ID).Contact, Team: team, Rating: p.Rating, Role: roles[p.ID], Attributes: p.Attributes, Last: last[p.ID]})
			}
		}
	}
	for _, p := range players {
		p.Ticket, p.Match = "", m.ID
	}
	for _, r := range tx.RoomsWith(players) {
		r.Ticket, r.Match = "", m.ID
	}
	for _, b := range tx.BackendTicketsOf(m.Tickets...) {
		b.Match, b.Played = m.ID, false
	}
	m.Phase, m.Teams, m.Version = record.Checking, len(teams), m.Tickets[0].Version
	tx.Create(m)
	return nil
}

// Arrange begins the ready check of a match whose seats the backend has filled with free players.
func Arrange(tx *record.Tx, m *record.Match, mode *game.Mode) {
	m.Arranged, m.Phase = true, record.Checking
	for _, s := range m.Seats {
		tx.Player(s.ID).Match = m.ID
		// So each player is a party of their own, who accepts or fails alone.
		m.Tickets = append(m.Tickets, record.Ticket{Entrants: []record.Entrant{{ID: s.ID}}, Hooked: tx.Hooks.OnStart, Gateway: tx.Gateway})
	}
	m.Adopt(tx.Config, mode)
	tx.Create(m)
	ask(tx, m, mode)
}

// ask begins the ready check.
func ask(tx *record.Tx, m *record.Match, mode *game.Mode) {
	check := *cmp.Or(mode.ReadyCheck, &tx.Config.ReadyCheck)
	m.Timer, m.Offered = tx.After(check), tx.Now
	journalLineup(tx, m, game.EventMatchOffer)
	if check == 0 {
		m.Accepted = nil
		for _, t := range m.Tickets {
			m.Accepted = append(m.Accepted, t.PlayerIDs()...)
		}
	}
	first := m.Tickets[0]
	gateway := m.Seat(first.Entrants[0].ID).Route.Gateway
	if gateway == "" {
		gateway = tx.IfAlive(first.Gateway)
	}
	review(tx, m, gateway)
}

func termsOf(proposal matchmaker.Match) record.Terms {
	terms := record.Terms{Quality: proposal.Quality, Region: proposal.Region, OtherRegions: proposal.OtherRegions, Choices: proposal.Choices}
	for _, seat := range proposal.EmptySeats {
		terms.EmptySeats = append(terms.EmptySeats, record.PositionOf(protocol.Seat(seat)))
	}
	return terms
}
