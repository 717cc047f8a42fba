package history

import (
	"context"
	"fmt"

	"github.com/foyer/foyer/pkg/game"
)

// maxCounted bounds the tickets that [Realm.CountTickets] counts.
const maxCounted = 2000

// firstTickets ends a query that the index tickets_by_time answers.
const firstTickets = "WHERE realm = $1 AND type = 'ticket.end' AND NOT undone AND at >= $2 AND at < $3 ORDER BY at LIMIT $4"

// countTickets counts a period's first tickets, up to limit. Last is when the last of those ended, or to if there is none.
func (r *Realm) countTickets(ctx context.Context, from, to int64, limit int) (count int, last int64, err error) {
	err = r.db.readers.QueryRowContext(ctx, "SELECT count(*), coalesce(max(at), $3) FROM (SELECT at FROM events "+firstTickets+") counted",
		r.name, from, to, limit).Scan(&count, &last)
	if err != nil {
		return 0, 0, fmt.Errorf("count the history's tickets: %w", err)
	}
	return count, last, nil
}

// FirstTicket implements waits.Source.
func (r *Realm) FirstTicket(ctx context.Context, from, to int64) (int64, error) {
	_, at, err := r.countTickets(ctx, from, to, 1)
	return at, err
}

// CountTickets implements waits.Source. Past [maxCounted], it takes the rest of the period to be as busy as its beginning.
func (r *Realm) CountTickets(ctx context.Context, from, to int64) (float64, error) {
	count, last, err := r.countTickets(ctx, from, to, maxCounted)
	if count < maxCounted {
		return float64(count), err
	}
	return maxCounted * float64(to-from) / float64(last+1-from), nil
}

// Tickets implements waits.Source.
func (r *Realm) Tickets(ctx context.Context, from, to int64, limit int) ([]game.Event, error) {
	found, err := readRows(ctx, r.db.readers, selectEvents+firstTickets, r.name, from, to, limit)
	return eventsOf(found), err
}
