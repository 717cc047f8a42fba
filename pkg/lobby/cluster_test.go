package lobby_test

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/store"
)

func TestMain(m *testing.M) {
	redis.SetLogger(silent{})
	_ = flag.Set("test.parallel", "8") // the fault tests mostly wait
	flag.Parse()
	txn.Verify = flag.Lookup("test.bench").Value.String() == ""
	if txn.Verify {
		// The embedded Redis leaves 200 KB of garbage for each script. At the default pace, collecting
		// that takes nearly half of the tests' time.
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(512 << 20)
	}
	goleak.VerifyTestMain(m)
}

type silent struct{}

func (silent) Printf(context.Context, string, ...any) {}

// epoch is where the simulated clock starts.
const epoch = 1_800_000_000_000

// patience only bounds a test that is failing.
const patience = 30 * time.Second

// cluster is gateways and matchers on one Redis, on a simulated clock unless
// realTime is set.
type cluster struct {
	t         testing.TB
	url       string
	config    game.Config
	hooks     lobby.Hooks
	history   lobby.History
	log       *slog.Logger
	realTime  bool
	unstepped bool // a new gateway gets no first step
	askPeer   func(ctx context.Context, address, id string) bool
	patches   bool // the players ask for them
	elapsed   atomic.Int64
	hanging   atomic.Int32 // hooks that block on purpose
	gateways  []*gateway

	registries []*prometheus.Registry
}

type gateway struct {
	*lobby.Lobby
	redis   redis.UniversalClient
	stop    func()
	barrier *player
	asleep  bool // it gets no steps, as if dead or paused
	gate    *gate
}

// gate holds up a client's commands while it is locked, and its new connections
// while dials is.
type gate struct {
	sync.Mutex
	dials sync.Mutex
}

func (g *gate) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		g.Lock()
		g.Unlock() //nolint:staticcheck // passing through is all that is needed
		return next(ctx, cmd)
	}
}

func (g *gate) DialHook(next redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		g.dials.Lock()
		g.dials.Unlock() //nolint:staticcheck // as above
		return next(ctx, network, addr)
	}
}

func (*gate) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func newCluster(t testing.TB, url string) *cluster {
	c := &cluster{t: t, url: url, config: game.DefaultConfig(), hooks: lobby.Hooks{Admit: admitByName}}
	c.config.RatePerSecond, c.config.StartsPerMinute = 1_000_000, 1_000_000
	c.config.Modes = []game.Mode{game.NewMode("duel", 2, 1), game.NewMode("2v2", 2, 2)}
	return c
}

// admitByName takes the token for the player's id.
func admitByName(_ context.Context, h lobby.Hello) (lobby.Identity, error) {
	switch h.Token {
	case "":
		return lobby.Guest(), nil
	case "forged":
		return lobby.Identity{}, protocol.Unauthorized.Errorf("bad token")
	case "named":
		return lobby.Identity{ID: h.Token, Name: "From The Studio"}, nil
	}
	id, claims, _ := strings.Cut(h.Token, " with ") // attributes as name=text, a rating as mode=number
	who := lobby.Identity{ID: id, Attributes: game.Attributes{}}
	for claim := range strings.FieldsSeq(claims) {
		name, value, _ := strings.Cut(claim, "=")
		who.Attributes[name] = value
		if rating, err := strconv.ParseFloat(value, 64); err == nil {
			who.Ratings = map[string]float64{name: rating}
		}
	}
	return who, nil
}

func (c *cluster) now() int64 { return epoch + c.elapsed.Load() }

func (c *cluster) options(url string) lobby.Options {
	client, err := store.Dial(url)
	c.must(err)
	c.t.Cleanup(func() { _ = client.Close() })
	return lobby.Options{Redis: client, Config: c.config, Hooks: c.hooks, History: c.history, Logger: c.log}
}

// measured returns the options of a process with metrics of its own.
func (c *cluster) measured(url string) lobby.Options {
	o, registry := c.options(url), prometheus.NewRegistry()
	o.Metrics, c.registries = registry, append(c.registries, registry)
	return o
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// background runs a process until the test ends or the result is called.
func (c *cluster) background(run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			c.t.Errorf("Run: %v", err)
		}
	})
	c.t.Cleanup(stop)
	return stop
}

