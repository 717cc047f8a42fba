package match

import (
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/protocol"
)

// Loaded acknowledges that a player has loaded their game.
func Loaded(tx *state.Tx, p *state.Player, id string) error {
	_, err := gameOf(tx, p, id)
	return err
}

// LeaveGame takes a player out of their game.
func LeaveGame(tx *state.Tx, p *state.Player, id string) error {
	_, err := gameOf(tx, p, id)
	if err == nil {
		Leave(tx, p)
	}
	return err
}

func gameOf(tx *state.Tx, p *state.Player, id string) (*state.Match, error) {
	m, err := of(tx, p, id)
	if err == nil && m.Phase != state.Playing {
		return nil, protocol.NotFound.Errorf("the game has not started")
	}
	return m, err
}

// Leave takes a player out of their match. That calls a ready check off, while
// a game goes on without them.
func Leave(tx *state.Tx, p *state.Player) {
	m := tx.Match(p.Match)
	if m.Phase == state.Checking {
		decline(tx, m, p)
		return
	}
	m.Seat(p.ID).Vacate()
	p.Match = ""
	if p.Room != "" {
		ReopenIfOut(tx, tx.Room(p.Room))
	}
	endIfEmpty(tx, m)
}

// ReopenIfOut reopens a room once none of its members is still in its match.
func ReopenIfOut(tx *state.Tx, r *state.Room) {
	if r.Match == "" {
		return
	}
	m := tx.Match(r.Match)
	if !slices.ContainsFunc(r.Members, func(member state.Member) bool { return !m.Seat(member.ID).Left }) {
		r.Reopen()
		r.Unready()
	}
}

func endIfEmpty(tx *state.Tx, m *state.Match) {
	if m.Phase == state.Playing && len(m.Present()) == 0 {
		end(tx, m, game.EndedByLeaving, game.Outcome{})
	}
}

// HostFinish ends a room's own game. The host may have left it already.
func HostFinish(tx *state.Tx, p *state.Player, id string) error {
	if id != "" && p.Room != "" {
		if r := tx.Room(p.Room); r.Match == id && r.Stage == protocol.StagePlaying && tx.Match(id).Room == r.ID {
			if err := r.HostedBy(p); err != nil {
				return err
			}
			end(tx, tx.Match(id), game.EndedByHost, game.Outcome{})
			return nil
		}
	}
	if _, err := gameOf(tx, p, id); err != nil {
		return err
	}
	return protocol.NotHost.Errorf("only the backend finishes a game from the queue")
}

// Finish takes the backend's word on a game, once. The word also counts for a
// game that has ended in another way, so that leaving cannot dodge a loss.
func Finish(tx *state.Tx, id string, outcome game.Outcome) error {
	// A short game can be over before its start has been committed.
	if m := tx.FindMatch(id); m != nil && m.Phase != state.Checking {
		if err := checkRanks(outcome, m.Teams); err != nil {
			return err
		}
		end(tx, m, game.EndedByBackend, outcome)
		return nil
	}
	r := tx.FindResult(id)
	if r == nil {
		return protocol.NotFound.Errorf("there is no game %.64q: it never started, or ended more than %v ago", id, tx.Config.KeepResults)
	}
	if err := checkRanks(outcome, len(r.Result.Match.Teams)); err != nil {
		return err
	}
	switch {
	case r.Result.Ending != game.EndedByBackend:
		conclude(tx, r, game.EndedByBackend, outcome)
	case !slices.Equal(r.Result.Ranks, outcome.Ranks):
		return protocol.Conflict.Errorf("the game has already finished, with ranks %v", r.Result.Ranks)
	}
	return nil
}

func checkRanks(outcome game.Outcome, teams int) error {
	if n := len(outcome.Ranks); n != 0 && n != teams {
		return protocol.BadRequest.Errorf("ranks needs one entry for each of the %d teams, not %d", teams, n)
	}
	return nil
}

// end frees a game's players, opens their rooms, and leaves a result.
func end(tx *state.Tx, m *state.Match, ending game.Ending, outcome game.Outcome) {
	players := tx.PlayersOf(m)
	for _, r := range tx.RoomsOf(m, players) {
		r.Reopen()
		r.Unready()
	}
	for _, p := range players {
		p.Match = ""
	}
	tx.Delete(m)
	r := &state.Result{Result: game.Result{Match: m.Describe(tx.Realm)}}
	tx.Create(r)
	conclude(tx, r, ending, outcome)
}

func conclude(tx *state.Tx, r *state.Result, ending game.Ending, outcome game.Outcome) {
	r.Result.Ending, r.Result.Outcome = ending, outcome
	r.Timer = tx.After(tx.Config.KeepResults)
	if tx.Hooks.Finish {
		report(tx, &state.Report{Result: r.Result})
	}
}
