package journal

import (
	"cmp"
	"context"
	"math"

	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

// Expire removes the events that are older than the config keeps them, as far as the readers that this
// gateway would work for are done with them.
func Expire(ctx context.Context, r *realm.Realm, a *Archiver) error {
	before := r.Store.Now() - record.KeepEvents(r.Config()).Milliseconds()
	for name, wanted := range map[string]bool{record.HookReader: r.Hooks().ReadJournal(), record.HistoryReader: a != nil && !a.private} {
		if !wanted {
			continue
		}
		reader, err := realm.Find[*record.Reader](ctx, r, record.ReaderKey(name))
		if err != nil || reader == nil {
			return err
		}
		before = min(before, timeOf(cmp.Or(reader.Oldest, reader.Read)))
	}
	return r.Store.TrimJournal(ctx, math.MaxInt32, before)
}
