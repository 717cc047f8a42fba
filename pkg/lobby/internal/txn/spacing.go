package txn

import (
	"context"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/loop"
)

// Most of what a small round costs is its trips to Redis, and the threads that they wake. So a busy
// process spaces its rounds, and more jobs share each. A job that follows a pause never waits.
const (
	// worthWaiting is how many jobs a wait must gather, on average. A client who sends each request
	// after the answer to the last would only be slowed.
	worthWaiting = 2
	// retryWaiting is how often a process that has stopped waiting tries it again.
	retryWaiting = 250 * time.Millisecond
)

// Spacing is how often a busy process begins a round.
type Spacing struct {
	Prompt  time.Duration
	Patient time.Duration // while every waiting job is [Job.Patient]
}

// spacer is the state of a committer's spacing. Only [Committer.Run] uses it.
type spacer struct {
	began    time.Time // when the last round did
	waited   time.Time // when a round was last waited for
	gathered float64   // the moving average of the jobs that a wait has gathered
	// offset, from 0 to 1, shifts the next round within the spacing. It is random after a conflict, or
	// rival processes would meet again at every round.
	offset float64
}

// until returns how long it is until the next round. Rounds begin at multiples of the spacing, so
// those of all processes reach Redis together, and it wakes each subscriber once for several.
func (s *spacer) until(spacing time.Duration) time.Duration {
	if spacing == 0 {
		return 0
	}
	return loop.UntilMultiple(s.began, spacing, time.Duration(s.offset*float64(spacing)))
}

// awaitRound returns when a job is waiting and the next round is due, or ctx has ended.
func (c *Committer[T]) awaitRound(ctx context.Context) {
	s, waiting := &c.spacer, false
	for ctx.Err() == nil {
		var due <-chan time.Time
		if jobs, spacing := c.demand(); jobs > 0 {
			wait := s.until(spacing)
			if wait <= 0 && waiting {
				s.waited, s.gathered = time.Now(), s.gathered+(float64(jobs)-s.gathered)/8
			}
			if wait <= 0 || !waiting && s.gathered < worthWaiting && time.Since(s.waited) < retryWaiting {
				break
			}
			due, waiting = time.After(wait), true
		}
		select {
		case <-c.wake:
		case <-due:
		case <-ctx.Done():
		}
	}
	s.began, s.offset = time.Now(), 0
}

// demand returns how many jobs wait, and the spacing that they allow.
func (c *Committer[T]) demand() (jobs int, spacing time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	jobs = len(c.waiting) + len(c.heavy)
	switch {
	case jobs >= MaxRound || len(c.heavy) > 0:
		return jobs, 0
	case c.hurried:
		return jobs, c.spacing.Prompt
	}
	return jobs, c.spacing.Patient
}

// SetSpacing sets the spacing of the rounds from now on. At first there is none.
func (c *Committer[T]) SetSpacing(spacing Spacing) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.spacing = spacing
}
