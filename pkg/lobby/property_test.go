package lobby_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/protocol"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the property test")
	seeds     = flag.Uint64("seeds", 2, "how many seeds the property test plays")
)

// TestRandomCommands throws bursts of commands at three gateways at once, beside
// two live matchers, while connections drop and gateways die.
func TestRandomCommands(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			onBoth(t, func(_ *testing.T, c *cluster) {
				m := &monkey{cluster: c, Rand: rand.New(rand.NewPCG(seed, 0))}
				if seed%2 == 0 {
					c.patches, m.padding = true, strings.Repeat(".", 2100)
				}
				m.run()
			})
		})
	}
}

type monkey struct {
	*cluster
	*rand.Rand
	players []*player
	season  int    // the last that was closed
	padding string // makes rooms, games and groups of peers large enough for patches

	mu      sync.Mutex
	started map[string]string // each match's roster
	worked  map[string]bool   // the requests that were answered ok
}

func (m *monkey) run() {
	m.started, m.worked = map[string]string{}, map[string]bool{}
	c := &m.config
	c.ReadyCheck, c.DeclineLock, c.ReconnectWindow, c.GameTimeout, c.KeepResults = 4*time.Second, []time.Duration{time.Second, 2 * time.Second}, 3*time.Second, 6*time.Second, 2*time.Second
	c.PlayerQueries, c.KeepEvents, c.Modes[1].Rating.SpareLateJoiners = []string{game.QueryLeaderboard}, 24*time.Hour, true
	c.MaxRoomPlayers, c.MatchEvery = 3, 10*time.Millisecond
	c.MaxPartyPlayers, c.PartyGrace, c.InviteTimeout, c.Presence, c.Modes[1].Coop = 3, 2*time.Second, 4*time.Second, true, true
	c.Attributes = map[string]game.Attribute{"avatar": {Type: "number", SetBy: "client", Shown: true}}
	c.Modes[0].QueueTimeout, c.Modes[1].QueueTimeout = 20*time.Second, 8*time.Second
	c.Modes[1].ReplaceFailed, c.Modes[1].PlayerHosted, c.Modes[1].PlayerResults = true, true, true
	c.Modes[0].PlayerHosted, c.Modes[0].PlayerResults = true, true
	c.Modes[1].AutoBackfill, c.Modes[1].HideOpponents = m.IntN(2) == 0, true
	c.Modes[0].Rules = []matchmaker.Rule{{Kind: "rematch", Until: time.Second}}
	c.DeclineDecay, c.LeaverLock, c.Modes[0].LoadTimeout = time.Second, time.Second, new(2*time.Second)
	c.Profiles, c.ServerExpiry = map[string]map[string]int64{"rank": {"rank": 5}}, 5*time.Second
	for i := range c.Modes {
		c.Modes[i].Rating.Algorithm, c.Modes[i].Rating.K = "elo", 1
	}
	m.hooks.OnStart = m.onStart
	m.hooks.OnFinish = func(context.Context, game.Result) error { return nil }
	m.players = m.start(3).crowd(16)
	_, stopA := m.addMatcher(m.url, nil)
	_, stopB := m.addMatcher(m.url, nil)

	// The seed does not fix how commands interleave, so it plays on until all have worked.
	for burst := 0; burst < 150 || burst < 2000 && len(m.unproven()) > 0; burst++ {
		m.burst()
		if burst%4 == 0 {
			m.advance(time.Second)
			m.audit()
		}
		if burst%60 == 30 {
			m.replaceGateway()
		}
	}
	stopA()
	stopB()
	m.settle()
	m.audit()
	m.checkPresence()
	for _, p := range m.players {
		if p.closeCode() == 0 {
			p.checkState()
		}
	}
	if unproven := m.unproven(); len(unproven) > 0 {
		m.t.Errorf("%v never succeeded, so the test proves little", unproven)
	}
	m.checkNothingIsLeft()
}

func (m *monkey) unproven() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc([]string{
		"room/join", "room/kick", "room/start", "queue/join", "queue/leave", "match/accept", "match/decline", "game/leave", "game/loaded", "backfill", "order", "finish",
		"room/find", "search/start", "search/poll", "search/cancel", "assignment", "p2p/report", "p2p/start", "p2p/host", "p2p/signal", "room/relay",
		"party/join", "party/kick", "party/promote", "party/leave", "party/recall", "invite/send", "invite/accept", "invite/decline", "presence/watch",
		"room/spectate", "room/swap", "room/balance", "game/chat", "game/backfill", "arrange", "revert", "erase", "leaderboard/get", "game/report",
	}, func(kind string) bool { return m.worked[kind] })
}

