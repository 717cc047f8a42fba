package dev_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/dev"
	"github.com/foyer/foyer/internal/gateway"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/store"
)

// rig is a gateway and a matcher with the development config. It records
// what the bots print and finish.
type rig struct {
	*testing.T
	ctx           context.Context
	gamesToFinish errgroup.Group
	options       dev.Options
	finished      chan string // the line of each game that has ended

	mu      sync.Mutex
	printed []string
}

func newRig(t *testing.T, refusal error) *rig {
	t.Parallel()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	s := &rig{T: t, ctx: ctx, finished: make(chan string, 10_000)}
	redis, err := store.Dial(redistest.Embedded(t))
	s.must(err)
	var showcase config.Config
	dev.Showcase(&showcase)
	options := lobby.Options{Redis: redis, Config: showcase.Config}
	options.Config.RatePerSecond *= 50 // because the bots' tick is 50 times as short
	options.Config.DeclineLock[0] /= 50
	options.Config.Modes = append(options.Config.Modes, game.NewMode("people", 2, 1)) // which no bot plays
	options.Hooks.Admit = func(context.Context, lobby.Hello) (lobby.Identity, error) { return lobby.Guest(), refusal }
	bots := dev.NewBots(true)
	if refusal == nil {
		bots.Admit(&options.Hooks)
	}
	options.Hooks.OnFinish = func(_ context.Context, r game.Result) error {
		if r.Match.RoomID != "" {
			return nil
		}
		lines := s.linesAbout(r.Match.ID)
		if len(lines) != 1 || len(r.Ranks) != 2 || r.Ranks[0] == r.Ranks[1] {
			t.Errorf("game %s was printed as %q and ranked %v", r.Match.ID, lines, r.Ranks)
		}
		s.finished <- strings.Join(lines, "")
		return nil
	}
	foyer, err := lobby.New(options)
	s.must(err)
	matcher, err := lobby.NewMatcher(options)
	s.must(err)
	g := gateway.New(gateway.Options{Realms: httpapi.Realms{{Name: "main", Lobby: foyer}}, Access: config.Access{MaxConnections: 100}})
	server := httptest.NewServer(g)
	for _, run := range []func(context.Context) error{foyer.Run, matcher.Run, g.Run} {
		s.gamesToFinish.Go(func() error { return run(ctx) })
	}
	t.Cleanup(func() {
		cancel()
		err := s.gamesToFinish.Wait()
		server.Close()
		s.must(errors.Join(err, redis.Close()))
	})
	<-foyer.Started()

	s.options = dev.Options{Lobby: foyer, Bots: bots, URL: "ws://" + server.Listener.Addr().String() + "/v1/ws", Out: s, Tick: 20 * time.Millisecond}
	return s
}

func (s *rig) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *rig) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.printed = append(s.printed, string(line))
	return len(line), nil
}

func (s *rig) linesAbout(text string) (lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range s.printed {
		if strings.Contains(line, text) {
			lines = append(lines, line)
		}
	}
	return lines
}

// awaitGame returns when a game ends whose line has one of the texts.
func (s *rig) awaitGame(texts ...string) {
	s.Helper()
	for {
		select {
		case line := <-s.finished:
			for _, text := range texts {
				if strings.Contains(line, text) {
					return
				}
			}
		case <-s.ctx.Done():
			s.Fatalf("no game with %q ended; the bots printed %q", texts, s.linesAbout(""))
		}
	}
}

func (s *rig) person(name string, handlers client.Handlers) *client.Client {
	c, err := client.New(client.Options{URL: s.options.URL, Name: name, On: handlers})
	s.must(err)
	s.gamesToFinish.Go(func() error { return c.Run(s.ctx) })
	return c
}

func (s *rig) await(c *client.Client, ok func(client.State) bool) client.State {
	s.Helper()
	state, err := c.Wait(s.ctx, ok)
	s.must(err)
	return state
}

