package admin

import (
	"net/http"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// finish answers with the outcome as it was understood, so that a backend can
// see that a misspelt field left its game unrated.
func finish(l *lobby.Lobby, r *http.Request) (any, error) {
	// As a plain int, a null would be rank 0 and win.
	var body struct {
		Ranks []*int `json:"ranks"`
	}
	if err := readBody(r, &body); err != nil {
		return nil, err
	}
	var outcome game.Outcome
	for _, rank := range body.Ranks {
		if rank == nil {
			return nil, protocol.BadRequest.Errorf("ranks: expected a whole number, not null")
		}
		outcome.Ranks = append(outcome.Ranks, *rank)
	}
	_, err := l.Finish(r.Context(), httpapi.Param(r, "id"), outcome)
	return outcome, err
}
