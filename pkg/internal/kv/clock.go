package kv

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// clock follows Redis's clock, so that every process of a realm agrees on the
// time however wrong its own is.
type clock struct{ last atomic.Pointer[reading] }

// reading ties a time on Redis's clock to this process's monotonic clock.
type reading struct{ remote, local time.Time }

func (r *reading) at(local time.Time) time.Time { return r.remote.Add(local.Sub(r.local)) }

// Now returns the time on Redis's clock in Unix milliseconds, without I/O.
// Before the first [Store.SyncClock] it is the local time.
func (s *Store) Now() int64 {
	if last := s.clock.last.Load(); last != nil {
		return last.at(time.Now()).UnixMilli()
	}
	return time.Now().UnixMilli()
}

// SyncClock compares [Store.Now] with the clock of the realm's master, and corrects
// it if the two are further apart than the round trip can explain.
func (s *Store) SyncClock(ctx context.Context) error {
	node, err := s.master(ctx)
	if err != nil {
		return err
	}
	asked := time.Now()
	remote, err := node.Time(ctx).Result()
	if err != nil {
		return fmt.Errorf("read Redis's clock: %w", err)
	}
	trip := time.Since(asked)
	fresh := &reading{remote: remote, local: asked.Add(trip / 2)}
	if last := s.clock.last.Load(); last == nil || last.at(fresh.local).Sub(remote).Abs() > trip+time.Millisecond {
		s.clock.last.Store(fresh)
	}
	return nil
}
