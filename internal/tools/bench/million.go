package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/internal/tools/load"
)

const (
	// tolerance is how far the model may be from a run that it was not fitted to.
	tolerance = 0.25
	// largestCheck is how many players the last run stands for. With --players, all rates change in proportion.
	largestCheck = 300_000
	// acceptWithin is quick for people, so a match's accepts conflict more than they would.
	acceptWithin = 2 * time.Second
)

// millionCase prices Redis's work from runs of room commands or of tickets, checks the model on runs
// of both together, and applies it to a million players.
func millionCase(ctx context.Context, t *trial) error {
	most := cmp.Or(float64(t.Players), largestCheck)
	var runs []observation
	for _, calibration := range []traffic{
		{gateways: 20}, {gateways: 5, commands: 2500},
		{gateways: 20, commands: 1250}, {gateways: 20, commands: 4000}, {gateways: 20, commands: 7000},
		{gateways: 20, tickets: 400}, {gateways: 20, tickets: 850},
	} {
		calibration.commands *= most / largestCheck
		calibration.tickets *= most / largestCheck
		run, err := t.observe(ctx, calibration, false)
		if err != nil {
			return err
		}
		runs = append(runs, run)
	}
	prices := fit(runs)
	for i, price := range prices {
		fmt.Printf("%s costs Redis %.1f µs\n", costNames[i], price*1e6)
	}
	var miss error
	for _, check := range []struct {
		players     float64
		withSockets bool
	}{{most / 5, true}, {most, false}} {
		mix := trafficOf(check.players, 20)
		run, err := t.observe(ctx, mix, check.withSockets)
		if err != nil {
			return err
		}
		expected := mix.expected()
		ratio := expected.times(prices) / run.cores
		fmt.Printf("for %.0f players the model has %s: %.2f times the run\n", check.players, observation{expected, expected.times(prices)}, ratio)
		if math.Abs(ratio-1) > tolerance {
			miss = fmt.Errorf("the model is more than %.0f%% off for %.0f players", 100*tolerance, check.players)
		}
	}
	estimate := trafficOf(1e6, 20).expected()
	fmt.Printf("a million players on 20 gateways take an estimated %.2f cores of Redis:\n", estimate.times(prices))
	for i, count := range estimate {
		fmt.Printf("  %.0f times %s, %.3f\n", count, costNames[i], count*prices[i])
	}
	return miss
}

// observe plays some traffic on a fresh Redis, and reads Redis's own counters around the middle of it.
func (t *trial) observe(ctx context.Context, mix traffic, withSockets bool) (run observation, err error) {
	window, gateways, matchers, kind := cmp.Or(t.For, 6*time.Second), 0, 0, "embedded"
	if withSockets {
		gateways, matchers, kind = mix.gateways, 1, "real"
	}
	err = t.withSettings(ctx, withWebhook(), gateways, matchers, func(c *cluster) error {
		watch := func() (err error) {
			run, err = c.watchRedis(ctx, window)
			return err
		}
		if withSockets {
			return c.playOnSockets(ctx, mix, window, watch)
		}
		return playEmbedded(ctx, c.redisURL, mix, watch)
	})
	run.counts[perGateway], run.counts[perCommand], run.counts[perTicket] = float64(mix.gateways), mix.commands, mix.tickets
	fmt.Printf("%d %s gateways, %.0f commands and %.0f tickets a second: %s\n", mix.gateways, kind, mix.commands, mix.tickets, run)
	return run, err
}

// playOnSockets plays room commands and tickets together, and calls during once both have begun.
func (c *cluster) playOnSockets(ctx context.Context, mix traffic, window time.Duration, during func() error) error {
	group, ctx := errgroup.WithContext(ctx)
	var ready sync.WaitGroup
	ready.Add(2)
	start := func(rate float64, scenario func(context.Context, load.Target, load.Shape) (load.Report, error)) {
		target, arrive := c.Target, sync.OnceFunc(ready.Done)
		target.Processes, target.Measuring = nil, func() { arrive(); ready.Wait() }
		group.Go(func() error {
			defer arrive()
			return held(scenario(ctx, target, load.Shape{Players: 4000, Rate: rate, Duration: warmUp + window + time.Second}))
		})
	}
	start(mix.commands, load.Rooms)
	start(mix.tickets, func(ctx context.Context, t load.Target, shape load.Shape) (load.Report, error) {
		report, err := load.Queue(ctx, t, shape, load.Matches{Mode: "teams", AcceptWithin: acceptWithin})
		delete(report.Latencies, load.UntilResult) // which is mostly that time
		return report, err
	})
	ready.Wait()
	err := during()
	return cmp.Or(group.Wait(), err)
}

// watchRedis returns what Redis does in a second, over a window that follows the warm-up.
func (c *cluster) watchRedis(ctx context.Context, window time.Duration) (observation, error) {
	time.Sleep(warmUp)
	before, err := c.redisTotals(ctx)
	began := time.Now()
	time.Sleep(window)
	run, errAfter := c.redisTotals(ctx)
	seconds := time.Since(began).Seconds()
	run.cores = (run.cores - before.cores) / seconds
	for i := range run.counts {
		run.counts[i] = (run.counts[i] - before.counts[i]) / seconds
	}
	return run, cmp.Or(err, errAfter)
}

// redisTotals returns Redis's CPU seconds, rounds and messages since it started. Any call of a script
// counts as a round. A message has one HINCRBY, and an entry of the journal two.
func (c *cluster) redisTotals(ctx context.Context) (observation, error) {
	info, err := c.Redis.Info(ctx, "cpu", "commandstats").Result()
	figure := func(label string) (n float64) {
		if found := regexp.MustCompile(`\n` + label + `([0-9.]+)`).FindStringSubmatch(info); found != nil {
			n, _ = strconv.ParseFloat(found[1], 64)
		}
		return n
	}
	return observation{
		counts: counts{
			perRound:   figure("cmdstat_evalsha:calls="),
			perMessage: figure("cmdstat_hincrby:calls=") - 2*figure("cmdstat_xadd:calls="),
		},
		cores: figure("used_cpu_sys:") + figure("used_cpu_user:"),
	}, err
}
