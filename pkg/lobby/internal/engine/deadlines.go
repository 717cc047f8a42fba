package engine

import (
	"context"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/rules"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/store"
)

const (
	// claimFor is how soon a deadline is due again if firing it fails.
	claimFor = 2 * time.Second
	// outageAfter is how long no gateway may sweep before the realm counts as
	// having been out. With state.RenewEvery, it stays below deadAfter, so that a
	// shorter pause gets no gateway reaped.
	outageAfter = 3 * time.Second
)

// sweep fires the deadlines that are due. Every gateway does, so none depends
// on any one process.
func (g *Gateway) sweep(ctx context.Context) {
	for g.Ready() == nil {
		due, resumed, err := g.Store.Claim(ctx, store.Claim{Index: state.Deadlines, Now: g.Now(), For: claimFor, Limit: maxRound, Silence: outageAfter})
		if err != nil {
			return
		}
		g.forEach(due, func(tx *state.Tx, key string) { rules.Fire(tx, key, resumed) })
		if len(due) < maxRound {
			return
		}
	}
}