func (c *cluster) start(gateways int) *cluster {
	for range gateways {
		c.addGateway(c.url)
	}
	return c
}

func (c *cluster) addGateway(url string) *gateway {
	o := c.measured(url)
	if c.askPeer != nil {
		o.Address, o.AskPeer = "192.0.2.1:8080", c.askPeer
	}
	l, err := lobby.NewOnClock(o, c.now)
	if c.realTime {
		l, err = lobby.New(o)
	}
	c.must(err)
	g := &gateway{Lobby: l, redis: o.Redis, gate: &gate{}}
	o.Redis.AddHook(g.gate)
	g.stop = c.background(l.Run)
	select {
	case <-l.Started():
	case <-time.After(patience):
		c.t.Fatal("the lobby did not start:", l.Ready())
	}
	c.gateways = append(c.gateways, g)
	g.barrier = c.signIn(fmt.Sprint("barrier", len(c.gateways)), len(c.gateways)-1)
	if !c.realTime && !c.unstepped {
		g.Step(c.t.Context())
	}
	return g
}

func (c *cluster) addMatcher(url string, searched func(mode string)) (*lobby.Matcher, func()) {
	m, err := lobby.NewMatcher(c.measured(url))
	c.must(err)
	if !c.realTime {
		m.Observe(c.now, searched)
	}
	return m, c.background(m.Run)
}

// search runs a matcher until it has searched every mode once.
func (c *cluster) search() {
	var searched sync.Map
	_, stop := c.addMatcher(c.url, func(mode string) { searched.Store(mode, true) })
	for _, mode := range c.config.Modes {
		c.until("a search of "+mode.ID, func() bool { _, ok := searched.Load(mode.ID); return ok })
	}
	stop()
	c.settle()
}

// kill ends a gateway without letting it say a word to Redis.
func (c *cluster) kill(g *gateway) {
	g.asleep = true
	_ = g.redis.Close()
	g.stop()
}

// advance lets time pass with the gateways at work.
func (c *cluster) advance(d time.Duration) {
	for ; d > 0; d -= time.Second {
		c.jump(min(d, time.Second))
	}
}

// jump lets time pass at once, and then has the gateways catch up.
func (c *cluster) jump(d time.Duration) {
	c.elapsed.Add(d.Milliseconds())
	for _, g := range c.gateways {
		if !g.asleep {
			g.Step(c.t.Context())
		}
	}
	c.settle()
}

// settle returns when all that was committed has been delivered, and has caused
// all that it will. A request's answer comes behind everything committed before.
func (c *cluster) settle() {
	quiet := 0
	c.until("the cluster to settle", func() bool {
		quiet++
		for _, g := range c.gateways {
			if g.asleep {
				continue
			}
			if g.barrier.closeCode() != 0 {
				g.barrier = c.signIn(g.barrier.name, g.barrier.on)
			}
			busy := g.Busy()
			if answer := g.barrier.ask(`"queue/leave"`); answer != string(protocol.NotFound) || (busy || g.Busy()) && c.hanging.Load() == 0 {
				quiet = 0
			}
		}
		return quiet == 2
	})
}

func (c *cluster) until(what string, holds func() bool) {
	c.t.Helper()
	for try, deadline := 0, time.Now().Add(patience); !holds(); try++ {
		if time.Now().After(deadline) {
			c.t.Fatal("gave up waiting for", what)
		}
		time.Sleep(time.Duration(min(try, 20)) * 100 * time.Microsecond)
	}
}

func (c *cluster) problems() []string {
	o := c.options(c.url)
	defer func() { _ = o.Redis.Close() }()
	problems, err := lobby.Audit(c.t.Context(), o)
	c.must(err)
	return problems
}

func (c *cluster) audit() {
	c.t.Helper()
	if problems := c.problems(); len(problems) > 0 {
		c.t.Fatalf("the audit found: %q", problems)
	}
}

// together runs the action for every player at the same moment.
func together(players []*player, action func(*player)) {
	var all sync.WaitGroup
	gate := make(chan struct{})
	for _, p := range players {
		all.Go(func() { <-gate; action(p) })
	}
	close(gate)
	all.Wait()
}
