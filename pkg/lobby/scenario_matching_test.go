package lobby_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/rating"
)

func onReal(t *testing.T) *cluster {
	t.Parallel()
	return newCluster(t, redistest.Real(t))
}

// around is a hook that runs in place of each of a client's single commands.
type around func(ctx context.Context, cmd redis.Cmder, next redis.ProcessHook) error

func (a around) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error { return a(ctx, cmd, next) }
}

func (around) DialHook(next redis.DialHook) redis.DialHook { return next }

func (around) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func joinDuel(p *player) { p.do(`"queue/join","mode":"duel"`) }

func getReady(p *player) { p.do(`"room/ready","ready":true`) }

func acceptMatch(p *player) { p.do(`"match/accept","matchId":%q`, p.view().Match.ID) }

func TestAPausedLeadersProposalsAreRefused(t *testing.T) {
	c := onReal(t)
	c.config.Modes = c.config.Modes[:1]
	players := c.start(2).crowd(200)
	together(players, joinDuel)

	// The leader freezes just as it sends its first matches, and sends them on waking.
	var paused atomic.Bool
	awake, wake := context.WithCancel(t.Context())
	defer wake()
	verdict, o := make(chan any, 1), c.options(c.url)
	o.Redis.AddHook(around(func(ctx context.Context, cmd redis.Cmder, next redis.ProcessHook) error {
		script, _ := cmd.(interface{ Val() any })
		if script != nil && strings.Contains(fmt.Sprint(cmd.Args()...), ":r:match/") && !paused.Swap(true) {
			<-awake.Done()
			defer func() { verdict <- script.Val() }()
			return next(context.WithoutCancel(ctx), cmd)
		}
		if paused.Load() {
			<-awake.Done()
		}
		return next(ctx, cmd)
	}))
	first, err := lobby.NewMatcher(o)
	c.must(err)
	first.Observe(c.now, nil)
	stopFirst := c.background(first.Run)
	c.until("the leader to propose", paused.Load)

	_, stopStandby := c.addMatcher(c.url, nil)
	offers := map[*player]string{}
	for _, p := range players {
		offers[p] = p.awaitMatch().ID
	}
	wake()
	if failed, _ := (<-verdict).([]any); len(failed) == 0 || failed[0] != int64(1) { // the first check is the lease's
		t.Errorf("Redis answered the old leader with %v", failed)
	}
	stopFirst()
	stopStandby()
	c.settle()
	c.audit()
	if matches := c.gateways[0].redis.Keys(t.Context(), "*:r:match/*").Val(); len(matches) != 100 {
		t.Errorf("200 players are in %d matches", len(matches))
	}
	for _, p := range players {
		for _, parts := range received[*protocol.Parts](p) {
			if told, _ := (protocol.State{}).With(*parts); told.Match != nil && told.Match.ID != offers[p] {
				t.Errorf("%s was offered both %s and %s", p.name, offers[p], told.Match.ID)
			}
		}
	}
}

func TestAwkwardPartiesHoldUpNeitherADuelNorTheLease(t *testing.T) {
	c := onReal(t)
	c.config.Modes[1] = game.NewMode("16v16", 2, 16)
	players := c.start(1).crowd(242)
	duel, rest := players[:2], players[2:]
	for i := 0; len(rest) > 0; i++ {
		party := rest[:5+i%2*2] // no fives and sevens add up to sixteen
		rest = rest[len(party):]
		gather(party...)
		together(party, getReady)
		party[0].do(`"queue/join","mode":"16v16"`)
	}
	var searches atomic.Int32
	m, _ := c.addMatcher(c.url, func(mode string) {
		if mode == "16v16" {
			searches.Add(1)
		}
	})
	c.until("both modes to be led", func() bool { return len(m.Leading()) == 2 })
	lease := func() string { return c.gateways[0].redis.Get(t.Context(), "foyer:{main}:l:leader/16v16").Val() }
	held := lease()
	together(duel, joinDuel)
	duel[0].awaitMatch()
	c.until("more searches than one lease lasts for", func() bool { return searches.Load() > 3 })
	if now := lease(); held == "" || now != held {
		t.Errorf("the lease was %q and is %q", held, now)
	}
	if slices.ContainsFunc(players[2:], func(p *player) bool { return p.view().Queued == nil }) {
		t.Error("a party that fits no team has left the queue")
	}
}

func TestAStartThatAlwaysFailsBacksOffAndPunishesNobody(t *testing.T) {
	c := onReal(t)
	var starts atomic.Int32
	c.config.ReadyCheck = 0
	c.hooks.OnStart = func(context.Context, game.Match) (game.Start, error) {
		starts.Add(1)
		return game.Start{}, errors.New("no servers")
	}
	players := c.start(2).crowd(2)
	together(players, joinDuel)
	c.search()
	for i, seconds := range []int{1, 2, 4, 8, 16, 30, 30} {
		for more, wait := range []time.Duration{time.Duration(seconds)*time.Second - time.Millisecond, time.Millisecond} {
			c.advance(wait)
			c.search()
			if int(starts.Load()) != i+1+more {
				t.Fatalf("%d starts around the end of pause %d, of %d s", starts.Load(), i+1, seconds)
			}
		}
		for _, p := range players {
			if s := p.view(); s.Queued == nil || s.Queued.Since != epoch || s.LockedUntil != 0 || s.Notice.Reason != protocol.ReasonStartFailed {
				t.Fatalf("%s has %+v", p.name, s)
			}
		}
	}
}

func TestBothCanQueueAfterAnExtremeUpset(t *testing.T) {
	t.Parallel()
	for _, algorithm := range []rating.System{{Algorithm: rating.Elo}, {Algorithm: rating.Glicko2}, {Algorithm: rating.TrueSkill}, {Algorithm: rating.OpenSkill}} {
		t.Run(algorithm.Algorithm, func(t *testing.T) {
			c := onReal(t)
			algorithm.Initial = 25 // the scale on which 3,400 points are most deviations
			c.config.ReadyCheck, c.config.Modes[0].Rating.System = 0, algorithm
			c.config.Modes[0].Window, c.config.Modes[0].MaxWindow = 1e6, 1e6
			players, g := c.start(1).crowd(2), c.gateways[0]
			c.must(g.SetRating(t.Context(), "p0", "duel", game.Rating{Rating: 100, Deviation: 0.01}))
			c.must(g.SetRating(t.Context(), "p1", "duel", game.Rating{Rating: 3500, Deviation: 0.01}))
			together(players, joinDuel)
			c.search()
			first, ranks := players[0].view().Game, []int{0, 1}
			if first.Teams[0].Players[0].ID != "p0" {
				slices.Reverse(ranks)
			}
			result, err := g.Finish(t.Context(), first.ID, game.Outcome{Ranks: ranks})
			c.must(err)
			low, high := result.Changes["p0"].After, result.Changes["p1"].After
			if sum := low.Rating + low.Deviation + high.Rating + high.Deviation; math.IsNaN(sum) || math.IsInf(sum, 0) || low.Rating <= 100 || high.Rating >= 3500 {
				t.Fatalf("the ratings are %+v and %+v", low, high)
			}
			together(players, joinDuel)
			c.search()
			if players[0].view().Game == nil {
				t.Error("they were not matched again")
			}
			c.audit()
		})
	}
}
