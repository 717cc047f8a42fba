package lobby_test

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/protocol"
)

var freezeTo = flag.String("freeze", "", "write a fixture of the stored format to this new file")

// A released fixture is never written again. This makes a further one, for a release that adds a kind of
// record or an index.
func TestEveryKindOfRecordCanBeFrozen(t *testing.T) {
	t.Parallel()
	path := cmp.Or(*freezeTo, filepath.Join(t.TempDir(), "fixture.json"))
	if _, err := os.Stat(path); err == nil {
		t.Fatalf("%s exists, and a fixture is never written again", path)
	}
	c := newCluster(t, redistest.Embedded(t))
	f := freeze(c)
	for _, kind := range record.Schema.Kinds() {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(f.Strings)), func(key string) bool { return strings.HasPrefix(key, recordPrefix+kind+"/") }) {
			t.Errorf("the fixture has no record of the kind %s", kind)
		}
	}
	if !t.Failed() {
		text, err := json.MarshalIndent(f, "", " ")
		c.must(err)
		c.must(os.WriteFile(path, append(text, '\n'), 0o600))
	}
}

// freezer plays a realm into the state of a fixture. Its players are named for what they are left doing.
type freezer struct {
	*cluster
	g           *gateway
	ctx         context.Context
	p           map[string]*player
	serverToken string
	hangs       atomic.Bool // the start hook takes a server, and never answers
}

func freeze(c *cluster) fixture {
	f := &freezer{cluster: c, ctx: lobby.WithActor(c.t.Context(), "support"), p: map[string]*player{}}
	f.begin()
	f.failToPlay() // first, since it lets time pass
	f.moderate()
	f.finishGames()
	f.leaveGamesRunning()
	f.openRooms()
	f.leavePlayersWaiting()
	f.leaveGameStarting()
	f.killEveryProcess()
	return f.copyRedis()
}

// begin starts a gateway on an empty realm of format 1, so that the fixture has what a migration leaves.
func (f *freezer) begin() {
	const format = recordPrefix + "format/"
	f.must(f.options(f.url).Redis.Set(f.ctx, format, readFixture(f.cluster, "format1.json").Strings[format], 0).Err())
	fixtureCluster(f.cluster)
	start := f.hooks.OnStart
	f.hooks.OnStart = func(ctx context.Context, m game.Match) (game.Start, error) {
		if f.hangs.Load() {
			_, err := f.g.TakeServer(ctx, m.ID, "whole")
			<-ctx.Done()
			return game.Start{}, cmp.Or(err, ctx.Err())
		}
		return start(ctx, m)
	}
	f.hooks.OnFinish = func(context.Context, game.Result) error { return errors.New("the backend is down") }
	f.hooks.Events = &lobby.EventHook{Types: []game.EventType{game.EventPlayerBan}, Handle: func(context.Context, game.Event) error { return nil }}
	f.askPeer = func(context.Context, string, string) bool { return false }
	f.history = &cursorHistory{}
	f.g = f.start(1).gateways[0]
}

// cursorHistory keeps nothing but its place in the journal.
type cursorHistory struct {
	lobby.History
	cursor string
}

func (*cursorHistory) String() string { return fixtureHistory }

func (h *cursorHistory) Position(context.Context, string) (database, cursor string, err error) {
	return "id", h.cursor, nil
}

func (h *cursorHistory) Append(_ context.Context, _, _ string, events []game.Event) error {
	for _, e := range events {
		h.cursor = e.ID
	}
	return nil
}

func (f *freezer) check(_ any, err error) {
	f.t.Helper()
	f.must(err)
}

// player signs a player in, unless they are already.
func (f *freezer) player(name string) *player {
	if f.p[name] == nil {
		f.p[name] = f.signIn(name, 0)
	}
	return f.p[name]
}

