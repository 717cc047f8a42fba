// Package loop has the loops that background work is made of.
package loop

import (
	"context"
	"math/rand/v2"
	"time"
)

// RetryPause is about how long work that must be done waits before it is tried again.
const RetryPause = 250 * time.Millisecond

// Every calls step at each interval until ctx ends.
func Every(ctx context.Context, interval time.Duration, step func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			step(ctx)
		}
	}
}

// Restart calls run again whenever it returns, until ctx ends. Calls begin about
// [RetryPause] apart at least.
func Restart(ctx context.Context, run func()) {
	for ctx.Err() == nil {
		pause := time.NewTimer(RetryPause/2 + rand.N(RetryPause))
		run()
		select {
		case <-ctx.Done():
		case <-pause.C:
		}
		pause.Stop()
	}
}

// Signal wakes whoever waits on a channel with a buffer of one. It never blocks.
func Signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// UntilMultiple returns how long it is until the first time after last that is offset past a multiple
// of period on the wall clock. So loops that do not know of each other run together. It is at most period,
// whatever happens to that clock.
func UntilMultiple(last time.Time, period, offset time.Duration) time.Duration {
	if last.IsZero() {
		return 0
	}
	return period - (time.Duration(last.UnixNano())-offset)%period - time.Since(last)
}

// Backoff returns the pause after so many failures. It doubles from one second, up to most.
func Backoff(failures int, most time.Duration) time.Duration {
	return min(time.Second<<min(failures-1, 20), most)
}
