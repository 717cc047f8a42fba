package dev

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

// bot decides each step from its state alone, so it recovers from whatever
// the people it plays with do.
type bot struct {
	*troupe
	client *client.Client
	name   string
	modes  []string // played by turns
	hosts  bool     // of a party of two
	leader *bot     // whose party it joins

	games    int
	lastGame string
}

func (b *bot) run(ctx context.Context) {
	var last string
	for ctx.Err() == nil {
		err := b.step(ctx, b.client.State())
		if err == nil {
			continue
		}
		// A refusal is usually a race with another player, so only one that
		// comes twice running is worth a line.
		if ctx.Err() == nil && err.Error() == last && !errors.Is(err, client.ErrClosed) {
			b.printf("%s: %v\n", b.name, err)
		}
		last = err.Error()
		pause(ctx, b.Beat)
	}
}

func (b *bot) step(ctx context.Context, s client.State) error {
	switch {
	case s.Status != client.Connected:
		return b.await(ctx, s)
	case s.Game != nil:
		return b.play(ctx, s)
	case s.Match != nil && !slices.Contains(s.Match.Accepted, s.PlayerID):
		return b.client.Accept(ctx, s.Match.ID)
	case s.Match != nil || s.Queued != nil:
		return b.await(ctx, s)
	case b.leader != nil:
		return b.follow(ctx, s)
	case b.hosts && s.Room == nil:
		return b.client.CreateRoom(ctx, protocol.RoomCreate{Name: b.name + "'s party", Mode: doubles, MaxPlayers: new(2), Private: true})
	case b.hosts && !isReady(s):
		return b.client.SetReady(ctx, true)
	case b.hosts && (len(s.Room.Members) < 2 || !s.Room.Members[1].Ready):
		return b.await(ctx, s)
	}
	pause(ctx, max(b.Beat, b.client.Until(s.LockedUntil)))
	return b.client.JoinQueue(ctx, b.modes[b.games%len(b.modes)])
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

func (b *bot) play(ctx context.Context, s client.State) error {
	g, referee := s.Game, b.referee(s.Game) == b
	if g.ID != b.lastGame {
		b.lastGame = g.ID
		b.games++
		if referee {
			b.announce(g)
		}
		if err := b.client.GameLoaded(ctx, g.ID); err != nil {
			return err
		}
	}
	if referee {
		pause(ctx, 3*b.Beat)
		if err := b.finish(ctx, g); err != nil {
			return err
		}
	}
	_, err := b.client.Wait(ctx, func(s client.State) bool { return s.Game == nil || s.Game.ID != g.ID })
	return err
}

// await returns when the state is no longer s.
func (b *bot) await(ctx context.Context, s client.State) error {
	_, err := b.client.Wait(ctx, func(now client.State) bool { return now.Status != s.Status || now.State != s.State })
	return err
}

func isReady(s client.State) bool {
	return slices.ContainsFunc(s.Room.Members, func(m protocol.Member) bool { return m.ID == s.PlayerID && m.Ready })
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
