package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

// bot is a player who acts on their latest state alone, and writes down all they see.
type bot struct {
	*client.Client
	id, realm, mode string
	alsoIn          []string // the further modes of its tickets
	queues          bool     // a solo, a host or a leader
	accepts         bool

	socket          atomic.Pointer[net.Conn] // the latest
	games, drops    atomic.Int64
	lastDrop        atomic.Pointer[string]
	resting, parked atomic.Bool // resting asks the bot to stop queueing; parked says that it has stopped

	mu        sync.Mutex
	seen      clientLog
	connected time.Time // zero while it is not
}

// populate connects a realm's bots. Their numbers are chosen so that each mode has one
// ticket that cannot be matched.
func (w *world) populate(realm string, duelists int) {
	var alsoIn []string
	add := func(mode string, size int) (group []*bot) {
		for i := range size {
			b := &bot{id: fmt.Sprintf("%s-%s-%d", realm, mode, len(w.bots)), realm: realm, mode: mode, alsoIn: alsoIn, queues: i == 0, accepts: true}
			b.Client = w.connect(b, "", client.Handlers{Change: b.onChange, Error: b.onError, Start: func(protocol.Game) { b.games.Add(1) }})
			w.bots, group = append(w.bots, b), append(group, b)
			w.backend.players[b.id] = b
		}
		return group
	}
	for range duelists {
		add("duel", 1)
	}
	w.gatherInRoom(add("2v2", 2))
	w.gatherInParty(add("2v2", 2))
	for i := range 5 {
		if i > 0 { // Enough for a match of any of the modes, which different matchers lead.
			alsoIn = []string{"twin-a", "twin-b"}
		}
		add("2v2", 1)
	}
	alsoIn = nil
	if realm == realms[0] {
		w.gatherInRoom(add("unfilled", 2))
	} else {
		w.gatherInParty(add("unfilled", 2))
	}
	add("undecided", 1)
	add("undecided", 1)[0].accepts = false
	for range 3 {
		add(hosted, 1)
	}
	w.leavers[realm] = w.connect(&bot{id: realm + "-leaver", realm: realm}, "", client.Handlers{})
}

func (w *world) connect(b *bot, resume string, on client.Handlers) *client.Client {
	token := w.deployment.Token(b.id)
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil {
			b.socket.Store(&conn)
		}
		return conn, err
	}
	c, err := client.New(client.Options{
		Dialer: &websocket.Dialer{NetDialContext: dial},
		URL:    "ws://" + w.public + "/v1/ws?realm=" + b.realm, Name: b.id, Resume: resume, On: on,
		Token:     func(context.Context) (string, error) { return token, nil },
		PingEvery: time.Second, Timeout: 3 * time.Second, MinBackoff: 100 * time.Millisecond, MaxBackoff: 500 * time.Millisecond,
	})
	rig.Must(w.t, err)
	go func() { _ = c.Run(w.t.Context()) }() // Its error also reaches the handlers.
	_, err = c.Wait(rig.Context(w.t), func(s client.State) bool { return s.Status == client.Connected })
	rig.Must(w.t, err)
	return c
}

func (b *bot) plays() bool { return b.mode == "duel" || b.mode == "2v2" || b.mode == hosted }

func (b *bot) begin(t *testing.T, backend *backend, think time.Duration) {
	ended := make(chan struct{})
	t.Cleanup(func() { <-ended })
	go func() {
		defer close(ended)
		for ctx := t.Context(); ctx.Err() == nil && b.State().Status != client.Closed; {
			pause(ctx, rand.N(think))
			resting, before := b.resting.Load(), b.State()
			if b.act(ctx, backend, before, resting) {
				continue
			}
			b.parked.Store(resting)
			brief, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
			_, _ = b.Wait(brief, func(s client.State) bool { return s.State != before.State })
			cancel()
		}
	}()
}

