package admin

import (
	"cmp"
	"net/http"
	"time"

	"github.com/foyer/foyer/internal/history/waits"
	"github.com/foyer/foyer/pkg/lobby"
)

// getWaits does not check ?mode= against the config, since the history also has modes that are gone.
func (o Options) getWaits(_ *lobby.Lobby, r *http.Request) (any, error) {
	to, toErr := wholeParam(r, "to", time.Now().UnixMilli())
	from, fromErr := wholeParam(r, "from", to-time.Hour.Milliseconds())
	past, pastErr := o.needHistory(r)
	if err := cmp.Or(onlyParams(r, "from", "to", "mode", "by"), toErr, fromErr, pastErr); err != nil {
		return nil, err
	}
	query := r.URL.Query()
	return waits.Read(r.Context(), past, waits.Query{From: from, To: to, Mode: query.Get("mode"), By: cmp.Or(query.Get("by"), "mode")})
}
