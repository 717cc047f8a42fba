package admin

import (
	"context"
	"fmt"
	"net/http"

	"github.com/foyer/foyer/pkg/lobby"
)

// maxScans bounds the requests that read thousands of rows at once. It is half of a gateway's connections for
// queries of the history, so however many dashboards are open, players can still ask for their games.
const maxScans = 2

// scans holds a value for each such request under way.
type scans chan struct{}

// inTurn makes a route wait for its turn. The wait and the call together get [historyTimeout].
func (s scans) inTurn(call route) route {
	return func(l *lobby.Lobby, r *http.Request) (any, error) {
		ctx, cancel := context.WithTimeout(r.Context(), historyTimeout)
		defer cancel()
		select {
		case s <- struct{}{}:
			defer func() { <-s }()
			return call(l, r.WithContext(ctx))
		case <-ctx.Done():
			return nil, fmt.Errorf("wait for other searches and charts: %w", ctx.Err())
		}
	}
}
