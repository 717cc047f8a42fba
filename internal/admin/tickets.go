package admin

import (
	"net/http"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

func createTicket(l *lobby.Lobby, r *http.Request) (any, error) {
	request := game.TicketRequest{Key: r.Header.Get("Idempotency-Key")}
	if err := readBody(r, &request); err != nil {
		return nil, err
	}
	if request.Mode == "" {
		return nil, protocol.BadRequest.Errorf("mode is required")
	}
	return l.CreateTicket(r.Context(), request)
}

func getTicket(l *lobby.Lobby, r *http.Request) (any, error) {
	return l.Ticket(r.Context(), httpapi.Param(r, "id"))
}

func cancelTicket(l *lobby.Lobby, r *http.Request) (any, error) {
	return l.CancelTicket(r.Context(), httpapi.Param(r, "id"))
}
