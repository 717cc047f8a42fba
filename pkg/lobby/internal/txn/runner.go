package txn

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/foyer/foyer/pkg/internal/kv"
)

// MaxConflicts bounds how often a rule runs again. Each conflict means that another
// process got through, so this is far more than the busiest record needs.
const MaxConflicts = 40

// ErrContended means that a rule met more than [MaxConflicts] conflicts.
var ErrContended = errors.New("too many conflicts")

// Transaction is what rules are given: a wrapper around a [Tx], with whatever else they
// need to know.
type Transaction interface {
	// Finish is called when the rule has succeeded. It must call [Tx.Changes].
	Finish()
}

// Fence says on whose authority a round commits. With the zero Fence, a round commits
// unconditionally.
type Fence struct {
	Lease  kv.Lease // the round applies only while this is held
	Holder string   // the id of the process that holds it, if rules need to know
	// ByRule says that each rule checks a lease of its own, so the round needs none.
	ByRule bool
}

// Runner runs rules in rounds.
type Runner[T Transaction] struct {
	Store  *kv.Store
	Schema *Schema
	Cache  *Cache
	Log    *slog.Logger
	// Begin is called at the start of each round. It returns the function that wraps
	// each Tx of the round, and how many replicas must confirm the round.
	Begin func(Fence) (wrap func(*Tx) T, replicas int)

	Reads, Commits prometheus.Observer // of the seconds that each trip to Redis takes
	Conflicts      prometheus.Counter
}

// Job is a rule that waits to be committed.
type Job[T Transaction] struct {
	// Rule decides on the records. If it returns an error, its changes are dropped.
	Rule func(T) error
	// Prefetch lists the keys that the rule will probably read. A key that is missing
	// here costs one more trip to Redis, and one more run of the rule.
	Prefetch []string

	// The rest is for a [Committer].

	// Done gets nil, or the rule's own error, or the reason why the outcome is unknown.
	// It must not block.
	Done func(error)
	// UntilKnown has the job tried again after any failure of Redis, until its outcome
	// is known or the committer stops.
	UntilKnown bool
	// Urgent puts the job ahead of those that are waiting.
	Urgent bool
	// Patient says that nobody minds if the job waits some milliseconds for others to share its round.
	Patient bool

	background bool // it comes in pages, which are no sign of an overload
	conflicts  int
	weight     int // in bytes, if a round has found the job heavy
}

// Outcome is what became of a job in a round.
type Outcome struct {
	// Conflict says that a record changed under the rule, so that nothing it did or
	// returned counts.
	Conflict bool
	// Deferred says that the round had no room for the rule. Conflict is then set too.
	Deferred bool
	// Err is the rule's own error, reached on records that were consistent.
	Err error

	weight int // 0 for a light job
}

// Round runs the jobs once, and returns an outcome for each. After an error, it is
// unknown which of them applied.
func (r *Runner[T]) Round(ctx context.Context, fence Fence, jobs []*Job[T]) ([]Outcome, error) {
	wrap, replicas := r.Begin(fence)
	round := newRound(r.Store, r.Schema, len(jobs))
	round.fence, round.replicas, round.readTime, round.commitTime = fence, replicas, r.Reads, r.Commits
	// Copies of a busy record may keep coming late, so a rule that has had a conflict reads Redis.
	round.cache, round.trustsCache = r.Cache, fence.Holder != "" && !slices.ContainsFunc(jobs, func(job *Job[T]) bool { return job.conflicts > 0 })
	round.budget.hasFirst = len(jobs) > 0 && jobs[0].weight > 0 // it has waited for its turn
	unfetched := make([]bool, len(jobs))
	for i, job := range jobs {
		for _, key := range job.Prefetch {
			unfetched[i] = !round.cell(key).fetched || unfetched[i]
		}
	}
	outcomes, err := round.run(ctx, unfetched, func(i int, tx *Tx) error {
		wrapped := wrap(tx)
		if err := jobs[i].Rule(wrapped); err != nil {
			return err
		}
		wrapped.Finish()
		return nil
	})
	if err == nil {
		r.Conflicts.Add(float64(round.conflicts))
	}
	return outcomes, err
}

// Once commits one rule by itself, with no fence.
func (r *Runner[T]) Once(ctx context.Context, rule func(T) error) error {
	return r.OnceUnder(ctx, Fence{}, rule)
}

// OnceUnder commits one rule by itself, under a fence.
func (r *Runner[T]) OnceUnder(ctx context.Context, fence Fence, rule func(T) error) error {
	for conflicts := range MaxConflicts {
		outcomes, err := r.Round(ctx, fence, []*Job[T]{{Rule: rule, conflicts: conflicts}})
		if err != nil {
			return err
		}
		if !outcomes[0].Conflict {
			return outcomes[0].Err
		}
	}
	return ErrContended
}

// panicError is the error of a rule that panicked.
type panicError struct {
	cause any
	stack []byte
}

func (e *panicError) Error() string { return fmt.Sprint("a rule failed: ", e.cause) }

func (r *Runner[T]) logPanic(err error) {
	if p, ok := errors.AsType[*panicError](err); ok {
		r.Log.Error("a rule failed; foyerctl audit shows whether the stored state is damaged", "cause", p.cause, "stack", string(p.stack))
	}
}
