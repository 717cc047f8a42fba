package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path"
	"time"

	"github.com/foyer/foyer/internal/history"
	"github.com/foyer/foyer/internal/tools/load"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

const rankedPlayers = 1_000_000

// rankingCase closes a season while 500 tickets a second are played, and compares their latency with that before.
func rankingCase(ctx context.Context, t *trial) error {
	return eachDatabase(ctx, func(d database) error {
		return t.withSettings(ctx, d.settings(), 2, 1, func(c *cluster) error {
			fmt.Println(d.name + ":")
			anyone := func() string { return pastPlayer(rand.N(rankedPlayers)) }
			shape, how := t.shape(2000, 500, 10*time.Second), load.Matches{Mode: "instant"}
			if err := cmp.Or(
				c.importRatings(ctx),
				c.timeCalls(ctx, d.name+", a rank", func() string { return "/v1/players/" + anyone() + "/standings/instant" }),
				c.timeCalls(ctx, d.name+", the top 50", func() string { return "/v1/leaderboards/instant" }),
				c.timeCalls(ctx, d.name+", 50 around a player", func() string { return "/v1/leaderboards/instant?around=" + anyone() }),
				show(load.Queue(ctx, c.Target, shape, how)),
			); err != nil {
				return err
			}
			closed := make(chan error, 1)
			c.Measuring = func() { go func() { closed <- c.closeSeason(ctx, d) }() }
			shape.Duration *= 3
			if err := show(load.Queue(ctx, c.Target, shape, how)); err != nil {
				return err
			}
			return <-closed
		})
	})
}

func (c *cluster) importRatings(ctx context.Context) error {
	o := lobby.Options{Redis: c.Redis, Config: game.DefaultConfig()}
	o.Config.Modes = []game.Mode{game.NewMode("instant", 2, 1)}
	all := make([]game.PlayerRating, rankedPlayers)
	for i := range all {
		all[i] = game.PlayerRating{Player: pastPlayer(i), Mode: "instant", Rating: game.Rating{Rating: 1000 + 250*rand.NormFloat64(), Deviation: 80, Games: 30}}
	}
	return lobby.ImportRatings(ctx, o, all)
}

// closeSeason returns once the standings are in the history too.
func (c *cluster) closeSeason(ctx context.Context, d database) error {
	db, err := history.OpenExisting(d.url)
	if err != nil {
		return err
	}
	defer db.Close()
	// The lowest rated is copied last.
	worst, err := c.Redis.ZRange(ctx, "foyer:{main}:i:board/instant/1", -1, -1).Result()
	if err != nil {
		return err
	}
	began := time.Now()
	if _, err := c.call(ctx, http.MethodPost, c.Admins[0]+"/v1/leaderboards/instant/seasons/1/close"); err != nil {
		return err
	}
	took := time.Since(began)
	for ; time.Since(began) < 5*time.Minute; time.Sleep(250 * time.Millisecond) {
		if found, err := db.Realm("main").Standings(ctx, path.Base(worst[0])); err != nil || len(found) > 0 {
			fmt.Printf("the season closed in %.0f ms, and its standings were in the history after %.1f s\n", took.Seconds()*1000, time.Since(began).Seconds())
			return err
		}
	}
	return errors.New("the standings have not reached the history")
}
