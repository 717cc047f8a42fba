package match

import (
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/protocol"
)

// Finish applies the backend's outcome of a game, once. It also does so for a game that
// has ended in another way, so that leaving cannot dodge a loss.
func Finish(tx *record.Tx, id string, outcome game.Outcome) (game.Result, error) {
	outcome.Leavers = slices.Compact(slices.Sorted(slices.Values(outcome.Leavers)))
	m, r, err := findGame(tx, id)
	if err != nil {
		return game.Result{}, err
	}
	if m != nil {
		tx.PrefetchEnd(m)
		if err := checkOutcome(m.Describe(tx.Realm), outcome); err != nil {
			return game.Result{}, err
		}
		return end(tx, m, game.EndedByBackend, outcome).Result(tx.Realm), nil
	}
	err = checkOutcome(r.Match(tx.Realm), outcome)
	switch {
	case err != nil:
	case r.Ending == game.EndedByOperator:
		err = protocol.Conflict.Errorf("the game was voided")
	case r.Ending != game.EndedByBackend:
		conclude(tx, r, game.EndedByBackend, outcome)
	case !slices.Equal(r.Ranks, outcome.Ranks):
		err = protocol.Conflict.Errorf("the game has already finished, with ranks %v", r.Ranks)
	case !slices.Equal(r.Leavers, outcome.Leavers):
		err = protocol.Conflict.Errorf("the game has already finished, with the leavers %q", r.Leavers)
	}
	return r.Result(tx.Realm), err
}

// Void ends a game so that no finish counts, or calls off the ready check of an arranged match.
func Void(tx *record.Tx, id string) error {
	if m := tx.FindMatch(id); m != nil && m.Arranged && m.Phase == record.Checking {
		callOff(tx, m, protocol.ReasonGameEnded, "the match was called off")
		return nil
	}
	m, r, err := findGame(tx, id)
	switch {
	case err != nil:
		return err
	case m != nil:
		for _, p := range tx.PlayersOf(m) {
			tx.Notify(p, protocol.ReasonGameEnded, "the game was ended, and does not count")
		}
		end(tx, m, game.EndedByOperator, game.Outcome{})
	case r.Ending == game.EndedByBackend:
		return protocol.Conflict.Errorf("the game has already finished")
	case r.Ending != game.EndedByOperator:
		conclude(tx, r, game.EndedByOperator, game.Outcome{})
	}
	return nil
}

// Status returns a match at any stage, for as long as its result is kept.
func Status(tx *record.Tx, id string) (game.MatchStatus, error) {
	if m := tx.FindMatch(id); m != nil {
		return m.Status(tx.Realm), nil
	}
	if r := tx.FindResult(id); r != nil {
		return r.Status(tx.Realm), nil
	}
	return game.MatchStatus{}, noGame(tx, id)
}

// findGame returns a game or else its result. A match that is still starting
// counts, since a short game can be over before its start has been committed.
func findGame(tx *record.Tx, id string) (*record.Match, *record.Result, error) {
	if m := tx.FindMatch(id); m != nil && m.Phase != record.Checking {
		return m, nil, nil
	}
	if r := tx.FindResult(id); r != nil && !r.CalledOff() {
		return nil, r, nil
	}
	return nil, nil, noGame(tx, id)
}

func noGame(tx *record.Tx, id string) error {
	return protocol.NotFound.Errorf("there is no game %.64q: it never started, or ended more than %v ago", id, tx.Config.KeepResults)
}

func checkOutcome(m game.Match, outcome game.Outcome) error {
	most := len(m.Teams) // teams that bots fill may be ranked too
	for _, seat := range m.EmptySeats {
		most = max(most, seat.Team+1)
	}
	if n := len(outcome.Ranks); n != 0 && (n < len(m.Teams) || n > most) {
		return protocol.BadRequest.Errorf("ranks needs one entry for each of the %d teams, not %d", len(m.Teams), n)
	}
	ids := append(playerIDs(m.Teams...), playerIDs(game.Team{Players: m.Spectators})...)
	for _, id := range outcome.Leavers {
		if !slices.Contains(ids, id) {
			return protocol.BadRequest.Errorf("leavers names %.128q, who was not in the game", id)
		}
	}
	return nil
}

