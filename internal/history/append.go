package history

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// Realm is one realm's part of a [Database]. It is a lobby.History.
type Realm struct {
	// Leaderboard is where the standings of a closed season are copied from. Set it before the lobby runs.
	Leaderboard func(context.Context, game.LeaderboardQuery) (protocol.Leaderboard, error)
	// Private says that the database is this process's alone, and does not become the realm's.
	Private bool

	db   *Database
	name string
	// Only KeepUp uses this, and a lobby's calls of it do not overlap.
	prunedTo int64 // no event of the realm is left up to this seq
}

// Realm returns the history of the realm with this name.
func (d *Database) Realm(name string) *Realm { return &Realm{db: d, name: name} }

// String says where the history is, without any secret.
func (r *Realm) String() string { return r.db.String() }

// Position implements lobby.History.
func (r *Realm) Position(ctx context.Context, journal string) (database, cursor string, err error) {
	if err := r.db.Migrate(ctx); err != nil {
		return "", "", err
	}
	err = r.db.writers.QueryRowContext(ctx,
		"SELECT id, coalesce((SELECT last_id FROM journals WHERE realm = $1 AND journal = $2), '') FROM history", r.name, journal).Scan(&database, &cursor)
	if err != nil {
		r.db.migrated.Store(false) // it may come back empty
		return "", "", fmt.Errorf("read the history's position: %w", err)
	}
	if r.Private {
		database = ""
	}
	return database, cursor, nil
}

// Earlier implements lobby.History.
func (r *Realm) Earlier(ctx context.Context, journal string, steps int) (cursor string, err error) {
	err = r.db.writers.QueryRowContext(ctx, `SELECT coalesce((SELECT data->>'id' FROM events WHERE realm = $1 AND NOT undone
		AND seq >= (SELECT first_seq FROM journals WHERE realm = $1 AND journal = $2) ORDER BY seq DESC LIMIT 1 OFFSET $3), '')`, r.name, journal, steps).Scan(&cursor)
	return cursor, err
}

// Append implements lobby.History.
func (r *Realm) Append(ctx context.Context, journal, after string, events []game.Event) error {
	if len(events) == 0 {
		return nil
	}
	last := events[len(events)-1]
	kept, err := r.applyErasures(ctx, journal, after, events)
	if err == nil {
		err = r.write(ctx, journal, after, func(tx *writeTx) error {
			if err := r.undoLost(ctx, tx, events[0].Number); err != nil {
				return err
			}
			return r.store(ctx, tx, journal, kept, last)
		})
	}
	if err != nil {
		return fmt.Errorf("store events: %w", err)
	}
	return nil
}

// undoLost marks the stored events from a number on. If there are any, the journal uses their numbers again, because
// a failover or a restored backup has undone their commits.
func (r *Realm) undoLost(ctx context.Context, tx *writeTx, number int64) error {
	if number > tx.lastNumber {
		return nil
	}
	return tx.run(ctx, `UPDATE events SET undone = TRUE WHERE realm = $1 AND seq > coalesce(
		(SELECT seq FROM events WHERE realm = $1 AND seq >= $2 AND number < $3 AND NOT undone ORDER BY seq DESC LIMIT 1), $2 - 1)`, r.name, tx.firstSeq, number)
}

// playerRow is a row of event_players.
type playerRow struct {
	player string
	seq    int64
}

// namedIn returns an event's players but for the anonymous, whom nobody can ask about.
func namedIn(e *game.Event) []string {
	named := make([]string, 0, len(e.Players))
	for i, id := range e.Players {
		if !e.IsAnonymous(i) {
			named = append(named, id)
		}
	}
	return named
}

func appendPlayerRows(rows []playerRow, seq int64, players []string) []playerRow {
	for _, id := range players {
		rows = append(rows, playerRow{id, seq})
	}
	return rows
}

var (
	eventColumns  = []string{"seq", "realm", "number", "at", "type", "match_id", "data"}
	playerColumns = []string{"realm", "player_id", "seq"}
)

// store adds the events, and moves the position to last.
func (r *Realm) store(ctx context.Context, tx *writeTx, journal string, events []game.Event, last game.Event) error {
	values, named, realm := make([]any, 0, len(events)*len(eventColumns)), []playerRow(nil), any(r.name)
	for i := range events {
		e, seq := &events[i], tx.nextSeq+int64(i)
		data, err := json.Marshal(e)
		if err == nil && e.Type == game.EventSeasonClose {
			err = r.addSeason(ctx, tx, e)
		}
		if err != nil {
			return err
		}
		var matchID any
		if e.MatchID != "" {
			matchID = e.MatchID
		}
		values = append(values, seq, realm, e.Number, e.At, string(e.Type), matchID, string(data))
		named = appendPlayerRows(named, seq, namedIn(e))
	}
	if err := tx.dialect.insert(ctx, tx, "events", eventColumns, values); err != nil {
		return err
	}
	// In the order of their key, neighbours find their page at hand.
	slices.SortFunc(named, func(a, b playerRow) int {
		return cmp.Or(strings.Compare(a.player, b.player), cmp.Compare(a.seq, b.seq))
	})
	values = values[:0]
	for _, row := range slices.Compact(named) {
		values = append(values, realm, row.player, row.seq)
	}
	if err := tx.dialect.insert(ctx, tx, "event_players", playerColumns, values); err != nil {
		return err
	}
	if err := tx.run(ctx, "UPDATE history SET next_seq = $1", tx.nextSeq+int64(len(events))); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO journals VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (realm, journal) DO UPDATE SET last_id = excluded.last_id, last_number = excluded.last_number`, r.name, journal, last.ID, last.Number, tx.nextSeq)
}
