package lobby_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

func TestADrainIsGradualAndWaitsForReadyChecks(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		ann, bob := c.start(2).signIn("ann", 0), c.signIn("bob", 1)
		var idle []*player
		for i := range 60 {
			idle = append(idle, c.signIn(fmt.Sprint("idle", i), 0))
		}
		gather(idle[0])
		together([]*player{ann, bob}, func(p *player) { p.do(`"queue/join","mode":"duel"`) })
		c.search()

		g, drained := c.gateways[0], make(chan struct{})
		go func() { g.Drain(t.Context(), time.Hour); close(drained) }()
		c.until("the idle to be moved", func() bool {
			return !slices.ContainsFunc(idle, func(p *player) bool { return p.closeCode() != protocol.CloseDraining })
		})
		if late := c.connect("late", 0); g.Ready() == nil || late.closeCode() != protocol.CloseDraining {
			t.Errorf("ready: %v; a new connection was closed with %d", g.Ready(), late.closeCode())
		}
		if idle[0].resume(1).view().Room == nil {
			t.Error("a moved player lost their room")
		}
		together([]*player{ann, bob}, func(p *player) { p.do(`"match/accept","matchId":%q`, p.view().Match.ID) })
		<-drained
		if ann.view().Game == nil || ann.closeCode() != protocol.CloseDraining {
			t.Errorf("ann has game %v and close %d", ann.view().Game, ann.closeCode())
		}
	})
}

func TestAPlayerMovedDuringACheckIsNotBlamedForIt(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		players := c.start(2).crowd(2)
		together(players, func(p *player) { p.do(`"queue/join","mode":"duel"`) })
		c.search()
		players[1].do(`"match/accept","matchId":%q`, players[1].view().Match.ID)
		c.gateways[0].Drain(t.Context(), 0)
		c.gateways[0].asleep = true
		c.until("the move", func() bool { return !c.gateways[0].Busy() })
		c.gateways[0].stop()
		c.advance(c.config.ReadyCheck)
		if s := players[0].resume(1).view(); s.LockedUntil != 0 || s.Queued == nil {
			t.Errorf("the moved player has lock %d and ticket %v", s.LockedUntil, s.Queued)
		}
	})
}