func playerIDs(teams ...game.Team) (ids []string) {
	for _, team := range teams {
		for _, p := range team.Players {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// end frees a game's players, opens their rooms, and leaves a result.
func end(tx *record.Tx, m *record.Match, ending game.Ending, outcome game.Outcome) *record.Result {
	reopen(tx, m, nil)
	played(tx, m, m.ID)
	players := tx.PlayersOf(m)
	for _, r := range tx.RoomsOf(m, players) {
		r.Reopen()
		r.Unready()
	}
	for _, p := range players {
		tx.NoteLastGame(p, m)
		p.Match, p.MissedEnd = "", p.Party != "" && !p.Route.Connected() && !p.Gone()
	}
	remove(tx, m, ending == game.EndedByLeaving)
	if ending == game.EndedByBackend || ending == game.EndedByOperator {
		tx.EndBridge(m)
	}
	r := &record.Result{Summary: m.Summarize(), Rated: m.Rated, PlayerResults: m.PlayerResults}
	if m.Started != 0 {
		r.Duration = tx.Now - m.Started
	}
	tx.Create(r)
	conclude(tx, r, ending, outcome)
	if ending == game.EndedByLeaving && m.Rated != nil {
		r.Due += max(0, m.Due-tx.Now) // its players may only have left the lobby, and play on
	}
	return r
}

func conclude(tx *record.Tx, r *record.Result, ending game.Ending, outcome game.Outcome) {
	r.Ending, r.Ranks, r.Leavers = ending, outcome.Ranks, outcome.Leavers
	r.Timer = tx.After(tx.Config.KeepResults)
	if ending == game.EndedByBackend {
		r.Changes = rate(tx, r)
	}
	event := record.Event{Type: game.EventMatchFinish, Match: &r.Summary, ForHook: tx.Hooks.OnFinish}
	if r.Changes != nil {
		r.Season = tx.FindPool(r.Rated.Pool).Season()
		event.Pool, event.Season, event.TeamSizes = r.Rated.Pool, r.Season, r.Rated.Sizes(r.Teams)
	}
	tx.JournalSince(r.Offered, event)
	if ending == game.EndedByBackend {
		announce(tx, r)
	}
}

// announce gives the players their result, and locks the leavers out.
func announce(tx *record.Tx, r *record.Result) {
	tx.FindPlayers(r.PlayerIDs()) // in one round trip
	for _, seat := range r.Seats {
		if seat.Spectates() || tx.FindPlayer(seat.ID).ErasedSince(r.Offered) {
			continue
		}
		result := &record.PlayerResult{MatchID: r.ID, Mode: r.Mode, Team: seat.Team, Ranks: r.Ranks, Leaver: slices.Contains(r.Leavers, seat.ID), At: tx.Now}
		if change, rated := r.Changes[seat.ID]; rated {
			result.Rating = &record.RatingMove{Before: change.Before.Rating, After: change.After.Rating}
		}
		// A player who has only ever been queued by the backend will not look.
		if p := tx.FindPlayer(seat.ID); p != nil && p.Greeted != 0 {
			p.Result = result
		}
		if result.Leaver && r.Room == "" && tx.Config.LeaverLock > 0 {
			p := tx.EnsurePlayer(seat.ID)
			lockFor(tx, p, tx.Config.LeaverLock, r.ID, protocol.ReasonLeaver)
			queue.Withdraw(tx, p.Ticket, queue.Ending(protocol.ReasonLeaver))
			tx.Notify(p, protocol.ReasonLeaver, "you left a game before its end")
		}
	}
}
