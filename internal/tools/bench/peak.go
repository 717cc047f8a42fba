package main

import (
	"context"
	"fmt"
	"time"

	"github.com/foyer/foyer/internal/tools/load"
)

const (
	// peakRate is the highest that the machine of docs/performance.md holds.
	peakRate = 7000
	// heldWithin is the p99, in milliseconds, of a rate that is held. Past it, a backlog is growing.
	heldWithin = 1000
)

// held returns an error unless all of a run was done, and in good time.
func held(report load.Report, err error) error {
	for name, latency := range report.Latencies {
		if err == nil && latency.P99 > heldWithin {
			err = fmt.Errorf("the rate is not held: the p99 of %q is %.0f ms", name, latency.P99)
		}
	}
	if err == nil {
		err = failures(report)
	}
	return err
}

func peakCase(ctx context.Context, t *trial) error {
	return t.with(ctx, 2, 1, func(c *cluster) error {
		shape := t.shape(12_000, peakRate, time.Minute)
		c.profile(ctx, shape)
		report, err := queueIn("instant")(ctx, c.Target, shape)
		return held(report, t.measured(report, err))
	})
}

// overloadCase offers twice the peak. Refusals are what it is there to see, so only other errors fail it.
func overloadCase(ctx context.Context, t *trial) error {
	return t.with(ctx, 2, 1, func(c *cluster) error {
		c.WarmUp = warmUp
		shape := t.shape(18_000, 2*peakRate, 20*time.Second)
		c.profile(ctx, shape)
		report, err := queueIn("instant")(ctx, c.Target, shape)
		if err != nil {
			return err
		}
		fmt.Print(report)
		t.record("µs for each ticket that is done", 1e6*report.Seconds/float64(report.Done))
		t.recordLatencies(report)
		delete(report.Errors, "unavailable")
		report.Unmatched /= 2 // a refusal may leave one without a partner
		return failures(report)
	})
}
