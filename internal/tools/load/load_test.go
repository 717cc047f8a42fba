package load

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"
	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/admin"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/gateway"
	"github.com/foyer/foyer/internal/testkit/lobbytest"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

const key = "a key"

// cluster is two gateways and their matchers, behind real ports.
func cluster(t *testing.T, redisURL string, adjust func(*config.Config)) Target {
	cfg := config.Default()
	cfg.ConnectsPerMinute, cfg.RatePerSecond, cfg.Presence = 0, 1000, true
	for _, mode := range []game.Mode{game.NewMode("duel", 2, 1), game.NewMode("3v3", 2, 3)} {
		mode.Rating.Algorithm = "custom"
		cfg.Modes = append(cfg.Modes, mode)
	}
	if adjust != nil {
		adjust(&cfg)
	}
	target := Target{AdminKey: key, Processes: map[string]string{}, Token: func(player string) (string, error) { return player, nil }}
	for i := range 2 {
		realms := lobbytest.Realms(t, redisURL, cfg.Config, "main")
		sockets := gateway.New(gateway.Options{Realms: realms, Access: cfg.Access})
		public, api := httptest.NewServer(sockets), httptest.NewServer(admin.New(admin.Options{Realms: realms, Keys: []string{key}, Logger: slog.New(slog.DiscardHandler)}))
		t.Cleanup(public.Close)
		t.Cleanup(api.Close)
		lobbytest.Go(t, sockets.Run)
		target.Gateways, target.Admins = append(target.Gateways, "ws"+strings.TrimPrefix(public.URL, "http")+"/v1/ws"), append(target.Admins, api.URL)
		target.Processes[fmt.Sprint("gateway ", i)] = api.URL + "/metrics"
	}
	return target
}

func TestEachScenarioCountsWhatClientsReceive(t *testing.T) {
	shape := Shape{Players: 24, Rate: 120, Duration: 200 * time.Millisecond}
	for name, c := range map[string]struct {
		play    func(context.Context, Target) (Report, error)
		samples map[string]int
	}{
		"idle":  {func(ctx context.Context, t Target) (Report, error) { return Idle(ctx, t, shape) }, map[string]int{}},
		"watch": {func(ctx context.Context, t Target) (Report, error) { return Watch(ctx, t, shape, 3) }, map[string]int{"answered": 24}},
		"storm": {func(ctx context.Context, t Target) (Report, error) { return Storm(ctx, t, shape, nil) }, map[string]int{"resumed": 24}},
		"rooms": {func(ctx context.Context, t Target) (Report, error) { return Rooms(ctx, t, shape) }, map[string]int{"answered": 24, "chat delivered": 48}},
		"talk":  {func(ctx context.Context, t Target) (Report, error) { return Talk(ctx, t, shape) }, map[string]int{"answered": 24, Delivered: 64}},
		"parties": {
			func(ctx context.Context, t Target) (Report, error) { return Groups(ctx, t, shape, Party) },
			map[string]int{"answered": 24, "chat delivered": 48},
		},
		"one room whose promotions wait for each other": {
			func(ctx context.Context, t Target) (Report, error) {
				return Groups(ctx, t, Shape{Players: 4, Rate: 1e6, Duration: 24 * time.Microsecond}, Room)
			},
			map[string]int{"answered": 24, "chat delivered": 48},
		},
		"presence": {
			func(ctx context.Context, t Target) (Report, error) {
				return Presence(ctx, t, shape, Friends{Watched: 5})
			},
			map[string]int{"answered": 24, PresenceDelay: 120},
		},
		"queue": {
			func(ctx context.Context, t Target) (Report, error) {
				if err := Backlog(ctx, t, "duel", 5, 5000); err != nil {
					return Report{}, err
				}
				return Queue(ctx, t, shape, Matches{Mode: "duel"})
			},
			map[string]int{"last queued to all offered": 12, "queued to result": 24},
		},
		"together": {
			func(ctx context.Context, t Target) (Report, error) {
				return Queue(ctx, t, shape, Matches{Mode: "3v3", Together: true})
			},
			map[string]int{"last queued to all offered": 4, "accepts to all started": 4, "queued to result": 24},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, err := c.play(t.Context(), cluster(t, redistest.Embedded(t), nil))
			samples := map[string]int{}
			for name, latency := range report.Latencies {
				samples[name] = latency.Count
			}
			if err != nil || report.Due != 24 || report.Done != 24 || len(report.Errors) > 0 || !maps.Equal(samples, c.samples) {
				t.Errorf("%v, with samples %v:\n%s", err, samples, report)
			}
		})
	}
}

func TestRefusalsAreErrorsAndNotThroughput(t *testing.T) {
	t.Parallel()
	url := redistest.Real(t)
	target := cluster(t, url, func(c *config.Config) { c.RatePerSecond = 10 })
	target.Redis = redis.NewClient(&redis.Options{Addr: strings.TrimPrefix(url, "redis://")})
	defer target.Redis.Close()
	report, err := Rooms(t.Context(), target, Shape{Players: 1, Rate: 1e6, Duration: 25 * time.Microsecond})
	if refused := report.Errors["rate-limited"]; err != nil || refused == 0 || report.Done+refused != 25 || report.Usage[RedisName].Commands == 0 {
		t.Errorf("%v:\n%s", err, report)
	}
}

