package load

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

// Delivered is the latency that [Talk] reports: until a message reaches a player that it is for.
const Delivered = "delivered"

// Talk has the peers in rooms of four chat, signal each other and relay data, in turn.
func Talk(ctx context.Context, t Target, shape Shape) (Report, error) {
	if shape.Players%roomSize != 0 {
		return Report{}, fmt.Errorf("the players talk in full rooms, so their number must be a multiple of %d", roomSize)
	}
	r := newRun(t)
	defer r.close()
	players, err := r.connect(ctx, shape.Players, t.Gateways)
	if err == nil {
		err = r.fillRooms(ctx, players)
	}
	rooms := slices.Collect(slices.Chunk(players, roomSize))
	if err == nil {
		err = setUp(ctx, r, "making peers", rooms, func(members []*player) error {
			_, err := members[0].call(&protocol.P2PStart{})
			return err
		})
	}
	if err != nil {
		return Report{}, err
	}
	var heard atomic.Int64
	for _, p := range players {
		p.listen(func(frame []byte) {
			if is(frame, "chat") || is(frame, "signal") || is(frame, "relay") {
				r.observe(Delivered, r.now()-timeAfter(frame, `"due:`))
				heard.Add(1)
			}
			r.onAnswer(frame)
		})
	}
	var owed int64
	return r.measure(ctx, "talk", "messages", func() {
		// An answer can overtake the deliveries to the other members.
		defer await(ctx, settleTimeout, func() bool { return heard.Load() >= owed || r.lost.Load() > 0 })
		r.pace(ctx, shape, func(i int, due time.Duration) {
			members, turn := rooms[i%len(rooms)], i/len(rooms)
			from, to := members[turn%roomSize], members[(turn+1)%roomSize]
			switch i % 3 {
			case 0:
				owed += roomSize
				from.send(fmt.Appendf(nil, `{"type":"room/chat","id":"%d","text":"due:%[1]d"}`, due))
			case 1:
				owed++
				from.send(fmt.Appendf(nil, `{"type":"p2p/signal","id":"%d","data":"due:%[1]d","to":%q}`, due, to.welcome.PlayerID))
			default:
				owed += roomSize - 1
				from.send(fmt.Appendf(nil, `{"type":"room/relay","id":"%d","data":"due:%[1]d"}`, due))
			}
		})
	})
}
