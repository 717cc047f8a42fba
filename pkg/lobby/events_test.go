package lobby_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/webhook"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// listener is a backend's finish hook.
type listener struct {
	mu      sync.Mutex
	refuses func(matchID string) bool
	calls   map[string]int // by match id
	taken   []string
}

func (c *cluster) listen(refuses func(matchID string) bool) *listener {
	l := &listener{refuses: refuses, calls: map[string]int{}}
	c.hooks.OnFinish = func(_ context.Context, r game.Result) error {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.calls[r.Match.ID]++
		if l.refuses != nil && l.refuses(r.Match.ID) {
			return errors.New("refused")
		}
		l.taken = append(l.taken, r.Match.ID)
		return nil
	}
	return l
}

func everything(string) bool { return true }

func (l *listener) refuse(refuses func(string) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refuses = refuses
}

func (l *listener) callsFor(matchID string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.calls[matchID]
}

func (l *listener) took(ids ...string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Equal(slices.Sorted(slices.Values(l.taken)), slices.Sorted(slices.Values(ids)))
}

// playAlone has a player start and end games in a room of their own, and returns their ids.
func (p *player) playAlone(games int) (ids []string) {
	if p.view().Room == nil {
		gather(p)
	}
	for range games {
		p.do(`"room/ready","ready":true`)
		p.do(`"room/start"`)
		ids = append(ids, p.view().Game.ID)
		p.do(`"game/finish","matchId":%q`, p.view().Game.ID)
	}
	return ids
}

// logbook keeps what a cluster's processes log.
type logbook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (c *cluster) keepLog() *logbook {
	book := &logbook{}
	c.log = slog.New(slog.NewTextHandler(book, nil))
	return book
}

func (b *logbook) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func (b *logbook) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func (b *logbook) count(text string) int { return strings.Count(b.String(), text) }

func TestARefusedEventHoldsUpNoOtherAndIsGivenUp(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		backend, log := c.listen(everything), c.keepLog()
		ann := c.start(1).signIn("ann", 0)
		refused := ann.playAlone(1)[0]
		c.settle()
		backend.refuse(func(id string) bool { return id == refused })
		later := ann.playAlone(3)
		c.settle()
		if !backend.took(later...) || backend.callsFor(refused) != 1 {
			t.Fatalf("before any time has passed, the backend has %+v", backend)
		}

		for try, pause := 2, time.Second; try <= 20; try, pause = try+1, min(2*pause, 5*time.Minute) {
			c.jump(pause - time.Millisecond)
			early := backend.callsFor(refused)
			c.jump(time.Millisecond)
			if early != try-1 || backend.callsFor(refused) != try {
				t.Fatalf("try %d did not come after exactly %v", try, pause)
			}
		}
		c.jump(time.Hour)
		sums := c.sums()
		if backend.callsFor(refused) != 20 || sums["foyer_events_dropped_total refused"] != 1 || sums["foyer_events_waiting"] != 0 || log.count("giving up") != 1 {
			t.Errorf("after %d tries, the metrics are %v", backend.callsFor(refused), sums)
		}
	})
}

func TestAnEventWaitsAsLongAsItsWebhookAsks(t *testing.T) {
	steps := []struct {
		status     int
		retryAfter string
		pause      time.Duration
	}{{429, "90", 90 * time.Second}, {503, "86400", 5 * time.Minute}, {404, "", 4 * time.Second}}
	var calls atomic.Int32
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if call := int(calls.Add(1)); call <= len(steps) {
			w.Header().Set("Retry-After", steps[call-1].retryAfter)
			w.WriteHeader(steps[call-1].status)
		}
	}))
	defer backend.Close()
	c := unhurried(t)
	client, err := webhook.New(backend.URL, []string{"whsec_YS10ZXN0LXdlYmhvb2sta2V5LW9mLTMyLWJ5dGVzISE="}, time.Minute)
	c.must(err)
	c.hooks.OnFinish = func(ctx context.Context, r game.Result) error {
		_, err := client.Post(ctx, r.Match.ID, r)
		return err
	}
	c.start(1).signIn("ann", 0).playAlone(1)
	c.settle()
	for i, step := range steps {
		c.jump(step.pause - time.Millisecond)
		early := int(calls.Load())
		c.jump(time.Millisecond)
		if early != i+1 || int(calls.Load()) != i+2 {
			t.Fatalf("after a Retry-After of %q, the next try did not come after exactly %v", step.retryAfter, step.pause)
		}
	}
}

