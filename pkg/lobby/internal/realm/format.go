package realm

import (
	"cmp"
	"context"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
)

// Paused returns every mode that the realm has had, with whether it is paused, as of the
// last [Realm.ReadFormat]. The map must not be changed.
func (r *Realm) Paused() map[string]bool { return r.format.Load().Modes }

// Peers returns the gateways' addresses by id, as of the last [Realm.ReadFormat]. The map
// must not be changed.
func (r *Realm) Peers() map[string]string { return r.format.Load().Peers }

// Migrated reports whether all of the realm was in the current format at the last [Realm.ReadFormat].
func (r *Realm) Migrated() bool { return r.format.Load().Current() }

// FormatTrusted is how long a process goes by the format that it last read, which it does each
// second. So this long after a realm's first watcher, every process publishes presence.
const FormatTrusted = 3 * time.Second

// Watchers returns the gateways whose clients watch presence, and since when there have been
// any, as of the last [Realm.ReadFormat]. The list must not be changed.
func (r *Realm) Watchers() (gateways []string, since int64) {
	format := r.format.Load()
	return format.Watchers, format.WatchedSince
}

func (r *Realm) mayBeWatched() bool {
	return r.format.Load().WatchedSince != 0 || r.Now()-r.formatAt.Load() > FormatTrusted.Milliseconds()
}

// ReadFormat returns the realm's format, or nil for a new realm, and refreshes
// [Realm.Paused]. It refuses a format that is too new with [record.ErrFormat].
func (r *Realm) ReadFormat(ctx context.Context) (*record.Format, error) {
	began := r.Now()
	records, err := r.ReadRecords(ctx, []string{record.FormatKey})
	if err != nil {
		return nil, err
	}
	format, _ := records[0].(*record.Format)
	r.format.Store(cmp.Or(format, &record.Format{}))
	r.formatAt.Store(began)
	return format, format.Readable(r.Name)
}

// SetPaused pauses or resumes a mode. Every process learns of it within a second.
func (r *Realm) SetPaused(ctx context.Context, mode string, paused bool) error {
	return r.Runner.Once(ctx, Acting(ctx, func(tx *record.Tx) error {
		if _, err := queue.Mode(tx, mode); err != nil {
			return err
		}
		format, err := tx.OpenFormat()
		if format.Modes[mode] != paused {
			event := record.Event{Type: game.EventModeResume, Mode: mode}
			if paused {
				event.Type = game.EventModePause
			}
			tx.Journal(event)
		}
		format.SetPaused(mode, paused)
		return err
	}))
}
