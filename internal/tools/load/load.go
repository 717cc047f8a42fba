// Package load drives a cluster through real WebSockets, and measures what the
// clients receive and what each process spends on it.
//
// Work arrives at a fixed rate whatever the cluster does, and latency counts from
// when it was due. So a slow cluster cannot hide its latency by slowing the load.
package load

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// Target is the cluster under load.
type Target struct {
	// Gateways are the URLs of their sockets. Each gets an even share of the players, at random.
	Gateways []string
	// TLS, if set, replaces the default settings for a wss:// gateway.
	TLS *tls.Config
	// Admins are the gateways' admin ports, for the calls of a game's backend.
	Admins   []string
	AdminKey string
	// Token signs a player in. Without it they are guests.
	Token func(player string) (string, error)
	// Processes are the URLs of /metrics, by the name to report them under.
	Processes map[string]string
	// Redis, if set, is asked for its own figures.
	Redis redis.UniversalClient
	// Progress gets a line each second.
	Progress io.Writer
	// WarmUp is how much of a run's start is left out of its figures, but for the errors.
	WarmUp time.Duration
	// Measuring, if set, is called once the players are in place.
	Measuring func()
	// Measured, if set, is called once the figures are taken, before the players leave.
	Measured func()
}

// Shape bounds a run.
type Shape struct {
	Players  int
	Rate     float64 // operations a second
	Duration time.Duration
}

// settleTimeout is how long a run waits for unfinished operations after the last one was
// due.
const settleTimeout = 15 * time.Second

// run is a scenario under way.
type run struct {
	Target
	began  time.Time
	prefix string // of its players' ids
	http   *http.Client

	players                  []*player
	lastHeartbeat            time.Duration
	due, done, lost          atomic.Int64
	unmatched, frames        atomic.Int64
	readers, backendRequests sync.WaitGroup
	ending                   atomic.Bool

	mu        sync.Mutex
	latencies map[string][]time.Duration
	errors    map[string]int64
}

func newRun(t Target) *run {
	t.Progress = cmp.Or(t.Progress, io.Discard)
	return &run{
		Target: t, began: time.Now(), prefix: fmt.Sprintf("load-%08x-", rand.Uint32()),
		http:      &http.Client{Timeout: settleTimeout, Transport: &http.Transport{MaxIdleConnsPerHost: maxBackendRequests, MaxConnsPerHost: maxBackendRequests, DisableCompression: true}},
		latencies: map[string][]time.Duration{}, errors: map[string]int64{},
	}
}

// now returns the time since the run began. It is short enough to be sent in messages,
// which is how latency is measured.
func (r *run) now() time.Duration { return time.Since(r.began) }

func (r *run) observe(name string, latency time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.latencies[name] = append(r.latencies[name], latency)
}

// fail counts a failed operation under its reason.
func (r *run) fail(why string) {
	r.lost.Add(1)
	r.note(why)
}

// note counts an error that ends no operation.
func (r *run) note(why string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.errors[why]++
}

// open returns how many operations have not ended.
func (r *run) open() int64 { return r.due.Load() - r.done.Load() - r.lost.Load() - r.unmatched.Load() }

// pace calls step for each operation, when it is due or as soon after as it can.
func (r *run) pace(ctx context.Context, shape Shape, step func(i int, due time.Duration)) {
	start, gap := r.now(), float64(time.Second)/shape.Rate
	for i := 0; float64(i)*gap < float64(shape.Duration) && ctx.Err() == nil; i++ {
		due := start + time.Duration(float64(i)*gap)
		pause(ctx, due-r.now())
		r.due.Add(1)
		step(i, due)
	}
}

func pause(ctx context.Context, d time.Duration) {
	if d < 100*time.Millisecond {
		time.Sleep(d)
		return
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// await reports whether the condition came to hold in time.
func await(ctx context.Context, within time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(within); !holds(); time.Sleep(2 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// measure does the work, waits for the end of every operation, and reports.
func (r *run) measure(ctx context.Context, scenario, unit string, work func()) (Report, error) {
	before, err := r.usage(ctx)
	if err != nil {
		return Report{}, err
	}
	return r.measureSince(ctx, before, scenario, unit, work)
}

func (r *run) measureSince(ctx context.Context, before map[string]Usage, scenario, unit string, work func()) (Report, error) {
	if r.Measuring != nil {
		r.Measuring()
	}
	start, frames := r.now(), r.frames.Load()
	var warming sync.WaitGroup
	var early int64 // operations that were done in the warm-up
	if r.WarmUp > 0 {
		warming.Go(func() {
			pause(ctx, r.WarmUp)
			if warm, err := r.usage(ctx); err == nil { // or else the reading at the end fails too
				r.mu.Lock()
				defer r.mu.Unlock()
				before, start, frames, early = warm, r.now(), r.frames.Load(), r.done.Load()
				clear(r.latencies)
			}
		})
	}
	began := r.now()
	stop := r.showProgress(func() string {
		return fmt.Sprintf("%s: %.0f s, %d of %d %s done, %d errors", scenario, (r.now() - began).Seconds(), r.done.Load(), r.due.Load(), unit, r.lost.Load())
	})
	work()
	await(ctx, settleTimeout, func() bool { return r.open() <= 0 })
	stop()
	warming.Wait()
	report := Report{
		Scenario: scenario, Players: len(r.players), Seconds: (r.now() - start).Seconds(), Unit: unit,
		Due: r.due.Load() - early, Done: r.done.Load() - early, Unmatched: r.unmatched.Load(), Frames: r.frames.Load() - frames, Latencies: map[string]Latency{},
	}
	after, err := r.usage(context.WithoutCancel(ctx)) // an interrupted run still reports
	report.Usage = since(before, after)
	if r.Measured != nil {
		r.Measured()
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	report.Errors = maps.Clone(r.errors)
	if missing := r.open(); missing > 0 {
		report.Errors["never ended"] = missing
	}
	for name, samples := range r.latencies {
		report.Latencies[name] = summarize(samples)
	}
	return report, err
}

func (r *run) showProgress(line func() string) (stop func()) {
	var printer sync.WaitGroup
	ticker, done := time.NewTicker(time.Second), make(chan struct{})
	printer.Go(func() {
		for {
			select {
			case <-ticker.C:
				fmt.Fprintln(r.Progress, line())
			case <-done:
				return
			}
		}
	})
	return func() { ticker.Stop(); close(done); printer.Wait() }
}
