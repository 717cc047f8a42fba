package dev

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/pkg/lobby"
)

// Options configure [Run].
type Options struct {
	// Lobby admits the Bots, and has their modes and the profiles of [Config].
	Lobby *lobby.Lobby
	Bots  *Bots
	// URL is that lobby's socket.
	URL string
	// HasBackend, if set, reports whether a mode's games are started by a real
	// backend. Those are left for it to finish, unless a bot is in them.
	HasBackend func(mode string) bool
	// Out gets a line for each game from a queue.
	Out io.Writer
	// Tick is how long a bot waits before it acts. The default is a second.
	Tick time.Duration
}

// gameTicks is how long a game lasts. A newcomer may have to wait for one game and one
// tick before a bot is free, and should have a match within ten seconds.
const gameTicks = 4

// runner holds what the bots, the game finisher and the sample servers share.
type runner struct {
	Options
	bots     []*bot
	printing sync.Mutex
}

// Run stands in for other players, a game's backend and its servers until ctx
// ends. It returns an error if the gateway turns a bot away.
func Run(ctx context.Context, opts Options) error {
	opts.Tick = cmp.Or(opts.Tick, time.Second)
	r := &runner{Options: opts}
	group, ctx := errgroup.WithContext(ctx)
	if err := r.createBots(ctx); err != nil {
		return err
	}
	tasks := []func(context.Context){r.finishGames, r.heartbeat}
	for _, b := range r.bots {
		tasks = append(tasks, b.run)
		group.Go(func() error {
			if err := b.client.Run(ctx); err != nil {
				return fmt.Errorf("bot %s: %w", b.name, err)
			}
			return nil
		})
	}
	for _, task := range tasks {
		group.Go(func() error {
			task(ctx)
			return nil
		})
	}
	return group.Wait()
}

// repeat calls step until ctx ends, and waits a tick after a failure. A refusal is usually
// a race with another player, so an error is printed only when it comes twice in a row.
func (r *runner) repeat(ctx context.Context, who string, step func() error) {
	for last := ""; ctx.Err() == nil; {
		err := step()
		if err == nil {
			last = ""
			continue
		}
		if ctx.Err() == nil && err.Error() == last {
			r.printf("%s: %v\n", who, err)
		}
		last = err.Error()
		pause(ctx, r.Tick)
	}
}

func (r *runner) printf(format string, args ...any) {
	r.printing.Lock()
	defer r.printing.Unlock()
	_, _ = fmt.Fprintf(r.Out, format, args...)
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
