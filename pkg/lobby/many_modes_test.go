package lobby_test

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

// tripCounter counts a client's trips to Redis, and the commands in them by name.
type tripCounter struct {
	mu     sync.Mutex
	counts map[string]int // the trips are under "trips"
}

func countTrips(client redis.UniversalClient) *tripCounter {
	counter := &tripCounter{counts: map[string]int{}}
	client.AddHook(counter)
	return counter
}

func (c *tripCounter) note(cmds ...redis.Cmder) {
	if name := cmds[0].Name(); name == "hello" || name == "client" { // a new connection
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts["trips"]++
	for _, cmd := range cmds {
		c.counts[cmd.Name()]++
	}
}

func (c *tripCounter) read() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.counts)
}

// during returns the counts of the next so many elections or heartbeats, each of which
// reads Redis's clock once.
func (c *tripCounter) during(cl *cluster, rounds int) (counts map[string]int) {
	before := c.read()
	cl.until("rounds of periodic work", func() bool { counts = c.read(); return counts["time"] >= before["time"]+rounds })
	for name, count := range before {
		counts[name] -= count
	}
	return counts
}

func (*tripCounter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (c *tripCounter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error { c.note(cmd); return next(ctx, cmd) }
}

func (c *tripCounter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error { c.note(cmds...); return next(ctx, cmds) }
}

// resignations counts the log's lines about terms that have ended.
type resignations struct{ atomic.Int32 }

func (r *resignations) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "msg=resigned") {
		r.Add(1)
	}
	return len(line), nil
}

func manyDuels(n int) (modes []game.Mode) {
	for i := range n {
		modes = append(modes, game.NewMode(fmt.Sprint("m", i), 2, 1))
	}
	return modes
}

// playEveryMode queues two new players in each mode of each cluster, and awaits their matches.
func playEveryMode(name string, clusters ...*cluster) {
	var players []*player
	for _, c := range clusters {
		for i := range 2 * len(c.config.Modes) {
			players = append(players, c.connect(fmt.Sprint(name, i, "-m", i/2), 0))
		}
	}
	together(players, func(p *player) {
		_, mode, _ := strings.Cut(p.name, "-")
		p.do(`"hello","protocol":1,"token":%q`, p.name)
		p.do(`"queue/join","mode":%q`, mode)
	})
	for _, p := range players {
		p.awaitMatch()
	}
}

func TestFiveRealmsOfAHundredModesOnASlowLink(t *testing.T) {
	const realms = 5
	base, resigned := newCluster(t, redistest.Real(t)), &resignations{}
	base.config.Modes, base.config.ReadyCheck, base.realTime = manyDuels(100), time.Minute, true
	base.log = slog.New(slog.NewTextHandler(resigned, nil))
	toMatcher, toGateway := redistest.NewProxy(t, base.url), redistest.NewProxy(t, base.url)
	toMatcher.Delay(50 * time.Millisecond)
	toGateway.Delay(50 * time.Millisecond)
	// The pools have room to spare, so that a need for connections would show.
	ofMatcher, ofGateway := base.options(toMatcher.URL()+"?pool_size=1000"), base.options(toGateway.URL()+"?pool_size=1000")
	matcherTrips, gatewayTrips := countTrips(ofMatcher.Redis), countTrips(ofGateway.Redis)

	var clusters []*cluster
	for i := range realms {
		ofMatcher.Realm, ofGateway.Realm = fmt.Sprint("realm", i), fmt.Sprint("realm", i)
		m, err := lobby.NewMatcher(ofMatcher)
		base.must(err)
		l, err := lobby.New(ofGateway)
		base.must(err)
		base.background(m.Run)
		base.background(l.Run)
		clusters = append(clusters, &cluster{t: t, config: base.config, gateways: []*gateway{{Lobby: l}}})
	}
	for _, c := range clusters {
		c.until("a gateway", func() bool { return c.gateways[0].Ready() == nil })
	}
	playEveryMode("p", clusters...)

	matcherTrips.during(base, 15*realms) // longer than a lease lasts
	const elections, heartbeats = 10 * realms, 2 * realms
	if counts := matcherTrips.during(base, elections); counts["trips"] > 6*elections {
		t.Errorf("%d idle elections asked %v", elections, counts)
	}
	if counts := gatewayTrips.during(base, heartbeats); counts["trips"] > 25*heartbeats || counts["zcard"] > 5*heartbeats {
		t.Errorf("%d idle heartbeats asked %v", heartbeats, counts)
	}
	for process, proxy := range map[string]*redistest.Proxy{"matcher": toMatcher, "gateway": toGateway} {
		open, subscribed := proxy.Connections()
		t.Logf("the %s has %d connections, %d of them subscribed", process, open, subscribed)
		if open > 12*realms || subscribed > 2*realms {
			t.Errorf("the %s has too many connections", process)
		}
	}
	if n := resigned.Load(); n > 0 {
		t.Errorf("the only matcher lost %d leases", n)
	}
}

