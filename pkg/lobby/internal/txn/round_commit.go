package txn

import (
	"context"
	"time"

	"github.com/foyer/foyer/pkg/internal/kv"
)

// group is the runs that share one commit.
type group struct {
	runs  []*run
	cells []*cell // that the commit checks
}

// join groups the runs so that all which read a changed record are in one group.
func (r *round) join() []*group {
	for _, this := range r.runs {
		for _, c := range this.cells {
			if c.firstRun == nil {
				c.firstRun = this
			} else if a, b := c.firstRun.root(), this.root(); c.written && a != b {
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

// commitOf checks each record that the group read, and writes each that it changed, once.
func (r *round) commitOf(g *group) *kv.Commit {
	commit := r.store.NewCommit()
	cells, messages := 0, 0
	for _, this := range g.runs {
		cells, messages = cells+len(this.cells), messages+len(this.effects.publications)
	}
	commit.Grow(cells, messages)
	g.cells = make([]*cell, 0, cells)
	for _, this := range g.runs {
		for _, c := range this.cells {
			if c.checkedBy == g {
				continue
			}
			c.checkedBy, g.cells = g, append(g.cells, c)
			commit.Check(c.key, c.version)
			if c.written && c.record == nil {
				commit.Delete(c.key)
			} else if c.written {
				c.stored = commit.Put(c.key, c.encode())
			}
			if c.written {
				r.sendCopies(commit, c) // ahead of the state that makes a client send its next request
			}
		}
		for _, step := range this.effects.steps {
			step(commit)
		}
		for _, p := range this.effects.publications {
			commit.Publish(p.channel, p.payload)
		}
	}
	return commit
}

// apply sends the groups' commits, and reports which of them applied.
func (r *round) apply(ctx context.Context, groups []*group) ([]bool, error) {
	commits := make([]*kv.Commit, len(groups))
	for i, g := range groups {
		commits[i] = r.commitOf(g)
	}
	began := time.Now()
	defer func() { r.commitTime.Observe(time.Since(began).Seconds()) }()
	if r.replicas > 0 {
		return r.store.ApplyReplicated(ctx, r.replicas, r.fence.Lease, commits...)
	}
	return r.store.Apply(ctx, r.fence.Lease, commits...)
}