func (m *monkey) onStart(_ context.Context, match game.Match) (game.Start, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	roster := fmt.Sprint(match.Teams)
	if before := cmp.Or(m.started[match.ID], roster); before != roster {
		m.t.Errorf("match %s started as %s and as %s", match.ID, before, roster)
	}
	m.started[match.ID] = roster
	if len(m.started)%4 == 0 {
		return game.Start{}, errors.New("the backend is down")
	}
	start := game.Start{Data: []byte(`"late"`), Players: map[string]json.RawMessage{}}
	for _, team := range append(slices.Clone(match.Teams), game.Team{Players: match.Spectators}) {
		for _, p := range team.Players {
			start.Players[p.ID] = fmt.Appendf(nil, "%q", p.ID+m.padding)
		}
	}
	return start, nil
}

// burst has every player do one thing, all at the same moment.
func (m *monkey) burst() {
	requests := map[*player]string{}
	for i, p := range m.players {
		switch roll := m.IntN(40); {
		case roll == 0:
			p.session.Disconnect()
			p.Close(-1, "")
		case roll == 1 || p.closeCode() != 0 && roll < 8:
			m.players[i] = p.resume(m.awake())
			if m.players[i].closeCode() != 0 {
				m.players[i] = m.signIn(p.name, m.awake())
			}
		case p.closeCode() == 0:
			requests[p] = m.pick(p)
		}
		m.checkPeers(p)
		if g := p.view().Game; g != nil && string(g.Data) != fmt.Sprintf("%q", p.name+m.padding) && string(g.Data) != `"late"` && !strings.HasPrefix(string(g.Data), `{"server":`) {
			m.t.Errorf("%s was given %s", p.name, g.Data)
		}
	}
	together(m.players, func(p *player) {
		if request, ok := requests[p]; ok {
			answer := p.ask("%s", request)
			m.mu.Lock()
			defer m.mu.Unlock()
			if kind := strings.Split(request, `"`)[1]; answer == "ok" {
				m.worked[kind] = true
			} else if answer == "unavailable" {
				m.t.Errorf("%s: %s was unavailable with Redis up", p.name, request)
			}
		}
	})
	m.meddle()
	m.beat()
}

// beat has a server report or leave, and sees that none promises a slot twice.
func (m *monkey) beat() {
	const slots = 3
	g, ctx, id := m.gateways[m.awake()], m.t.Context(), fmt.Sprint(m.IntN(2))
	if m.IntN(10) == 0 {
		m.must(g.DeleteServer(ctx, id))
		return
	}
	status, err := g.PutServer(ctx, protocol.Server{ID: id, MaxPlayers: slots})
	m.must(err)
	if status.Reserved > slots {
		m.t.Errorf("server %s has promised %d of its %d slots", id, status.Reserved, slots)
	}
	m.worked["assignment"] = m.worked["assignment"] || status.Reserved > 0
}

