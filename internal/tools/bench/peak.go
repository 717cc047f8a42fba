package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/foyer/foyer/internal/tools/load"
)

const (
	// heldWithin is the p99, in milliseconds, of a rate that is held. Past it, a backlog is growing.
	heldWithin = 1000
	// peakStep is how far apart, in tickets a second, the rates are that the search for the peak tries.
	peakStep = 500
)

var errNotHeld = errors.New("the rate is not held")

// held returns an error unless all of a run was done, and in good time.
func held(report load.Report, err error) error {
	if err != nil {
		return err
	}
	for name, latency := range report.Latencies {
		if latency.P99 > heldWithin {
			return fmt.Errorf("%w: the p99 of %q is %.0f ms", errNotHeld, name, latency.P99)
		}
	}
	if err := failures(report); err != nil {
		return fmt.Errorf("%w: %w", errNotHeld, err)
	}
	return nil
}

// peakCase finds the highest rate that this machine holds for a minute, and then offers twice that.
// Short runs raise the rate until one fails, and long ones lower it again until one is held.
// With --rate, the long runs begin there.
func peakCase(ctx context.Context, t *trial) error {
	rate := t.Rate
	if rate == 0 {
		var err error
		for rate = peakStep; err == nil; {
			rate += peakStep
			err = held(t.offer(ctx, rate, 5*time.Second))
		}
		if !errors.Is(err, errNotHeld) {
			return err
		}
		rate -= peakStep
	}
	for ; rate > 0; rate -= peakStep {
		err := held(t.offer(ctx, rate, cmp.Or(t.For, time.Minute)))
		if errors.Is(err, errNotHeld) {
			continue
		}
		if err != nil {
			return err
		}
		fmt.Printf("the peak is %.0f tickets a second\n", rate)
		t.record("µs between tickets at the peak", 1e6/rate)
		return t.overload(ctx, 2*rate)
	}
	return errors.New("no rate is held")
}

// overload offers more than is held. Refusals are what it is there to see, so only other errors fail it.
func (t *trial) overload(ctx context.Context, rate float64) error {
	report, err := t.offer(ctx, rate, 20*time.Second)
	if err != nil {
		return err
	}
	t.record("µs between the tickets that are done under overload", 1e6*report.Seconds/float64(report.Done))
	t.recordLatencies(report)
	delete(report.Errors, "unavailable")
	report.Unmatched /= 2 // a refusal may leave one without a partner
	return failures(report)
}

// offer plays 1v1 at a rate on a fresh cluster, and prints the report.
func (t *trial) offer(ctx context.Context, rate float64, duration time.Duration) (report load.Report, err error) {
	fmt.Printf("-- %.0f a second for %v\n", rate, duration)
	err = t.with(ctx, 2, 1, func(c *cluster) (err error) {
		c.WarmUp = warmUp
		shape := load.Shape{Players: 16_000, Rate: rate, Duration: warmUp + duration}
		c.profile(ctx, shape)
		report, err = queueIn("instant")(ctx, c.Target, shape)
		return err
	})
	if err == nil {
		fmt.Print(report)
	}
	return report, err
}
