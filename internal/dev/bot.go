package dev

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

// bot decides each step from its state alone, so it recovers from whatever
// the people it plays with do.
type bot struct {
	*runner
	botSpec
	client *client.Client
	leader *bot // the host whose room it joins, if any

	games    int
	lastGame string
	greeted  []string  // the ids of people in its room
	nextDuel time.Time // when a friend next queues
}

var smallTalk = []string{"Good luck, have fun!", "Ready when you are.", "I only know five lines, and this is one.", "Beep. I mean: hello.", "One more game?"}

func (b *bot) run(ctx context.Context) {
	b.repeat(ctx, b.name, func() error { return b.step(ctx, b.client.State()) })
}

func (b *bot) step(ctx context.Context, s client.State) error {
	switch {
	case s.Status != client.Connected:
		return b.await(ctx, s)
	case s.Game != nil:
		return b.play(ctx, s)
	case s.Match != nil && !slices.Contains(s.Match.Accepted, s.PlayerID):
		return b.client.Accept(ctx, s.Match.ID)
	case b.friend && s.Match == nil && len(s.Invites.All()) > 0:
		return b.acceptInvite(ctx, s)
	case s.Match != nil || s.Queued != nil:
		return b.await(ctx, s)
	case b.friend:
		return b.keepCompany(ctx, s)
	case b.leader != nil:
		return b.follow(ctx, s)
	case b.room != nil:
		return b.host(ctx, s)
	}
	return b.queue(ctx, s)
}

func (b *bot) queue(ctx context.Context, s client.State) error {
	pause(ctx, max(b.Tick, b.client.Until(s.LockedUntil)))
	return b.client.JoinQueue(ctx, b.modes[b.games%len(b.modes)])
}

// host keeps the bot's room open. Once all are ready it queues the room, if the bot
// has modes, and else starts the room's own game for the people in it.
func (b *bot) host(ctx context.Context, s client.State) error {
	if s.Room == nil {
		return b.client.CreateRoom(ctx, *b.room)
	}
	members := s.Room.Members
	b.greeted = slices.DeleteFunc(b.greeted, func(id string) bool {
		return !slices.ContainsFunc(members, func(m protocol.Member) bool { return m.ID == id })
	})
	// Several may have come since the bot last looked.
	newcomer := slices.IndexFunc(members, func(m protocol.Member) bool { return b.isPerson(m.ID) && !slices.Contains(b.greeted, m.ID) })
	switch {
	case s.Room.Host != s.PlayerID: // The bot was disconnected for so long that another member became host.
		return b.client.LeaveRoom(ctx)
	case !isReady(s):
		return b.client.SetReady(ctx, true)
	case newcomer >= 0:
		return b.greet(ctx, members[newcomer])
	case s.Room.Stage != protocol.StageLobby || len(members) < 2 || slices.ContainsFunc(members, func(m protocol.Member) bool { return !m.Ready && !m.Spectator }):
		return b.await(ctx, s)
	case len(b.modes) > 0:
		return b.queue(ctx, s)
	case slices.ContainsFunc(roomMembers(s), b.isPerson):
		pause(ctx, b.Tick)
		return b.client.StartRoom(ctx)
	}
	return b.await(ctx, s)
}

func (b *bot) greet(ctx context.Context, m protocol.Member) error {
	err := b.client.Chat(ctx, "Welcome, "+m.Data.Name+"! We play as soon as you are ready.")
	if err == nil {
		b.greeted = append(b.greeted, m.ID)
	}
	return err
}

// follow keeps the bot ready in its leader's room.
func (b *bot) follow(ctx context.Context, s client.State) error {
	led, err := b.leader.client.Wait(ctx, func(s client.State) bool { return s.Room != nil })
	switch {
	case err != nil:
		return err
	case s.Room == nil:
		return b.client.JoinRoomByCode(ctx, led.Room.Code)
	case s.Room.ID != led.Room.ID:
		return b.client.LeaveRoom(ctx)
	case !isReady(s):
		return b.client.SetReady(ctx, true)
	}
	return b.await(ctx, s)
}

// play loads the game and waits for its end. A bot that hosts a room's own game also ends
// that game.
func (b *bot) play(ctx context.Context, s client.State) error {
	if s.Game.ID != b.lastGame {
		b.lastGame = s.Game.ID
		b.games++
		return b.client.GameLoaded(ctx, s.Game.ID)
	}
	if b.room != nil && len(b.modes) == 0 && s.Game.Phase == protocol.PhasePlaying {
		pause(ctx, gameTicks*b.Tick)
		return b.client.FinishGame(ctx, s.Game.ID)
	}
	return b.await(ctx, s)
}

// reply answers a person in a room or a party, if this is the first bot there.
func (b *bot) reply(ctx context.Context, said protocol.Chat) {
	s := b.client.State()
	members, say := roomMembers(s), b.client.Chat
	if said.Scope == protocol.ScopeParty {
		members, say = partyMembers(s), b.client.PartyChat
	} else if said.Scope != "" {
		return
	}
	if first := slices.IndexFunc(members, b.Bots.isBot); first >= 0 && members[first] == s.PlayerID && b.isPerson(said.From) {
		pause(ctx, b.Tick)
		_ = say(ctx, smallTalk[rand.N(len(smallTalk))]) // A lost line of small talk does no harm.
	}
}

// await returns when the state is no longer s.
func (b *bot) await(ctx context.Context, s client.State) error {
	_, err := b.client.Wait(ctx, func(now client.State) bool { return now.Status != s.Status || now.State != s.State })
	return err
}

// isReady reports whether a player holds up no start: they are ready, or only watch.
func isReady(s client.State) bool {
	return slices.ContainsFunc(s.Room.Members, func(m protocol.Member) bool { return m.ID == s.PlayerID && (m.Ready || m.Spectator) })
}
