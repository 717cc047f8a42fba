package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/tools/load"
)

// benchCase is one measurement. Its run function prints a full report, and records
// in the trial the figures by which two builds are compared.
type benchCase struct {
	name, about string
	run         func(context.Context, *trial) error
}

var cases = []benchCase{
	{"tickets", "rated 1v1 from queue to result, with no ready check, beside the floor", ticketsBeside("instant", 2000).run},
	{"tickets-few", "the same at 500 a second", ticketsBeside("instant", 500).run},
	{"teams", "5v5 with a ready check and a start webhook, beside the floor", ticketsBeside("teams", 1500).run},
	{"peak", "the highest rate of 1v1 that is held for a minute, and then twice that", peakCase},
	{"royale", "100 players accept at once on three gateways", royaleCase},
	{"talk", "chat, signals and relays in rooms of four, beside the baseline", roomsBeside(2, 2000, load.Talk).run},
	{"rooms", "chat and ready flags in rooms of four, beside the baseline", roomsBeside(2, 5000, load.Rooms).run},
	{"spread", "the same on 20 gateways, at 1,000 a second in all", roomsBeside(20, 1000, load.Rooms).run},
	{"million", "a model of Redis's CPU, checked on 20 gateways and applied to a million players", millionCase},
	{"idle", "signed-in players who do nothing", idleCase},
	{"tls", "idle players on ws:// and then on wss://", tlsCase},
	{"crowd", "50,000 players connected to three gateways", crowdCase},
	{"backlog", "100,000 tickets that cannot match yet", backlogCase},
	{"watch", "10 and then 10,000 watchers of 10,000 changing rooms", watchCase},
	{"parties", "chat and promotions in parties of four, beside the same in rooms", partiesCase},
	{"presence", "10,000 players who each watch 100 others, with 1,000 changes a second", presenceCase},
	{"storm", "10,000 players lose their gateway", stormCase},
	{"history", "1,500 tickets a second with no history, with SQLite and with PostgreSQL", historyCase},
	{"history-pages", "players' pages among ten million events, in each database", historyPagesCase},
	{"ranking", "ranks, leaderboards and the close of a season, among a million ratings", rankingCase},
}

// needParties are the cases that a build from before parties, presence, the history and --https cannot run.
var needParties = []string{"parties", "presence", "history", "history-pages", "ranking", "tls"}

func royaleCase(ctx context.Context, t *trial) error {
	return t.with(ctx, 3, 1, func(c *cluster) error {
		shape := t.shape(400, 200, 10*time.Second)
		c.profile(ctx, shape)
		return t.measured(load.Queue(ctx, c.Target, shape, load.Matches{Mode: "royale", Together: true}))
	})
}

func idleCase(ctx context.Context, t *trial) error {
	var commands [2]float64
	for i, players := range []int{1500, 15_000} {
		if err := t.with(ctx, 1, 0, func(c *cluster) error {
			report, err := load.Idle(ctx, c.Target, t.shape(players, 0, 10*time.Second))
			commands[i] = report.Cluster(load.RedisName).Commands / report.Seconds
			inGateway := report.Cluster("gateway").Growth / float64(players)
			inRedis := report.Cluster(load.RedisName).Growth / float64(players)
			t.record(fmt.Sprintf("gateway bytes for each of %d players", players), inGateway)
			t.record(fmt.Sprintf("Redis bytes for each of %d players", players), inRedis)
			t.record(fmt.Sprintf("Redis commands a second with %d players", players), commands[i])
			defer fmt.Printf("each of %d players takes %.0f bytes in the gateway and %.0f in Redis\n", players, inGateway, inRedis)
			return show(report, err)
		}); err != nil {
			return err
		}
	}
	fmt.Printf("ten times the players take %.2f times the Redis commands\n", commands[1]/commands[0])
	return nil
}

func crowdCase(ctx context.Context, t *trial) error {
	return t.with(ctx, 3, 0, func(c *cluster) error {
		for range 3 {
			if err := c.addLoad(ctx, "idle", "--players", "14000"); err != nil {
				return err
			}
		}
		shape := t.shape(8000, 2000, 30*time.Second)
		c.profile(ctx, shape)
		return cmp.Or(t.measured(load.Rooms(ctx, c.Target, shape)), c.expectConnected(ctx, 42_000))
	})
}

func watchCase(ctx context.Context, t *trial) error {
	var redis [2]load.Usage
	for i, watchers := range []int{10, 10_000} {
		if err := t.with(ctx, 2, 0, func(c *cluster) error {
			if err := c.addLoad(ctx, "watch", "--players", "1", "--rate", "0.01", "--watchers", strconv.Itoa(watchers)); err != nil {
				return err
			}
			fmt.Println(watchers, "watchers:")
			shape := t.shape(10_000, 1000, 15*time.Second)
			c.profile(ctx, shape)
			report, err := load.Watch(ctx, c.Target, shape, 0)
			redis[i] = report.Cluster(load.RedisName)
			if i == 1 { // The first run is only the yardstick for Redis's work.
				t.recordCosts(report)
				t.recordLatencies(report)
			}
			return cmp.Or(show(report, err), c.expectConnected(ctx, watchers))
		}); err != nil {
			return err
		}
	}
	fmt.Printf("with 10,000 watchers Redis takes %.2f times the commands and %.2f times the CPU\n", redis[1].Commands/redis[0].Commands, redis[1].CPUSeconds/redis[0].CPUSeconds)
	return nil
}

func stormCase(ctx context.Context, t *trial) error {
	return t.with(ctx, 3, 0, func(c *cluster) error {
		delete(c.Processes, "gateway 1")
		return t.measured(load.Storm(ctx, c.Target, load.Shape{Players: 10_000}, c.gateways[0].Kill))
	})
}

func backlogCase(ctx context.Context, t *trial) error {
	return t.with(ctx, 2, 2, func(c *cluster) error {
		// These tickets are 500 points apart, so their windows take 400 s to meet.
		if err := load.Backlog(ctx, c.Target, "sparse", 100_000, 500); err != nil {
			return err
		}
		how := load.Matches{Mode: "sparse"}
		steady, err := load.Queue(ctx, c.Target, t.shape(100, 20, 20*time.Second), how)
		if err := show(steady, err); err != nil {
			return err
		}
		t.record("matchers' CPU, % of a core", 100*steady.Cluster("matcher").CPUSeconds/steady.Seconds)
		t.recordLatencies(steady)
		leader := slices.IndexFunc(c.matchers, func(p *proc.Process) bool {
			return regexp.MustCompile(`msg=matched .*mode=sparse`).MatchString(p.Output())
		})
		if leader < 0 {
			return errors.New("no matcher has logged a match")
		}
		c.Processes = nil
		killed := time.Now()
		c.matchers[leader].Kill()
		report, err := load.Queue(ctx, c.Target, load.Shape{Players: 2, Rate: 1000, Duration: time.Millisecond}, how)
		if err == nil && report.Done != 2 {
			return fmt.Errorf("no new leader matched: %v", report.Errors)
		}
		recovery := time.Since(killed).Seconds()
		t.record("the leader's SIGKILL to a result, ms", 1000*recovery)
		fmt.Printf("a pair has played %.2f s after the leader's SIGKILL\n", recovery)
		return err
	})
}
