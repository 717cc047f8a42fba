package lobby

import (
	"cmp"
	"context"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/engine"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/match"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// Finish ends a game, on any lobby of its realm. It is safe to repeat while
// results are kept; a repeat with another outcome is a conflict.
//
// As with every method for the backend, a refusal is a *protocol.Error. After
// any other error the outcome is unknown, so try again.
func (l *Lobby) Finish(ctx context.Context, matchID string, outcome game.Outcome) error {
	return l.gateway.Do(ctx, func(tx *state.Tx) error { return match.Finish(tx, matchID, outcome) })
}

// Rating returns a player's stored rating, or else the mode's initial one.
func (l *Lobby) Rating(ctx context.Context, playerID, mode string) (game.Rating, error) {
	return engine.Query(ctx, l.gateway, func(tx *state.Tx) (game.Rating, error) {
		m, err := queue.Mode(tx, mode)
		if err = cmp.Or(err, game.CheckPlayerID(playerID)); err != nil {
			return game.Rating{}, err
		}
		return tx.Rating(m, playerID), nil
	})
}

// SetRating stores a player's rating. It counts from their next ticket.
func (l *Lobby) SetRating(ctx context.Context, playerID, mode string, rating game.Rating) error {
	return l.gateway.Do(ctx, func(tx *state.Tx) error {
		m, err := queue.Mode(tx, mode)
		if err = cmp.Or(err, game.CheckPlayerID(playerID), game.CheckRating(rating)); err != nil {
			return err
		}
		tx.SetRating(m, playerID, rating)
		return nil
	})
}

// Attributes returns what the backend has set for a player.
func (l *Lobby) Attributes(ctx context.Context, playerID string) (game.Attributes, error) {
	return engine.Query(ctx, l.gateway, func(tx *state.Tx) (game.Attributes, error) {
		return tx.StoredAttributes(playerID), game.CheckPlayerID(playerID)
	})
}

// SetAttributes replaces what the backend has set for a player. The values are
// kept for good, override those from the sign-in and the client, and count from
// the player's next ticket.
func (l *Lobby) SetAttributes(ctx context.Context, playerID string, values game.Attributes) error {
	checked, err := l.gateway.Config.CheckAttributes(values)
	if err = cmp.Or(game.CheckPlayerID(playerID), err); err != nil {
		return err
	}
	return l.gateway.Do(ctx, func(tx *state.Tx) error {
		tx.StoreAttributes(playerID, checked)
		return nil
	})
}

// Explain returns a queued player's ticket, with how many of the others each
// rule keeps from it. It reads the queue, so it is for people, not for polling.
func (l *Lobby) Explain(ctx context.Context, playerID string) (game.Ticket, error) {
	return l.gateway.Explain(ctx, playerID)
}

// WatchTickets passes each ticket that enters a queue from now on to each, once
// and from one goroutine. It returns nil when ctx ends, or an error as soon as
// it may have missed one.
func WatchTickets(ctx context.Context, o Options, each func(mode string, t matchmaker.Ticket)) error {
	realm, err := o.realm()
	if err != nil {
		return err
	}
	// A deadline would reach the socket first, and look like a fault.
	watch, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	if err := realm.WatchTickets(watch, each); ctx.Err() == nil {
		return err
	}
	return nil
}

// Audit checks every invariant of a realm's stored state and returns what is
// wrong. It changes nothing, and can run beside a live cluster.
func Audit(ctx context.Context, o Options) (problems []string, err error) {
	realm, err := o.realm()
	if err != nil {
		return nil, err
	}
	return realm.Audit(ctx)
}
