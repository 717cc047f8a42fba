package history

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/foyer/foyer/pkg/game"
)

// Names have no index, which would slow every write. So one call of [Realm.Seats] looks through a bounded
// stretch of the history: so many events of any type, or the results that have so many seats.
const eventsPerSearch, seatsPerSearch = 100_000, 30_000

// Seats passes the players of finished games to visit, with the name that each had then and the game's end, newest
// first. It stops after a game for which visit has returned false, or at its own bound. It returns the cursor for
// the older games, which is empty if there are none.
func (r *Realm) Seats(ctx context.Context, cursor string, visit func(p game.Player, at int64) (more bool)) (next string, err error) {
	before, err := parseCursor(cursor)
	if err != nil {
		return "", err
	}
	var oldest, newest int64
	err = r.db.readers.QueryRowContext(ctx, "SELECT coalesce((SELECT min(seq) FROM events), 1), coalesce((SELECT max(seq) FROM events), 0)").Scan(&oldest, &newest)
	if err != nil {
		return "", fmt.Errorf("read the history: %w", err)
	}
	before = min(before, newest+1)
	reached, seats := before-eventsPerSearch, 0
	err = eachRow(ctx, r.db.readers, func(rows *sql.Rows) (bool, error) {
		var seq, at int64
		var data sql.RawBytes
		var result struct{ Match game.Match }
		if err := rows.Scan(&seq, &at, &data); err != nil {
			return false, err
		}
		if err := json.Unmarshal(data, &result); err != nil {
			return false, err
		}
		more := true
		for _, team := range result.Match.Teams {
			for _, p := range team.Players {
				seats++
				more = visit(p, at) && more && seats < seatsPerSearch
			}
		}
		if !more {
			reached = seq
		}
		return more, nil
	}, "SELECT seq, at, data FROM events WHERE realm = $1 AND seq >= $2 AND seq < $3 AND type = 'match.finish' AND NOT undone ORDER BY seq DESC", r.name, reached, before)
	if err != nil {
		return "", fmt.Errorf("read the history: %w", err)
	}
	if reached <= oldest {
		return "", nil
	}
	return strconv.FormatInt(reached, 10), nil
}
