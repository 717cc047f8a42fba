package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"github.com/foyer/foyer/internal/history"
	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/tools/load"
	"github.com/foyer/foyer/pkg/game"
)

// database is one for a history. The zero database is none.
type database struct {
	name, url string
	postgres  *proc.Postgres
}

func (d database) settings() string { return fmt.Sprintf("%s\nhistory: {url: %q}", guests, d.url) }

func (d database) cpuSeconds() float64 {
	if d.postgres == nil {
		return 0
	}
	return d.postgres.CPUSeconds()
}

// eachDatabase calls use with a new database of each kind. PostgreSQL has its default settings.
func eachDatabase(ctx context.Context, use func(database) error) error {
	dir, err := os.MkdirTemp("", "foyer-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := use(database{name: "SQLite", url: "sqlite:" + filepath.Join(dir, "history.db")}); err != nil {
		return err
	}
	server, err := proc.StartPostgres(ctx)
	if errors.Is(err, proc.ErrNoPostgres) {
		fmt.Println("skipped:", err)
		return nil
	} else if err != nil {
		return err
	}
	defer server.Close()
	return use(database{"PostgreSQL", server.URL("postgres"), server})
}

// historyCase counts the database's CPU with the rest. The runs take turns, and each figure is a median.
func historyCase(ctx context.Context, t *trial) error {
	costs := map[string][]float64{}
	run := func(d database) error {
		return t.withSettings(ctx, d.settings(), 2, 1, func(c *cluster) error {
			shape := t.shape(8000, 1500, 15*time.Second)
			c.profile(ctx, shape)
			before := d.cpuSeconds()
			report, err := load.Queue(ctx, c.Target, shape, load.Matches{Mode: "instant"})
			if err != nil || len(report.Errors) > 0 {
				return show(report, err)
			}
			cost := report.MicrosEach("") + 1e6*(d.cpuSeconds()-before)/float64(report.Done)
			costs[d.name] = append(costs[d.name], cost)
			var status struct{ Realms [1]game.Status }
			text, err := c.get(ctx, c.Admins[0]+"/v1/status")
			lost, lostErr := c.metric(ctx, "foyer_history_lost_events_total")
			if err := cmp.Or(err, lostErr, json.Unmarshal(text, &status)); err != nil {
				return err
			}
			lag := cmp.Or(status.Realms[0].History, &game.HistoryStatus{}).LagMs
			fmt.Printf("%s: %.0f tickets a second at %.0f µs each; at the end %d ms behind, with %.0f events lost\n", d.name, float64(report.Done)/report.Seconds, cost, lag, lost)
			if lost > 0 || lag > 5000 {
				return errors.New("the history has not kept up")
			}
			return nil
		})
	}
	for range t.Repeat {
		if err := cmp.Or(run(database{name: "no history"}), eachDatabase(ctx, run)); err != nil {
			return err
		}
	}
	without := median(costs["no history"])
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		if costs[name] != nil {
			with := median(costs[name])
			t.record("CPU µs each, with "+name, with)
			fmt.Printf("%s takes %.2f times the CPU: %.0f µs against %.0f\n", name, with/without, with, without)
		}
	}
	return nil
}

const pastEvents, pastPlayers = 10_000_000, 100_000

func pastPlayer(i int) string { return fmt.Sprint("player-", i) }

func historyPagesCase(ctx context.Context, t *trial) error {
	return eachDatabase(ctx, func(d database) error {
		began := time.Now()
		if err := fillHistory(ctx, d.url); err != nil {
			return err
		}
		fmt.Printf("%s: stored %d events of %d players in %.0f s\n", d.name, pastEvents, pastPlayers, time.Since(began).Seconds())
		return t.withSettings(ctx, d.settings(), 1, 0, func(c *cluster) error {
			path := func() string { return "/v1/players/" + pastPlayer(rand.N(pastPlayers)) + "/history" }
			return cmp.Or(c.timeCalls(ctx, d.name+", a page of 50 events", path), c.timeCalls(ctx, d.name+", a page of games", func() string { return path() + "?type=match.finish" }))
		})
	})
}

// fillHistory stores the events of duels between random players, in batches as large as memory allows.
func fillHistory(ctx context.Context, url string) error {
	db, err := history.Open(url)
	if err != nil {
		return err
	}
	defer db.Close()
	err = db.Migrate(ctx)
	var events []game.Event
	for after, number := "", int64(0); number < pastEvents && err == nil; after = events[len(events)-1].ID {
		events = events[:0]
		for len(events) < pastEvents/40 {
			events = append(events, duelEvents()...)
		}
		for i := range events {
			number++
			events[i].ID, events[i].Number, events[i].At, events[i].Realm = fmt.Sprint("1-0-", number), number, time.Now().UnixMilli(), "main"
		}
		err = db.Realm("main").Append(ctx, "bench", after, events)
	}
	return err
}

func duelEvents() (events []game.Event) {
	first, match := rand.N(pastPlayers-1), game.Match{ID: uuid.NewString(), Mode: "instant"}
	players := []string{pastPlayer(first), pastPlayer(first + 1 + rand.N(pastPlayers-1-first))}
	changes, rating := map[string]game.Change{}, game.Rating{Rating: 1000 * rand.Float64(), Deviation: 100 * rand.Float64(), Games: 10}
	for _, id := range players {
		ticket := game.Event{Type: game.EventTicketEnd, TicketID: uuid.NewString(), Mode: match.Mode, Players: []string{id}}
		created := ticket
		created.Type, created.Ticket = game.EventTicketCreate, &game.TicketDetails{Queues: []game.TicketQueue{{Mode: match.Mode, Ratings: []float64{rating.Rating}}}}
		events, changes[id] = append(events, created, ticket), game.Change{Before: rating, After: rating}
		match.Teams = append(match.Teams, game.Team{Players: []game.Player{{ID: id, Rating: rating.Rating}}})
	}
	for _, step := range []game.EventType{game.EventMatchOffer, game.EventMatchStart} {
		events = append(events, game.Event{Type: step, MatchID: match.ID, Mode: match.Mode, Players: players, Teams: [][]string{players[:1], players[1:]}})
	}
	return append(events, game.Event{Type: game.EventMatchFinish, MatchID: match.ID, Mode: match.Mode, Players: players, Match: &match, Changes: changes})
}
