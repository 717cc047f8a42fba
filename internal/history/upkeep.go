package history

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// upkeepFor is after how long a call begins no more upkeep, so that new events do not wait for it.
	upkeepFor = 600 * time.Millisecond
	// rowsPerTransaction is how many events one transaction prunes, or how many standings it copies.
	rowsPerTransaction = 10_000
)

// KeepUp copies some standings of closed seasons, and deletes some events that are past their retention.
// A lobby calls it after each [Realm.Append], with the position that this has left.
func (r *Realm) KeepUp(ctx context.Context, journal, after string) error {
	write := func(change func(*writeTx) error) error { return r.write(ctx, journal, after, change) }
	for began := time.Now(); ; {
		copied, copyErr := r.copyStandings(ctx, write)
		pruned, pruneErr := r.prune(ctx, write)
		if copyErr != nil {
			copyErr = fmt.Errorf("copy a season's standings: %w", copyErr)
		}
		if pruneErr != nil {
			pruneErr = fmt.Errorf("delete old events: %w", pruneErr)
		}
		if err := errors.Join(copyErr, pruneErr); err != nil {
			return err
		}
		if !copied && !pruned || time.Since(began) > upkeepFor {
			return nil
		}
	}
}

// addSeason may find the season there already, if Redis has lost its first close. Those standings may be the
// only copy, so they are kept under the pool's name with @ and the time of that close.
func (r *Realm) addSeason(ctx context.Context, tx *writeTx, closed *game.Event) error {
	const ofSeason = " WHERE realm = $1 AND pool = $2 AND season = $3"
	var renamed string
	err := tx.QueryRowContext(ctx, "UPDATE seasons SET pool = pool || '@' || closed_at, copy_from = NULL"+ofSeason+" RETURNING pool", r.name, closed.Pool, closed.Season).Scan(&renamed)
	if err == nil {
		err = tx.run(ctx, "UPDATE standings SET pool = $4"+ofSeason, r.name, closed.Pool, closed.Season, renamed)
	}
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	return tx.run(ctx, "INSERT INTO seasons VALUES ($1, $2, $3, $4, '')", r.name, closed.Pool, closed.Season, closed.At)
}

var standingColumns = []string{"realm", "pool", "season", "player_id", "name", "rank", "rating", "games", "tier"}

// copyStandings goes on with a season whose standings are not all copied, and reports whether there was one.
func (r *Realm) copyStandings(ctx context.Context, write func(func(*writeTx) error) error) (bool, error) {
	q := game.LeaderboardQuery{Limit: protocol.MaxLeaderboard}
	err := r.db.writers.QueryRowContext(ctx, "SELECT pool, season, copy_from FROM seasons WHERE realm = $1 AND copy_from IS NOT NULL ORDER BY closed_at DESC LIMIT 1", r.name).
		Scan(&q.Mode, &q.Season, &q.Cursor)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var values []any
	for len(values) < rowsPerTransaction*len(standingColumns) {
		page, err := r.Leaderboard(ctx, q)
		if errors.Is(err, protocol.UnknownMode) || errors.Is(err, protocol.BadRequest) {
			return false, nil // the config no longer has the pool, or Redis the season; either may come back
		} else if err != nil {
			return false, err
		}
		for _, row := range page.Items {
			values = append(values, r.name, q.Mode, q.Season, row.PlayerID, row.Data.Name, row.Rank, row.Rating, row.Games, row.Tier)
		}
		q.Cursor = page.Next
		if page.Next == "" {
			break
		}
	}
	return true, write(func(tx *writeTx) error {
		if err := tx.insertValues(ctx, "standings", standingColumns, values, "ON CONFLICT DO NOTHING"); err != nil {
			return err
		}
		return tx.run(ctx, "UPDATE seasons SET copy_from = nullif($4, '') WHERE realm = $1 AND pool = $2 AND season = $3", r.name, q.Mode, q.Season, q.Cursor)
	})
}

// prune deletes some of the oldest events, and reports whether there were any. It goes by seq, up to the
// first event of any realm that is to be kept. So while none is due it reads one row.
func (r *Realm) prune(ctx context.Context, write func(func(*writeTx) error) error) (bool, error) {
	keep := time.Duration(r.db.keep.Load())
	if keep == 0 {
		return false, nil
	}
	before := time.Now().Add(-keep).UnixMilli()
	var oldest int64
	err := r.db.writers.QueryRowContext(ctx, "SELECT coalesce((SELECT at FROM events WHERE seq > $1 ORDER BY seq LIMIT 1), $2)", r.prunedTo, before).Scan(&oldest)
	if err != nil || oldest >= before {
		return false, err
	}
	last := r.prunedTo
	err = write(func(tx *writeTx) error {
		var named []playerRow
		err := eachRow(ctx, tx, func(rows *sql.Rows) (more bool, err error) {
			var seq, at int64
			var realm string
			var list []byte
			var players []string
			if err := rows.Scan(&seq, &at, &realm, &list); err != nil || at >= before {
				return false, err
			}
			if realm == r.name {
				err = json.Unmarshal(list, &players)
			}
			last, named = seq, appendPlayerRows(named, seq, players)
			return true, err
		}, "SELECT seq, at, realm, data->'players' FROM events WHERE seq > $1 ORDER BY seq LIMIT $2", r.prunedTo, rowsPerTransaction)
		if err != nil {
			return err
		}
		if err := tx.dialect.unindex(ctx, tx, r.name, named); err != nil {
			return err
		}
		return tx.run(ctx, "DELETE FROM events WHERE realm = $1 AND seq > $2 AND seq <= $3", r.name, r.prunedTo, last)
	})
	if err == nil {
		r.prunedTo = last
	}
	return true, err
}
