package matchmaker_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

// Iterations are cut into slices, between which time passes and tickets come and
// go. Every match must be valid when it is made, and after a whole iteration brute
// force must find none for a ticket that has waited maxHold.
func TestTightestIsValidAndStarvesNobody(t *testing.T) {
	t.Parallel()
	const maxHold = 15 * time.Second
	shapes, matched, held := [][2]int{{2, 1}, {2, 2}, {2, 3}, {1, 4}, {3, 2}, {4, 1}, {3, 3}}, 0, 0
	for seed := range scaled(300) {
		shape, t := shapes[seed%len(shapes)], seeded{t, seed}
		w := newWorld(seed, shape[0], shape[1])
		w.vary()
		w.mode.Search, w.mode.Tightest = "tightest", mm.Tightest{PointsPerSecond: oneOf(w, 0.001, 1, 10), MaxHold: maxHold}
		q, waiting := newQueue(t, w.mode), map[string]mm.Ticket{}
		for now := 0.0; now < 60; now += 3 {
			for range min(w.IntN(4), 8-len(waiting)) {
				ticket := w.ticket(now-float64(w.IntN(8)), 4)
				waiting[ticket.ID] = ticket
				add(t, q, ticket)
			}
			gone := fmt.Sprint("t", w.IntN(w.tickets+1))
			q.Remove(gone)
			delete(waiting, gone)
			matches, more := q.Search(at(now), oneOf(w, 0, 1, 100))
			take(t, w.mode, waiting, at(now), matches...)
			matched += len(matches)
			if more {
				continue
			}
			j := judge{Mode: w.mode, now: at(now + 1)}
			matches, _ = q.Search(j.now, 0)
			take(t, w.mode, waiting, j.now, matches...)
			if left := j.next(waiting); left != nil {
				held++
				if j.wait(left[0]) >= maxHold {
					t.Fatalf("at %v, %s is overdue and could have %q", now+1, left[0].ID, ids(left))
				}
			}
			if q.Len() != len(waiting) {
				t.Fatalf("%d tickets wait, want %v", q.Len(), slices.Sorted(maps.Keys(waiting)))
			}
		}
	}
	if matched < scaled(300) || held < scaled(100) {
		t.Errorf("only %d matches were made and %d held", matched, held)
	}
}

func TestTightestTimesNobodyOutUnderOpenWindows(t *testing.T) {
	got := simulate(t, tightestOf(fiveASide(5000, 0, 5000), 1), time.Second, poisson(1, 1, 1500))
	if got.timeouts != 0 || !(got.wait > 30) {
		t.Errorf("got %.2f, want long waits and no timeouts", got)
	}
}
