package matchmaker_test

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

// TestMain seeds the property tests. -rapid.seed and -rapid.checks override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

// scaled returns n in CI, and a fifth of it elsewhere. It is for the number of cases that a slow test tries,
// and for how much those must have covered.
func scaled(n int) int {
	if os.Getenv("CI") != "" {
		return n
	}
	return n / 5
}

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func at(seconds float64) time.Time { return epoch.Add(time.Duration(seconds * float64(time.Second))) }

func mode(teams, teamSize int) mm.Mode {
	return mm.Mode{Teams: teams, TeamSize: teamSize, Window: 100, WidenPerSecond: 10, MaxWindow: 600}
}

// ticket makes a party with one player for each rating.
func ticket(id string, since float64, ratings ...float64) mm.Ticket {
	t := mm.Ticket{ID: id, Since: at(since)}
	for i, r := range ratings {
		t.Players = append(t.Players, mm.Player{ID: fmt.Sprint(id, "/", i), Rating: r})
	}
	return t
}

func party(id string, since float64, size int, rating float64) mm.Ticket {
	return ticket(id, since, slices.Repeat([]float64{rating}, size)...)
}

// failer is what testing.T, testing.B and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func newQueue(t failer, m mm.Mode, tickets ...mm.Ticket) *mm.Queue {
	t.Helper()
	q, err := mm.NewQueue(m)
	if err != nil {
		t.Fatalf("NewQueue: %v", err)
	}
	add(t, q, tickets...)
	return q
}

func add(t failer, q *mm.Queue, tickets ...mm.Ticket) {
	for _, ticket := range tickets {
		if err := q.Add(ticket); err != nil {
			t.Fatalf("Add: %v", err)
		}
	}
}

// drain searches until no work is left, and counts the calls.
func drain(q *mm.Queue, now time.Time, budget int) (all []mm.Match, calls int) {
	for more := true; more; calls++ {
		var matches []mm.Match
		matches, more = q.Search(now, budget)
		all = append(all, matches...)
	}
	return all, calls
}

// ids writes tickets as "a b c", sorted.
func ids(tickets []mm.Ticket) string {
	var names []string
	for _, t := range tickets {
		names = append(names, t.ID)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// lineup writes teams as "a b | c d", sorted.
func lineup(teams [][]mm.Ticket) string {
	var names []string
	for _, team := range teams {
		names = append(names, ids(team))
	}
	slices.Sort(names)
	return strings.Join(names, " | ")
}

func lineups(matches []mm.Match) string {
	var names []string
	for _, m := range matches {
		names = append(names, lineup(m.Teams))
	}
	return strings.Join(names, "; ")
}

func players(tickets []mm.Ticket) (count int, ratings float64) {
	for _, t := range tickets {
		for _, p := range t.Players {
			count++
			ratings += p.Rating
		}
	}
	return count, ratings
}

func mean(tickets ...mm.Ticket) float64 {
	count, ratings := players(tickets)
	return ratings / float64(count)
}

func gap(teams [][]mm.Ticket) float64 {
	var means []float64
	for _, team := range teams {
		means = append(means, mean(team...))
	}
	return slices.Max(means) - slices.Min(means)
}

func checkFull(t failer, got [][]mm.Ticket, teams, teamSize int) {
	t.Helper()
	if len(got) != teams {
		t.Fatalf("%s: want %d teams", lineup(got), teams)
	}
	for _, team := range got {
		if count, _ := players(team); count != teamSize {
			t.Fatalf("%s: a team has %d players, want %d", lineup(got), count, teamSize)
		}
	}
}
