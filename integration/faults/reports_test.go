package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// hosted is the mode whose players report its results. In one game of disputeShare both claim the win.
	hosted, disputeShare = "hosted", 4
	// reportPatience is how long the backend waits for the players' reports before it sends its own finish.
	reportPatience = 2 * time.Second
)

// reports is a game of which every player's report was acknowledged, and what Foyer made of them.
type reports struct {
	sent, acknowledged time.Time
	disputed           bool
	status             game.MatchStatus // read after that, and before the backend's own finish
}

// hearPlayers has both players of a duel report at once, and notes where that leaves the game.
// The backend's finish follows in any case. It repeats an agreed result, or settles the game.
func (b *backend) hearPlayers(realm string, g *protocol.Game) {
	ctx, cancel := context.WithTimeout(b.ctx, reportPatience)
	defer cancel()
	r := reports{sent: time.Now(), disputed: rand.N(disputeShare) == 0}
	var sending sync.WaitGroup
	var unacknowledged atomic.Bool
	for team := range g.Teams {
		player, ranks := b.players[g.Teams[team].Players[0].ID], ranksOf(g.ID)
		if r.disputed {
			ranks = []int{team, 1 - team}
		}
		sending.Go(func() {
			err := player.ReportResult(ctx, ranks, g.ID)
			if err == nil {
				return
			}
			unacknowledged.Store(true)
			if ctx.Err() == nil {
				player.note(anomaly{r.sent, fmt.Sprintf("game/report was refused: %v", err)})
			}
		})
	}
	sending.Wait()
	if unacknowledged.Load() {
		return
	}
	r.acknowledged = time.Now()
	for ; b.ctx.Err() == nil; pause(b.ctx, 200*time.Millisecond) {
		err := b.call("GET", "/v1/matches/"+g.ID, realm, nil, &r.status)
		if b.mayHaveExpired(g.ID, err) {
			return // It is too late to see what the reports did.
		}
		if code, refused := errors.AsType[status](err); err == nil || refused && code < 500 {
			b.note(g.ID, func(f *finish) { f.reports = &r })
			return
		}
	}
}

// checkReports checks that agreed reports finish a game, with the changes that the backend's repeat
// then gets, and that disputed ones do not. Reports do not wait for the replica, so a failover may lose them.
func (c *checker) checkReports() {
	for id, f := range c.finishes {
		r := f.reports
		if r == nil || f.answers == nil {
			continue
		}
		counted := r.status.Ending == game.EndedByBackend && slices.Equal(r.status.Ranks, f.answers[0].Ranks) &&
			reflect.DeepEqual(r.status.Changes, f.answers[0].Changes)
		switch {
		case r.disputed && r.status.Stage == game.StageEnded:
			c.fail("a dispute counted: the players of %s disagreed, and it is %+v", id, r.status)
		case r.disputed:
			c.disputed++
		case counted:
			c.agreed++
		case !c.forgives("lost report", c.started[id].Match.Realm, r.sent, r.acknowledged):
			c.fail("lost report: the players of %s agreed by %s, and it was %+v, and then %+v", id, clock(r.acknowledged), r.status, f.answers[0])
		}
	}
}