func TestBotsPlayBothModesByTurns(t *testing.T) {
	s := newRig(t, nil)
	s.gamesToFinish.Go(func() error { return dev.Run(s.ctx, s.options) })
	for range 2 {
		s.awaitGame("match duel")
		s.awaitGame("DotBot + EchoBot", "EchoBot + DotBot")
	}
}

func TestAPersonGetsAGameInEveryModeWhateverTheirRatingAndAfterDeclining(t *testing.T) {
	s := newRig(t, nil)
	s.gamesToFinish.Go(func() error { return dev.Run(s.ctx, s.options) })
	ann := s.person("Ann", client.Handlers{})
	s.await(ann, func(s client.State) bool { return s.PlayerID != "" })
	for _, mode := range []string{"duel", "2v2", "hunt"} {
		s.must(s.options.Lobby.SetRating(s.ctx, ann.State().PlayerID, mode, game.Rating{Rating: 90_000}))
	}
	offer := func(mode string) string {
		err := ann.JoinQueue(s.ctx, mode)
		for errors.Is(err, protocol.Locked) {
			<-time.After(ann.Until(ann.State().LockedUntil))
			err = ann.JoinQueue(s.ctx, mode)
		}
		s.must(err)
		state, err := ann.Wait(s.ctx, func(s client.State) bool { return s.Match != nil })
		s.must(err)
		return state.Match.ID
	}
	for _, mode := range []string{"duel", "2v2", "hunt"} {
		s.must(ann.Decline(s.ctx, offer(mode)))
		s.must(ann.Accept(s.ctx, offer(mode)))
		s.awaitGame("Ann")
		_, err := ann.Wait(s.ctx, func(s client.State) bool { return s.Match == nil && s.Game == nil })
		s.must(err)
	}
}

func TestBotsReportAGatewayThatTurnsThemAway(t *testing.T) {
	s := newRig(t, protocol.Unauthorized.Errorf("no guests"))
	if err := dev.Run(s.ctx, s.options); !errors.Is(err, protocol.Unauthorized) {
		t.Fatalf("got %v", err)
	}
}

func TestAGameWithNoBotGetsARatedResult(t *testing.T) {
	s := newRig(t, nil)
	s.gamesToFinish.Go(func() error { return dev.Run(s.ctx, s.options) })
	people := []*client.Client{s.person("Ann", client.Handlers{}), s.person("Bob", client.Handlers{})}
	for _, p := range people {
		s.must(p.JoinQueue(s.ctx, "people"))
	}
	for _, p := range people {
		s.must(p.Accept(s.ctx, s.await(p, func(s client.State) bool { return s.Match != nil }).Match.ID))
	}
	result := s.await(people[0], func(s client.State) bool { return s.Result != nil }).Result
	if result.Rating == nil || result.Rating.After == result.Rating.Before {
		t.Errorf("the result is %+v, with the rating %+v", result, result.Rating)
	}
}

func TestABotsRoomIsFoundByRankGreetsAndPlays(t *testing.T) {
	s := newRig(t, nil)
	s.gamesToFinish.Go(func() error { return dev.Run(s.ctx, s.options) })
	heard, started := make(chan protocol.Chat, 10), make(chan protocol.Game, 1)
	ann := s.person("Ann", client.Handlers{Chat: func(c protocol.Chat) { heard <- c }, Start: func(g protocol.Game) { started <- g }})
	s.must(ann.WatchRooms(s.ctx, protocol.RoomFilter{}))
	s.await(ann, func(s client.State) bool { return len(s.Rooms) == 4 })
	s.must(ann.FindRoom(s.ctx, protocol.RoomFind{Profiles: []string{"RankMatch"}, Props: map[string]int64{"rank": 1}}))
	if greeting := receive(s, heard); !strings.Contains(greeting.Text, "Ann") {
		t.Errorf("the host says %q", greeting.Text)
	}
	s.must(ann.SetReady(s.ctx, true))
	receive(s, started)
	s.await(ann, func(s client.State) bool { return s.Game == nil && s.Room.Stage == protocol.StageLobby })
}

