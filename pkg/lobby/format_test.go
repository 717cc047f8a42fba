package lobby_test

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/rating"
)

// fixtures has the SHA-256 of each fixture in testdata. They stand for the realms that released versions
// have stored, so no line here ever changes: if a fixture fails a test, it is the code that is wrong.
var fixtures = map[string]string{
	"format1.json": "5c09f2e34fd4a2aa844222a725dc9a6d20e7c2070535c370d16e9ffe8df149f2",
	"format2.json": "33e5501ec4a093d60b535f9fad21ad1b3a2a005ba2f99415fa2a4fafdc787aee",
}

// fixture is all that Redis held when every process of a realm died at once.
type fixture struct {
	Elapsed     int64
	Secrets     map[string]string // each player's resume secret
	ServerToken string

	Strings map[string][]byte
	Hashes  map[string]map[string]string
	Sets    map[string][]redis.Z     // the members of the election are in hex
	Streams map[string][]streamEntry `json:",omitempty"`
}

type streamEntry struct {
	ID            string
	First, Events []byte
}

const electionKey, fixtureHistory = "foyer:{main}:i:election", "sqlite:history.db"

var fixtureTicket = game.TicketRequest{Key: "k", Mode: "duel", Players: []game.TicketPlayer{{ID: "socketless"}}}

func fixtureCluster(c *cluster) {
	c.config.Profiles = map[string]map[string]int64{"rank": {"rank": 5}}
	c.config.Attributes = map[string]game.Attribute{
		"level": {Type: "number", Shown: true},
		"maps":  {Type: "list", Default: []string{"dust"}},
		"ping":  {Type: "table", Default: map[string]float64{"eu": 20, "us": 90}},
		"roles": {Type: "list", Default: []string{"fill"}},
	}
	c.config.Presence, c.config.ShowRatings, c.config.LeaverLock = true, true, time.Minute
	c.config.DeclineLock = []time.Duration{time.Minute, time.Hour}
	c.config.Modes[0].Rating.Algorithm = "elo"

	hunt := game.NewMode("hunt", 0, 0)
	hunt.Sides = []matchmaker.Side{
		{Name: "monster", Size: 1},
		{Name: "hunters", Size: 2, Rules: []matchmaker.Rule{{Kind: "roles", Quota: map[string]int{"medic": 1, "tracker": 1}}}},
	}
	hunt.Rules = []matchmaker.Rule{{Kind: "ping", Max: matchmaker.Timeline{0: 100}}, {Kind: "overlap", Name: "maps"}, {Kind: "rematch", Until: time.Minute}}
	hunt.HideOpponents, hunt.AutoBackfill, hunt.ReplaceFailed, hunt.LoadTimeout = true, true, true, new(time.Minute)
	hunt.Rating.System = rating.System{Algorithm: "trueskill", Initial: 1000, Deviation: 300, Beta: 150, Tau: new(3.0), DrawProbability: new(0.05)}
	hunt.Rating.SpareLateJoiners, hunt.Rating.PlacementGames, hunt.Rating.Decay = true, 2, game.Decay{After: time.Hour, Points: 5}
	hosted := game.NewMode("hosted", 2, 1)
	hosted.PlayerHosted, hosted.PlayerResults, hosted.QueueTimeout, hosted.Rating.Algorithm = true, true, 5*time.Second, "glicko2"
	c.config.Modes = append(c.config.Modes, hunt, hosted)

	c.hooks.OnStart = func(_ context.Context, m game.Match) (game.Start, error) {
		if m.Mode == "2v2" { // large enough for a record of its own, with a body
			return game.Start{Data: fmt.Appendf(nil, "%q", strings.Repeat("x", 17_000))}, nil
		}
		return game.Start{Data: []byte(`"server"`)}, nil
	}
}

func TestNoFixtureIsEverRewritten(t *testing.T) {
	paths, _ := filepath.Glob("testdata/format*.json")
	found := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		found[filepath.Base(path)] = fmt.Sprintf("%x", sha256.Sum256(text))
	}
	if !maps.Equal(found, fixtures) {
		t.Errorf("the fixtures' digests are %v: restore a fixture that has changed, and list one that is new", found)
	}
}

func TestFormat1OpensWholeAndPlaysOn(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		f, kinds := thaw(c, "format1.json"), map[string]bool{}
		for key := range f.Strings {
			if name, isRecord := strings.CutPrefix(key, recordPrefix); isRecord {
				kinds[txn.KindOf(name)] = true
			}
		}
		if len(kinds) != 19 {
			t.Errorf("format 1 began with 19 kinds of record, and the fixture has %d", len(kinds))
		}
		c.audit() // before the migration too
		c.migrate()
		c.needCurrentFormat()
		playOn(c, f)
	})
}

