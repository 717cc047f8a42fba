package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/protocol"
)

// Realm is what gateways and matchers both run on.
type Realm struct {
	Name    string
	Process string // what the operator calls this process
	Store   *kv.Store
	Log     *slog.Logger
	// Now is the time on Redis's clock, unless a test simulates one.
	Now func() int64

	live    *atomic.Pointer[settings]
	paused  *atomic.Pointer[map[string]bool] // by mode, as of a gateway's last pulse
	metrics *metrics
	durably bool // its commits wait for the config's replicas
}

// settings are what can change while a process runs. They are replaced whole.
type settings struct {
	config game.Config
	digest string
	modes  []protocol.Mode
	hooks  Hooks
}

// Open completes a realm with a valid config, and registers its metrics.
func (r Realm) Open(config game.Config, registry prometheus.Registerer) (Realm, error) {
	r.live, r.paused = new(atomic.Pointer[settings]), new(atomic.Pointer[map[string]bool])
	r.paused.Store(new(map[string]bool))
	r.configure(config, Hooks{})
	var err error
	r.metrics, err = newMetrics(registry, r.Name)
	return r, err
}

func (r Realm) configure(config game.Config, hooks Hooks) {
	config.Modes = slices.Clone(config.Modes)
	text, _ := json.Marshal(config) // a valid config is finite
	s := &settings{config: config, digest: fmt.Sprintf("%.4x", sha256.Sum256(text)), modes: []protocol.Mode{}, hooks: hooks}
	for _, m := range config.Modes {
		s.modes = append(s.modes, protocol.Mode{ID: m.ID, Teams: m.Teams, TeamSize: m.TeamSize, AllowNoFill: m.AllowNoFill, Roles: m.Roles()})
	}
	r.live.Store(s)
}

// Config returns the rules now in force, which must not be changed.
func (r Realm) Config() *game.Config { return &r.live.Load().config }

// Modes returns the modes as players see them.
func (r Realm) Modes() []protocol.Mode { return r.live.Load().modes }

func (r Realm) hooks() *Hooks { return &r.live.Load().hooks }

func (s *settings) modeIDs() (ids []string) {
	for _, mode := range s.modes {
		ids = append(ids, mode.ID)
	}
	return ids
}

// durable returns the realm for commits that must survive a failover.
func (r Realm) durable() Realm {
	r.durably = true
	return r
}
