package history

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// maxPage bounds a page of a player's events.
	maxPage = 200
	// maxSifted bounds the events among which a page looks for some types, since a player can fill their own history.
	maxSifted = 10_000
)

const (
	selectEvents   = "SELECT e.seq, e.undone, e.data FROM events e "
	selectOfPlayer = "SELECT e.seq, e.undone, e.data FROM event_players p JOIN events e ON e.seq = p.seq WHERE p.realm = $1 AND p.player_id = $2 "
)

// row is a stored event.
type row struct {
	game.Event
	seq int64
}

type querier interface {
	QueryContext(ctx context.Context, query string, values ...any) (*sql.Rows, error)
}

// eachRow calls visit for each row of a query, until it returns false or an error.
func eachRow(ctx context.Context, db querier, visit func(*sql.Rows) (more bool, err error), query string, values ...any) error {
	rows, err := db.QueryContext(ctx, query, values...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if more, err := visit(rows); err != nil || !more {
			return err
		}
	}
	return rows.Err()
}

func scanRow(rows *sql.Rows) (r row, err error) {
	var undone bool
	var data sql.RawBytes
	err = rows.Scan(&r.seq, &undone, &data)
	if err == nil {
		err = json.Unmarshal(data, &r.Event)
	}
	r.Undone = undone
	return r, err
}

// readRows runs a query that selects what [selectEvents] does.
func readRows(ctx context.Context, db querier, query string, values ...any) (all []row, err error) {
	err = eachRow(ctx, db, func(rows *sql.Rows) (bool, error) {
		r, err := scanRow(rows)
		all = append(all, r)
		return true, err
	}, query, values...)
	if err != nil {
		return nil, fmt.Errorf("read the history: %w", err)
	}
	return all, nil
}

func eventsOf(rows []row) []game.Event {
	events := make([]game.Event, len(rows))
	for i := range rows {
		events[i] = rows[i].Event
	}
	return events
}

// parseCursor returns the seq before which a page begins.
func parseCursor(cursor string) (int64, error) {
	if cursor == "" {
		return math.MaxInt64, nil
	}
	seq, err := strconv.ParseUint(cursor, 10, 63)
	if err != nil {
		return 0, protocol.BadRequest.Errorf("cursor must be the next of an earlier page, not %.64q", cursor)
	}
	return int64(seq), nil
}

// Player returns a page of the events that name a player, newest first. If any types are given, it has only those,
// and may be short although more follow.
func (r *Realm) Player(ctx context.Context, player, cursor string, limit int, types ...game.EventType) (game.Page[game.Event], error) {
	var page game.Page[game.Event]
	before, err := parseCursor(cursor)
	if err != nil {
		return page, err
	}
	if limit < 1 || limit > maxPage {
		return page, protocol.BadRequest.Errorf("limit must be from 1 to %d", maxPage)
	}
	if err := game.CheckPlayerID(player); err != nil {
		return page, err
	}
	values, filter := []any{r.name, player, before, limit + 1}, ""
	if len(types) > 0 {
		var oldest int64
		err := r.db.readers.QueryRowContext(ctx,
			"SELECT coalesce((SELECT seq FROM event_players WHERE realm = $1 AND player_id = $2 AND seq < $3 ORDER BY seq DESC LIMIT 1 OFFSET $4), 0)",
			r.name, player, before, maxSifted-1).Scan(&oldest)
		if err != nil {
			return page, fmt.Errorf("read the history: %w", err)
		}
		if oldest > 0 {
			page.Next = strconv.FormatInt(oldest, 10)
		}
		values = append(values, oldest)
		marks := make([]string, len(types))
		for i, t := range types {
			values = append(values, string(t))
			marks[i] = "$" + strconv.Itoa(len(values))
		}
		filter = "AND p.seq >= $5 AND e.type IN (" + strings.Join(marks, ", ") + ") "
	}
	found, err := readRows(ctx, r.db.readers, selectOfPlayer+"AND p.seq < $3 "+filter+"ORDER BY p.seq DESC LIMIT $4", values...)
	if len(found) > limit {
		found, page.Next = found[:limit], strconv.FormatInt(found[limit-1].seq, 10)
	}
	page.Items = eventsOf(found)
	return page, err
}

