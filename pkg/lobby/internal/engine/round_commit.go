package engine

import (
	"context"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
)

// group is the runs of one commit.
type group struct {
	runs []*run
	held bool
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

func (r *round) commitOf(g *group) *kv.Commit {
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

func (r *round) apply(ctx context.Context, commits []*kv.Commit) ([]bool, error) {
	defer observeSince(r.metrics.commits, time.Now())
	if r.replicas > 0 {
		return r.store.ApplyReplicated(ctx, r.replicas, r.lease, commits...)
	}
	return r.store.Apply(ctx, r.lease, commits...)
}
