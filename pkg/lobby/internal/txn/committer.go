package txn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/loop"
)

// MaxRound bounds the rules in one round, and so the time that Redis spends on it.
const MaxRound = 256

// ErrStopped means that the process is not running, so nothing was committed.
var ErrStopped = errors.New("the lobby is not running")

// Committer does group commit. Each round takes all the jobs that are waiting, so the
// busier a process is, the more rules share each trip to Redis.
type Committer[T Transaction] struct {
	// Pace, if set, is called after each round of many bytes, and holds up the next one.
	Pace func(context.Context, Fence)

	runner *Runner[T]
	fenced func(Fence)
	wake   chan struct{} // signalled when the next round may be due sooner
	spacer spacer

	mu      sync.Mutex
	fence   Fence // while it is zero, every job fails with kv.ErrFenced
	waiting []*Job[T]
	heavy   []*Job[T] // that rounds have deferred
	awaited int       // of the waiting jobs, those that are not in the background
	lag     lag
	hurried bool // a waiting job may not be patient
	spacing Spacing
	stopped bool
}

// NewCommitter returns a committer that works once it runs and has a fence. It calls
// fenced when a fence's lease turns out to be lost.
func NewCommitter[T Transaction](runner *Runner[T], fenced func(Fence)) *Committer[T] {
	return &Committer[T]{runner: runner, fenced: fenced, wake: make(chan struct{}, 1)}
}

// SetFence sets the fence of the rounds from now on.
func (c *Committer[T]) SetFence(fence Fence) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fence = fence
}

// Fence returns the fence that was last set.
func (c *Committer[T]) Fence() Fence {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.fence
}

// Submit queues jobs for the next round.
func (c *Committer[T]) Submit(jobs ...*Job[T]) {
	c.mu.Lock()
	stopped, wasIdle, wasHurried := c.stopped, len(c.waiting) == 0, c.hurried
	for _, job := range jobs {
		c.hurried = c.hurried || !job.Patient
		if !job.background {
			c.awaited++
		}
		switch {
		case stopped:
		case job.Urgent:
			c.waiting = slices.Insert(c.waiting, 0, job)
		default:
			c.waiting = append(c.waiting, job)
		}
	}
	sooner := wasIdle || c.hurried != wasHurried || len(c.waiting) >= MaxRound
	c.mu.Unlock()
	if stopped {
		c.fail(jobs, ErrStopped)
	}
	if sooner {
		loop.Signal(c.wake)
	}
}

