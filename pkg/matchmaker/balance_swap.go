package matchmaker

import (
	"math"
	"slices"
)

// deal gives each party to the emptiest team, or the lightest of those, which
// spreads the large parties. It fails when the last parties do not fit.
func (s *seating) deal() bool {
	s.steps += len(s.parties) * len(s.teams) / 8
	for i := range s.parties {
		best := 0
		for t, team := range s.teams {
			if b := s.teams[best]; team.players < b.players || team.players == b.players && team.weight < b.weight {
				best = t
			}
		}
		if s.teams[best].players+s.parties[i].size > s.teamSize {
			return false
		}
		s.put(&s.parties[i], best)
	}
	return true
}

// improve swaps parties between two teams at a time, until no swap brings any
// two closer or the effort is spent. Such a swap never widens the match's gap.
func (s *seating) improve() {
	rosters := make([][]*party, len(s.teams))
	for i := range s.parties {
		p := &s.parties[i]
		rosters[p.team] = append(rosters[p.team], p)
	}
	for swapped := true; swapped; {
		swapped = false
		for a := range rosters {
			for b := range rosters {
				if s.steps >= swapEffort {
					return
				}
				if a != b && s.swap(rosters, a, b) {
					swapped = true
				}
			}
		}
	}
}

// swap makes the best trade, if any helps, of one party of team a for a run of
// team b's roster with as many players.
func (s *seating) swap(rosters [][]*party, a, b int) bool {
	lead := s.teams[a].weight - s.teams[b].weight
	// The margin keeps rounding from passing a mirror image as a gain.
	best := math.Abs(lead) * (1 - 1e-9)
	give, from, to, looks := -1, 0, 0, 0
	for i, p := range rosters[a] {
		for start := range rosters[b] {
			end, run := start, team{}
			for ; end < len(rosters[b]) && run.players < p.size; end++ {
				run.players += rosters[b][end].size
				run.weight += rosters[b][end].weight
			}
			looks += end - start
			if gap := math.Abs(lead - 2*(p.weight-run.weight)); run.players == p.size && gap < best {
				best, give, from, to = gap, i, start, end
			}
		}
	}
	s.steps += 1 + looks/4
	if give < 0 {
		return false
	}
	given, taken := rosters[a][give], slices.Clone(rosters[b][from:to])
	rosters[a] = slices.Replace(rosters[a], give, give+1, taken...)
	rosters[b] = slices.Replace(rosters[b], from, to, given)
	for _, t := range [...]int{a, b} {
		s.teams[t] = team{}
		for _, p := range rosters[t] {
			s.put(p, t)
		}
	}
	return true
}