func TestAnotherGatewayTakesOverTheWaitingEvents(t *testing.T) {
	for name, end := range map[string]func(*cluster, *gateway){
		"a kill": (*cluster).kill,
		"a stop": func(_ *cluster, g *gateway) { g.asleep = true; g.stop() },
		"a drain": func(c *cluster, g *gateway) {
			g.Drain(c.t.Context(), time.Hour)
			g.asleep = true
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, c *cluster) {
				backend := c.listen(nil)
				ann := c.start(2).signIn("ann", 1) // the first gateway reads the journal
				var all []string
				for _, refuses := range []func(string) bool{nil, everything, nil, everything} {
					backend.refuse(refuses)
					all = append(all, ann.playAlone(2)...)
					c.settle()
				}
				c.settle() // which saves the progress
				end(c, c.gateways[0])
				backend.refuse(nil)
				all = append(all, ann.playAlone(1)...)
				c.advance(8 * time.Second)
				if !backend.took(all...) {
					t.Errorf("the backend took %q, and not each of %q once", backend.taken, all)
				}
				c.audit()
			})
		})
	}
}

func TestACallThatHangsInADrainHoldsUpNoOtherEvent(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		backend, release := c.listen(nil), make(chan struct{})
		take, first := c.hooks.OnFinish, atomic.Bool{}
		c.hooks.OnFinish = func(ctx context.Context, r game.Result) error {
			if first.CompareAndSwap(false, true) {
				c.hanging.Add(1)
				<-release
				return nil
			}
			return take(ctx, r)
		}
		ann := c.start(2).signIn("ann", 1) // the first gateway reads the journal
		all := ann.playAlone(1)
		c.until("the call", func() bool { return c.gateways[0].Busy() && c.hanging.Load() == 1 })
		var drain sync.WaitGroup
		drain.Go(func() { c.gateways[0].Drain(t.Context(), time.Hour) })
		all = append(all, ann.playAlone(1)...)
		c.until("the other gateway to take over", func() bool {
			c.elapsed.Add(500)
			for _, g := range c.gateways {
				g.Step(t.Context())
			}
			return backend.took(all...)
		})
		close(release)
		c.until("the end of the term", func() bool { return !c.gateways[0].Busy() })
		drain.Wait()
	})
}

func TestEventsThatFallOffTheJournalAreCountedAndLogged(t *testing.T) {
	for _, readerIsUp := range []bool{true, false} {
		t.Run(fmt.Sprint("the reader is up: ", readerIsUp), func(t *testing.T) {
			onBoth(t, func(t *testing.T, c *cluster) {
				c.config.MaxJournalBytes = 2000
				backend, log := c.listen(nil), c.keepLog()
				ann := c.start(1).signIn("ann", 0)
				ann.playAlone(1)
				c.settle()
				backend.refuse(everything)
				const games = 60
				var newest string
				for range games {
					newest = ann.playAlone(1)[0]
					if readerIsUp {
						c.settle()
					}
				}
				c.settle()
				backend.refuse(nil)
				c.advance(time.Second)
				taken, dropped := len(backend.taken)-1, int(c.sums()["foyer_events_dropped_total trimmed"])
				// A game has two events, and nobody can know the type of one that is gone.
				if taken+dropped < games || taken+dropped > 2*games || taken == 0 || dropped == 0 || !slices.Contains(backend.taken, newest) || log.count("fell off the journal") == 0 {
					t.Errorf("of %d events, %d were taken and %d counted as dropped", games, taken, dropped)
				}
			})
		})
	}
}

func TestAHookThatIsAddedLaterIsNotToldOfThePast(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		ann := c.start(1).signIn("ann", 0)
		ann.playAlone(1)
		backend := c.listen(nil)
		c.must(c.gateways[0].Configure(c.config, c.hooks))
		since := ann.playAlone(1)
		c.advance(time.Second)
		if !backend.took(since...) {
			t.Errorf("the backend took %q, and not only %q", backend.taken, since)
		}
	})
}

func TestEventsThatWaitForASilentBackendCostRedisNothing(t *testing.T) {
	t.Parallel()
	c := newCluster(t, redistest.Real(t))
	c.hooks.OnFinish = func(ctx context.Context, _ game.Result) error {
		c.hanging.Add(1)
		<-ctx.Done()
		return ctx.Err()
	}
	ann := c.start(1).signIn("ann", 0)
	g, counter := c.gateways[0], &commandCounter{}
	g.redis.AddHook(counter)
	idleCost := func() int32 {
		g.Step(t.Context())
		before := counter.Load()
		for range 10 {
			c.elapsed.Add(1000)
			g.Step(t.Context())
		}
		return counter.Load() - before
	}
	gather(ann)
	without := idleCost()
	ann.playAlone(200)
	c.until("the calls", func() bool { return g.Busy() && c.hanging.Load() == 200 })
	if with := idleCost(); with != without {
		t.Errorf("ten idle seconds take %d commands while events wait, and %d without", with, without)
	}
}