// Do commits one job and waits for its outcome. If ctx ends first, the job may still run.
func (c *Committer[T]) Do(ctx context.Context, job Job[T]) error {
	outcome := make(chan error, 1)
	job.Done = func(err error) { outcome <- err }
	c.Submit(&job)
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// DoAll commits jobs that do not depend on each other, and waits for them all.
func (c *Committer[T]) DoAll(jobs []*Job[T]) []error {
	var pending sync.WaitGroup
	pending.Add(len(jobs))
	errs := make([]error, len(jobs))
	for i, job := range jobs {
		job.Done = func(err error) {
			errs[i] = err
			pending.Done()
		}
	}
	c.Submit(jobs...)
	pending.Wait()
	return errs
}

// ForEach commits a rule once for each key, and waits for them all. It is for background work.
func (c *Committer[T]) ForEach(keys []string, rule func(tx T, key string)) []error {
	jobs := make([]*Job[T], len(keys))
	for i, key := range keys {
		jobs[i] = &Job[T]{Prefetch: keys[i : i+1], background: true, Rule: func(tx T) error {
			rule(tx, key)
			return nil
		}}
	}
	return c.DoAll(jobs)
}

// Run commits until ctx ends, and then fails the jobs that are left with [ErrStopped].
func (c *Committer[T]) Run(ctx context.Context) {
	for c.awaitRound(ctx); ctx.Err() == nil; c.awaitRound(ctx) {
		jobs, fence := c.take(MaxRound, roundBudget)
		if fence == (Fence{}) {
			c.fail(jobs, kv.ErrFenced)
		} else {
			c.commit(ctx, fence, jobs)
		}
	}
	c.mu.Lock()
	left := slices.Concat(c.waiting, c.heavy)
	c.waiting, c.heavy, c.stopped = nil, nil, true
	c.mu.Unlock()
	c.fail(left, ErrStopped)
}

// take returns the jobs for a round. First come as many heavy ones as fit the bytes, at least
// one. They get at most half of the places.
func (c *Committer[T]) take(places, bytes int) ([]*Job[T], Fence) {
	c.mu.Lock()
	defer c.mu.Unlock()
	heavy := 0
	for heavy < min(len(c.heavy), places/2) && (heavy == 0 || c.heavy[heavy].weight <= bytes) {
		bytes -= c.heavy[heavy].weight
		heavy++
	}
	others := min(places-heavy, len(c.waiting))
	jobs := slices.Concat(c.heavy[:heavy], c.waiting[:others])
	c.noteLag(c.waiting[:others])
	clear(c.heavy[:heavy])
	clear(c.waiting[:others])
	c.heavy, c.waiting = c.heavy[heavy:], c.waiting[others:]
	c.hurried = len(c.waiting) > 0 // those have missed a round already
	return jobs, c.fence
}

func (c *Committer[T]) commit(ctx context.Context, fence Fence, jobs []*Job[T]) {
	outcomes, err := c.runner.Round(ctx, fence, jobs)
	if errors.Is(err, kv.ErrFenced) {
		c.fenced(fence)
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		// Redis is not answering, and each waiting job would sit through the same timeout.
		rest, _ := c.take(math.MaxInt, math.MaxInt)
		jobs = append(jobs, rest...)
	}
	if err != nil {
		c.fail(jobs, err)
		return
	}
	var conflicted []*Job[T]
	bytes := 0
	for i, outcome := range outcomes {
		switch job := jobs[i]; {
		case outcome.Deferred:
			c.postpone(job, outcome.weight)
		case outcome.Conflict:
			job.weight = 0
			conflicted = append(conflicted, job)
		default:
			bytes += outcome.weight
			c.runner.logPanic(outcome.Err)
			job.Done(outcome.Err)
		}
	}
	if conflicted != nil {
		c.spacer.offset = rand.Float64()
		c.retry(conflicted)
	}
	if bytes > roundBudget/2 && c.Pace != nil {
		c.Pace(ctx, fence)
	}
}

// postpone puts a job behind the other heavy ones.
func (c *Committer[T]) postpone(job *Job[T], weight int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	job.weight = max(job.weight, weight)
	c.heavy = append(c.heavy, job)
}

// retry submits jobs again. After its first conflict a job goes at once. After more, it
// waits for a random time, so that rival processes stop meeting.
func (c *Committer[T]) retry(jobs []*Job[T]) {
	var now, later, spent []*Job[T]
	worst := 0
	for _, job := range jobs {
		job.conflicts++
		switch {
		case job.conflicts == 1:
			now = append(now, job)
		case job.conflicts <= MaxConflicts:
			later, worst = append(later, job), max(worst, job.conflicts)
		default:
			spent = append(spent, job)
		}
	}
	c.fail(spent, ErrContended)
	c.Submit(now...)
	if later != nil {
		time.AfterFunc(rand.N(time.Duration(worst)*time.Millisecond), func() { c.Submit(later...) })
	}
}

func (c *Committer[T]) fail(jobs []*Job[T], err error) {
	var again []*Job[T]
	for _, job := range jobs {
		if job.UntilKnown && !errors.Is(err, ErrStopped) {
			job.conflicts, job.weight = 0, 0
			again = append(again, job)
		} else {
			job.Done(err)
		}
	}
	if again != nil {
		time.AfterFunc(loop.RetryPause, func() { c.Submit(again...) })
	}
}
