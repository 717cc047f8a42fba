package rating

import (
	"fmt"
	"slices"
)

// Player is a rating, with what sets its owner apart in a game.
type Player struct {
	Rating
	// Left has the player rated as if their team had come last.
	Left bool
	// Replaced says that another took their seat. They are no part of the team's strength, and are
	// rated as if in the place of its last member.
	Replaced bool
	// Spared has a loss count as a game, but cost the player nothing unless they left.
	Spared bool
}

// RateGame is [System.Rate] for a game in which players came and went, and whose teams may be short of
// players or meant to differ in size. seats has the size of each team when it is full, and may be nil if
// those are equal.
//
// Under every algorithm, two full teams with the same mean rating are even, whatever their sizes, and a
// team that is less full than another is the weaker for it. A team that has nobody in its seats is left
// out, and its result is nil. So are all if fewer than two teams remain.
func (s System) RateGame(teams [][]Player, seats, ranks []int) ([][]Rating, error) {
	if len(ranks) != len(teams) || seats != nil && len(seats) != len(teams) {
		return nil, fmt.Errorf("%d teams need as many ranks and sizes, not %d and %d", len(teams), len(ranks), len(seats))
	}
	t, rated := tableOf(teams, seats, ranks)
	after := make([][]Rating, len(teams))
	if len(rated) < 2 {
		return after, nil
	}
	common, err := s.rateSeated(t.lineups, t.seats, t.ranks)
	if err != nil {
		return nil, err
	}
	for row, team := range rated {
		usual, next := common(row), 0
		for _, p := range teams[team] {
			place := len(usual) - 1
			if !p.Replaced {
				place, next = next, next+1
			}
			r := usual[place]
			if p.Left || p.Replaced {
				own := t.with(row, place, p)
				alone, err := s.rateSeated(own.lineups, own.seats, own.ranks)
				if err != nil {
					return nil, err
				}
				r = alone(row)[place]
			}
			if p.Spared && !p.Left && r.Rating < p.Rating.Rating {
				r.Rating, r.Deviation, r.Volatility = p.Rating.Rating, p.Deviation, p.Volatility
			}
			after[team] = append(after[team], r)
		}
	}
	return after, nil
}

// table is a game as an algorithm takes it.
type table struct {
	lineups [][]Rating
	seats   []int // nil if the teams are meant to be equal
	ranks   []int // counted from 0
}

// tableOf also returns the team in each row of the table.
func tableOf(teams [][]Player, seats, ranks []int) (t table, rated []int) {
	places := slices.Compact(slices.Sorted(slices.Values(ranks)))
	for team, players := range teams {
		var lineup []Rating
		for _, p := range players {
			if !p.Replaced {
				lineup = append(lineup, p.Rating)
			}
		}
		if lineup == nil {
			continue
		}
		rated, t.lineups, t.ranks = append(rated, team), append(t.lineups, lineup), append(t.ranks, slices.Index(places, ranks[team]))
		if seats != nil {
			t.seats = append(t.seats, seats[team])
		}
	}
	return t, rated
}

// with returns the game as it counts for one player: they are at a place in their
// team, which comes last if they left.
func (t table) with(row, place int, p Player) table {
	t.lineups, t.ranks = slices.Clone(t.lineups), slices.Clone(t.ranks)
	t.lineups[row] = slices.Clone(t.lineups[row])
	t.lineups[row][place] = p.Rating
	if p.Left {
		t.ranks[row] = slices.Max(t.ranks) + 1
	}
	return t
}
