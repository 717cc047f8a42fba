package load

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

// GroupKind is a party or a room. It begins the type of their requests.
type GroupKind string

// The kinds of group.
const (
	Party GroupKind = "party"
	Room  GroupKind = "room"
)

// Groups has the members of groups of four chat and pass the lead on, in turn. Parties and rooms
// both have these commands, so the two kinds get the same load.
func Groups(ctx context.Context, t Target, shape Shape, kind GroupKind) (Report, error) {
	r := newRun(t)
	defer r.close()
	players, err := r.connect(ctx, shape.Players, t.Gateways)
	if err != nil {
		return Report{}, err
	}
	fill := r.fillRooms
	if kind == Party {
		fill = r.fillParties
	}
	if err := fill(ctx, players); err != nil {
		return Report{}, err
	}
	var groups []*group
	var heard atomic.Int64
	for members := range slices.Chunk(players, roomSize) {
		g := &group{kind: kind, members: members}
		groups = append(groups, g)
		for _, p := range members {
			p.listen(func(frame []byte) {
				r.onChat(frame, &heard)
				r.onAnswer(frame)
				g.onAnswer(frame)
			})
		}
	}
	var owed int64
	return r.measure(ctx, string(kind), "commands", func() {
		// An answer can overtake the deliveries to the other members.
		defer await(ctx, settleTimeout, func() bool { return heard.Load() >= owed || r.lost.Load() > 0 })
		r.pace(ctx, shape, func(i int, due time.Duration) {
			which, turn := i%len(groups), i/len(groups)
			g := groups[which]
			if (which+turn)%2 == 1 {
				g.promote(due)
				return
			}
			owed += int64(len(g.members))
			g.members[turn/2%len(g.members)].send(fmt.Appendf(nil, `{"type":"%s/chat","id":"%d","text":"%[2]d"}`, kind, due))
		})
	})
}

// fillParties puts the players in parties as large as the rooms of fillRooms.
func (r *run) fillParties(ctx context.Context, players []*player) error {
	return setUp(ctx, r, "forming parties", slices.Collect(slices.Chunk(players, roomSize)), formParty)
}

// formParty puts players in one party, which the first leads.
func formParty(members []*player) error {
	state, err := members[0].call(&protocol.PartyCreate{})
	for _, p := range members[1:] {
		if err == nil {
			_, err = p.call(&protocol.PartyJoin{Code: state.Party.Code})
		}
	}
	return err
}

// group is a party or a room whose lead goes round. Only its leader may promote, so each
// promotion waits for the answer to the one before.
type group struct {
	kind    GroupKind
	members []*player

	mu      sync.Mutex
	leader  int             // an index of members
	pending []time.Duration // when each unanswered promotion was due; only the first has been sent
}

func (g *group) promote(due time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending = append(g.pending, due)
	if len(g.pending) == 1 {
		g.sendPromotion()
	}
}

// onAnswer sends the next promotion, if the frame answers the last.
func (g *group) onAnswer(frame []byte) {
	accepted := is(frame, "ok")
	if !accepted && !is(frame, "error") {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.pending) == 0 || g.pending[0] != timeAfter(frame, `"id":"`) {
		return
	}
	if accepted {
		g.leader = g.successor()
	}
	g.pending = g.pending[1:]
	if len(g.pending) > 0 {
		g.sendPromotion()
	}
}

func (g *group) successor() int { return (g.leader + 1) % len(g.members) }

func (g *group) sendPromotion() {
	g.members[g.leader].send(fmt.Appendf(nil, `{"type":"%s/promote","id":"%d","playerId":%q}`, g.kind, g.pending[0], g.members[g.successor()].welcome.PlayerID))
}