// commandCounter counts a client's reads and commits.
type commandCounter struct {
	gate
	atomic.Int32
}

func (n *commandCounter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if slices.Contains([]string{"evalsha", "mget", "xrange"}, cmd.Name()) {
			n.Add(1)
		}
		return next(ctx, cmd)
	}
}

func TestTheEventHookGetsItsTypesFromNowOnAndThroughATakeOver(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		var mu sync.Mutex
		var got []string
		var down atomic.Bool
		c.start(2)
		c.must(c.gateways[0].Ban(t.Context(), "before", game.Ban{}))
		c.advance(time.Second)
		c.hooks.Events = &lobby.EventHook{Types: []game.EventType{game.EventPlayerBan, game.EventMatchOffer}, Handle: func(_ context.Context, e game.Event) error {
			if down.Load() {
				return errors.New("the backend is down")
			}
			mu.Lock()
			defer mu.Unlock()
			got = append(got, fmt.Sprint(e.Type, len(e.Players), e.Reason))
			return nil
		}}
		for _, g := range c.gateways {
			c.must(g.Configure(c.config, c.hooks))
		}
		together([]*player{c.signIn("ann", 1), c.signIn("bob", 1)}, joinDuel)
		c.search() // the matcher has no hooks
		c.advance(time.Second)
		down.Store(true)
		c.must(c.gateways[1].Ban(t.Context(), "cy", game.Ban{Reason: "spam"}))
		c.advance(time.Second)
		c.kill(c.gateways[0])
		down.Store(false)
		c.advance(10 * time.Second)
		mu.Lock()
		defer mu.Unlock()
		if want := []string{"match.offer2", "player.ban1spam"}; !slices.Equal(got, want) {
			t.Errorf("the hook got %q, want %q", got, want)
		}
	})
}

// events reads the journal from a cursor to its end, in pages of a size.
func (c *cluster) events(after string, size int) (all game.EventPage) {
	g := c.gateways[slices.IndexFunc(c.gateways, func(g *gateway) bool { return !g.asleep })]
	for all.Next = after; ; {
		page, err := g.Events(c.t.Context(), all.Next, size)
		c.must(err)
		all.Items, all.Next, all.Missed = append(all.Items, page.Items...), page.Next, all.Missed+page.Missed
		if len(page.Items) == 0 {
			return all
		}
	}
}

func TestPagesOfTheJournalFollowOnAndSayWhatFellOff(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		c.config.MaxJournalBytes = 4000
		ann := c.start(1).signIn("ann", 0)
		empty := c.events("", 1)
		together(c.crowd(6), joinDuel) // several events in one entry
		c.search()
		whole, byOnes := c.events("", 1000), c.events(empty.Next, 1)
		if len(whole.Items) != 9 || whole.Missed != 0 || !reflect.DeepEqual(whole, byOnes) {
			t.Fatalf("read at once, the journal is %+v, and one by one %+v", whole, byOnes)
		}
		ann.playAlone(40)
		if rest := c.events(whole.Next, 7); rest.Missed == 0 || int(rest.Missed)+len(rest.Items) != 80 {
			t.Errorf("of 80 events, %d were read and %d missed", len(rest.Items), rest.Missed)
		}
		for _, cursor := range []string{"x", "1-2", "+", "1-2-3-4", "99999999999999999999-0-1", "01-0-1"} {
			if _, err := c.gateways[0].Events(t.Context(), cursor, 1); !errors.Is(err, protocol.BadRequest) {
				t.Errorf("the cursor %q gets %v", cursor, err)
			}
		}
	})
}

func TestOldEventsLeaveTheJournalOnceTheHookHasThem(t *testing.T) {
	onBoth(t, func(_ *testing.T, c *cluster) {
		c.config.KeepEvents = time.Millisecond
		backend := c.listen(nil)
		ann := c.start(1).signIn("ann", 0)
		ann.playAlone(3)
		c.settle()
		backend.refuse(everything)
		// The journal's age goes by Redis's own clock.
		last := time.Now()
		c.until("that clock to move", func() bool { return time.Since(last) > 3*time.Millisecond })
		waiting := ann.playAlone(1)[0]
		c.until("only the waiting game to be left", func() bool {
			c.jump(time.Minute)
			left := c.events("", 100).Items
			return len(left) > 0 && left[0].MatchID == waiting
		})
	})
}
