package lobby_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"text/tabwriter"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

const costsPath = "testdata/costs.golden"

// TestCosts holds what each common request asks of Redis to a committed table, so that
// a change which makes one dearer shows in review.
func TestCosts(t *testing.T) {
	t.Parallel()
	c := newCluster(t, redistest.Real(t))
	c.hooks.OnStart = func(context.Context, game.Match) (game.Start, error) {
		return game.Start{Data: []byte(`"192.0.2.9:7777"`)}, nil
	}
	c.config.Presence = true // which costs nothing while nobody watches
	g, ctx := c.start(1).gateways[0], t.Context()
	m := newMeter(c)
	g.redis.AddHook(m)
	ask := func(p *player, format string, args ...any) {
		t.Helper()
		if answer := p.askAs(m.nextID(), format, args...); answer != "ok" {
			t.Fatalf("%s answered %s", format, answer)
		}
	}
	hello := func(name string) *player {
		p := c.connect(name, 0)
		ask(p, `"hello","protocol":1,"token":%q,"data":{"name":%[1]q}`, name)
		return p
	}
	row := func(name string, p *player, format string, args ...any) {
		t.Helper()
		m.row(name, func() { ask(p, format, args...) })
	}

	var ann *player
	m.row("hello", func() { ann = hello("ann") })
	bob, cy, di := hello("bob"), hello("cy"), hello("di")
	row("ping", ann, `"ping"`)
	row("room/create", ann, `"room/create","name":"room"`)
	code := ann.view().Room.Code
	ask(bob, `"room/join","code":%q`, code)
	ask(cy, `"room/join","code":%q`, code)
	row("room/join, as the fourth", di, `"room/join","code":%q`, code)
	row("room/ready", ann, `"room/ready","ready":true`)
	row("room/chat", ann, `"room/chat","text":"hello"`)
	row("room/relay", ann, `"room/relay","data":"hello"`)
	row("room/update", ann, `"room/update","name":"den"`)
	m.row("a drop in a room", di.session.Disconnect)
	m.row("hello with resume", func() {
		secret := di.secret
		di = c.connect("di", 0)
		ask(di, `"hello","protocol":1,"resume":%q`, secret)
	})
	row("room/leave", di, `"room/leave"`)
	row("bye", cy, `"bye"`)
	ask(ann, `"room/leave"`)
	ask(bob, `"room/leave"`)

	row("party/create", ann, `"party/create"`)
	cy, di = hello("cy"), hello("di")
	ask(bob, `"party/join","code":%q`, ann.view().Party.Code)
	row("invite/send", ann, `"invite/send","to":"cy","target":"party"`)
	row("invite/accept", cy, `"invite/accept","inviteId":%q`, cy.view().Invites.All()[0].ID)
	row("party/join, as the fourth", di, `"party/join","code":%q`, ann.view().Party.Code)
	row("party/chat", ann, `"party/chat","text":"hello"`)
	row("party/promote", ann, `"party/promote","playerId":"bob"`)
	row("party/leave", di, `"party/leave"`)
	for _, p := range []*player{ann, bob, cy} {
		ask(p, `"party/leave"`)
	}

	row("queue/join", ann, `"queue/join","mode":"duel"`)
	row("queue/leave", ann, `"queue/leave"`)
	ask(ann, `"queue/join","mode":"duel"`)
	c.elapsed.Add(1)
	ask(bob, `"queue/join","mode":"duel"`)
	m.row("a leader loads two tickets and matches them", func() {
		o := c.options(c.url)
		o.Redis.AddHook(m)
		matcher, err := lobby.NewMatcher(o)
		c.must(err)
		matcher.Observe(c.now, nil)
		defer c.background(matcher.Run)()
		ann.awaitMatch()
	})
	id := ann.view().Match.ID
	row("match/accept", ann, `"match/accept","matchId":%q`, id)
	m.row("the last match/accept, and the start", func() {
		ask(bob, `"match/accept","matchId":%q`, id)
		bob.await("the game", func(s protocol.State) bool { return s.Game != nil })
	})
	m.row("a rated finish", func() {
		_, err := g.Finish(ctx, id, game.Outcome{Ranks: []int{0, 1}})
		c.must(err)
	})

	got := m.table()
	if *update {
		c.must(os.WriteFile(costsPath, []byte(got), 0o600))
	}
	want, err := os.ReadFile(costsPath)
	c.must(err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("(-want +got); if the change is meant, run with -update:\n%s", diff)
	}
}

