package matchmaker_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

// leastGap tries every way to seat the tickets. It is +Inf when none fits.
func leastGap(tickets []mm.Ticket, teams [][]mm.Ticket, teamSize int) float64 {
	if len(tickets) == 0 {
		return gap(teams)
	}
	best := math.Inf(1)
	for i, team := range teams {
		if count, _ := players(team); count+len(tickets[0].Players) <= teamSize {
			teams[i] = append(team, tickets[0])
			best = min(best, leastGap(tickets[1:], teams, teamSize))
			teams[i] = team
		}
		if len(team) == 0 {
			break
		}
	}
	return best
}

// firstFit tries every subset of the candidates, those with earlier ones first.
func firstFit(m mm.Mode, chosen, candidates []mm.Ticket) []mm.Ticket {
	if count, _ := players(chosen); count >= m.Teams*m.TeamSize {
		if math.IsInf(leastGap(chosen, make([][]mm.Ticket, m.Teams), m.TeamSize), 1) {
			return nil
		}
		return chosen
	}
	for i, c := range candidates {
		if found := firstFit(m, append(slices.Clip(chosen), c), candidates[i+1:]); found != nil {
			return found
		}
	}
	return nil
}

// oracle searches as the rules read, remembering nothing between searches.
func oracle(m mm.Mode, waiting map[string]mm.Ticket, now time.Time) (matches []string) {
	byAge := slices.SortedFunc(maps.Values(waiting), func(a, b mm.Ticket) int {
		return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID))
	})
	for _, anchor := range byAge {
		if _, ok := waiting[anchor.ID]; !ok {
			continue
		}
		distance := func(t mm.Ticket) float64 { return math.Abs(mean(t) - mean(anchor)) }
		candidates := slices.DeleteFunc(slices.Clone(byAge), func(t mm.Ticket) bool {
			_, ok := waiting[t.ID]
			return !ok || t.ID == anchor.ID ||
				distance(t) > m.WindowAfter(now.Sub(anchor.Since)) || distance(t) > m.WindowAfter(now.Sub(t.Since))
		})
		slices.SortStableFunc(candidates, func(a, b mm.Ticket) int { return cmp.Compare(distance(a), distance(b)) })
		if found := firstFit(m, []mm.Ticket{anchor}, candidates); found != nil {
			matches = append(matches, ids(found))
			for _, t := range found {
				delete(waiting, t.ID)
			}
		}
	}
	return matches
}

func TestSearchAgreesWithBruteForce(t *testing.T) {
	matched := 0
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom([][2]int{{2, 1}, {2, 2}, {2, 3}, {3, 1}, {1, 4}, {3, 2}, {2, 4}, {3, 3}, {2, 5}}).Draw(t, "shape")
		m := mm.Mode{
			Teams: shape[0], TeamSize: shape[1],
			Window:         rapid.SampledFrom([]float64{50, 0, 100}).Draw(t, "window"),
			WidenPerSecond: rapid.SampledFrom([]float64{10, 0, 0.7}).Draw(t, "widen"),
			MaxWindow:      rapid.SampledFrom([]float64{200, 100, 600}).Draw(t, "maxWindow"),
		}
		q, waiting, now := newQueue(t, m), map[string]mm.Ticket{}, 0.0
		id := rapid.Custom(func(t *rapid.T) string { return fmt.Sprint("t", rapid.IntRange(0, 15).Draw(t, "id")) })
		for range 30 {
			for range rapid.IntRange(0, 3).Draw(t, "arrivals") {
				// Coarse ratings and times make ties and exact edges common.
				arrival := party(id.Draw(t, "add"), now-float64(rapid.IntRange(-1, 20).Draw(t, "age")),
					rapid.IntRange(1, m.TeamSize).Draw(t, "size"), 25*float64(rapid.IntRange(-12, 12).Draw(t, "rating")))
				add(t, q, arrival)
				waiting[arrival.ID] = arrival
			}
			if rapid.Bool().Draw(t, "cancel") {
				gone := id.Draw(t, "remove")
				q.Remove(gone)
				delete(waiting, gone)
			}
			now += float64(rapid.IntRange(-1, 8).Draw(t, "advance"))

			budget := rapid.SampledFrom([]int{0, 1, 60, 400}).Draw(t, "budget")
			matches, _ := drain(q, at(now), budget)
			var got []string
			for _, match := range matches {
				checkFull(t, match.Teams, m.Teams, m.TeamSize)
				got = append(got, ids(slices.Concat(match.Teams...)))
			}
			want := oracle(m, waiting, at(now))
			if budget > 0 {
				slices.Sort(got)
				slices.Sort(want)
			}
			if !slices.Equal(got, want) || q.Len() != len(waiting) {
				t.Fatalf("got %q and %d waiting, want %q and %d", got, q.Len(), want, len(waiting))
			}
			matched += len(got)
		}
	})
	if matched == 0 {
		t.Error("no queue had a match")
	}
}
