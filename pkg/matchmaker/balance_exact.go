package matchmaker

import "math"

// exactSplit is a branch-and-bound search over every split of a small match.
type exactSplit struct {
	*seating
	mean  float64 // of the teams' weights
	gap   float64 // of the best split so far
	trial [exactTickets]int
	nodes int
}

func (s *seating) seatExactly() {
	x := exactSplit{seating: s, gap: math.Inf(1)}
	for _, p := range s.parties {
		x.mean += p.weight
	}
	x.mean /= float64(len(s.teams))
	x.seat(0)
	s.steps += x.nodes / 2
}

// seat tries each team for party i, and so on for the parties after it.
func (x *exactSplit) seat(i int) {
	x.nodes++
	if i == len(x.parties) {
		x.keepIfBest()
		return
	}
	p := &x.parties[i]
	// When one team is above the mean, the others together are as far below it,
	// and the gap is at least that excess and their average shortfall.
	others := float64(len(x.teams) - 1)
	for t, was := range x.teams {
		with := team{was.players + p.size, was.weight + p.weight}
		if with.players <= x.teamSize && (with.weight-x.mean)*(others+1) < x.gap*others {
			x.teams[t], x.trial[i] = with, t
			x.seat(i + 1)
			x.teams[t] = was
		}
		if was.players == 0 {
			return // empty teams are all alike
		}
	}
}

func (x *exactSplit) keepIfBest() {
	low, high := x.teams[0].weight, x.teams[0].weight
	for _, t := range x.teams[1:] {
		low, high = min(low, t.weight), max(high, t.weight)
	}
	if high-low < x.gap {
		x.gap = high - low
		for i := range x.parties {
			x.parties[i].team = x.trial[i]
		}
	}
}
