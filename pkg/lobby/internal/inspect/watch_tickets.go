package inspect

import (
	"context"

	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// WatchTickets passes each new ticket to each, until ctx ends or one may have
// been missed.
func WatchTickets(ctx context.Context, r *realm.Realm, each func(mode string, t matchmaker.Ticket)) error {
	sub, err := r.Store.Subscribe(ctx, record.QueueIndexes(r.Settings().ModeIDs())...)
	if err != nil {
		return err
	}
	defer sub.Close()
	return sub.Listen(func(message []byte) error {
		return relay.ReadAll(message, func(change *relay.Change) error {
			t, err := relay.ValueOf[record.Ticket](change)
			if err == nil && t != nil && !t.Again {
				each(t.Mode, t.ForSearch())
			}
			return err
		})
	})
}
