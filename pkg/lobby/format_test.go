package lobby_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/redistest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

var refreeze = flag.Bool("refreeze", false, "write the stored fixture afresh, which only an unreleased format may")

const fixturePath = "testdata/format1.json"

// fixture is all that Redis held when every process of a realm died at once.
type fixture struct {
	Elapsed int64
	Secrets map[string]string // each player's resume secret
	Strings map[string][]byte
	Hashes  map[string]map[string]string
	Sets    map[string][]redis.Z
}

func fixtureCluster(c *cluster) {
	c.config.Profiles = map[string]map[string]int64{"rank": {"rank": 5}}
	c.config.Attributes = map[string]game.Attribute{"level": {Type: "number"}}
	c.config.Modes[0].Rating.Algorithm = "elo"
	c.hooks.OnStart = func(context.Context, game.Match) (game.Start, error) {
		return game.Start{Data: []byte(`"server"`)}, nil
	}
}

func TestFormat1OpensWholeAndPlaysOn(t *testing.T) {
	if *refreeze {
		freeze(newCluster(t, redistest.Real(t)))
	}
	onBoth(t, func(t *testing.T, c *cluster) {
		f, ctx := thaw(c), t.Context()
		source, err := os.ReadFile("internal/state/record.go")
		c.must(err)
		for _, kind := range regexp.MustCompile(`Kind += "(\w+/)"`).FindAllStringSubmatch(string(source), -1) {
			if !slices.ContainsFunc(slices.Collect(maps.Keys(f.Strings)), func(key string) bool { return strings.Contains(key, ":r:"+kind[1]) }) {
				t.Errorf("no fixture has a record of the kind %s", kind[1])
			}
		}
		fixtureCluster(c)
		var reported atomic.Bool
		c.hooks.OnFinish = func(_ context.Context, r game.Result) error {
			reported.CompareAndSwap(false, r.Changes["winner"].After.Rating == 1016)
			return nil
		}
		c.audit()
		g, p := c.start(1).gateways[0], map[string]*player{}
		for name, secret := range f.Secrets {
			p[name] = (&player{c: c, name: name, secret: secret}).resume(0)
		}

		rating, _ := g.Rating(ctx, "winner", "duel")
		attributes, _ := g.Attributes(ctx, "winner")
		_, again := g.Finish(ctx, p["winner"].view().Result.MatchID, game.Outcome{Ranks: []int{1, 0}})
		if rating.Rating != 1016 || attributes["level"] != 7.0 || !errors.Is(again, protocol.Conflict) {
			t.Errorf("rating %v, attributes %v, and another result gets %v", rating, attributes, again)
		}
		c.connect("banned", 0).expect("banned", `"hello","protocol":1,"token":"banned"`)
		p["loser"].do(`"room/find","profiles":["rank"],"props":{"rank":4}`)
		p["seeker"].do(`"room/start"`)
		p["unsure"].do(`"match/accept","matchId":%q`, p["unsure"].view().Match.ID)
		p["winner"].do(`"queue/join","mode":"2v2"`)
		c.search()
		p["winner"].do(`"match/accept","matchId":%q`, p["winner"].view().Match.ID)
		if c.settle(); p["host"].view().P2P.Peers[0].Address != "192.0.2.1:7" || len(p["host"].view().Room.Members) != 2 ||
			string(p["sure"].view().Game.Data) != `"server"` || !strings.Contains(string(p["seeker"].view().Game.Data), "arena") ||
			p["winner"].view().Game.ID != p["playing0"].view().Game.ID {
			t.Error("the stored rooms, check, search or backfill did not carry on")
		}
		c.advance(10 * time.Second)
		if c.audit(); !reported.Load() {
			t.Error("the result that was waiting never reached the backend")
		}
	})
}

