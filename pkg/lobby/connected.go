package lobby

import (
	"context"

	"github.com/foyer/foyer/pkg/lobby/internal/inspect"
)

// VisitConnected passes the realm's connected players to visit until it returns false. They come in no order,
// and one may come twice. Each costs a read of Redis, so bound the visit in a large realm.
func (l *Lobby) VisitConnected(ctx context.Context, visit func(id, name string) (more bool)) error {
	if err := l.gateway.Ready(); err != nil {
		return err
	}
	return inspect.Connected(ctx, l.gateway.Realm, visit)
}
