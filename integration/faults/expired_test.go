package faults

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/game"
)

// archivePatience is how long the backend waits for the history to have a result. It is several
// times as long as the database is ever away.
const archivePatience = 30 * time.Second

// mayHaveExpired reports whether an error is a 404 for a game whose result Foyer need no longer keep.
// A finish is applied at once, but acknowledged only when a replica has it. So if a replica is away for
// longer than keepResults, the result expires while the backend is still repeating the finish.
func (b *backend) mayHaveExpired(id string, err error) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return errors.Is(err, status(http.StatusNotFound)) && time.Since(b.games[id].sent) >= b.keepResults
}

// expiredResult reads from the history the result of a game whose finish has just got a 404. It finds
// none if the game was lost, or if Foyer forgot the result before keepResults was over.
func (b *backend) expiredResult(realm, id string) (result game.Result, found bool) {
	latestEnd := time.Now().Add(-b.keepResults).UnixMilli()
	ctx, cancel := context.WithTimeout(b.ctx, archivePatience)
	defer cancel()
	for ; ctx.Err() == nil; pause(ctx, brief) {
		var page game.Page[game.Event]
		err := b.call("GET", "/v1/matches/"+id+"/history", realm, nil, &page)
		if err == nil && len(page.Items) > 0 {
			e := page.Items[0]
			return game.Result{Match: *e.Match, Ending: e.Ending, Outcome: e.Outcome, Changes: e.Changes}, e.At <= latestEnd
		}
	}
	return game.Result{}, false
}

func TestAResultThatExpiresUnacknowledgedIsRatedOnce(t *testing.T) {
	w := newWorld(t, replicated(t), time.Second)
	w.open(soakThink, fewDuelists)
	w.awaitPlay()
	s := w.redis.shards[0]
	s.replica.container.Kill()
	rig.Eventually(t, func() error {
		finishes := w.backend.finishes()
		for _, start := range w.history().starts {
			m := start.Match
			if f := finishes[m.ID]; !f.sent.IsZero() && f.answers == nil &&
				w.backend.mayHaveExpired(m.ID, w.backend.call("GET", "/v1/matches/"+m.ID, m.Realm, nil, nil)) {
				return nil
			}
		}
		return errors.New("no result expires before its finish is acknowledged")
	})
	w.redis.startReplica(s)
	w.awaitPlay()
	w.end()
	if w.backend.expired.Load() == 0 {
		t.Error("no result was read from the history")
	}
}
