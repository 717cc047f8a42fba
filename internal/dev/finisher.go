package dev

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/pkg/game"
)

// finishGames stands in for the game's backend. It finishes each game that came from a
// queue after gameTicks, with random ranks.
func (r *runner) finishGames(ctx context.Context) {
	began := map[string]time.Time{} // by match id
	r.repeat(ctx, "referee", func() error {
		pause(ctx, r.Tick/4)
		games, err := r.gamesToFinish(ctx)
		if err != nil {
			return err
		}
		stillRunning := map[string]time.Time{}
		for _, g := range games {
			at, known := began[g.ID]
			if !known {
				at = time.Now()
				r.announce(g)
			}
			stillRunning[g.ID] = at
			if time.Since(at) >= gameTicks*r.Tick {
				_, failure := r.Lobby.Finish(ctx, g.ID, game.Outcome{Ranks: rand.Perm(len(g.Teams))})
				err = errors.Join(err, failure)
			}
		}
		began = stillRunning
		return err
	})
}

// gamesToFinish returns the running games that came from a queue, except those that a real
// backend will finish.
func (r *runner) gamesToFinish(ctx context.Context) (games []game.Match, err error) {
	for after := ""; ; {
		page, err := r.Lobby.Games(ctx, after, 200)
		if err != nil {
			return nil, err
		}
		for _, g := range page.Items {
			if g.Stage == game.StagePlaying && g.RoomID == "" && (r.HasBackend == nil || !r.HasBackend(g.Mode) || r.hasBot(g.Match)) {
				games = append(games, g.Match)
			}
		}
		after = page.Next
		if after == "" {
			return games, nil
		}
	}
}

func (r *runner) hasBot(g game.Match) bool {
	return slices.ContainsFunc(g.Teams, func(team game.Team) bool {
		return slices.ContainsFunc(team.Players, func(p game.Player) bool { return r.Bots.isBot(p.ID) })
	})
}

func (r *runner) announce(g game.Match) {
	teams := make([]string, len(g.Teams))
	for i, team := range g.Teams {
		var names []string
		for _, p := range team.Players {
			names = append(names, cmp.Or(p.Data.Name, p.ID))
		}
		teams[i] = strings.Join(names, " + ")
	}
	r.printf("match %-4s  %s  (%s)\n", g.Mode, strings.Join(teams, " vs "), g.ID)
}
