package lobby_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

func (p *player) awaitRooms(want ...string) {
	p.c.t.Helper()
	p.c.until(fmt.Sprint(p.name, " to see ", want), func() bool {
		p.c.jump(0)
		var got []string
		for _, r := range p.listed() {
			got = append(got, fmt.Sprintf("%s %d/%d", r.Name, r.Players, r.MaxPlayers))
		}
		return slices.Equal(got, want)
	})
}

func TestWatchersGetJoinableRoomsFullestFirst(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		c.config.ListLimit = 2
		p := c.start(1).crowd(7)
		p[0].do(`"room/create","name":"a","maxPlayers":3`)
		p[1].do(`"room/create","name":"b","maxPlayers":4,"mode":"duel"`)
		p[2].do(`"room/create","name":"c","maxPlayers":5`)
		p[3].do(`"room/create","name":"secret","maxPlayers":2,"private":true`)

		// This gateway has to load the rooms, and then follows their changes.
		all, duels := c.start(1).signIn("all", 1), c.signIn("duels", 1)
		all.do(`"rooms/watch"`)
		duels.do(`"rooms/watch","filter":{"mode":"duel"}`)
		all.awaitRooms("a 1/3", "b 1/4")
		duels.awaitRooms("b 1/4")
		sent := len(received[*protocol.Rooms](duels))

		p[4].do(`"room/join","code":%q`, p[2].view().Room.Code)
		all.awaitRooms("c 2/5", "a 1/3")
		p[2].do(`"room/update","open":false`)
		all.awaitRooms("a 1/3", "b 1/4")
		p[0].do(`"room/update","maxPlayers":1`)
		all.awaitRooms("b 1/4")
		if n := len(received[*protocol.Rooms](duels)); n != sent {
			t.Errorf("a list that had not changed was sent %d more times", n-sent)
		}

		duels.do(`"rooms/unwatch"`)
		p[1].do(`"room/ready","ready":true`)
		p[1].do(`"queue/join","mode":"duel"`)
		all.awaitRooms()
		duels.awaitRooms("b 1/4")
		p[1].do(`"queue/leave"`)
		all.awaitRooms("b 1/4")
		p[1].do(`"room/leave"`)
		all.awaitRooms()
	})
}

func TestQueuedCountsTheOthers(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		p := c.start(2).crowd(3)
		waiting := func(who *player, want int) {
			t.Helper()
			if got := who.view().Queued.Waiting; got != want {
				t.Errorf("%s is told of %d others, want %d", who.name, got, want)
			}
		}
		p[0].do(`"queue/join","mode":"2v2"`)
		waiting(p[0], 0)
		p[1].do(`"queue/join","mode":"2v2"`)
		c.advance(time.Second)
		waiting(p[0], 1)
		c.elapsed.Add(1)
		p[2].do(`"queue/join","mode":"2v2"`)
		waiting(p[2], 2)
		c.advance(time.Second)
		waiting(p[0], 2)
		sent := len(received[*protocol.Parts](p[0]))
		if c.advance(time.Second); len(received[*protocol.Parts](p[0])) != sent {
			t.Error("a count that had not changed was sent again")
		}
	})
}
