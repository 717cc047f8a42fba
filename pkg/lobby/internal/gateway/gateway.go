package gateway

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/journal"
	"github.com/foyer/foyer/pkg/lobby/internal/loop"
	"github.com/foyer/foyer/pkg/lobby/internal/migrate"
	"github.com/foyer/foyer/pkg/lobby/internal/mirror"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/player"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/ranking"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
	"github.com/foyer/foyer/pkg/protocol"
)

// tickEvery is how often deadlines are claimed, the journal is read and mirrors are refreshed.
const tickEvery = 250 * time.Millisecond

// Gateway is safe for concurrent use.
type Gateway struct {
	*realm.Realm
	// Stepped leaves all periodic work to [Gateway.Step], for a simulated clock.
	Stepped bool
	// Address and AskPeer are as in lobby.Options.
	Address string
	AskPeer func(ctx context.Context, address, id string) bool

	Servers  *mirror.Servers
	Events   *journal.Dispatcher
	Archiver *journal.Archiver // nil without a history

	committer  *realm.Committer
	durable    *realm.Committer // a second one, so that nobody else waits for replicas
	feed       feed
	migrator   *migrate.Migrator
	migrated   chan struct{} // closed once the realm is known to be in the current format
	mirrors    *mirror.Follower
	roomLists  *mirror.RoomLists
	presence   *mirror.Presence
	stats      atomic.Pointer[mirror.Stats]
	tasks      tasks
	secret     atomic.Pointer[[]byte]
	heartbeats heartbeats
	wasFull    atomic.Bool

	ratingCalls   Calls
	watchingUntil int64                     // only refreshPresence uses it
	trimmedAt     int64                     // only expireEvents uses it
	keptUp        map[string]ranking.Upkeep // by pool; only keepUpRatings uses it

	mu     sync.RWMutex
	conns  map[uint64]*Conn
	closed bool // to new connections
}

// New returns a gateway that is not running yet.
func New(r *realm.Realm, hooks realm.Hooks) *Gateway {
	mirrors := mirror.NewFollower(r)
	g := &Gateway{
		Realm: r, mirrors: mirrors, conns: map[uint64]*Conn{},
		Servers: mirror.NewServers(mirrors), roomLists: mirror.NewRoomLists(mirrors), presence: mirror.NewPresence(mirrors),
	}
	g.feed.started, g.feed.err, g.feed.downSince = make(chan struct{}), txn.ErrStopped, time.Now()
	g.feed.marked = make(chan struct{}, 1)
	g.tasks.running = map[string]bool{}
	g.stats.Store(&mirror.Stats{})
	g.committer, g.durable = txn.NewCommitter(r.Runner, g.fenced), txn.NewCommitter(r.Durable, g.fenced)
	g.committer.Pace = g.catchUp
	g.Events, g.keptUp = journal.NewDispatcher(r, g.commit), map[string]ranking.Upkeep{}
	g.migrator, g.migrated = migrate.New(r, func(why error) { _ = g.feed.setDown(why) }), make(chan struct{})
	r.Configure(*r.Config(), hooks)
	return g
}

// Configure replaces the rules and the hooks, and tells the clients of new modes.
func (g *Gateway) Configure(config game.Config, hooks realm.Hooks) {
	before := g.Settings().Modes
	g.Realm.Configure(config, hooks)
	modes := g.Settings().Modes
	if reflect.DeepEqual(before, modes) {
		return
	}
	g.broadcast(relay.Frame(&protocol.Modes{Modes: modes}))
}

// broadcast sends a message to every connection that stands for a player.
func (g *Gateway) broadcast(frame []byte) {
	for _, c := range g.connections() {
		if c.Welcomed() {
			c.Send(frame)
		}
	}
}

// periodic is a background job, and how often it runs.
type periodic struct {
	every time.Duration
	step  func(context.Context)
}

func (g *Gateway) periodicJobs() []periodic {
	jobs := []periodic{
		{record.HeartbeatEvery, g.heartbeat},
		{record.HeartbeatEvery, g.watchMemory},
		{askEvery, g.sendAwayIfAlone},
		{tickEvery, g.failUnanswered},
		{tickEvery, g.expireDeadlines},
		{tickEvery, g.dispatchEvents},
		{tickEvery, g.roomLists.Refresh},
		{tickEvery, g.Servers.Refresh},
		{tickEvery, g.refreshPresence},
		{record.HeartbeatEvery, g.keepUpRatings},
		{record.HeartbeatEvery, g.expireEvents},
	}
	if g.Archiver != nil {
		jobs = append(jobs, periodic{journal.ArchiveEvery, g.archive}, periodic{record.HeartbeatEvery, g.Archiver.ReportLag})
	}
	return jobs
}

