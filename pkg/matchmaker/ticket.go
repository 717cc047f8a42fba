package matchmaker

import (
	"fmt"
	"math"
	"time"
)

// Player is one member of a ticket. Rating may be any finite number.
type Player struct {
	ID     string
	Rating float64
}

// Ticket is a party that waits together and lands on one team. Its rating is
// the mean of its players'.
type Ticket struct {
	ID string
	// Since is when the wait began. Of two tickets with the same Since, the one
	// with the lesser ID counts as older.
	Since   time.Time
	Players []Player
}

// Match is a set of full teams.
type Match struct {
	Teams [][]Ticket
}

func (t Ticket) check(teamSize int) error {
	if len(t.Players) == 0 {
		return fmt.Errorf("ticket %q has no players", t.ID)
	}
	if len(t.Players) > teamSize {
		return fmt.Errorf("ticket %q has %d players, but a team holds %d", t.ID, len(t.Players), teamSize)
	}
	for _, p := range t.Players {
		if !finite(p.Rating) {
			return fmt.Errorf("ticket %q: the rating of player %q must be finite, not %v", t.ID, p.ID, p.Rating)
		}
	}
	return nil
}

// headroom scales ratings so that no sum of a match's ratings, or of their
// differences, overflows. As a power of two it adds no rounding.
const headroom = 1024

func (t Ticket) rating() float64 {
	sum, low, high := 0.0, math.Inf(1), math.Inf(-1)
	for _, p := range t.Players {
		sum += p.Rating / headroom
		low, high = min(low, p.Rating), max(high, p.Rating)
	}
	// The clamp gives equally rated players exactly their rating.
	return min(max(sum/float64(len(t.Players))*headroom, low), high)
}

// An entry is a ticket in a queue.
type entry struct {
	rating float64
	since  instant
	// The ticket anchors no match among the queue's tickets before wake. It is
	// in Queue.due when wake is always, else in Queue.asleep.
	wake      instant
	heapIndex int
	rotaIndex int // -1 once the ticket has left the queue
	ticket    Ticket
}

func (e *entry) size() int { return len(e.ticket.Players) }

func (e *entry) distance(to *entry) float64 { return math.Abs(e.rating - to.rating) }

func (e *entry) olderThan(other *entry) bool {
	if e.since != other.since {
		return e.since < other.since
	}
	return e.ticket.ID < other.ticket.ID
}

func (e *entry) wakesBefore(other *entry) bool { return e.wake < other.wake }

// closer reports whether e prefers a to b: the nearer rating, then the older.
func (e *entry) closer(a, b *entry) bool {
	if da, db := e.distance(a), e.distance(b); da != db {
		return da < db
	}
	return a.olderThan(b)
}
