package match

import (
	"cmp"
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/roster"
	"github.com/foyer/foyer/pkg/protocol"
)

// Rejoin sends a player their game again, and so a fresh join token.
func Rejoin(tx *record.Tx, p *record.Player, req *protocol.GameRejoin) error {
	_, err := gameOf(tx, p, req.MatchID)
	if err != nil {
		return err
	}
	tx.Resend(p)
	return tx.Spend(p, record.Resends)
}

// LeaveGame takes a player out of their game.
func LeaveGame(tx *record.Tx, p *record.Player, req *protocol.GameLeave) error {
	_, err := gameOf(tx, p, req.MatchID)
	if err == nil {
		Leave(tx, p)
	}
	return err
}

// Chat says something to a player's team, or to their whole game.
func Chat(tx *record.Tx, p *record.Player, req *protocol.GameChat) error {
	if req.Scope != protocol.ScopeTeam && req.Scope != protocol.ScopeGame {
		return protocol.BadRequest.Errorf("scope must be team or game")
	}
	if p.Match == "" || !tx.Match(p.Match).Running() {
		return protocol.NotFound.Errorf("you are not in a game")
	}
	m := tx.Match(p.Match)
	team := m.Seat(p.ID).Team
	var to []relay.Route
	for i := range m.Seats { // one who has left has no route
		if req.Scope == protocol.ScopeGame || m.Seats[i].Team == team {
			to = append(to, m.Seats[i].Route)
		}
	}
	return roster.Say(tx, p, req.Text, req.Scope, to)
}

func gameOf(tx *record.Tx, p *record.Player, id string) (*record.Match, error) {
	m, err := of(tx, p, id)
	if err == nil && !m.Running() {
		return nil, protocol.NotFound.Errorf("the game has not started")
	}
	return m, err
}

// Leave takes a player out of their match. That calls off a ready check, and the
// loading of a match that needs them. A game goes on without them.
func Leave(tx *record.Tx, p *record.Player) {
	m := tx.Match(p.Match)
	if m.Phase == record.Checking {
		decline(tx, m, p)
		return
	}
	vacate(tx, m, p)
	if m.Room == "" {
		tx.Charge(p, record.Quits)
	}
	if m.Phase != record.Playing && m.LoadTimeout > 0 && m.Room == "" {
		lock(tx, p, m, protocol.ReasonLoadFailed)
		tx.Notify(p, protocol.ReasonLoadFailed, "you left before the game had loaded")
	}
	if m.HostAsked && !hasOwnPlayer(m) {
		reopen(tx, m, nil)
	}
	carryOnIfWhole(tx, m)
	if tx.FindMatch(m.ID) == nil {
		tx.ChargeBridge(m, p)
	}
}

func vacate(tx *record.Tx, m *record.Match, p *record.Player) {
	journal(tx, m, game.EventMatchLeave, "", p.ID)
	tx.NoteLastGame(p, m)
	m.Seat(p.ID).Vacate()
	p.Match = ""
	if p.Room != "" {
		ReopenIfOut(tx, tx.Room(p.Room))
	}
}

// ReopenIfOut reopens a room once none of its members is still in its match.
func ReopenIfOut(tx *record.Tx, r *record.Room) {
	if r.Match == "" {
		return
	}
	m := tx.Match(r.Match)
	if !slices.ContainsFunc(r.Members, func(member record.Member) bool { return !m.Seat(member.ID).Left }) {
		r.Reopen()
		r.Unready()
	}
}

// carryOn does what follows from a change of a game's seats. It ends the game if its teams agree on
// the result, or if it has no players and wants none. It begins a game that all have loaded, and
// updates the openings of one with automatic backfill.
func carryOn(tx *record.Tx, m *record.Match) {
	if followReports(tx, m) {
		return
	}
	if m.AutoFill && m.Phase == record.Playing {
		reopen(tx, m, freeSeats(m))
	}
	switch {
	case m.Phase == record.Loading && len(stillLoading(m)) == 0:
		play(tx, m)
	case m.Phase == record.Playing && len(m.Contestants())+len(m.Open) == 0:
		end(tx, m, game.EndedByLeaving, game.Outcome{})
	}
}

// HostFinish ends a room's own game, which its host may have left already, or a
// player-hosted one.
func HostFinish(tx *record.Tx, p *record.Player, req *protocol.GameFinish) error {
	id := req.MatchID
	if id != "" && p.Room != "" {
		if r := tx.Room(p.Room); r.Match == id && r.Stage == protocol.StagePlaying && tx.Match(id).Room == r.ID {
			m := tx.Match(id)
			_, err := roster.Room.Hosted(tx, p)
			if err := cmp.Or(err, m.DirectedBy(p)); err != nil {
				return err
			}
			end(tx, m, game.EndedByHost, game.Outcome{})
			tx.ChargeBridge(m, p)
			return nil
		}
	}
	switch m, err := gameOf(tx, p, id); {
	case err != nil:
		return err
	case m.P2P == nil:
		return protocol.NotHost.Errorf("only the backend finishes a game from the queue")
	case m.P2P.Host != p.ID:
		return protocol.NotHost.Errorf("only the host can do that")
	default:
		tx.Charge(p, record.Quits)
		end(tx, m, game.EndedByHost, game.Outcome{})
		return nil
	}
}

// remove deletes a match and frees its server, which its players may still be using.
func remove(tx *record.Tx, m *record.Match, inUse bool) {
	tx.Delete(m)
	tx.DeletePayloads(m)
	if m.Server != "" {
		tx.Release(m.Server, m.ID, inUse)
		tx.RemoveGame(m)
	}
}