func TestAStatusOfManyModesTakesFewTrips(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		c.config.Modes = manyDuels(100)
		for i, p := range c.start(1).crowd(100) {
			p.do(`"queue/join","mode":"m%d"`, i)
		}
		o := c.options(c.url)
		trips := countTrips(o.Redis)
		status, err := lobby.Status(t.Context(), o)
		c.must(err)
		if slices.ContainsFunc(status.Queues, func(q game.QueueStatus) bool { return q.Size != 1 || q.Ratings == nil }) || len(status.Queues) != 100 {
			t.Errorf("the queues are %+v", status.Queues)
		}
		if counts := trips.read(); counts["trips"] > 20 {
			t.Errorf("the status asked %v", counts)
		}
	})
}

// A rule's reads hold up its whole round, so they must not come one trip at a time.
func TestBackendCallsReadManyRecordsInFewTrips(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		const many = 40
		c.config.Modes, c.config.ReadyCheck = append(manyDuels(many-1), game.NewMode("horde", 1, many)), 0
		o, ctx := c.options(c.url), t.Context()
		trips := countTrips(o.Redis)
		l, err := lobby.NewOnClock(o, c.now)
		c.must(err)
		c.background(l.Run)
		c.until("a gateway", func() bool { return l.Ready() == nil })
		needFewReads := func(what string, call func() error) {
			before := trips.read()["mget"]
			c.must(call())
			if reads := trips.read()["mget"] - before; reads > many/4 {
				t.Errorf("%s took %d reads", what, reads)
			}
		}

		var ids []string
		var team game.TeamRequest
		for i, mode := range c.config.Modes {
			c.must(l.SetRating(ctx, "ann", mode.ID, game.Rating{Rating: 1200}))
			ids = append(ids, fmt.Sprint("p", i))
			team.Players = append(team.Players, game.MatchPlayer{TicketPlayer: game.TicketPlayer{ID: ids[i]}})
		}
		needFewReads("a player's records in many modes", func() error {
			records, err := l.Records(ctx, "ann")
			if len(records.Ratings) != many || len(records.Pools) != many || records.Ratings["horde"].Rating != 1200 {
				t.Errorf("the records are %+v", records)
			}
			return err
		})
		m, err := l.CreateMatch(ctx, game.MatchRequest{Mode: "horde", Teams: []game.TeamRequest{team}})
		c.must(err)
		needFewReads("giving up many seats", func() error {
			status, err := l.Backfill(ctx, m.ID, game.Backfill{Left: ids[1:]})
			if len(status.Left) != many-1 {
				t.Errorf("the game is %+v", status)
			}
			return err
		})
	})
}

func TestModesChangeHandsOnLiveSubscriptions(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		c.config.Modes = manyDuels(6)
		c.start(1)
		first, _ := c.addMatcher(c.url, nil)
		playEveryMode("alone", c)
		second, stop := c.addMatcher(c.url, nil)
		c.until("an even share", func() bool { return len(first.Leading()) == 3 && len(second.Leading()) == 3 })
		playEveryMode("shared", c)
		const channel = "foyer:{main}:c:queue/"
		for _, mode := range second.Leading() {
			c.until("the first matcher to unsubscribe", func() bool {
				return c.gateways[0].redis.PubSubNumSub(t.Context(), channel+mode).Val()[channel+mode] == 1
			})
		}
		stop()
		playEveryMode("again", c)
	})
}

func TestALeaderWhoseLeaseIsTakenMakesNoMatch(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		const lease = "foyer:{main}:l:leader/duel"
		p, admin := c.start(1).crowd(2), c.gateways[0].redis
		m, _ := c.addMatcher(c.url, nil)
		c.until("both modes to be led", func() bool { return len(m.Leading()) == 2 })
		c.must(admin.Set(t.Context(), lease, "another!", 0).Err())
		together(p, joinDuel)
		c.until("the matcher to resign", func() bool { return len(m.Leading()) == 1 })
		if c.settle(); p[0].view().Match != nil {
			t.Error("a match was made without the lease")
		}
		c.must(admin.Del(t.Context(), lease).Err())
		p[0].awaitMatch()
	})
}
