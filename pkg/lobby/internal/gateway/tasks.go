package gateway

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/match"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

// maxTasks bounds the tasks under way. The rest are given out again when their timers are due.
const maxTasks = 4096

// tasks is the slow work that commits have given this gateway: starting games, vouching
// in inquiries, and reaping dead gateways. Each task's record has a timer, so none waits
// for ever.
type tasks struct {
	ended   sync.WaitGroup
	owed    atomic.Int64 // commits that nobody waits for, and state that is held
	mu      sync.Mutex
	running map[string]bool
}

// Busy reports whether any work is under way in the background.
func (g *Gateway) Busy() bool {
	g.tasks.mu.Lock()
	defer g.tasks.mu.Unlock()
	return len(g.tasks.running) > 0 || g.tasks.owed.Load() > 0 || g.Events.Busy()
}

func (g *Gateway) startTask(ctx context.Context, key string) {
	t := &g.tasks
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.running[key] || len(t.running) >= maxTasks || !record.Schema.Knows(key) {
		return
	}
	t.running[key] = true
	t.ended.Go(func() {
		if err := g.work(ctx, key); err != nil && ctx.Err() == nil {
			g.Log.Warn("a task will be tried again", "record", key, "error", err)
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.running, key)
	})
}

// work reads the record under the gateway's fence first, so that a late
// reminder or a gateway that was taken for dead calls no hook.
func (g *Gateway) work(ctx context.Context, key string) error {
	var rec txn.Record
	var self string
	err := g.committer.Do(ctx, realm.Job{Prefetch: []string{key}, Patient: true, Rule: func(tx *record.Tx) error {
		rec, self = tx.Load(key), tx.Gateway
		return nil
	}})
	if err != nil {
		return err
	}
	switch r := rec.(type) {
	case *record.Match:
		if r.Phase == record.Starting && r.Task.Gateway == self {
			return g.start(ctx, r)
		}
		if r.Inquiry != nil {
			return g.vouch(ctx, r.ID)
		}
	case *record.Gateway:
		if r.Revoked {
			g.Log.Info("reaping a dead gateway", "gateway", r.ID)
			return g.reap(ctx, r.ID)
		}
	}
	return nil
}

func (g *Gateway) vouch(ctx context.Context, matchID string) error {
	return g.committer.Do(ctx, realm.Job{Rule: func(tx *record.Tx) error {
		if m := tx.FindMatch(matchID); m != nil && m.Inquiry != nil {
			tx.Inputs.Resynced = g.feed.resynced.Load()
			match.Vouch(tx, m)
		}
		return nil
	}})
}
