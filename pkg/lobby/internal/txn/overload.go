package txn

import "time"

const (
	// maxBacklog is how many jobs may wait during a burst.
	maxBacklog = 16 * MaxRound
	// A burst that has left rounds behind for burstFor, with no break as long, is an overload.
	burstFor = time.Second
)

// lag is a spell of rounds that could not take all the jobs which somebody waits for.
type lag struct{ since, until time.Time }

// noteLag is called when a round has taken some waiting jobs. It notes whether that has left behind
// jobs which somebody waits for.
func (c *Committer[T]) noteLag(taken []*Job[T]) {
	background := 0
	for _, job := range taken {
		if job.background {
			background++
		}
	}
	c.awaited -= len(taken) - background
	if c.awaited <= background { // those that are left would have fitted, but for the background jobs
		return
	}
	now := time.Now()
	if now.Sub(c.lag.until) > burstFor {
		c.lag.since = now
	}
	c.lag.until = now
}

// Overloaded reports whether new work should be refused. A burst may wait its turn. Under a lasting
// overload a backlog only adds to everyone's wait, so it is then held to one round.
func (c *Committer[T]) Overloaded() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	lasting := c.lag.until.Sub(c.lag.since) >= burstFor && time.Since(c.lag.until) <= burstFor
	return len(c.waiting)+len(c.heavy) >= maxBacklog || lasting && c.awaited >= MaxRound
}