// meddle makes the backend's calls. Its view may be of things that are long over.
func (m *monkey) meddle() {
	g, ctx := m.gateways[m.awake()], m.t.Context()
	for range 4 {
		p := m.players[m.IntN(len(m.players))]
		var kind string
		var err error
		switch s, roll := p.view(), m.IntN(12); {
		case p.name == erasedPlayer && m.IntN(4) == 0:
			kind, err = "erase", g.Erase(ctx, p.name)
		case s.Game != nil && roll < 3:
			kind = "finish"
			_, err = g.Finish(ctx, s.Game.ID, game.Outcome{Ranks: m.Perm(len(s.Game.Teams)), Leavers: []string{p.name}[:roll%2]})
		case s.Game != nil && roll < 11:
			team := slices.IndexFunc(s.Game.Teams, func(t protocol.Team) bool {
				return slices.ContainsFunc(t.Players, func(q protocol.Player) bool { return q.ID == p.name })
			})
			kind = "backfill"
			_, err = g.Backfill(ctx, s.Game.ID, game.Backfill{Left: []string{p.name}, Seats: []protocol.Seat{{Team: team}}[:min(1, roll-3)]})
		case s.Game != nil:
			err = g.Void(ctx, s.Game.ID)
		case roll == 0 && s.Room != nil:
			err = g.CloseRoom(ctx, s.Room.ID)
		case roll == 1 && m.IntN(3) == 0:
			err = g.Kick(ctx, p.name, "")
		case roll == 3 && m.IntN(2) == 0:
			teams := []game.TeamRequest{{Players: make([]game.MatchPlayer, 1)}, {Players: make([]game.MatchPlayer, 1)}}
			teams[0].Players[0].ID, teams[1].Players[0].ID = p.name, m.players[m.IntN(len(m.players))].name
			kind = "arrange"
			_, err = g.CreateMatch(ctx, game.MatchRequest{Mode: m.config.Modes[m.IntN(2)].ID, Teams: teams})
		case (roll == 5 || roll > 8) && s.Result != nil:
			kind = "revert"
			_, err = g.Revert(ctx, s.Result.MatchID)
		case roll == 6 && m.IntN(20) == 0:
			m.season++
			_, err = g.CloseSeason(ctx, "duel", m.season)
		case roll == 4:
			err = g.Mute(ctx, p.name, game.Mute{Until: m.now() + 2000})
		case roll == 2:
			id := []string{p.name, fmt.Sprint("socketless", m.IntN(3))}[m.IntN(2)]
			kind = "order"
			_, err = g.CreateTicket(ctx, game.TicketRequest{Mode: m.config.Modes[m.IntN(2)].ID, Players: []game.TicketPlayer{{ID: id}}})
		}
		if _, refused := errors.AsType[*protocol.Error](err); !refused {
			m.must(err)
			m.worked[kind] = true
		}
	}
}

// pick mostly chooses what makes sense for the player, and sometimes anything.
func (m *monkey) pick(p *player) string {
	s, other := p.view(), m.players[m.IntN(len(m.players))]
	room, id := cmp.Or(other.view().Room, &protocol.Room{ID: "none", Code: "none"}), "none"
	if s.Match != nil {
		id = s.Match.ID
	} else if s.Game != nil {
		id = s.Game.ID
	}
	target := other.name
	if s.Room != nil {
		target = s.Room.Members[m.IntN(len(s.Room.Members))].ID
	}
	join, ready := fmt.Sprintf(`"room/join","roomId":%q`, room.ID), `"room/ready","ready":true`
	queue := fmt.Sprintf(`"queue/join","mode":%q`, m.config.Modes[m.IntN(2)].ID)
	if m.IntN(5) == 0 {
		queue = fmt.Sprintf(`"queue/join","modes":["2v2","duel"],"noBackfill":%t`, m.IntN(2) == 0)
	}
	accept := fmt.Sprintf(`"match/accept","matchId":%q`, id)
	free := []string{fmt.Sprintf(`"room/create","name":"den","joinInProgress":%t,"settings":%q`, m.IntN(2) == 0, m.padding), join, join, join, fmt.Sprintf(`"room/join","code":%q`, room.Code), queue, queue}
	offer := fmt.Sprintf(`"offer":{"profile":"rank","props":{"rank":%d},"ttlSeconds":%d,"uniqueId":"u"}`, m.IntN(8), m.IntN(3))
	free = append(free, fmt.Sprintf(`"room/create","name":"den","criteria":{"autoAssign":%t},%s`, m.IntN(2) == 0, offer),
		fmt.Sprintf(`"room/find","profiles":["rank"],"props":{"rank":%d},"create":{"name":"den"}`, m.IntN(8)))
	searching := []string{`"search/poll"`, `"search/cancel"`, `"room/start"`, fmt.Sprintf(`"search/pick","serverId":"%d"`, m.IntN(2))}
	peering := []string{`"p2p/start"`, fmt.Sprintf(`"p2p/report","address":%q`, p.name), fmt.Sprintf(`"p2p/host","details":%q`, m.padding), `"room/relay","data":1`}
	if s.P2P != nil {
		for _, peer := range s.P2P.Peers {
			peering = append(peering, fmt.Sprintf(`"p2p/signal","to":%q,"data":1`, peer.ID))
		}
	}
	seated := []string{
		ready, ready, ready, queue, queue, `"room/start"`, `"search/start"`, `"room/leave"`, `"room/chat","text":"hi"`,
		fmt.Sprintf(`"room/kick","playerId":%q`, target), fmt.Sprintf(`"room/promote","playerId":%q`, target),
	}
	offered := []string{accept, accept, accept, accept, accept, fmt.Sprintf(`"match/decline","matchId":%q`, id), `"ping"`}
	loaded := fmt.Sprintf(`"game/loaded","matchId":%q`, id)
	report := fmt.Sprintf(`"game/report","matchId":%q,"ranks":[1,%d]`, id, m.IntN(6)) // mostly a win for the first team
	playing := []string{loaded, loaded, loaded, report, report, fmt.Sprintf(`"game/leave","matchId":%q`, id), fmt.Sprintf(`"game/finish","matchId":%q`, id), `"ping"`}
	choices := slices.Concat(free, seated, searching, peering, offered, playing, []string{
		`"leaderboard/get","mode":"duel"`, `"bye"`, `"queue/leave"`, `"queue/leave"`, `"room/leave"`, `"room/ready","ready":false`, `"room/team","team":1`,
		fmt.Sprintf(`"room/update","settings":%d`, m.IntN(2)), fmt.Sprintf(`"player/update","data":{"name":"n%d"}`, m.IntN(2)),
	})
	switch {
	case s.P2P != nil && len(s.P2P.Peers) > 1 && m.IntN(2) == 0: // which is rare
		choices = peering
	case m.IntN(3) == 0:
		choices = m.social(s, other, id, target)
	case m.IntN(4) == 0 || s.Queued != nil:
	case (s.Room != nil || s.P2P != nil) && m.IntN(4) == 0:
		choices = peering
	case s.Match != nil:
		choices = offered
	case s.Game != nil:
		choices = playing
	case s.Search != nil:
		choices = searching
	case s.Room != nil:
		choices = seated
	default:
		choices = free
	}
	return choices[m.IntN(len(choices))]
}

