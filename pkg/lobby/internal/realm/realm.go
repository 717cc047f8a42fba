// Package realm is one process's handle on one realm: its store, its settings, its
// metrics, and the way to run rules on it. Gateways, matchers and the operator's tools
// all build on it.
package realm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/format1"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
	"github.com/foyer/foyer/pkg/protocol"
)

// StopTimeout bounds the shutdown of a gateway or a matcher, whatever Redis does.
const StopTimeout = 3 * time.Second

// Schema also opens the records of format 1. So the operator's tools work on a realm that
// has not been migrated yet.
var Schema = record.Schema.WithOlder(format1.Decode)

// The types of [txn], for rules that take a [record.Tx].
type (
	Rule      = func(*record.Tx) error
	Job       = txn.Job[*record.Tx]
	Runner    = txn.Runner[*record.Tx]
	Committer = txn.Committer[*record.Tx]
)

// Realm is safe for concurrent use once it is open.
type Realm struct {
	Name    string
	Process string // what the operator calls this process
	Store   *kv.Store
	Log     *slog.Logger
	// Now is the time on Redis's clock, unless a test simulates one.
	Now func() int64

	Metrics *Metrics
	// Runner runs rules. Durable does too, and also waits for the config's replicas.
	Runner, Durable *Runner

	settings  atomic.Pointer[Settings]
	format    atomic.Pointer[record.Format]
	formatAt  atomic.Int64 // when that was read
	nearLimit atomic.Bool
}

// Settings are what can change while a process runs. They are replaced whole, never
// changed in place.
type Settings struct {
	Config game.Config
	Digest string          // of Config, to tell whether two processes have the same
	Modes  []protocol.Mode // as players see them
	Hooks  Hooks
	Since  int64 // when they came into force
}

// ModeIDs returns the ids of the modes, in the config's order.
func (s *Settings) ModeIDs() (ids []string) {
	for _, mode := range s.Modes {
		ids = append(ids, mode.ID)
	}
	return ids
}

// Open gives a realm a valid config, and registers its metrics.
func (r *Realm) Open(config game.Config, registry prometheus.Registerer) (err error) {
	r.format.Store(&record.Format{})
	r.Configure(config, Hooks{})
	r.Metrics, err = newMetrics(registry, r.Name)
	cache := record.NewCache()
	r.Runner, r.Durable = r.newRunner(cache, false), r.newRunner(cache, true)
	return err
}

// Configure replaces the settings.
func (r *Realm) Configure(config game.Config, hooks Hooks) {
	config.Modes = slices.Clone(config.Modes)
	text, _ := json.Marshal(config) // a valid config has only finite numbers
	s := &Settings{Config: config, Digest: fmt.Sprintf("%.4x", sha256.Sum256(text)), Modes: []protocol.Mode{}, Hooks: hooks, Since: r.Now()}
	for _, m := range config.Modes {
		s.Modes = append(s.Modes, m.Describe())
	}
	r.settings.Store(s)
}

// Settings returns the settings now in force.
func (r *Realm) Settings() *Settings { return r.settings.Load() }

// Config returns the config now in force, which must not be changed.
func (r *Realm) Config() *game.Config { return &r.Settings().Config }

// Hooks returns the hooks now in force.
func (r *Realm) Hooks() *Hooks { return &r.Settings().Hooks }

// newRunner returns a runner whose rules see one time and one set of settings a round.
func (r *Realm) newRunner(cache *txn.Cache, durable bool) *Runner {
	return &Runner{
		Store: r.Store, Schema: Schema, Cache: cache, Log: r.Log,
		Reads: r.Metrics.reads, Commits: r.Metrics.commits, Conflicts: r.Metrics.conflicts,
		Begin: func(fence txn.Fence) (wrap func(*txn.Tx) *record.Tx, replicas int) {
			s := r.Settings()
			env := &record.Env{
				Realm: r.Name, Config: &s.Config, Paused: r.Paused(), Watched: s.Config.Presence && r.mayBeWatched(), Hooks: s.Hooks.present(),
				Gateway: fence.Holder, Now: r.Now(), Metrics: r.Metrics,
			}
			if durable {
				replicas = s.Config.WaitReplicas
			}
			return env.Begin, replicas
		},
	}
}

// Query commits a rule that has a result, through do.
func Query[T any](ctx context.Context, do func(context.Context, Rule) error, rule func(*record.Tx) (T, error)) (T, error) {
	var result, none T
	err := do(ctx, func(tx *record.Tx) (err error) {
		result, err = rule(tx)
		return err
	})
	if err != nil {
		return none, err // if ctx has ended, the rule may still be writing result
	}
	return result, nil
}

// NewOutage reports whether a process that was unready for one reason, or ready, has now
// lost Redis. Then that is worth a line in the log. A migration writes its own.
func NewOutage(was, now error) bool {
	wasFine := was == nil || errors.Is(was, txn.ErrStopped) || errors.Is(was, record.ErrUnmigrated)
	return wasFine && now != nil && !errors.Is(now, record.ErrUnmigrated)
}
