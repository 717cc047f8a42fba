package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/store"
)

// round takes a batch of jobs from their reads to their commits:
//
//  1. Run each rule in turn on one shared copy of the records, so that each sees
//     what the earlier ones changed. A rule that needs a record not yet fetched
//     is stopped.
//  2. Fetch all that was missed in one trip, and run those rules again.
//  3. Join the rules that share a changed record into one commit. So a hundred
//     accepts of one match do not fight each other, and a conflict costs only
//     the rules that it concerns.
//  4. Send all the commits in one trip.
type round struct {
	store    *store.Store
	metrics  *metrics
	lease    store.Lease
	replicas int
	env      state.Env
	cells    map[string]*cell
	spans    map[store.Span][]string
	unread   []store.Span
	wanted   []*cell
	runs     []*run // finished, in order
	reads    []*cell
}

// cell is the round's copy of a record.
type cell struct {
	key     string
	known   bool
	version store.Version // as fetched
	data    []byte        // as the rules have left it; nil if absent
	written bool
	first   *run   // the first run to touch it
	checked *group // the last group to check it
}

// run is a rule that ran to its end.
type run struct {
	job     *job
	err     error
	cells   []*cell
	effects state.Effects
	parent  *run // in the union-find of step 3; nil at a root
	group   *group
}

// group is the runs of one commit.
type group struct {
	runs []*run
	held bool
}

// The panics that stop a rule.
type (
	missed   struct{} // it needs a record that is not fetched yet
	collided struct{} // its random key is in use
)

func (r Realm) newRound(t term) *round {
	live := r.live.Load()
	h := &live.hooks
	round := &round{store: r.Store, metrics: r.metrics, lease: t.lease, env: state.Env{
		Realm: r.Name, Config: &live.config, Gateway: t.gateway, Now: r.Now(),
		Hooks: state.Hooks{Rating: h.Rating != nil, Start: h.Start != nil, Cancel: h.Cancel != nil, Finish: h.Finish != nil},
	}}
	if r.durably {
		round.replicas = live.config.WaitReplicas
	}
	return round
}

// once commits a rule outside any committer, with no fence.
func (r Realm) once(ctx context.Context, rule Rule) error {
	for range maxConflicts {
		groups, err := r.newRound(term{}).play(ctx, []*job{{rule: rule}})
		if err != nil {
			return err
		}
		if groups[0].held {
			return groups[0].runs[0].err
		}
	}
	return errContended
}

func (r *round) play(ctx context.Context, jobs []*job) ([]*group, error) {
	r.cells = make(map[string]*cell, 4*len(jobs))
	for _, j := range jobs {
		for _, key := range j.needs {
			r.cell(key)
		}
	}
	if err := r.fetch(ctx); err != nil {
		return nil, err
	}
	var stuck []*group
	for len(jobs) > 0 {
		var again []*job
		for _, j := range jobs {
			switch r.try(j).(type) {
			case missed:
				again = append(again, j)
			case collided:
				stuck = append(stuck, &group{runs: []*run{{job: j}}})
			}
		}
		if err := r.fetch(ctx); err != nil {
			return nil, err
		}
		if err := r.readSpans(ctx); err != nil {
			return nil, err
		}
		jobs = again
	}
	groups := r.join()
	commits := make([]*store.Commit, len(groups))
	for i, g := range groups {
		commits[i] = r.commitOf(g)
	}
	held, err := r.apply(ctx, commits)
	for i := range held {
		groups[i].held = held[i]
	}
	return append(groups, stuck...), err
}

func (r *round) apply(ctx context.Context, commits []*store.Commit) ([]bool, error) {
	defer observeSince(r.metrics.commits, time.Now())
	if r.replicas > 0 {
		return r.store.ApplyReplicated(ctx, r.replicas, r.lease, commits...)
	}
	return r.store.Apply(ctx, r.lease, commits...)
}

// try runs a rule, and returns what stopped it, if anything.
//
// Any other panic counts as the rule's error. Records fetched at different
// moments may contradict each other, and then the commit's checks fail and the
// rule runs again. Only if they hold is something really broken.
func (r *round) try(j *job) (stop any) {
	finished := &run{job: j}
	r.reads = make([]*cell, 0, 8)
	defer func() {
		switch cause := recover().(type) {
		case missed, collided:
			stop = cause
			return
		case nil:
		default:
			finished.err = &brokenError{cause: cause, stack: debug.Stack()}
		}
		for _, w := range finished.effects.Writes {
			c := r.cells[w.Key]
			c.data, c.written = w.Data, true
		}
		finished.cells = r.reads
		r.runs = append(r.runs, finished)
	}()
	tx := state.Begin(r.env, r)
	if finished.err = j.rule(tx); finished.err == nil {
		finished.effects = tx.Finish()
	}
	return nil
}