// eventsPerGame bounds how far back [Realm.Games] looks, since a player can fill their own history with tickets.
// A game usually comes with five events.
const eventsPerGame = 100

// Games implements lobby.History.
func (r *Realm) Games(ctx context.Context, player string, limit int) (events []game.Event, err error) {
	seen := map[string]bool{}
	err = eachRow(ctx, r.db.readers, func(rows *sql.Rows) (bool, error) {
		one, err := scanRow(rows)
		if !seen[one.MatchID] {
			events = append(events, one.Event)
		}
		if one.Type == game.EventMatchFinish {
			seen[one.MatchID] = true
		}
		return len(seen) < limit, err
	}, selectOfPlayer+`AND e.type IN ('match.finish', 'match.revert') AND NOT e.undone AND p.seq > coalesce(
		(SELECT seq FROM event_players WHERE realm = $1 AND player_id = $2 ORDER BY seq DESC LIMIT 1 OFFSET $3), 0) ORDER BY p.seq DESC LIMIT $4`,
		r.name, player, limit*eventsPerGame, 3*limit) // a game has at most two finishes and a revert
	return events, err
}

// Match returns the "match.finish" and "match.revert" events of a match, newest first.
func (r *Realm) Match(ctx context.Context, matchID string) ([]game.Event, error) {
	if game.CheckPlayerID(matchID) != nil { // what could be no id is kept from the database
		return nil, protocol.BadRequest.Errorf("%.64q cannot be the id of a match", matchID)
	}
	found, err := readRows(ctx, r.db.readers,
		selectEvents+"WHERE (type = 'match.finish' OR type = 'match.revert') AND match_id = $2 AND realm = $1 AND NOT undone", r.name, matchID)
	// Ordered in SQL, PostgreSQL may walk all the events from the newest.
	slices.SortFunc(found, func(a, b row) int { return cmp.Compare(b.seq, a.seq) })
	return eventsOf(found), err
}

// Result implements lobby.History.
func (r *Realm) Result(ctx context.Context, matchID string) (*game.Event, error) {
	events, err := r.Match(ctx, matchID)
	for i := range events {
		if events[i].Type == game.EventMatchFinish {
			return &events[i], nil
		}
	}
	return nil, err
}

// Standings returns a player's final standings.
func (r *Realm) Standings(ctx context.Context, player string) ([]game.FinalStanding, error) {
	all := []game.FinalStanding{}
	err := eachRow(ctx, r.db.readers, func(rows *sql.Rows) (bool, error) {
		var s game.FinalStanding
		err := rows.Scan(&s.Pool, &s.Season, &s.PlayerID, &s.Data.Name, &s.Rank, &s.Rating, &s.Games, &s.Tier)
		all = append(all, s)
		return true, err
	}, "SELECT pool, season, player_id, name, rank, rating, games, tier FROM standings WHERE realm = $1 AND player_id = $2 ORDER BY pool, season", r.name, player)
	return all, err
}

// Between passes the events of one type from a time and before another to visit, oldest first.
func (r *Realm) Between(ctx context.Context, eventType game.EventType, from, to time.Time, visit func(game.Event) error) error {
	return eachRow(ctx, r.db.readers, func(rows *sql.Rows) (bool, error) {
		one, err := scanRow(rows)
		if err == nil {
			err = visit(one.Event)
		}
		return true, err
	}, selectEvents+"WHERE realm = $1 AND type = $2 AND at >= $3 AND at < $4 AND NOT undone ORDER BY at, seq", r.name, string(eventType), from.UnixMilli(), to.UnixMilli())
}