func TestEveryTicketIsAccountedFor(t *testing.T) {
	byMap := func(c *config.Config) {
		c.Attributes = map[string]game.Attribute{"map": {Type: "text"}}
		c.Modes[0].Rules = []matchmaker.Rule{{Name: "map", Kind: "same"}}
		c.Modes[1].Rules = c.Modes[0].Rules
	}
	on := game.Attributes{"map": "harbour"}
	for name, c := range map[string]struct {
		players int
		how     Matches
		want    string // done, unmatched and errors
	}{
		"parties with attributes play":         {18, Matches{Mode: "3v3", Parties: [][]game.Attributes{{on, on, on}}}, "6 0 map[]"},
		"a refusal leaves its partner waiting": {2, Matches{Mode: "duel", Parties: [][]game.Attributes{{on}, {nil}}}, "0 1 map[bad-request:1]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shape := Shape{Players: c.players, Rate: 1000, Duration: time.Millisecond} // which makes as many tickets as a match has seats
			report, err := Queue(t.Context(), cluster(t, redistest.Embedded(t), byMap), shape, c.how)
			if got := fmt.Sprint(report.Done, report.Unmatched, report.Errors); err != nil || got != c.want {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

func TestATicketThatEndsBadlyIsCountedOnceUnderItsCause(t *testing.T) {
	state := func(parts string) func(*party) {
		return func(p *party) { p.onState(partsOf([]byte(`{"type":"state",` + parts + `}`))) }
	}
	for want, end := range map[string]func(*party){
		"queue-timeout":                          state(`"queued":null,"notice":{"reason":"queue-timeout"}`),
		"it ended with no notice":                state(`"queued":null`),
		"the run ended with it in a ready check": state(`"queued":null,"match":{"id":"m"}`),
		"the cluster lost it": func(p *party) {
			p.withdraw()
			p.onAnswer([]byte(`{"type":"error","id":"withdraw","code":"not-found"}`))
		},
	} {
		q := &queue{run: newRun(Target{}), free: make(chan *party, 1)}
		p := &party{queue: q, members: []*player{{}}}
		p.open(0)
		state(`"queued":{"mode":"duel"}`)(p)
		end(p)
		p.abandon()
		if !maps.Equal(q.errors, map[string]int64{want: 1}) {
			t.Errorf("got %v, want %s", q.errors, want)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	t.Parallel()
	target, shape := cluster(t, redistest.Embedded(t), func(c *config.Config) { c.ConnectsPerMinute = 2 }), Shape{Players: 1, Rate: 1, Duration: time.Second}
	if _, err := Queue(t.Context(), target, shape, Matches{Mode: "chess"}); err == nil || !strings.Contains(err.Error(), `no mode "chess"`) {
		t.Errorf("an unknown mode: %v", err)
	}
	if _, err := Presence(t.Context(), target, shape, Friends{Watched: 1}); err == nil || !strings.Contains(err.Error(), "from 0 to 0 others") {
		t.Errorf("too few players to watch: %v", err)
	}
	if _, err := Presence(t.Context(), target, Shape{Players: 2, Rate: 2, Duration: time.Minute}, Friends{}); err == nil || !strings.Contains(err.Error(), "a lower rate") {
		t.Errorf("changes too close to tell apart: %v", err)
	}
	undeclared := Matches{Mode: "duel", Parties: [][]game.Attributes{{{"height": 2}}}}
	if _, err := Queue(t.Context(), target, shape, undeclared); err == nil || !strings.Contains(err.Error(), "height") {
		t.Errorf("an attribute that the cluster lacks: %v", err)
	}
	shape.Players = 10
	if _, err := Idle(t.Context(), target, shape); err == nil || !strings.Contains(err.Error(), "connectsPerMinute: 0") {
		t.Errorf("a limit on connects: %v", err)
	}
}

func TestPlayersWhoWaitThroughALongSetUpSendHeartbeats(t *testing.T) {
	pongs := make(chan int, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer ws.Close()
		count := 0
		ws.SetPongHandler(func(string) error { count++; return nil })
		_, _, _ = ws.ReadMessage()
		pongs <- count
	}))
	defer server.Close()
	ws, _, err := dialer.Dial("ws"+strings.TrimPrefix(server.URL, "http"), nil) //nolint:bodyclose // the dialer has read it
	if err != nil {
		t.Fatal(err)
	}
	r := newRun(Target{})
	r.players = []*player{{run: r, ws: ws}, {run: r}} // The second has not connected yet.
	r.began = r.began.Add(-heartbeatEvery)
	if err := setUp(t.Context(), r, "waiting", r.players, func(*player) error { return nil }); err != nil {
		t.Fatal(err)
	}
	r.players[0].disconnect()
	if got := <-pongs; got != 1 {
		t.Errorf("the gateway got %d pongs, want 1", got)
	}
}

func TestLatencyCountsFromWhenWorkWasDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRun(Target{})
		r.pace(t.Context(), Shape{Rate: 100, Duration: time.Second}, func(i int, due time.Duration) {
			if i == 0 {
				time.Sleep(time.Second) // the cluster stalls, and holds up the sender
			}
			r.observe("", r.now()-due)
		})
		if got, want := summarize(r.latencies[""]), (Latency{Count: 100, P50: 500, P90: 900, P99: 990, Max: 1000}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
