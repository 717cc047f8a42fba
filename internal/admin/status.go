package admin

import (
	"fmt"
	"net/http"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

// Status is the answer of /v1/status, and what foyerctl status --json prints.
type Status struct {
	Realms []game.Status `json:"realms"`
}

// status covers every realm, unless the request names one.
func (o Options) status(named *lobby.Lobby, r *http.Request) (any, error) {
	var all Status
	for _, realm := range o.Realms {
		if realm.Lobby != named && r.URL.Query().Get("realm") != "" {
			continue
		}
		status, err := realm.Lobby.Status(r.Context())
		if err != nil {
			return nil, fmt.Errorf("realm %s: %w", realm.Name, err)
		}
		all.Realms = append(all.Realms, status)
	}
	return all, nil
}

func pause(l *lobby.Lobby, r *http.Request) (any, error) {
	return nil, l.SetPaused(r.Context(), httpapi.Param(r, "mode"), true)
}

func resume(l *lobby.Lobby, r *http.Request) (any, error) {
	return nil, l.SetPaused(r.Context(), httpapi.Param(r, "mode"), false)
}
