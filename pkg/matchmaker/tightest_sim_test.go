package matchmaker_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

const simTimeout = 120 * time.Second

// poisson returns solos rated Normal(1500, 300) that arrive at random.
func poisson(seed uint64, perSecond float64, n int) []mm.Ticket {
	r, now := rand.New(rand.NewPCG(seed, 0)), 0.0
	tickets := make([]mm.Ticket, n)
	for i := range tickets {
		now += r.ExpFloat64() / perSecond
		tickets[i] = ticket(strconv.Itoa(i), now, 1500+300*r.NormFloat64())
	}
	return tickets
}

// withCompany turns solos into parties of one to three, from three regions of
// unequal size, whose players each play two of three roles.
func withCompany(seed uint64, solos []mm.Ticket) []mm.Ticket {
	r := rand.New(rand.NewPCG(seed, 1))
	draw := func(from ...string) string { return from[r.IntN(len(from))] }
	tickets := slices.Clone(solos)
	for i, solo := range solos {
		region := draw("eu", "eu", "eu", "us", "us", "asia")
		t := party(solo.ID, 0, []int{1, 1, 1, 1, 2, 2, 3}[r.IntN(7)], solo.Players[0].Rating)
		for j := range t.Players {
			roles := []string{draw("tank", "damage", "damage", "support"), draw("tank", "damage", "support")}
			if j > 0 {
				roles[1] = "fill"
			}
			t.Players[j].Attributes = map[string]any{"region": region, "roles": slices.Compact(roles)}
		}
		tickets[i].Players = t.Players
	}
	return tickets
}

var companyRules = []mm.Rule{
	{Kind: "region", Attribute: "region"},
	{Kind: "roles", Attribute: "roles", Quota: map[string]int{"tank": 1, "damage": 2, "support": 2}},
}

// fiveASide is 5v5 with the oldest search.
func fiveASide(window, widen, maxWindow float64) mm.Mode {
	return mm.Mode{Teams: 2, TeamSize: 5, Window: window, WidenPerSecond: widen, MaxWindow: maxWindow}
}

func tightestOf(m mm.Mode, pointsPerSecond float64) mm.Mode {
	m.Search, m.Tightest.PointsPerSecond = "tightest", pointsPerSecond
	return m
}

// An outcome is how a mode served some traffic. A timeout counts in the mean
// wait at its full length.
type outcome struct {
	wait, spread float64
	timeouts     float64 // in percent of the tickets
}

// simulate searches at a fixed pace until each stream of arrivals ends.
func simulate(t failer, m mm.Mode, every time.Duration, streams ...[]mm.Ticket) outcome {
	var sum outcome
	var ended, matched float64
	for _, tickets := range streams {
		q, waiting := newQueue(t, m), map[string]bool{}
		for now, next, old := epoch, 0, 0; next < len(tickets); now = now.Add(every) {
			for ; next < len(tickets) && !tickets[next].Since.After(now); next++ {
				add(t, q, tickets[next])
				waiting[tickets[next].ID] = true
			}
			for ; old < next && now.Sub(tickets[old].Since) >= simTimeout; old++ {
				if id := tickets[old].ID; waiting[id] {
					q.Remove(id)
					sum.wait, sum.timeouts, ended = sum.wait+simTimeout.Seconds(), sum.timeouts+1, ended+1
				}
			}
			matches, _ := q.Search(now, 0)
			for _, match := range matches {
				low, high := math.Inf(1), math.Inf(-1)
				for _, member := range slices.Concat(match.Teams...) {
					low, high = min(low, m.RatingOf(member)), max(high, m.RatingOf(member))
					sum.wait, ended = sum.wait+now.Sub(member.Since).Seconds(), ended+1
					delete(waiting, member.ID)
				}
				sum.spread, matched = sum.spread+high-low, matched+1
			}
		}
	}
	return outcome{sum.wait / ended, sum.spread / matched, 100 * sum.timeouts / ended}
}

// A curve is outcomes in order of wait.
type curve []outcome

// at interpolates, geometrically for the spread, which goes as 1/wait.
func (c curve) at(wait float64) (outcome, bool) {
	for i := 1; i < len(c); i++ {
		if a, b := c[i-1], c[i]; a.wait <= wait && wait <= b.wait {
			f := math.Log(wait/a.wait) / math.Log(b.wait/a.wait)
			return outcome{wait, a.spread * math.Pow(b.spread/a.spread, f), a.timeouts + f*(b.timeouts-a.timeouts)}, true
		}
	}
	return outcome{}, false
}

// rival returns the least spread that any of the curves has at the outcome's
// wait with no more timeouts.
func rival(to outcome, curves []curve) (best outcome, found bool) {
	for _, c := range curves {
		if o, ok := c.at(to.wait); ok && o.timeouts <= to.timeouts && (!found || o.spread < best.spread) {
			best, found = o, true
		}
	}
	return best, found
}

func percentLess(got, than outcome) float64 { return 100 * (1 - got.spread/than.spread) }
