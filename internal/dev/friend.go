package dev

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

// restTicks is the least time between a friend's duels, and half the most. So friends are mostly free.
const restTicks = 15

// keepCompany stays in a room or a party for as long as a person is in it, and leaves the lead to them.
func (b *bot) keepCompany(ctx context.Context, s client.State) error {
	inRoom, inParty := roomMembers(s), partyMembers(s)
	roomPerson, partyPerson := slices.IndexFunc(inRoom, b.isPerson), slices.IndexFunc(inParty, b.isPerson)
	switch {
	case s.Room != nil && roomPerson < 0:
		return b.client.LeaveRoom(ctx)
	case s.Party != nil && partyPerson < 0:
		return b.client.LeaveParty(ctx)
	case s.Room != nil && s.Room.Host == s.PlayerID:
		return b.client.Promote(ctx, inRoom[roomPerson])
	case s.Party != nil && s.Party.Leader == s.PlayerID:
		return b.client.PromoteInParty(ctx, inParty[partyPerson])
	case s.Room != nil && s.Room.Stage == protocol.StageLobby && !isReady(s):
		return b.client.SetReady(ctx, true)
	case s.Room != nil || s.Party != nil:
		return b.await(ctx, s)
	}
	return b.rest(ctx, s)
}

// rest waits for an invite, or queues for a duel once its time has come.
func (b *bot) rest(ctx context.Context, s client.State) error {
	resting, stop := context.WithDeadline(ctx, b.nextDuel)
	defer stop()
	if err := b.await(resting, s); resting.Err() == nil {
		return err
	}
	b.nextDuel = time.Now().Add(restTicks*b.Tick + rand.N(restTicks*b.Tick))
	return b.client.JoinQueue(ctx, duel)
}

// acceptInvite takes one step toward the oldest invite: it leaves what is in the way, and then accepts.
func (b *bot) acceptInvite(ctx context.Context, s client.State) error {
	invite := s.Invites.All()[0]
	switch {
	case s.Queued != nil:
		return b.client.LeaveQueue(ctx)
	case s.Party != nil && !slices.Contains(partyMembers(s), invite.From.ID):
		return b.client.LeaveParty(ctx)
	case s.Room != nil && !slices.Contains(roomMembers(s), invite.From.ID):
		return b.client.LeaveRoom(ctx)
	}
	if err := b.client.AcceptInvite(ctx, invite.ID); err != nil {
		return errors.Join(err, b.client.DeclineInvite(ctx, invite.ID))
	}
	return nil
}

func roomMembers(s client.State) (ids []string) {
	if s.Room != nil {
		for _, member := range s.Room.Members {
			ids = append(ids, member.ID)
		}
	}
	return ids
}

func partyMembers(s client.State) (ids []string) {
	if s.Party != nil {
		for _, member := range s.Party.Members {
			ids = append(ids, member.ID)
		}
	}
	return ids
}