// offer queues the players, and returns the id of the match that they are offered.
func (f *freezer) offer(mode string, names ...string) string {
	for _, name := range names {
		f.elapsed.Add(1)
		f.player(name).do(`"queue/join","mode":%q`, mode)
	}
	f.search()
	return f.p[names[0]].awaitMatch().ID
}

// send has each of the players send a request about a match, and returns its id.
func (f *freezer) send(request, id string, names ...string) string {
	for _, name := range names {
		f.p[name].do(`%q,"matchId":%q`, request, id)
	}
	f.settle()
	return id
}

// play takes the players from the queue into a game.
func (f *freezer) play(mode string, names ...string) string {
	return f.send("game/loaded", f.send("match/accept", f.offer(mode, names...), names...), names...)
}

func (f *freezer) arrange(a, b string) string {
	request := game.MatchRequest{Mode: "hosted"}
	for _, name := range []string{a, b} {
		request.Teams = append(request.Teams, game.TeamRequest{Players: []game.MatchPlayer{{TicketPlayer: game.TicketPlayer{ID: f.player(name).name}}}})
	}
	m, err := f.g.CreateMatch(f.ctx, request)
	f.must(err)
	return m.ID
}

// failToPlay leaves an outage, locks, tickets that have timed out and a match that was called off.
func (f *freezer) failToPlay() {
	f.send("match/decline", f.offer("duel", "decliner", "prompt"), "decliner")
	f.send("match/accept", f.offer("duel", "late"), "prompt")
	f.player("timedout").do(`"queue/join","mode":"hosted"`)
	f.check(f.g.CreateTicket(f.ctx, game.TicketRequest{Modes: []string{"hunt", "2v2"}, Players: []game.TicketPlayer{{ID: "unmatched"}}}))
	f.jump(3 * time.Second)
	f.advance(f.config.ReadyCheck + 2*time.Second)
	f.p["prompt"].do(`"queue/leave"`)
	f.must(f.g.Kick(f.ctx, "unmatched", "idle"))
	f.must(f.g.Void(f.ctx, f.arrange("prompt", "absent")))
}

// moderate makes the operator's calls, each of which leaves at least an event.
func (f *freezer) moderate() {
	g, ctx, tomorrow := f.g, f.ctx, f.now()+86_400_000
	f.player("evicted").do(`"room/create","name":"closed"`)
	f.must(cmp.Or(
		g.CloseRoom(ctx, f.p["evicted"].view().Room.ID),
		g.Unlock(ctx, "decliner"),
		g.Ban(ctx, "banned", game.Ban{Reason: "cheating"}),
		g.Ban(ctx, "suspended", game.Ban{Until: tomorrow}),
		g.Ban(ctx, "pardoned", game.Ban{}), g.Unban(ctx, "pardoned"),
		g.Mute(ctx, "follower", game.Mute{Reason: "spam", Until: tomorrow}),
		g.Mute(ctx, "pardoned", game.Mute{}), g.Unmute(ctx, "pardoned"),
		g.SetPaused(ctx, "hunt", true), g.SetPaused(ctx, "hunt", false),
		g.Announce(ctx, game.Announcement{Text: "back soon"}),
		g.SetAttributes(ctx, "winner", game.Attributes{"level": 7}),
		g.SetAttributes(ctx, "leader", game.Attributes{"level": 3}),
		lobby.ImportRatings(ctx, f.options(f.url), []game.PlayerRating{{Player: "imported", Mode: "hosted", Rating: game.Rating{Rating: 1200, Deviation: 80, Volatility: 0.05}}}),
	))
	f.check(g.IssueServerToken(ctx, game.ServerGrant{ServerID: "revoked"}))
	f.must(g.RevokeServerToken(ctx, "revoked"))
	issued, err := g.IssueServerToken(ctx, game.ServerGrant{ServerID: "rented", App: "rented", Official: true, Address: "192.0.2.9:7", Region: "eu", MaxPlayers: 8, Until: tomorrow})
	f.must(err)
	f.serverToken = issued.Token
	f.check(g.PutServerWithToken(ctx, issued.Token, protocol.Server{
		ID: "rented", Name: "Rented", Country: "se", Category: "casual", Tags: []string{"pve"}, Players: 1, MaxPlayers: 8, Official: true, Map: "dust", GameMode: "ctf",
	}))
	f.check(g.PutServer(ctx, protocol.Server{ID: "arena", MaxPlayers: 8, Tags: []string{"pvp"}}))
	f.check(g.PutServer(ctx, protocol.Server{ID: "whole", App: "whole", MaxPlayers: 8}))
	f.awaitRegistry()
}