type brokenError struct {
	cause any
	stack []byte
}

func (e *brokenError) Error() string { return fmt.Sprint("a rule failed: ", e.cause) }

func (r Realm) logBroken(err error) {
	if broken, ok := errors.AsType[*brokenError](err); ok {
		r.Log.Error("a rule failed; foyerctl audit shows whether the stored state is damaged", "cause", broken.cause, "stack", string(broken.stack))
	}
}

// cell returns the cell for key, and has it fetched if it is new.
func (r *round) cell(key string) *cell {
	c := r.cells[key]
	if c == nil {
		c = &cell{key: key}
		r.cells[key] = c
		r.wanted = append(r.wanted, c)
	}
	return c
}

// Get implements [state.Source].
func (r *round) Get(key string) []byte {
	c := r.cell(key)
	if !c.known {
		panic(missed{})
	}
	r.reads = append(r.reads, c)
	return c.data
}

// Need implements [state.Source].
func (r *round) Need(keys []string) {
	known := true
	for _, key := range keys {
		known = r.cell(key).known && known
	}
	if !known {
		panic(missed{})
	}
}

// Members implements [state.Source].
func (r *round) Members(span store.Span) []string {
	members, known := r.spans[span]
	if !known {
		if !slices.Contains(r.unread, span) {
			r.unread = append(r.unread, span)
		}
		panic(missed{})
	}
	return members
}

func (r *round) readSpans(ctx context.Context) error {
	if len(r.unread) == 0 {
		return nil
	}
	if r.spans == nil {
		r.spans = map[store.Span][]string{}
	}
	all, err := r.store.Members(ctx, r.unread...)
	for i, members := range all {
		r.spans[r.unread[i]] = members
	}
	r.unread = nil
	return err
}

// AssumeAbsent implements [state.Source].
func (r *round) AssumeAbsent(key string) {
	if r.cells[key] == nil {
		r.cells[key] = &cell{key: key, known: true}
	}
	if r.Get(key) != nil {
		panic(collided{})
	}
}

func (r *round) fetch(ctx context.Context) error {
	if len(r.wanted) == 0 {
		return nil
	}
	defer observeSince(r.metrics.reads, time.Now())
	keys := make([]string, len(r.wanted))
	for i, c := range r.wanted {
		keys[i] = c.key
	}
	records, err := r.store.Read(ctx, keys...)
	for i, record := range records {
		c := r.wanted[i]
		c.known, c.version, c.data = true, record.Version, record.Data
	}
	r.wanted = r.wanted[:0]
	return err
}

func (r *round) join() []*group {
	for _, this := range r.runs {
		for _, c := range this.cells {
			if c.first == nil {
				c.first = this
			} else if a, b := c.first.root(), this.root(); c.written && a != b {
				b.parent = a
			}
		}
	}
	var groups []*group
	for _, this := range r.runs {
		root := this.root()
		if root.group == nil {
			root.group = &group{}
			groups = append(groups, root.group)
		}
		root.group.runs = append(root.group.runs, this)
	}
	return groups
}

func (r *run) root() *run {
	for r.parent != nil {
		r = r.parent
	}
	return r
}

func (r *round) commitOf(g *group) *store.Commit {
	commit := r.store.NewCommit()
	var posts []state.Post // one for each channel
	for _, this := range g.runs {
		for _, c := range this.cells {
			if c.checked == g {
				continue
			}
			c.checked = g
			commit.Check(c.key, c.version)
			if c.written && c.data == nil {
				commit.Delete(c.key)
			} else if c.written {
				commit.Put(c.key, c.data)
			}
		}
		for _, step := range this.effects.Steps {
			step(commit)
		}
		for _, post := range this.effects.Posts {
			if i := slices.IndexFunc(posts, func(p state.Post) bool { return p.Channel == post.Channel }); i >= 0 {
				posts[i].Payload = append(posts[i].Payload, post.Payload...)
			} else {
				posts = append(posts, post)
			}
		}
	}
	for _, post := range posts {
		commit.Publish(post.Channel, post.Payload)
	}
	return commit
}
