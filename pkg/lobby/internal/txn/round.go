package txn

import (
	"context"
	"runtime/debug"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/foyer/foyer/pkg/internal/kv"
)

// round takes a batch of rules from their reads to their commits:
//
//  1. Run each rule in turn on one shared copy of the records, so that each sees what
//     the earlier ones changed. A rule that needs a record which is neither cached
//     nor fetched yet is stopped.
//  2. Fetch all that was missed in one trip, and run those rules again.
//  3. Join the rules that share a changed record into one commit. So a hundred changes
//     of one record do not conflict with each other, and a conflict with another process
//     costs only the rules that it concerns.
//  4. Send all the commits in one trip.
type round struct {
	store                *kv.Store
	schema               *Schema
	fence                Fence
	cache                *Cache
	trustsCache          bool
	replicas             int
	readTime, commitTime prometheus.Observer

	cells        map[string]*cell
	wantedCells  []*cell // to be fetched
	wantedBodies []*cell // large ones, of which only the size is known
	spans        map[kv.Span][]string
	wantedSpans  []kv.Span

	budget  budget
	weights []int // by job, as far as they are known

	// Each run uses the memory of the last.
	slots   []slot
	changes []Change

	runs      []*run // in the order in which they ended
	conflicts int    // commits that did not apply
}

// run is one run of a rule.
type run struct {
	job     int     // its place among the round's rules
	cells   []*cell // all that it read, whether or not it then undid its changes
	effects effects
	err     error
	parent  *run // in the union-find of step 3; nil at a root
	group   *group
}

func newRound(store *kv.Store, schema *Schema, jobs int) *round {
	return &round{store: store, schema: schema, cells: make(map[string]*cell, 5*jobs), weights: make([]int, jobs)}
}

// run runs the rules, which are numbered from 0, and commits them. Those that are known to need
// unfetched records wait for the first fetch. The others go first, so that it brings what they miss too.
func (r *round) run(ctx context.Context, unfetched []bool, rule func(job int, tx *Tx) error) ([]Outcome, error) {
	outcomes, pending := make([]Outcome, len(unfetched)), make([]int, len(unfetched))
	for job := range outcomes {
		outcomes[job].Conflict, pending[job] = true, job
	}
	for len(pending) > 0 {
		again := pending[:0]
		for _, job := range pending {
			stopped := errNotFetched
			if !unfetched[job] {
				stopped = r.try(job, rule)
			}
			switch stopped {
			case errNotFetched:
				again = append(again, job)
			case errNoRoom:
				outcomes[job].Deferred = true
			}
		}
		pending = again
		clear(unfetched)
		if err := r.fetch(ctx); err != nil {
			return nil, err
		}
	}
	groups := r.join()
	applied, err := r.apply(ctx, groups)
	for i, g := range groups {
		r.updateCache(g, err == nil && applied[i])
	}
	if err != nil {
		return nil, err
	}
	for i, g := range groups {
		if !applied[i] {
			r.conflicts++
			continue
		}
		for _, run := range g.runs {
			outcomes[run.job] = Outcome{Err: run.err}
			for _, callback := range run.effects.afterCommit {
				callback()
			}
		}
	}
	for job, weight := range r.weights {
		outcomes[job].weight = weight
	}
	return outcomes, nil
}

// interruption is what a rule is stopped with, by panic, before its end.
type interruption string

const (
	errNotFetched interruption = "it needs a record that has not been fetched"
	errNoRoom     interruption = "the round's budget of bytes is spent"
	errKeyTaken   interruption = "a key that it drew at random is in use" // this counts as a conflict
)

// try runs a rule, and returns what interrupted it, or "".
//
// Any other panic counts as the rule's error. Records that were fetched at different
// moments may contradict each other, but then the commit's checks fail and the rule runs
// again. Only if they hold is something really broken.
func (r *round) try(job int, rule func(job int, tx *Tx) error) (stopped interruption) {
	this := &run{job: job, cells: make([]*cell, 0, 8)}
	tx := &Tx{round: r, run: this, slots: r.slots[:0], changes: r.changes[:0]}
	defer func() {
		r.slots, r.changes = tx.slots, tx.changes
		switch cause := recover().(type) {
		case interruption:
			stopped = cause
			return
		case nil:
		default:
			this.err = &panicError{cause: cause, stack: debug.Stack()}
		}
		if this.err == nil {
			this.effects = tx.effects
			for _, change := range tx.changes {
				change.cell.write(change.Now, change.encoded)
			}
		}
		r.runs = append(r.runs, this)
	}()
	this.err = rule(job, tx)
	if this.err != nil {
		return ""
	}
	if weight := tx.weigh(); weight > lightJob {
		r.charge(job, weight)
	}
	return ""
}

// charge counts bytes against the round's budget, or else interrupts the job.
func (r *round) charge(job, bytes int) {
	r.weights[job] += bytes
	if !r.budget.grant(job, bytes) {
		panic(errNoRoom)
	}
}