func TestFormat2OpensWholeAndPlaysOn(t *testing.T) {
	t.Parallel()
	for name := range fixtures {
		if strings.HasPrefix(name, "format2") {
			t.Run(name, func(t *testing.T) {
				onBoth(t, func(_ *testing.T, c *cluster) {
					f := thaw(c, name)
					needEveryClassOfKey(c, f)
					openRecords(c, f)
					openEvents(c, f)
					playOnInFormat2(c, f, playOn(c, f))
				})
			})
		}
	}
}

// needEveryClassOfKey looks for the keys that package record does not declare. That one's tests look for the rest.
func needEveryClassOfKey(c *cluster, f fixture) {
	keys := slices.Collect(maps.Keys(f.Strings))
	for _, class := range []string{"b:", "l:gateway/", "l:leader/", "i:matchers"} {
		if !slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, "foyer:{main}:"+class) }) {
			c.t.Errorf("the fixture has no key %s", class)
		}
	}
	if len(f.Hashes["foyer:{main}:heads"]) == 0 || f.Hashes["foyer:{main}:pulse"]["outages"] == "" {
		c.t.Error("the fixture has no numbered channel, or no outage")
	}
}

func openRecords(c *cluster, f fixture) {
	for key, value := range f.Strings {
		name, isRecord := strings.CutPrefix(key, recordPrefix)
		if !isRecord {
			continue
		}
		if body, isLarge := f.Strings[bodyPrefix+name]; isLarge {
			value = body
		}
		rec, err := record.Schema.Decode(name, value[versionBytes:])
		c.must(err)
		if !bytes.Equal(codec.Marshal(rec), value[versionBytes:]) || hasUnknown(rec) {
			c.t.Errorf("%s loses or changes a field when it is opened", name)
		}
	}
}

func openEvents(c *cluster, f fixture) {
	types := map[game.EventType]bool{}
	for _, entry := range f.Streams["foyer:{main}:journal"] {
		for joined := entry.Events; len(joined) > 0; {
			event := new(record.Event)
			rest, err := codec.UnmarshalFirst(joined, event)
			c.must(err)
			if !bytes.Equal(codec.Marshal(event), joined[:len(joined)-len(rest)]) || hasUnknown(event) || !slices.Contains(game.EventTypes(), event.Type) {
				c.t.Errorf("the event %s in entry %s is unknown, or loses or changes a field when it is opened", event.Type, entry.ID)
			}
			types[event.View("main").Type], joined = true, rest
		}
	}
	if len(types) < 31 {
		c.t.Errorf("format 2 began with 31 types of event, and the fixture has only %v", slices.Sorted(maps.Keys(types)))
	}
}

// hasUnknown reports whether a record or an event has a field that this version no longer reads.
func hasUnknown(stored any) (has bool) {
	eachUnknown(reflect.ValueOf(stored), "", func(_ string, unknown reflect.Value) { has = has || unknown.Len() > 0 })
	return has
}

// playOn checks that what the fixtures of every format have carries on from where it was. It returns their players.
func playOn(c *cluster, f fixture) map[string]*player {
	t, ctx := c.t, c.t.Context()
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
		p[name].idPrefix = "thawed-" // or an id that the fixture remembers could make a request a repeat
	}

	rated, _ := g.Rating(ctx, "winner", "duel")
	attributes, _ := g.Attributes(ctx, "winner")
	_, again := g.Finish(ctx, p["winner"].view().Result.MatchID, game.Outcome{Ranks: []int{1, 0}})
	if rated.Rating != 1016 || attributes["level"] != 7.0 || !errors.Is(again, protocol.Conflict) {
		t.Errorf("rating %v, attributes %v, and another result gets %v", rated, attributes, again)
	}
	if board, err := g.Leaderboard(ctx, game.LeaderboardQuery{Mode: "duel", Limit: 1}); err != nil || len(board.Items) != 1 || board.Items[0].PlayerID != "winner" {
		t.Errorf("the leaderboard is %+v, %v", board, err)
	}
	c.connect("banned", 0).expect("banned", `"hello","protocol":1,"token":"banned"`)
	repeated, err := g.CreateTicket(ctx, fixtureTicket)
	if err != nil || repeated.Stage != game.StageQueued {
		t.Errorf("a repeat of the backend's ticket gets %v, %v", repeated.Stage, err)
	}
	p["loser"].do(`"room/find","profiles":["rank"],"props":{"rank":4}`)
	p["seeker"].do(`"room/start"`)
	p["unsure"].do(`"match/accept","matchId":%q`, p["unsure"].view().Match.ID)
	p["winner"].do(`"queue/join","mode":"2v2"`)
	c.search()
	p["winner"].do(`"match/accept","matchId":%q`, p["winner"].view().Match.ID)
	c.settle()
	if p["host"].view().P2P.Peers[0].Address != "192.0.2.1:7" || len(p["host"].view().Room.Members) != 2 ||
		string(p["sure"].view().Game.Data) != `"server"` || !strings.Contains(string(p["seeker"].view().Game.Data), "arena") ||
		p["winner"].view().Game.ID != p["playing0"].view().Game.ID || !bytes.Equal(p["winner"].view().Game.Data, p["playing0"].view().Game.Data) {
		t.Error("the stored rooms, check, search or backfill did not carry on")
	}
	c.advance(10 * time.Second)
	c.audit()
	if !reported.Load() {
		t.Error("the result that was waiting never reached the backend")
	}
	return p
}