// meter measures the calls of the clients that it is added to. It lets one call through
// at a time, so that Redis's own counters tell which commands a script ran.
type meter struct {
	c     *cluster
	stats redis.UniversalClient
	ids   int
	rows  []string

	mu                    sync.Mutex
	trips, sent, received int
	commands              map[string]int
}

func newMeter(c *cluster) *meter {
	return &meter{c: c, stats: c.options(c.url).Redis, commands: map[string]int{}}
}

// nextID returns request ids of one length, since they are part of the bytes.
func (m *meter) nextID() string {
	m.ids++
	return fmt.Sprintf("%04d", m.ids)
}

func (m *meter) row(name string, action func()) {
	m.mu.Lock()
	m.trips, m.sent, m.received, m.commands = 0, 0, 0, map[string]int{}
	m.mu.Unlock()
	action()
	m.c.until("the gateway to finish", func() bool { return !m.c.gateways[0].Busy() })

	m.mu.Lock()
	defer m.mu.Unlock()
	total, names := 0, []string{}
	for _, command := range slices.Sorted(maps.Keys(m.commands)) {
		total += m.commands[command]
		names = append(names, fmt.Sprintf("%d %s", m.commands[command], command))
	}
	m.rows = append(m.rows, fmt.Sprintf("%s\t%d\t%d\t%d\t%d\t%s", name, m.trips, m.sent, m.received, total, strings.Join(names, ", ")))
}

func (m *meter) table() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Request\tTrips\tBytes sent\tBytes read\tCommands\tWhich\n%s\n", strings.Join(m.rows, "\n"))
	m.c.must(table.Flush())
	return regexp.MustCompile(` +\n`).ReplaceAllString(text.String(), "\n")
}

// ofARequest tells a request's calls from those that processes make on a timer.
var ofARequest = regexp.MustCompile(`:r:(player|room|party|code|ticket|match|rating|inbox|mute|guesses)/`)

func (m *meter) measure(ctx context.Context, cmds []redis.Cmder, call func() error) error {
	if cmds[0].Name() == "hello" || cmds[0].Name() == "client" { // a new connection, made within another call
		return call()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.ContainsFunc(cmds, func(cmd redis.Cmder) bool { return ofARequest.MatchString(fmt.Sprint(cmd.Args())) }) {
		return call()
	}
	before := m.calls(ctx)
	err := call()
	for command, calls := range m.calls(ctx) {
		if calls > before[command] {
			m.commands[command] += calls - before[command]
		}
	}
	m.trips++
	for _, cmd := range cmds {
		m.sent += size(cmd.Args())
		switch cmd := cmd.(type) {
		case *redis.SliceCmd:
			m.received += size(cmd.Val())
		case *redis.Cmd:
			m.received += size(cmd.Val())
		}
	}
	return err
}

// calls returns how often Redis has run each command, leaving out those that set up a
// connection or take this measurement.
func (m *meter) calls(ctx context.Context) map[string]int {
	calls := map[string]int{}
	stats := m.stats.Info(context.WithoutCancel(ctx), "commandstats").Val()
	for _, line := range regexp.MustCompile(`cmdstat_(\w+):calls=(\d+)`).FindAllStringSubmatch(stats, -1) {
		if !slices.Contains([]string{"info", "hello", "subscribe"}, line[1]) {
			calls[line[1]], _ = strconv.Atoi(line[2])
		}
	}
	return calls
}

// size counts the bytes of arguments or replies, without the protocol's framing.
func size(value any) (n int) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			n += size(item)
		}
	case []byte:
		n = len(value)
	default:
		n = len(fmt.Sprint(value))
	}
	return n
}

func (m *meter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return m.measure(ctx, []redis.Cmder{cmd}, func() error { return next(ctx, cmd) })
	}
}

func (m *meter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return m.measure(ctx, cmds, func() error { return next(ctx, cmds) })
	}
}

func (*meter) DialHook(next redis.DialHook) redis.DialHook { return next }