// finishGames leaves results, ratings of two seasons, a reversal and an erased player.
func (f *freezer) finishGames() {
	g, ctx, firstWins := f.g, f.ctx, game.Outcome{Ranks: []int{0, 1}}
	f.check(g.Finish(ctx, f.play("duel", "winner", "loser"), firstWins))
	f.must(g.SetRating(ctx, "veteran", "2v2", game.Rating{Rating: 1400, Games: 9, PlayedAt: epoch}))
	f.check(g.CloseSeason(ctx, "2v2", 1))
	f.must(g.SetRating(ctx, "veteran", "2v2", game.Rating{Rating: 1300, Games: 10}))

	cheated := f.play("duel", "cheat", "victim")
	f.check(g.Finish(ctx, cheated, firstWins))
	f.check(g.Revert(ctx, cheated))

	hunted := f.send("game/leave", f.play("hunt", "stayer", "cheat", "leaver"), "leaver")
	f.send("match/accept", f.offer("hunt", "substitute"), "substitute")
	f.must(g.Erase(ctx, "cheat"))
	delete(f.p, "cheat")
	f.check(g.Finish(ctx, hunted, game.Outcome{Ranks: []int{0, 1}, Leavers: []string{"leaver"}}))
}

// leaveGamesRunning leaves games that load, want players, offer a seat and have one report, and a ready check.
func (f *freezer) leaveGamesRunning() {
	loading := []string{"loaded", "loading0", "loading1"}
	f.send("game/loaded", f.send("match/accept", f.offer("hunt", loading...), loading...), "loaded")
	f.send("game/leave", f.play("hunt", "hunting0", "hunting1", "hunting2"), "hunting2")
	f.offer("hunt", "joining")

	hosted := f.play("hosted", "reported", "reporting")
	f.p["reported"].do(`"p2p/report","address":"192.0.2.2:7"`)
	f.p[f.p["reported"].view().P2P.Host].do(`"p2p/host","details":{"port":7}`)
	f.p["reported"].do(`"game/report","matchId":%q,"ranks":[0,1]`, hosted)

	running := f.play("2v2", "playing0", "playing1", "playing2", "playing3")
	f.send("match/accept", f.offer("duel", "sure", "unsure"), "sure")
	f.check(f.g.Backfill(f.ctx, running, game.Backfill{Left: []string{"playing3"}, Seats: []protocol.Seat{{Team: 0}}}))
}

// openRooms leaves rooms that are offered, have found a server, have a password, and play their own game.
func (f *freezer) openRooms() {
	host := f.player("host")
	host.expect("not-found", `"room/join","code":"222222"`)
	host.do(`"room/find","profiles":["rank"],"props":{"rank":3},"create":{"name":"den","meta":{"map":"dust"},"offer":{"uniqueId":"u","ttlSeconds":600}}`)
	host.do(`"p2p/report","address":"192.0.2.1:7"`)
	host.do(`"p2p/start"`)

	f.player("seeker").do(`"room/create","name":"scouts","criteria":{"tags":["pvp"]}`)
	f.p["seeker"].do(`"search/start"`)

	leader := f.player("leader")
	leader.do(`"party/create"`)
	f.player("follower").do(`"party/join","code":%q`, leader.view().Party.Code)
	leader.do(`"room/create","name":"custom","private":true,"password":"sesame","teams":[1,2],"maxSpectators":1`)
	f.p["follower"].do(`"room/spectate"`)
	leader.do(`"invite/send","to":"invited","target":"room"`)

	owner := f.player("owner")
	owner.do(`"room/create","name":"own","mode":"hunt","settings":{"hard":true},"joinInProgress":true,"maxSpectators":1,"app":"rented","category":"casual",` +
		`"criteria":{"regions":["eu"],"countryIds":["se"],"categoryIds":["casual"],"keyword":"rent","minSlots":2,"maxPlayers":4,"officialOnly":true,"mapName":"dust","gameMode":"ctf"}`)
	f.player("kicked").do(`"room/join","code":%q`, owner.view().Room.Code)
	owner.do(`"room/kick","playerId":"kicked"`)
	f.player("spectator").do(`"room/join","code":%q,"spectate":true`, owner.view().Room.Code)
	owner.do(`"search/start"`)
	owner.do(`"room/start"`)
	f.send("game/loaded", owner.view().Game.ID, "owner")
}