// playOnInFormat2 follows [playOn], for what the fixture of format 1 does not have.
func playOnInFormat2(c *cluster, f fixture, p map[string]*player) {
	t, ctx, g := c.t, c.t.Context(), c.gateways[0]
	for _, name := range []string{"loading0", "loading1"} {
		p[name].do(`"game/loaded","matchId":%q`, p[name].view().Game.ID)
	}
	p["joining"].do(`"match/accept","matchId":%q`, p["joining"].view().Match.ID)
	p["reporting"].do(`"game/report","matchId":%q,"ranks":[0,1]`, p["reporting"].view().Game.ID)
	p["owner"].do(`"game/finish","matchId":%q`, p["spectator"].view().Game.ID)
	p["kicked"].expect("unauthorized", `"room/join","code":%q`, p["owner"].view().Room.Code)
	p["late"].expect("locked", `"queue/join","mode":"duel"`)
	p["follower"].expect("muted", `"party/chat","text":"hi"`)
	p["victim"].expect("unauthorized", `"room/join","code":%q,"password":"wrong"`, p["leader"].view().Room.Code)
	p["victim"].do(`"room/join","code":%q,"password":"sesame"`, p["leader"].view().Room.Code)
	invited := c.signIn("invited", 0)
	invited.do(`"invite/accept","inviteId":%q`, invited.view().Invites.All()[0].ID)
	c.settle()

	lastSeason, boardErr := g.Leaderboard(ctx, game.LeaderboardQuery{Mode: "2v2", Season: 1, Limit: 1})
	reversal, revertErr := g.Revert(ctx, p["victim"].view().Result.MatchID)
	server, serverErr := g.PutServerWithToken(ctx, f.ServerToken, protocol.Server{ID: "rented"})
	status, statusErr := g.Status(ctx)
	c.must(cmp.Or(boardErr, revertErr, serverErr, statusErr))
	for what, carriedOn := range map[string]bool{
		"start":             p["starting0"].view().Game != nil,
		"loading":           p["loaded"].view().Game.Phase == protocol.PhasePlaying,
		"offer of a seat":   p["joining"].view().Game.ID == p["hunting0"].view().Game.ID,
		"report":            p["reported"].view().Result != nil,
		"party's ticket":    slices.Equal(p["dropped"].view().Queued.Modes.All(), []string{"2v2", "hunt"}),
		"custom game":       len(invited.view().Room.Members) == 4,
		"closed season":     len(lastSeason.Items) == 1 && lastSeason.Items[0].Rating == 1400,
		"reversal":          reversal.At <= epoch+f.Elapsed && reversal.Changes == nil,
		"server's grant":    server.Region == "eu",
		"history's binding": strings.HasPrefix(status.History.Database, fixtureHistory),
	} {
		if !carriedOn {
			t.Errorf("the stored %s did not carry on", what)
		}
	}
	c.audit()
}

func readFixture(c *cluster, name string) (f fixture) {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	c.must(cmp.Or(err, json.Unmarshal(text, &f)))
	return f
}

// thaw puts a fixture into Redis. A matcher's leases and its entry in the election go by the real clock, which
// may now say anything, so they come back at their ends.
func thaw(c *cluster, name string) fixture {
	f := readFixture(c, name)
	c.elapsed.Store(f.Elapsed)
	ctx := c.t.Context()
	_, err := c.options(c.url).Redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for key, value := range f.Strings {
			pipe.Set(ctx, key, value, 0)
			if strings.Contains(key, ":l:leader/") {
				pipe.PExpire(ctx, key, time.Millisecond)
			}
		}
		for key, fields := range f.Hashes {
			pipe.HSet(ctx, key, fields)
		}
		for key, members := range f.Sets {
			for _, z := range members {
				if key == electionKey {
					matcher, err := hex.DecodeString(z.Member.(string))
					c.must(err)
					z = redis.Z{Member: matcher}
				}
				pipe.ZAdd(ctx, key, z)
			}
		}
		for key, entries := range f.Streams {
			for _, e := range entries {
				pipe.XAdd(ctx, &redis.XAddArgs{Stream: key, ID: e.ID, Values: []any{"first", e.First, "events", e.Events}})
			}
		}
		return nil
	})
	c.must(err)
	return f
}
