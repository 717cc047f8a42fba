package journal

import (
	"context"
)

// next returns the events that follow those which the history has.
//
// The history may have events that the journal does not: a master took them and then failed, or Redis was restored
// from a backup. The journal's own events since then need not come later in time, for two masters can be at work
// at once. So they are read from the last event that both have.
func (a *Archiver) next(ctx context.Context, journal, after string) (batch, error) {
	page, err := read(ctx, a.realm, after, maxBatch)
	if err != nil || page.attached {
		return page, err
	}
	lost, err := a.isLost(ctx, after)
	if err != nil || !lost {
		return page, err
	}
	// The lost events are the history's last ones, so an exponential search backwards finds where they begin.
	lostAt, sharedAt, shared := 0, -1, ""
	for sharedAt != lostAt+1 {
		steps := (lostAt + sharedAt) / 2
		if sharedAt < 0 {
			steps = 2*lostAt + 1
		}
		id, err := a.history.Earlier(ctx, journal, steps)
		if err == nil {
			lost, err = a.isLost(ctx, id)
		}
		switch {
		case err != nil:
			return batch{}, err
		case lost:
			lostAt = steps
		default:
			sharedAt, shared = steps, id
		}
	}
	return read(ctx, a.realm, shared, maxBatch)
}

// isLost reports whether the journal lacks an event, though it has older ones.
func (a *Archiver) isLost(ctx context.Context, id string) (bool, error) {
	at, err := parseCursor(id)
	if err != nil {
		return false, err
	}
	older, err := a.realm.Store.ReadJournal(ctx, "-", at.entry, 1)
	if err != nil || len(older) == 0 {
		return false, err
	}
	own, err := a.realm.Store.ReadJournal(ctx, at.entry, at.entry, 1)
	return len(own) == 0, err
}
