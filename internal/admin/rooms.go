package admin

import (
	"net/http"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/lobby"
)

func listRooms(l *lobby.Lobby, r *http.Request) (any, error) { return page(r, l.Rooms) }

func getRoom(l *lobby.Lobby, r *http.Request) (any, error) {
	return l.Room(r.Context(), httpapi.Param(r, "id"))
}

func closeRoom(l *lobby.Lobby, r *http.Request) (any, error) {
	return nil, l.CloseRoom(r.Context(), httpapi.Param(r, "id"))
}