// leavePlayersWaiting leaves tickets, a player who has dropped, and a watcher of presence.
func (f *freezer) leavePlayersWaiting() {
	f.check(f.g.CreateTicket(f.ctx, fixtureTicket))
	f.player("queued").do(`"party/create"`)
	f.player("dropped").do(`"party/join","code":%q`, f.p["queued"].view().Party.Code)
	f.p["queued"].do(`"queue/join","modes":["2v2","hunt"],"noBackfill":true`)
	f.p["dropped"].session.Disconnect()
	f.connect("updated", 0).do(`"hello","protocol":1,"token":"updated","version":"2"`)
	f.player("watcher").do(`"presence/watch","players":["winner"]`)
	f.jump(time.Second)
}

func (f *freezer) leaveGameStarting() {
	id := f.arrange("starting0", "starting1")
	f.hangs.Store(true)
	f.hanging.Add(1)
	f.send("match/accept", id, "starting0", "starting1")
	f.until("the start hook to take its server", func() bool {
		servers, err := f.g.Servers(f.ctx, "", 10)
		f.must(err)
		return slices.ContainsFunc(servers.Items, func(s game.ServerStatus) bool { return s.MatchID == id })
	})
}

func (f *freezer) killEveryProcess() {
	o := f.options(f.url)
	m, err := lobby.NewMatcher(o)
	f.must(err)
	m.Observe(f.now, nil)
	stop := f.background(m.Run)
	f.until("a leader of every mode", func() bool { return len(m.Leading()) == len(f.config.Modes) })
	_ = o.Redis.Close()
	stop()
	f.kill(f.g)
}

func (f *freezer) copyRedis() fixture {
	frozen := fixture{
		Elapsed: f.elapsed.Load(), Secrets: map[string]string{}, ServerToken: f.serverToken,
		Strings: map[string][]byte{}, Hashes: map[string]map[string]string{}, Sets: map[string][]redis.Z{}, Streams: map[string][]streamEntry{},
	}
	for name, p := range f.p {
		frozen.Secrets[name] = p.secret
	}
	client, ctx := f.options(f.url).Redis, f.ctx
	for _, key := range client.Keys(ctx, "*").Val() {
		switch client.Type(ctx, key).Val() {
		case "string":
			frozen.Strings[key] = []byte(client.Get(ctx, key).Val())
		case "hash":
			frozen.Hashes[key] = client.HGetAll(ctx, key).Val()
		case "stream":
			for _, e := range client.XRange(ctx, key, "-", "+").Val() {
				frozen.Streams[key] = append(frozen.Streams[key], streamEntry{e.ID, []byte(e.Values["first"].(string)), []byte(e.Values["events"].(string))})
			}
		case "zset":
			members := client.ZRangeWithScores(ctx, key, 0, -1).Val()
			for i := 0; key == electionKey && i < len(members); i++ {
				members[i].Member = hex.EncodeToString([]byte(members[i].Member.(string)))
			}
			frozen.Sets[key] = members
		}
	}
	return frozen
}