func TestAHostGreetsEachOfThoseWhoComeTogether(t *testing.T) {
	s := newRig(t, nil)
	s.gamesToFinish.Go(func() error { return dev.Run(s.ctx, s.options) })
	names := []string{"Ann", "Bob", "Cyd", "Dee"}
	greeted := make(chan string, 100)
	var people []*client.Client
	for _, name := range names {
		person := s.person(name, client.Handlers{Chat: func(c protocol.Chat) {
			if strings.Contains(c.Text, name) {
				greeted <- name
			}
		}})
		s.must(person.WatchRooms(s.ctx, protocol.RoomFilter{}))
		people = append(people, person)
	}
	s.await(people[0], func(s client.State) bool { return len(s.Rooms) == 4 })
	var coming errgroup.Group
	for _, person := range people {
		coming.Go(func() error {
			return person.FindRoom(s.ctx, protocol.RoomFind{Profiles: []string{"RankMatch"}, Props: map[string]int64{"rank": 1}})
		})
	}
	s.must(coming.Wait())
	var got []string
	for range names {
		got = append(got, receive(s, greeted))
	}
	slices.Sort(got)
	if !slices.Equal(got, names) {
		t.Errorf("the host greeted %v", got)
	}
}

func TestAFriendComesToAPartyAndARoomAndGoesWhenThePersonDoes(t *testing.T) {
	s := newRig(t, nil)
	s.gamesToFinish.Go(func() error { return dev.Run(s.ctx, s.options) })
	heard := make(chan protocol.Chat, 10)
	ann, friends := s.person("Ann", client.Handlers{Chat: func(c protocol.Chat) { heard <- c }}), s.options.Bots.Friends()
	s.must(ann.CreateParty(s.ctx))
	s.must(ann.SendInvite(s.ctx, friends[0].ID, protocol.TargetParty))
	s.await(ann, func(s client.State) bool { return len(s.Party.Members) == 2 })
	s.must(ann.PartyChat(s.ctx, "hello"))
	if _, answer := receive(s, heard), receive(s, heard); answer.From != friends[0].ID || answer.Scope != protocol.ScopeParty {
		t.Errorf("the answer is %+v", answer)
	}
	s.must(ann.CreateRoom(s.ctx, protocol.RoomCreate{Name: "Den"}))
	s.must(ann.SendInvite(s.ctx, friends[1].ID, protocol.TargetRoom))
	room := s.await(ann, func(s client.State) bool {
		return len(s.Room.Members) == 3 && s.Room.Members[1].Ready && s.Room.Members[2].Ready
	}).Room
	s.must(ann.LeaveRoom(s.ctx))
	s.must(ann.WatchRooms(s.ctx, protocol.RoomFilter{}))
	s.await(ann, func(s client.State) bool {
		return len(s.Rooms) > 0 && !slices.ContainsFunc(s.Rooms, func(r protocol.ListedRoom) bool { return r.ID == room.ID })
	})
}

func TestTheFriendsFillALeaderboard(t *testing.T) {
	s := newRig(t, nil)
	s.gamesToFinish.Go(func() error { return dev.Run(s.ctx, s.options) })
	for ranked := 0; ranked < len(s.options.Bots.Friends())+2; {
		s.awaitGame("match duel")
		board, err := s.options.Lobby.Leaderboard(s.ctx, game.LeaderboardQuery{Mode: "duel", Limit: 50})
		s.must(err)
		ranked = len(board.Items)
	}
}

func receive[T any](s *rig, from <-chan T) (value T) {
	s.Helper()
	select {
	case value = <-from:
	case <-s.ctx.Done():
		s.Fatalf("no %T came", value)
	}
	return value
}