// act makes the request that a state calls for, and reports whether there was one.
func (b *bot) act(ctx context.Context, backend *backend, s client.State, resting bool) bool {
	var err error
	asked, request, shown := time.Now(), "", true
	switch {
	case s.Game != nil:
		backend.join(b.realm, s.Game)
	case s.Match != nil:
		if b.accepts && !slices.Contains(s.Match.Accepted, b.id) {
			request, err = "match/accept", b.Accept(ctx, s.Match.ID)
			m := b.State().Match
			shown = m == nil || m.ID != s.Match.ID || slices.Contains(m.Accepted, b.id)
		}
	case s.Queued != nil || s.Retrying || resting:
	case s.Room != nil && slices.ContainsFunc(s.Room.Members, func(m protocol.Member) bool { return m.ID == b.id && !m.Ready }):
		request, err = "room/ready", b.SetReady(ctx, true)
	case s.Party != nil && slices.ContainsFunc(s.Party.Members, func(m protocol.PartyMember) bool { return !m.Connected }):
	case b.queues && (s.Room == nil || !slices.ContainsFunc(s.Room.Members, func(m protocol.Member) bool { return !m.Ready || !m.Connected })):
		request, err = "queue/join", b.JoinQueues(ctx, append([]string{b.mode}, b.alsoIn...)...)
		after := b.State()
		shown = after.Queued != nil || after.Match != nil
	}
	switch {
	case ctx.Err() != nil:
	case err == nil && !shown:
		b.note(anomaly{asked, request + " was acknowledged and had no effect"})
	case errors.Is(err, protocol.NotReady), errors.Is(err, protocol.NotFound) && time.Until(time.UnixMilli(s.Match.Deadline)) <= 0:
		pause(ctx, 100*time.Millisecond) // A member has just dropped, or the check has lapsed.
	case errors.Is(err, protocol.RateLimited) && b.mode == hosted && request == "queue/join":
		pause(ctx, time.Second) // Ending a game by a report spends an allowance, and these games are very short.
	case err != nil:
		b.note(anomaly{asked, fmt.Sprintf("%s was refused: %v", request, err)})
		pause(ctx, 100*time.Millisecond)
	}
	return request != ""
}

func (b *bot) onChange(s client.State) {
	p := playerState{locked: s.LockedUntil}
	if s.Room != nil {
		p.room, p.members = s.Room.ID, len(s.Room.Members)
	}
	if s.Party != nil {
		p.party, p.partySize = s.Party.ID, len(s.Party.Members)
	}
	if s.Queued != nil {
		p.queuedSince = s.Queued.Since
	}
	var teams []protocol.Team
	var deadline time.Time
	if m := s.Match; m != nil {
		p.match, p.accepted, teams, deadline = m.ID, len(m.Accepted), m.Teams, time.UnixMilli(m.Deadline)
	}
	if g := s.Game; g != nil {
		p.game, teams = g.ID, g.Teams
		_ = json.Unmarshal(g.Data, &p.seat) // Without data the seat is empty, which the checker finds.
	}
	for team := range teams {
		for _, player := range teams[team].Players {
			p.roster += seatName(team, player.ID)
		}
	}
	if s.Result != nil {
		p.result = s.Result.MatchID
	}
	if s.Notice != nil {
		p.notice, p.reason = s.Notice.ID, s.Notice.Reason
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.Status != client.Connected {
		b.connected = time.Time{}
	} else if b.connected.IsZero() {
		b.connected = time.Now()
	}
	if n := len(b.seen.observations); n == 0 || b.seen.observations[n-1].playerState != p {
		b.seen.observations = append(b.seen.observations, observation{playerState: p, at: time.Now(), deadline: deadline})
	}
}

func (b *bot) onError(err error) {
	if errors.Is(err, client.ErrStateLost) || errors.Is(err, client.ErrClosed) || errors.Is(err, client.ErrEventsDropped) {
		b.note(anomaly{text: err.Error()}) // No failover excuses these, so they have no time.
	}
	b.lastDrop.Store(new(fmt.Sprintf("%s at %s: %v", b.id, clock(time.Now()), err)))
	b.drops.Add(1)
}

func (b *bot) note(m anomaly) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.seen.anomalies = append(b.seen.anomalies, m)
}

func (b *bot) clientLog() clientLog {
	b.mu.Lock()
	defer b.mu.Unlock()
	return clientLog{player: b.id, realm: b.realm, plays: b.plays(), observations: b.seen.observations, anomalies: b.seen.anomalies}
}

func (b *bot) connectedSince() time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.connected
}

func (b *bot) latest() []observation {
	observations := b.clientLog().observations
	return observations[max(0, len(observations)-3):]
}
