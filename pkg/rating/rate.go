package rating

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A model is one algorithm. It is given only ratings that are [System.bounded].
type model interface {
	rate(teams [][]Rating, ranks []int) updates
	winProbability(a, b []Rating) float64
}

// updates returns an update for each player of a team. A model leaves until then the work that only
// that team needs, since a leaver's rating takes a game of its own, of which one team counts.
type updates func(team int) []update

// An update is what a game does to one player. gain is added to the rating. A
// deviation or volatility replaces the player's, unless it is zero.
type update struct{ gain, deviation, volatility float64 }

// Rate returns the ratings after a game, in the shape of teams, which it does not
// modify. There are two or more teams, of any sizes, and one rank a team: lower
// is better and equal is a draw. Finite ratings always give finite ratings.
func (s System) Rate(teams [][]Rating, ranks []int) ([][]Rating, error) {
	ratingsOf, err := s.rate(teams, ranks, func([][]Rating) {})
	if err != nil {
		return nil, err
	}
	after := make([][]Rating, len(teams))
	for team := range after {
		after[team] = ratingsOf(team)
	}
	return after, nil
}

// missingPlayer is how far below their team a missing player counts as rated, in the algorithms that
// go by a team's average. The others make about as much of one, at the usual initial rating.
const missingPlayer = 1000

// outcome returns the ratings of a team after a game.
type outcome func(team int) []Rating

// rateSeated rates teams that may be short of players, or meant to differ in size. See [System.RateGame].
func (s System) rateSeated(teams [][]Rating, seats, ranks []int) (outcome, error) {
	if seats == nil {
		seats = slices.Repeat([]int{1}, len(teams))
	}
	if len(seats) != len(teams) || slices.ContainsFunc(seats, func(n int) bool { return n < 1 }) {
		return nil, fmt.Errorf("%d teams need as many sizes of 1 or more, not %v", len(teams), seats)
	}
	return s.rate(teams, ranks, func(before [][]Rating) {
		fill := func(i int) float64 { return float64(len(before[i])) / float64(seats[i]) }
		fullest, largest := 0.0, float64(slices.Max(seats))
		for i := range before {
			fullest = max(fullest, fill(i))
		}
		for i, team := range before {
			// Where skills add up, a small side stands for as many as the largest has seats.
			shift := average(team).Rating * (largest/float64(seats[i]) - 1)
			if s.Algorithm == Elo || s.Algorithm == Glicko2 {
				shift = -missingPlayer * (1 - fill(i)/fullest)
			}
			for j := range team {
				team[j].Rating += shift
			}
		}
	})
}

// rate lets adjust change the ratings as the algorithm sees them. The gains apply to the true ones.
func (s System) rate(teams [][]Rating, ranks []int, adjust func(before [][]Rating)) (outcome, error) {
	if err := cmp.Or(s.Validate(), checkGame(teams, ranks)); err != nil {
		return nil, err
	}
	if s.Algorithm == Custom {
		return func(team int) []Rating { return slices.Clone(teams[team]) }, nil
	}
	before := make([][]Rating, len(teams))
	for i, team := range teams {
		before[i] = s.bounded(team)
	}
	adjust(before)
	updatesOf := s.model().rate(before, ranks)
	return func(team int) []Rating {
		after := slices.Clone(teams[team])
		for i, u := range updatesOf(team) {
			r := &after[i]
			r.Rating += u.gain
			r.Deviation = cmp.Or(u.deviation, r.Deviation)
			r.Volatility = cmp.Or(u.volatility, r.Volatility)
			r.Games = min(r.Games, math.MaxInt-1) + 1
		}
		return after
	}, nil
}

// WinProbability is the chance that team a beats team b, if they do not draw.
// Neither may be empty. Custom knows nothing of its scale, and says one half.
func (s System) WinProbability(a, b []Rating) float64 {
	if m := s.model(); m != nil {
		return m.winProbability(s.bounded(a), s.bounded(b))
	}
	return 0.5
}

// bounded returns the team with its defaults, and within the range in which the
// arithmetic is safe.
func (s System) bounded(team []Rating) []Rating {
	out := make([]Rating, len(team))
	for i, r := range team {
		r = s.Complete(r)
		out[i] = Rating{
			Rating:     clamp(r.Rating, -largest, largest),
			Deviation:  clamp(r.Deviation, smallest, largest),
			Volatility: clamp(r.Volatility, smallest, maxVolatility),
		}
	}
	return out
}

func checkGame(teams [][]Rating, ranks []int) error {
	if len(teams) < 2 {
		return errors.New("a rated game needs two or more teams")
	}
	if len(ranks) != len(teams) {
		return fmt.Errorf("%d teams need %d ranks, not %d", len(teams), len(teams), len(ranks))
	}
	for i, team := range teams {
		if len(team) == 0 {
			return fmt.Errorf("team %d is empty", i)
		}
		for j, r := range team {
			if !finite(r.Rating) || !finite(r.Deviation) || !finite(r.Volatility) || r.Deviation < 0 || r.Volatility < 0 {
				return fmt.Errorf("player %d of team %d: %+v is not finite, or has a negative deviation or volatility", j, i, r)
			}
		}
	}
	return nil
}

// score is 1 for a win, 0.5 for a draw and 0 for a loss.
func score(rank, against int) float64 { return float64(1+cmp.Compare(against, rank)) / 2 }

// average is the one player who stands for a team in a two-player algorithm.
func average(team []Rating) Rating {
	var sum, variance float64
	for _, r := range team {
		sum += r.Rating
		variance += r.Deviation * r.Deviation
	}
	n := float64(len(team))
	return Rating{Rating: sum / n, Deviation: math.Sqrt(variance / n)}
}

func averages(teams [][]Rating) []Rating {
	all := make([]Rating, len(teams))
	for i, team := range teams {
		all[i] = average(team)
	}
	return all
}