func (m *monkey) awake() int {
	for {
		if i := m.IntN(len(m.gateways)); !m.gateways[i].asleep {
			return i
		}
	}
}

func (m *monkey) replaceGateway() {
	m.kill(m.gateways[m.awake()])
	m.addGateway(m.url)
}

func (m *monkey) checkNothingIsLeft() {
	for _, p := range m.players {
		m.signIn(p.name, m.awake()).session.Disconnect()
	}
	client := m.options(m.url).Redis
	const deadlines = "foyer:{main}:i:deadlines"
	allPassed := func() bool {
		if len(client.Keys(m.t.Context(), deadlines+"/*").Val()) > 0 {
			return false
		}
		// What remains is the three gateways, with a player each for settling, and the recent waits.
		return !slices.ContainsFunc(client.ZRange(m.t.Context(), deadlines, 0, -1).Val(), func(key string) bool {
			return !strings.HasPrefix(key, "gateway/") && !strings.HasPrefix(key, "waits/") && key != "player/"+erasedPlayer
		})
	}
	// The longest deadline is ten minutes off. The bound is on the lobby's clock, so a slow machine does not fail it.
	for end := m.now() + (15 * time.Minute).Milliseconds(); !allPassed(); m.advance(time.Second) {
		if m.now() > end {
			m.t.Fatalf("these deadlines never pass: %v", client.ZRange(m.t.Context(), deadlines, 0, -1).Val())
		}
	}
	m.checkStory()
	for _, g := range m.gateways {
		if !g.asleep {
			g.barrier.do(`"bye"`)
		}
		g.stop()
	}
	client.ZRem(m.t.Context(), deadlines, "player/"+erasedPlayer) // that they were erased is kept for a day
	client.Del(m.t.Context(), recordPrefix+"player/"+erasedPlayer)
	for _, mode := range m.config.Modes {
		if due := client.ZScore(m.t.Context(), deadlines, "waits/"+mode.ID).Val(); due > 0 && due <= float64(m.now()+600_000) {
			client.ZRem(m.t.Context(), deadlines, "waits/"+mode.ID)
			client.Del(m.t.Context(), "foyer:{main}:r:waits/"+mode.ID)
		}
	}
	keys, kept := client.Keys(m.t.Context(), "*").Val(), regexp.MustCompile(`:r:(rating|pool|reversal)/|:i:board/`)
	keys = slices.DeleteFunc(keys, func(key string) bool { return kept.MatchString(key) })
	slices.Sort(keys)
	if want := []string{"foyer:{main}:heads", "foyer:{main}:journal", "foyer:{main}:pulse", "foyer:{main}:r:format/", "foyer:{main}:r:reader/hooks"}; !slices.Equal(keys, want) {
		m.t.Errorf("Redis still holds %q", keys)
	}
	m.audit()
}