// Step does one turn of all periodic work.
func (g *Gateway) Step(ctx context.Context) {
	for _, job := range g.periodicJobs() {
		job.step(ctx)
	}
}

// Run serves until ctx ends, then closes every connection and starts its player's
// reconnect window.
func (g *Gateway) Run(ctx context.Context) error {
	// The committers outlive the rest, to record the shutdown.
	commitCtx, stopCommitting := context.WithCancel(context.WithoutCancel(ctx))
	var committers, loops sync.WaitGroup
	committers.Go(func() { g.committer.Run(commitCtx) })
	committers.Go(func() { g.durable.Run(commitCtx) })

	ctx, cancel := context.WithCancel(ctx)
	loops.Go(func() {
		select {
		case <-g.migrated: // until then, the channels may carry an older format
			g.mirrors.Run(ctx)
		case <-ctx.Done():
		}
	})
	if !g.Stepped {
		for _, job := range g.periodicJobs() {
			loops.Go(func() { loop.Every(ctx, job.every, job.step) })
		}
	}
	err := g.keepFeed(ctx)
	cancel()

	for _, c := range g.close() {
		c.shut(protocol.CloseDraining, shuttingDown)
	}
	deadline := time.AfterFunc(realm.StopTimeout, stopCommitting)
	defer deadline.Stop()
	loops.Wait()
	g.tasks.ended.Wait()
	failure := errors.Join(g.Events.Close(commitCtx), g.retire(commitCtx))
	if failure != nil {
		g.Log.Warn("leaving the clean-up to the other gateways", "error", failure)
	}
	stopCommitting()
	committers.Wait()
	return err
}

// Do commits a rule that belongs to no connection.
func (g *Gateway) Do(ctx context.Context, rule realm.Rule) error {
	if err := g.Ready(); err != nil {
		return err
	}
	return g.commit(ctx, realm.Acting(ctx, rule))
}

func (g *Gateway) commit(ctx context.Context, rule realm.Rule) error {
	return g.committer.Do(ctx, realm.Job{Rule: rule})
}

// DoDurably is [Gateway.Do] that is in no hurry, and also waits for the config's replicas.
func (g *Gateway) DoDurably(ctx context.Context, rule realm.Rule) error {
	if err := g.Ready(); err != nil {
		return err
	}
	committer := g.committer
	if g.Config().WaitReplicas > 0 {
		committer = g.durable
	}
	return committer.Do(ctx, realm.Job{Rule: realm.Acting(ctx, rule), Patient: true})
}

// commitEventually commits a rule in the background, however long Redis is away.
func (g *Gateway) commitEventually(rule realm.Rule) {
	g.tasks.owed.Add(1)
	g.committer.Submit(&realm.Job{Rule: rule, UntilKnown: true, Done: func(error) { g.tasks.owed.Add(-1) }})
}

// Open adds a connection.
func (g *Gateway) Open(transport Transport) *Conn {
	c := &Conn{gateway: g, transport: transport, id: rand.Uint64() | 1, wake: make(chan error, 1)}
	g.mu.Lock()
	closed := g.closed
	if !closed {
		g.conns[c.id] = c
		g.Metrics.Connections.Inc()
	}
	g.mu.Unlock()
	if closed {
		c.shut(protocol.CloseDraining, shuttingDown)
	}
	return c
}

func (g *Gateway) forget(c *Conn) {
	g.roomLists.Unwatch(c)
	if c.watchesPresence.Load() {
		go g.presence.Unwatch(c) // delivery may be the caller, and must not wait for its lock
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.conns[c.id] != nil {
		delete(g.conns, c.id)
		g.Metrics.Connections.Dec()
	}
}

func (g *Gateway) conn(id uint64) *Conn {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.conns[id]
}

func (g *Gateway) connections() []*Conn {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return slices.Collect(maps.Values(g.conns))
}

// drop applies a rule to the player of a connection that is gone, unless they have
// connected again since.
func (g *Gateway) drop(caller player.Caller, rule func(*record.Tx, *record.Player)) {
	g.commitEventually(func(tx *record.Tx) error {
		if p := tx.FindPlayer(caller.Player); p != nil && p.Route.Conn == caller.Conn && p.Route.Connected() {
			rule(tx, p)
		}
		return nil
	})
}
