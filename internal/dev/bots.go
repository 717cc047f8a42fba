package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// BotOptions configure [RunBots].
type BotOptions struct {
	// URL is the socket of a gateway that admits guests and has the modes of [Config].
	URL string
	// Count is the number of bots. The default is five.
	Count int
	// Out gets a line for each game that a bot is in.
	Out io.Writer
	// Finish reports a game's outcome, as a game server would.
	Finish func(ctx context.Context, matchID string, o game.Outcome) (game.Result, error)
	// Beat is how long a bot rests before it queues. A game lasts three beats.
	// The default is a second.
	Beat time.Duration
}

// cast is each five bots. Four of them keep both queues one player short of a
// match, so that a person who joins either is matched at once. The one with
// two modes fills that place in each by turns.
var cast = []struct {
	name    string
	modes   []string
	follows bool // joins the party of the bot before it
}{
	{name: "Ace", modes: []string{duel}},
	{name: "Bolt", modes: []string{duel, doubles}},
	{name: "Cog", modes: []string{doubles}},
	{name: "Dot", modes: []string{doubles}},
	{name: "Echo", follows: true},
}

// troupe is what the bots share.
type troupe struct {
	BotOptions
	bots     []*bot
	printing sync.Mutex
}

// RunBots plays with guest bots until ctx ends. It returns an error if the
// gateway turns a bot away.
func RunBots(ctx context.Context, opts BotOptions) error {
	if opts.Finish == nil || opts.Count < 0 {
		return errors.New("bots need a Finish function and a count that is not negative")
	}
	opts.Beat = cmp.Or(opts.Beat, time.Second)
	t := &troupe{BotOptions: opts}
	for i := range cmp.Or(opts.Count, len(cast)) {
		part := cast[i%len(cast)]
		b := &bot{troupe: t, name: part.name + "Bot", modes: part.modes}
		if i >= len(cast) {
			b.name += fmt.Sprint(i/len(cast) + 1)
		}
		if part.follows {
			b.leader = t.bots[i-1]
			b.leader.hosts = true
		}
		var err error
		if b.client, err = client.New(client.Options{URL: opts.URL, Name: b.name}); err != nil {
			return err
		}
		t.bots = append(t.bots, b)
	}

	group, ctx := errgroup.WithContext(ctx)
	for _, b := range t.bots {
		group.Go(func() error {
			if err := b.client.Run(ctx); err != nil {
				return fmt.Errorf("bot %s: %w", b.name, err)
			}
			return nil
		})
		group.Go(func() error {
			b.run(ctx)
			return nil
		})
	}
	return group.Wait()
}

// referee returns the first bot in a game. It alone prints and finishes it.
func (t *troupe) referee(g *protocol.Game) *bot {
	for _, b := range t.bots {
		id := b.client.State().PlayerID
		for _, team := range g.Teams {
			if slices.ContainsFunc(team.Players, func(p protocol.Player) bool { return p.ID == id }) {
				return b
			}
		}
	}
	return nil
}

func (t *troupe) announce(g *protocol.Game) {
	teams := make([]string, len(g.Teams))
	for i, team := range g.Teams {
		var names []string
		for _, p := range team.Players {
			names = append(names, cmp.Or(p.Data.Name, p.ID))
		}
		teams[i] = strings.Join(names, " + ")
	}
	t.printf("match %-4s  %s  (%s)\n", g.Mode, strings.Join(teams, " vs "), g.ID)
}

// finish gives the teams their ranks by lot.
func (t *troupe) finish(ctx context.Context, g *protocol.Game) error {
	_, err := t.Finish(ctx, g.ID, game.Outcome{Ranks: rand.Perm(len(g.Teams))})
	return err
}

func (t *troupe) printf(format string, args ...any) {
	if t.Out == nil {
		return
	}
	t.printing.Lock()
	defer t.printing.Unlock()
	_, _ = fmt.Fprintf(t.Out, format, args...)
}