func thaw(c *cluster) (f fixture) {
	text, err := os.ReadFile(fixturePath)
	c.must(cmp.Or(err, json.Unmarshal(text, &f)))
	c.elapsed.Store(f.Elapsed)
	ctx := c.t.Context()
	_, err = c.options(c.url).Redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for key, value := range f.Strings {
			pipe.Set(ctx, key, value, 0)
		}
		for key, fields := range f.Hashes {
			pipe.HSet(ctx, key, fields)
		}
		for key, members := range f.Sets {
			pipe.ZAdd(ctx, key, members...)
		}
		return nil
	})
	c.must(err)
	return f
}

func freeze(c *cluster) {
	fixtureCluster(c)
	c.hooks.OnFinish = func(context.Context, game.Result) error { return errors.New("the backend is down") }
	g, ctx, p := c.start(1).gateways[0], c.t.Context(), map[string]*player{}
	check := func(_ any, err error) { c.must(err) }
	offer := func(mode string, names ...string) string {
		for _, name := range names {
			c.elapsed.Add(1)
			p[name] = c.signIn(name, 0)
			p[name].do(`"queue/join","mode":%q`, mode)
		}
		c.search()
		return p[names[0]].view().Match.ID
	}
	accept := func(id string, names ...string) string {
		for _, name := range names {
			p[name].do(`"match/accept","matchId":%q`, id)
		}
		c.settle()
		return id
	}
	check(g.Finish(ctx, accept(offer("duel", "winner", "loser"), "winner", "loser"), game.Outcome{Ranks: []int{0, 1}}))
	four := []string{"playing0", "playing1", "playing2", "playing3"}
	running := accept(offer("2v2", four...), four...)
	accept(offer("duel", "sure", "unsure"), "sure")
	check(g.Backfill(ctx, running, game.Backfill{Left: []string{"playing3"}, Seats: []protocol.Seat{{Team: 0}}}))
	check(g.CreateTicket(ctx, game.TicketRequest{Key: "k", Mode: "duel", Players: []game.TicketPlayer{{ID: "socketless"}}}))
	check(g.PutServer(ctx, protocol.Server{ID: "arena", MaxPlayers: 8, Tags: []string{"pvp"}}))
	c.must(cmp.Or(g.SetAttributes(ctx, "winner", game.Attributes{"level": 7}), g.Ban(ctx, "banned", game.Ban{Reason: "cheating"})))
	c.awaitRegistry()
	p["host"], p["seeker"] = c.signIn("host", 0), c.signIn("seeker", 0)
	p["host"].expect("not-found", `"room/join","code":"222222"`)
	p["host"].do(`"room/find","profiles":["rank"],"props":{"rank":3},"create":{"name":"den","meta":{"map":"dust"},"offer":{"uniqueId":"u","ttlSeconds":600}}`)
	p["host"].do(`"p2p/report","address":"192.0.2.1:7"`)
	p["host"].do(`"p2p/start"`)
	p["seeker"].do(`"room/create","name":"scouts","criteria":{"tags":["pvp"]}`)
	p["seeker"].do(`"search/start"`)
	c.settle()
	c.kill(g)

	f := fixture{c.elapsed.Load(), map[string]string{}, map[string][]byte{}, map[string]map[string]string{}, map[string][]redis.Z{}}
	for name := range p {
		f.Secrets[name] = p[name].secret
	}
	client := c.options(c.url).Redis
	for _, key := range client.Keys(ctx, "*").Val() {
		switch client.Type(ctx, key).Val() {
		case "string":
			f.Strings[key] = []byte(client.Get(ctx, key).Val())
		case "hash":
			f.Hashes[key] = client.HGetAll(ctx, key).Val()
		default:
			f.Sets[key] = client.ZRangeWithScores(ctx, key, 0, -1).Val()
		}
	}
	text, err := json.MarshalIndent(f, "", " ")
	c.must(cmp.Or(err, os.WriteFile(fixturePath, append(text, '\n'), 0o600)))
}
