package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/store"
)

// embedded is a realm whose gateways are lobbies in this process, with players that need no sockets.
// Redis gets the same work as from real gateways, and the machine has the CPU for several times as much.
type embedded struct {
	lobbies []*lobby.Lobby
	free    chan *bot // those who queue, while they have no ticket
	games   sync.Map  // the ids of those that are being finished

	requests sync.WaitGroup
	sent     atomic.Int64
	late     atomic.Int64 // requests that took over heldWithin
	failure  atomic.Pointer[error]
}

// bot is a player of an [embedded] realm, and their [lobby.Transport].
type bot struct {
	realm *embedded
	code  string // of the room that they have opened

	mu      sync.Mutex // held during a request
	session *lobby.Session
	ready   bool
}

// playEmbedded plays some traffic on the Redis at url while during runs.
func playEmbedded(ctx context.Context, url string, mix traffic, during func() error) error {
	ctx, stop := context.WithCancel(ctx)
	var processes errgroup.Group
	defer func() { stop(); _ = processes.Wait() }() // Their failures show in the requests.
	e := &embedded{}
	if err := e.start(ctx, url, mix.gateways, &processes); err != nil {
		return err
	}
	members, queuers := e.signIn(4*int(mix.commands/2)), e.signIn(int(2*mix.tickets*acceptWithin.Seconds()))
	inParallel(slices.Collect(slices.Chunk(members, 4)), func(room []*bot) {
		room[0].ask(`{"type":"room/create","name":"Under load","private":true}`)
		for _, b := range room[1:] {
			b.ask(`{"type":"room/join","code":"` + room[0].code + `"}`)
		}
	})
	e.free = make(chan *bot, len(queuers))
	for _, b := range queuers {
		e.free <- b
	}

	playing, enough := context.WithCancel(ctx)
	var pacers sync.WaitGroup
	pacers.Go(func() { e.pace(playing, mix.commands, func(i int) { members[rand.N(len(members))].command(i) }) })
	pacers.Go(func() { e.pace(playing, mix.tickets, func(int) { e.queue() }) })
	err := during()
	enough()
	pacers.Wait()
	e.requests.Wait()
	if late, sent := e.late.Load(), e.sent.Load(); 100*late > sent {
		e.fail(fmt.Errorf("the rate is not held: %d of %d requests took over %d ms", late, sent, heldWithin))
	}
	return cmp.Or(err, *cmp.Or(e.failure.Load(), new(error)))
}

func (e *embedded) start(ctx context.Context, url string, gateways int, processes *errgroup.Group) error {
	teams := game.NewMode("teams", 2, 5)
	teams.Window, teams.MaxWindow = 10_000, 10_000
	o := lobby.Options{Config: game.DefaultConfig(), Logger: slog.New(slog.DiscardHandler), Hooks: lobby.Hooks{
		Admit: func(context.Context, lobby.Hello) (lobby.Identity, error) { return lobby.Guest(), nil },
		OnStart: func(context.Context, game.Match) (game.Start, error) {
			return game.Start{Data: []byte(`{"server":"192.0.2.9:7777"}`)}, nil
		},
	}}
	o.Config.Modes = []game.Mode{teams}
	for i := range gateways + 1 {
		client, err := store.Dial(url)
		if err != nil {
			return err
		}
		o.Redis = client
		run, err := e.add(o, i == gateways)
		if err != nil {
			return err
		}
		processes.Go(func() error { return cmp.Or(run(ctx), client.Close()) })
	}
	for _, l := range e.lobbies {
		select {
		case <-l.Started():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (e *embedded) add(o lobby.Options, isMatcher bool) (run func(context.Context) error, err error) {
	if isMatcher {
		m, err := lobby.NewMatcher(o)
		return m.Run, err
	}
	l, err := lobby.New(o)
	e.lobbies = append(e.lobbies, l)
	return l.Run, err
}

func (e *embedded) anyLobby() *lobby.Lobby { return e.lobbies[rand.N(len(e.lobbies))] }

func (e *embedded) fail(err error) { e.failure.CompareAndSwap(nil, &err) }

func (e *embedded) signIn(players int) []*bot {
	bots := make([]*bot, players)
	for i := range bots {
		bots[i] = &bot{realm: e}
	}
	inParallel(bots, func(b *bot) {
		b.session = e.anyLobby().Connect(b, "")
		b.ask(`{"type":"hello","protocol":1,"data":{"name":"Player 1000"}}`)
	})
	return bots
}

func inParallel[T any](items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(400)
	for _, item := range items {
		group.Go(func() error { do(item); return nil })
	}
	_ = group.Wait() // none fails
}

// pace begins a request at a steady rate until ctx ends.
func (e *embedded) pace(ctx context.Context, rate float64, request func(i int)) {
	for i, began := 0, time.Now(); rate > 0 && ctx.Err() == nil; i++ {
		due := began.Add(time.Duration(float64(i) / rate * float64(time.Second)))
		time.Sleep(time.Until(due))
		e.sent.Add(1)
		e.requests.Go(func() {
			request(i)
			if time.Since(due) > heldWithin*time.Millisecond {
				e.late.Add(1)
			}
		})
	}
}

func (e *embedded) queue() {
	select {
	case b := <-e.free:
		b.ask(`{"type":"queue/join","id":"` + fmt.Sprint(rand.Uint32()) + `","mode":"teams"}`)
	default:
		e.fail(errors.New("the rate is not held: no player was free"))
	}
}

// command chats or flips the ready flag, in turn.
func (b *bot) command(i int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	frame := fmt.Appendf(nil, `{"type":"room/chat","id":"%d","text":"Good luck, all"}`, i)
	if i%2 == 1 {
		b.ready = !b.ready
		frame = fmt.Appendf(nil, `{"type":"room/ready","id":"%d","ready":%t}`, i, b.ready)
	}
	b.session.Handle(frame)
}

func (b *bot) ask(frame string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.session.Handle([]byte(frame))
}

// Send plays the match that a frame tells of.
func (b *bot) Send(frame []byte) {
	has := func(text string) bool { return bytes.Contains(frame, []byte(text)) }
	switch e := b.realm; {
	case bytes.HasPrefix(frame, []byte(`{"type":"error"`)):
		e.fail(fmt.Errorf("a request was refused: %s", frame))
	case !bytes.HasPrefix(frame, []byte(`{"type":"state"`)):
	case bytes.HasPrefix(frame, []byte(`{"type":"state","room":{`)):
		if b.code == "" {
			b.code = gjson.GetBytes(frame, "room.code").Str
		}
	case has(`"result":{`):
		e.free <- b
	case has(`"match":{`):
		accept := `{"type":"match/accept","matchId":"` + gjson.GetBytes(frame, "match.id").Str + `"}`
		time.AfterFunc(rand.N(acceptWithin), func() { b.ask(accept) })
	case has(`"game":{`):
		id := gjson.GetBytes(frame, "game.id").Str
		if _, taken := e.games.LoadOrStore(id, true); !taken {
			// A game that is not finished leaves its players busy, which fails the run.
			go e.anyLobby().Finish(context.Background(), id, game.Outcome{Ranks: rand.Perm(2)}) //nolint:errcheck // as above
		}
	}
}

// Close fails the run, unless that is over.
func (b *bot) Close(code int, reason string) {
	b.realm.fail(fmt.Errorf("a player was closed with %d: %s", code, reason))
}
