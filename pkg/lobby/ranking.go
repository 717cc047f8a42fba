package lobby

import (
	"cmp"
	"context"
	"errors"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/inspect"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/ranking"
	"github.com/foyer/foyer/pkg/protocol"
)

// Leaderboard returns a part of a leaderboard.
func (l *Lobby) Leaderboard(ctx context.Context, query game.LeaderboardQuery) (protocol.Leaderboard, error) {
	mode, err := ratedBy(l.gateway.Config(), query.Mode)
	if err := cmp.Or(err, l.gateway.Ready()); err != nil {
		return protocol.Leaderboard{}, err
	}
	return inspect.Leaderboard(ctx, l.gateway.Realm, mode, query)
}

// Standing returns a player's rating, rank and tier in a mode or pool.
func (l *Lobby) Standing(ctx context.Context, playerID, mode string) (protocol.Standing, error) {
	rated, err := checkRating(l.gateway.Config(), game.PlayerRating{Player: playerID, Mode: mode})
	if err := cmp.Or(err, l.gateway.Ready()); err != nil {
		return protocol.Standing{}, err
	}
	return inspect.Standing(ctx, l.gateway.Realm, rated, playerID)
}

// CloseSeason makes the standings of a mode's pool final, and resets its ratings softly, in one commit.
// A game that is under way counts in the next season. It takes the season's number so that it is safe to repeat.
func (l *Lobby) CloseSeason(ctx context.Context, mode string, season int) (game.Season, error) {
	return closeSeason(ctx, l.gateway.Realm, l.gateway.DoDurably, mode, season)
}

// CloseSeason is [Lobby.CloseSeason] for a program that runs no lobby.
func CloseSeason(ctx context.Context, o Options, mode string, season int) (game.Season, error) {
	r, err := o.realm()
	if err != nil {
		return game.Season{}, err
	}
	if err := r.Store.SyncClock(ctx); err != nil {
		return game.Season{}, err
	}
	once := func(ctx context.Context, rule realm.Rule) error { return r.Durable.Once(ctx, realm.Acting(ctx, rule)) }
	return closeSeason(ctx, r, once, mode, season)
}

func closeSeason(ctx context.Context, r *realm.Realm, do func(context.Context, realm.Rule) error, mode string, season int) (game.Season, error) {
	rated, err := ratedBy(r.Config(), mode)
	if err != nil {
		return game.Season{}, err
	}
	closed, err := realm.Query(ctx, do, func(tx *record.Tx) (game.Season, error) {
		if err := record.Join(tx); err != nil {
			return game.Season{}, err
		}
		return ranking.CloseSeason(tx, rated, season)
	})
	if err == nil {
		_, closed.Ranked, err = r.Store.Below(ctx, record.BoardIndex(closed.Pool, season))
	}
	return closed, err
}

// Revert takes a result's rating changes back. It is safe to repeat. Once the config's KeepResults
// has passed, it needs [Options.History] for the result.
func (l *Lobby) Revert(ctx context.Context, matchID string) (game.Reversal, error) {
	revert := func(asked bool, archived *game.Event) (game.Reversal, error) {
		return realm.Query(ctx, l.gateway.DoDurably, func(tx *record.Tx) (game.Reversal, error) { return ranking.Revert(tx, matchID, asked, archived) })
	}
	canAsk := l.history != nil && game.CheckPlayerID(matchID) == nil // text that could be no id never reaches the database
	reversal, err := revert(!canAsk, nil)
	if canAsk && errors.Is(err, ranking.ErrNoResult) {
		var archived *game.Event
		archived, err = l.history.Result(ctx, matchID)
		if err == nil {
			reversal, err = revert(true, archived)
		}
	}
	switch {
	case !errors.Is(err, ranking.ErrNoResult):
		return reversal, err
	case l.history == nil:
		return reversal, protocol.NotFound.Errorf("there is no result %.64q; without a history, one is kept for %v", matchID, l.gateway.Config().KeepResults)
	}
	return reversal, protocol.NotFound.Errorf("there is no result %.64q, in Redis or in the history", matchID)
}
