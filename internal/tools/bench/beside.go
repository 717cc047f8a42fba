package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/foyer/foyer/internal/tools/load"
)

// warmUp lets heaps grow and connection pools fill before a run is measured.
const warmUp = 3 * time.Second

// beside is a case that runs on Foyer and on a bare server in turn, so that a change in the
// machine's speed affects both alike.
type beside struct {
	gateways, matchers int
	players            int
	rate               float64
	hooked             bool // a webhook starts the games
	scenario           func(context.Context, load.Target, load.Shape) (load.Report, error)
	// addBare starts the bare server, as many times as it takes the place of gateways.
	addBare func(context.Context, *cluster, int) error
}

func ticketsBeside(mode string, rate float64) beside {
	return beside{gateways: 2, matchers: 1, players: 8000, rate: rate, hooked: mode == "teams", scenario: queueIn(mode), addBare: addFloor}
}

func roomsBeside(gateways int, rate float64, scenario func(context.Context, load.Target, load.Shape) (load.Report, error)) beside {
	return beside{gateways: gateways, players: 4000, rate: rate, scenario: scenario, addBare: addBaseline}
}

func queueIn(mode string) func(context.Context, load.Target, load.Shape) (load.Report, error) {
	return func(ctx context.Context, t load.Target, shape load.Shape) (load.Report, error) {
		return load.Queue(ctx, t, shape, load.Matches{Mode: mode})
	}
}

func addFloor(ctx context.Context, c *cluster, _ int) error {
	self, err := os.Executable()
	return cmp.Or(err, c.addGateway(ctx, self, "floor", c.redisURL, webhookURL()))
}

func addBaseline(ctx context.Context, c *cluster, gateways int) error {
	self, err := os.Executable()
	for range gateways {
		err = cmp.Or(err, c.addGateway(ctx, self, "baseline", c.redisURL))
	}
	return err
}

func (b beside) run(ctx context.Context, t *trial) error {
	shape := t.shape(b.players, b.rate, 6*time.Second)
	shape.Duration += warmUp
	measure := func(t *trial, c *cluster) error {
		c.WarmUp = warmUp
		return t.measured(b.scenario(ctx, c.Target, shape))
	}
	onFoyer := func(t *trial) error {
		settings := guests
		if b.hooked {
			settings = withWebhook()
		}
		return t.withSettings(ctx, settings, b.gateways, b.matchers, func(c *cluster) error {
			c.profile(ctx, shape)
			return measure(t, c)
		})
	}
	if t.Solo || t.Against != "" || t.Profile != "" {
		return onFoyer(t)
	}
	onBare := func(t *trial) error {
		return t.with(ctx, 0, 0, func(c *cluster) error {
			if err := b.addBare(ctx, c, b.gateways); err != nil {
				return err
			}
			return measure(t, c)
		})
	}
	result, err := t.inTurn(ctx, fmt.Sprintf("%g a second", shape.Rate), [2]side{{"Foyer", t.programs, onFoyer}, {"the bare server", "", onBare}})
	fmt.Println("\nA is Foyer and B the bare server. Each figure is a median with its range")
	result.print(os.Stdout)
	return err
}
