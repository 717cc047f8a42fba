package lobby

import (
	"context"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/inspect"
)

// Status returns how the lobby's realm stands. It reads up to 2,000 tickets a mode, and
// 20,000 in all.
func (l *Lobby) Status(ctx context.Context) (game.Status, error) {
	status, err := inspect.Status(ctx, l.gateway.Realm)
	if status.History == nil && l.history != nil { // Redis has no record of one that is private to this lobby
		status.History = &game.HistoryStatus{Database: l.history.String(), LagMs: l.gateway.Archiver.LagMs()}
	}
	return status, err
}

// Status is [Lobby.Status] for a program that runs no lobby. It has the modes of the
// config and those of every live gateway.
func Status(ctx context.Context, o Options) (game.Status, error) {
	r, err := o.realm()
	if err != nil {
		return game.Status{}, err
	}
	return inspect.Status(ctx, r)
}

// SetPaused pauses or resumes a mode in the whole realm, within about a second. A
// paused mode refuses new tickets and makes no matches. Those who wait keep their
// places until they time out.
func (l *Lobby) SetPaused(ctx context.Context, mode string, paused bool) error {
	return l.gateway.SetPaused(ctx, mode, paused)
}

// SetPaused is [Lobby.SetPaused] for a program that runs no lobby.
func SetPaused(ctx context.Context, o Options, mode string, paused bool) error {
	r, err := o.realm()
	if err != nil {
		return err
	}
	return r.SetPaused(ctx, mode, paused)
}
