package lobby

import (
	"context"
	"fmt"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/journal"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/protocol"
)

// maxEvents bounds a page of the journal.
const maxEvents = 1000

// History keeps a realm's events for longer than the journal does. A [Lobby] copies them there in the
// background, and play never waits for it. Foyer's gateway has one in SQLite or PostgreSQL.
type History interface {
	// String says where the history is, without any secret.
	fmt.Stringer
	// Position returns the id of the database, and the id of the last event that it has from a journal,
	// if any. A realm refuses a second database. One with an empty id is private to its lobby, which
	// then keeps it whatever the others do.
	Position(ctx context.Context, journal string) (database, cursor string, err error)
	// Earlier returns the id of the event that is so many steps before the last of a journal, not counting
	// those that Redis has lost, or "" if there are fewer.
	Earlier(ctx context.Context, journal string, steps int) (cursor string, err error)
	// Append stores events and the new position together, or fails if the position is no longer after.
	// It is called about once a second, even with no events.
	//
	// A first event whose number is not above the last one stored means that Redis has lost the
	// events from that number on. A "player.erase" asks it to erase what it has on that player.
	Append(ctx context.Context, journal, after string, events []game.Event) error
	// Games returns the last "match.finish" of each of a player's latest games, newest first, and
	// before them any "match.revert" of those.
	Games(ctx context.Context, playerID string, limit int) ([]game.Event, error)
	// Result returns the last "match.finish" of a match, or nil.
	Result(ctx context.Context, matchID string) (*game.Event, error)
}

// WithActor returns a context for the backend's calls, whose events then name who made them.
func WithActor(ctx context.Context, name string) context.Context { return realm.WithActor(ctx, name) }

// Events returns up to 1,000 of the journal's events, oldest first. After is empty for the oldest that it
// has, or else the Next of the page before or the id of an event.
func (l *Lobby) Events(ctx context.Context, after string, limit int) (game.EventPage, error) {
	if limit < 1 || limit > maxEvents {
		return game.EventPage{}, protocol.BadRequest.Errorf("limit must be from 1 to %d", maxEvents)
	}
	if err := l.gateway.Ready(); err != nil {
		return game.EventPage{}, err
	}
	return journal.Page(ctx, l.gateway.Realm, after, limit)
}

// awaitHistory waits until the history, if there is one, has every event so far. If that takes too long, it
// returns an unavailable error with the message.
func (l *Lobby) awaitHistory(ctx context.Context, message string) error {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if l.history != nil && l.gateway.Archiver.Await(ctx) != nil {
		return protocol.Unavailable.Errorf("%s", message).RetryAfter(patience)
	}
	return nil
}

// ReleaseHistory has a realm forget which database its history is in. The next lobby that has a history
// makes its own the realm's, and fills it from the oldest event in the journal that it lacks.
func ReleaseHistory(ctx context.Context, o Options) error {
	r, err := o.realm()
	if err != nil {
		return err
	}
	return r.Runner.Once(ctx, func(tx *record.Tx) error {
		if reader := tx.FindReader(record.HistoryReader); reader != nil {
			tx.Delete(reader)
		}
		return tx.Format().Readable(tx.Realm)
	})
}
