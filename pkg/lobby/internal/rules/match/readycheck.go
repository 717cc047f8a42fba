// Package match holds the rules of a match: its ready check, its start, its
// game and its result.
package match

import (
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/protocol"
)

// Stale refuses a proposal, and names its tickets that can no longer be matched.
type Stale []string

func (Stale) Error() string { return "a ticket has left the queue" }

// Offer makes the match that a matcher proposes. The matcher knows tickets by
// their record keys.
func Offer(tx *state.Tx, id string, mode *game.Mode, proposal matchmaker.Match) error {
	var keys, ids []string
	for _, t := range slices.Concat(proposal.Teams...) {
		keys = append(keys, t.ID)
	}
	m := &state.Match{ID: id, Mode: mode.ID, Phase: state.Checking, Teams: len(proposal.Teams), Terms: termsOf(proposal), Replace: mode.ReplaceFailed}
	var stale Stale
	for i, t := range tx.FindTickets(keys) {
		if t == nil || !t.Searchable() {
			stale = append(stale, keys[i])
			continue
		}
		for j, e := range t.Entrants {
			if e.AcceptedUntil > tx.Now {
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
	for team, tickets := range proposal.Teams {
		for _, t := range tickets {
			for _, p := range t.Players {
				m.Seats = append(m.Seats, state.Seat{
					Presence: tx.Player(p.ID).Presence, Team: team, Rating: p.Rating, Role: proposal.Roles[p.ID], Attributes: p.Attributes,
				})
			}
		}
	}
	for _, p := range players {
		p.Ticket, p.Match = "", id
	}
	for _, r := range tx.Parties(players) {
		r.Ticket, r.Match = "", id
	}
	tx.Create(m)

	check := tx.Config.ReadyCheck
	if mode.ReadyCheck != nil {
		check = *mode.ReadyCheck
	}
	m.Timer = tx.After(check)
	if check == 0 {
		m.Accepted = ids
	}
	review(tx, m, players[0].Route.Gateway)
	return nil
}

func termsOf(proposal matchmaker.Match) protocol.Terms {
	terms := protocol.Terms{Quality: proposal.Quality, Region: proposal.Region, Choices: proposal.Choices}
	for _, seat := range proposal.EmptySeats {
		terms.EmptySeats = append(terms.EmptySeats, protocol.Seat(seat))
	}
	return terms
}

// Accept notes a player's yes. The last one starts the game.
func Accept(tx *state.Tx, p *state.Player, id string) error {
	m, err := of(tx, p, id)
	if err != nil || m.Phase != state.Checking || slices.Contains(m.Accepted, p.ID) {
		return err
	}
	m.Accepted = append(m.Accepted, p.ID)
	review(tx, m, tx.Gateway)
	return nil
}

// Decline calls a match off at the player's own cost.
func Decline(tx *state.Tx, p *state.Player, id string) error {
	m, err := of(tx, p, id)
	if err != nil {
		return err
	}
	if m.Phase != state.Checking {
		return protocol.Busy.Errorf("everyone has accepted, so it is too late to decline")
	}
	Leave(tx, p)
	return nil
}

// of returns the match with this id, if the player is in it.
func of(tx *state.Tx, p *state.Player, id string) (*state.Match, error) {
	switch {
	case id == "":
		return nil, protocol.BadRequest.Errorf("matchId is required")
	case id != p.Match:
		return nil, protocol.NotFound.Errorf("you are not in that match")
	}
	return tx.Match(id), nil
}

// review ends the ready check once nobody is left to answer. If the match is
// still whole, gateway starts the game.
func review(tx *state.Tx, m *state.Match, gateway string) {
	switch {
	case len(m.Unanswered()) > 0:
	case len(m.Present()) < len(m.Seats):
		callOff(tx, m, protocol.ReasonReplacing, replacing)
	default:
		m.Deadline = m.Due
		start(tx, m, gateway, tx.Hooks.Start || slices.ContainsFunc(m.Tickets, func(t state.Ticket) bool { return t.Hooked }))
	}
}

const replacing = "a player did not accept, so a replacement is being found"

// decline takes p out of the ready check.
func decline(tx *state.Tx, m *state.Match, p *state.Player) {
	// Someone whose gateway died and who never came back did not choose this.
	if !m.Seat(p.ID).Excused || p.Route.Connected() {
		lock(tx, p)
	}
	const message = "a player declined or left the match"
	if dismiss(tx, m, []string{p.ID}, protocol.ReasonDeclined, message); m.Replace {
		review(tx, m, tx.Gateway)
	} else {
		callOff(tx, m, protocol.ReasonDeclined, message)
	}
	tx.Notify(p, protocol.ReasonDeclined, "you declined or left the match")
}

// lapse calls the match off at its deadline.
func lapse(tx *state.Tx, m *state.Match) {
	var late []string
	for _, seat := range m.Unanswered() {
		if !seat.Excused && !tx.Faltering(seat.Route) {
			late = append(late, seat.ID)
		}
	}
	const message = "a player did not accept in time"
	if dismiss(tx, m, late, protocol.ReasonCheckLapsed, message); m.Replace {
		callOff(tx, m, protocol.ReasonReplacing, replacing)
	} else {
		callOff(tx, m, protocol.ReasonCheckLapsed, message)
	}
	for _, p := range tx.Players(late) {
		lock(tx, p)
		tx.Notify(p, protocol.ReasonCheckLapsed, "you did not accept in time")
	}
}

// dismiss takes the parties of those to blame out of a ready check, and tells
// them why.
func dismiss(tx *state.Tx, m *state.Match, blamed []string, reason protocol.Reason, message string) {
	var ids []string
	for _, t := range m.Tickets {
		if slices.ContainsFunc(t.PlayerIDs(), func(id string) bool { return slices.Contains(blamed, id) }) {
			ids = append(ids, t.PlayerIDs()...)
		}
	}
	release(tx, m, tx.Players(ids), reason, message)
	for _, id := range ids {
		m.Seat(id).Vacate()
	}
}

// release frees whole parties from a match that has not become a game.
func release(tx *state.Tx, m *state.Match, players []*state.Player, reason protocol.Reason, message string) {
	for _, r := range tx.RoomsOf(m, players) {
		r.Reopen()
	}
	for _, p := range players {
		p.Match = ""
		tx.Notify(p, reason, message)
	}
}

func lock(tx *state.Tx, p *state.Player) {
	if len(tx.Config.DeclineLock) > 0 {
		p.LockedUntil = tx.After(tx.Config.DeclineLock[0]).Due
	}
}

// callOff ends a match that has not become a game, and tells its players why.
// A ticket returns to the queue if its party is still there, whole.
func callOff(tx *state.Tx, m *state.Match, reason protocol.Reason, message string) {
	release(tx, m, tx.PlayersOf(m), reason, message)
	for _, t := range m.Tickets {
		if slices.ContainsFunc(t.PlayerIDs(), func(id string) bool {
			return m.Seat(id).Left || tx.Player(id).Gone() || tx.Player(id).Room != t.Room
		}) {
			continue
		}
		for i, e := range t.Entrants {
			// A kept accept is not renewed, or a player could be long gone from the screen.
			if m.Replace && e.AcceptedUntil == 0 && slices.Contains(m.Accepted, e.ID) {
				t.Entrants[i].AcceptedUntil = tx.After(game.AcceptKept).Due
			}
		}
		var hold time.Duration
		if m.Phase == state.Starting {
			t.Failures++
			hold = backoff(t.Failures, maxHold)
		}
		queue.Return(tx, t, hold)
	}
	tx.Delete(m)
}

// Fire acts on a match whose timer is due.
func Fire(tx *state.Tx, m *state.Match) {
	switch m.Phase {
	case state.Checking:
		lapse(tx, m)
	case state.Starting:
		// Reminders measure time in which the realm was up.
		if m.Reminders++; time.Duration(m.Reminders)*state.TaskCheck > 2*tx.Config.StartTimeout+startGrace {
			StartFailed(tx, m)
		} else {
			tx.Reassign(m, &m.Task)
		}
	case state.Playing:
		for _, p := range tx.PlayersOf(m) {
			tx.Notify(p, protocol.ReasonGameTimeout, "the game ran past its time limit")
		}
		end(tx, m, game.EndedByTimeout, game.Outcome{})
	}
}
