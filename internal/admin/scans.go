package admin

import (
	"context"
	"fmt"
	"net/http"

	"golang.org/x/sync/semaphore"

	"github.com/foyer/foyer/pkg/lobby"
)

// maxScans bounds the requests that read thousands of rows at once. It is half of a gateway's connections for
// queries of the history, so however many dashboards are open, players can still ask for their games.
const maxScans = 2

// inTurn makes a route wait for its turn among the scans. The wait and the call together get [historyTimeout].
func inTurn(scans *semaphore.Weighted, call route) route {
	return func(l *lobby.Lobby, r *http.Request) (any, error) {
		ctx, cancel := context.WithTimeout(r.Context(), historyTimeout)
		defer cancel()
		if err := scans.Acquire(ctx, 1); err != nil {
			return nil, fmt.Errorf("wait for other searches and charts: %w", err)
		}
		defer scans.Release(1)
		return call(l, r.WithContext(ctx))
	}
}
