package engine

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// Hooks are the studio's functions that a gateway calls. Any may be nil.
type Hooks struct {
	RatingOf   func(ctx context.Context, player, mode string) (float64, error)
	OnStart    func(context.Context, game.Match) (game.Start, error)
	JoinToken  func(game.Pass) string
	ICEServers func(player string) []protocol.ICEServer
	OnCancel   func(context.Context, game.Match) error
	OnFinish   func(context.Context, game.Result) error
}

// Call runs a studio's hook, and returns by the end of ctx even if the hook
// does not. A panic becomes an error.
func Call[T any](ctx context.Context, hook func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.err = fmt.Errorf("the hook panicked: %v\n%s", cause, debug.Stack())
			}
			done <- o
		}()
		o.value, o.err = hook()
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		var none T
		return none, fmt.Errorf("the hook did not return in time: %w", ctx.Err())
	}
}

// callQuick calls a hook that does not block. One that is nil or panics gives nothing.
func callQuick[A, T any](g *Gateway, hook func(A) T, argument A) (none T) {
	if hook == nil {
		return none
	}
	defer func() {
		if cause := recover(); cause != nil {
			g.Log.Error("a hook panicked", "cause", cause)
		}
	}()
	return hook(argument)
}
