package rating

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func eachAlgorithm(t *testing.T, test func(*testing.T, System)) {
	for _, algorithm := range []string{OpenSkill, Elo, Glicko2, TrueSkill, EloMMR} {
		t.Run(algorithm, func(t *testing.T) { test(t, System{Algorithm: algorithm, Initial: 1000}) })
	}
}

func equalTeams(teams, size int, r Rating) [][]Rating {
	return slices.Repeat([][]Rating{slices.Repeat([]Rating{r}, size)}, teams)
}

func expectSound(t *testing.T, s System, teams [][]Rating) {
	t.Helper()
	for _, r := range slices.Concat(teams...) {
		if !finite(r.Rating) || !finite(r.Deviation) || !finite(r.Volatility) || r.Games < 1 || (s.Algorithm != Elo && r.Deviation <= 0) {
			t.Fatalf("%+v gives %+v", s, r)
		}
	}
}

func TestBetterPlacesGainMore(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, s System) {
		for _, shape := range [][2]int{{2, 1}, {2, 100}, {4, 3}, {100, 1}} {
			ranks := rand.New(rand.NewPCG(1, 1)).Perm(shape[0])
			teams := equalTeams(shape[0], shape[1], Rating{Rating: 1000, Games: 6})
			byPlace := make([]float64, len(ranks))
			for i, team := range rate(t, s, teams, ranks...) {
				byPlace[ranks[i]] = team[0].Rating
				if team[0].Games != 7 || team[0] != team[len(team)-1] || teams[i][0].Games != 6 {
					t.Errorf("%v: %+v became %+v", shape, teams[i], team)
				}
			}
			slices.Reverse(byPlace)
			if !slices.IsSorted(byPlace) || byPlace[0] >= 1000 || byPlace[len(byPlace)-1] <= 1000 {
				t.Errorf("%v: from last to first %v", shape, byPlace)
			}
		}
	})
}

func TestAmongEqualsABetterPlaceNeverGainsLess(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, s System) {
		random := rand.New(rand.NewPCG(4, 4))
		for range 400 {
			ranks := make([]int, 2+random.IntN([]int{4, 12, 60}[random.IntN(3)]))
			places := 1 + random.IntN(len(ranks))
			for i := range ranks {
				ranks[i] = min(random.IntN(places), random.IntN(places))
			}
			after := rate(t, s, equalTeams(len(ranks), 1+random.IntN(3), Rating{Rating: 1000}), ranks...)
			for i := range ranks {
				for j := range ranks {
					lead := after[i][0].Rating - after[j][0].Rating
					if ranks[i] < ranks[j] && lead < -1e-9 || ranks[i] == ranks[j] && s.Algorithm != TrueSkill && math.Abs(lead) > 1e-9 {
						t.Fatalf("with the ranks %v, team %d gains %v more than team %d", ranks, i, lead, j)
					}
				}
			}
		}
	})
}

func TestLeaversReplacedAndSparedPlayers(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, s System) {
		r := s.Complete(Rating{Rating: 1000})
		plain := rate(t, s, equalTeams(2, 2, r), 0, 1)
		win, loss, spared := plain[0][0], plain[1][0], r
		spared.Games = 1
		got, err := s.RateGame([][]Player{
			{{Rating: r, Left: true, Replaced: true, Spared: true}, {Rating: r}, {Rating: r, Spared: true}},
			{{Rating: r, Replaced: true}},
			{{Rating: r, Spared: true}, {Rating: r, Replaced: true}, {Rating: r}},
		}, nil, []int{5, 0, 9})
		if want := [][]Rating{{loss, win, win}, nil, {spared, loss, loss}}; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	})
}

func TestADrawBringsRatingsTogether(t *testing.T) {
	test := func(t *testing.T, s System) {
		after := rate(t, s, [][]Rating{{{Rating: 1200}}, {{Rating: 900}}}, 0, 0)
		if a, b := after[0][0], after[1][0]; a.Rating >= 1200 || b.Rating <= 900 || a.Rating < b.Rating || a.Deviation > s.deviation() {
			t.Errorf("got %+v", after)
		}
	}
	eachAlgorithm(t, test)
	test(t, System{Algorithm: TrueSkill, Initial: 1000, DrawProbability: new(0.0)})
}

func TestAnImpossibleDrawIsTheLimitOfRareOnes(t *testing.T) {
	teams := [][]Rating{{{Rating: 30}}, {{Rating: 20}}, {{Rating: 24}}}
	never := rate(t, System{Algorithm: TrueSkill, Initial: 25, DrawProbability: new(0.0)}, teams, 0, 0, 1)
	rare := rate(t, System{Algorithm: TrueSkill, Initial: 25, DrawProbability: new(0.001)}, teams, 0, 0, 1)
	for i := range teams {
		near(t, "rating", never[i][0].Rating, rare[i][0].Rating, 0.01)
		near(t, "deviation", never[i][0].Deviation, rare[i][0].Deviation, 0.01)
	}
}

func TestAHugeUpsetMovesBothTheRightWay(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, s System) {
		s.Initial = 25 // which makes 3,400 points some 570 deviations
		for _, favourite := range []int{0, 1} {
			after := rate(t, s, [][]Rating{{{Rating: 100, Deviation: 0.5}}, {{Rating: 3500, Deviation: 0.5}}}, 0, favourite)
			expectSound(t, s, after)
			if low, high := after[0][0].Rating, after[1][0].Rating; low <= 100 || high >= 3500 || low > high {
				t.Errorf("got %+v", after)
			}
		}
	})
}

func TestStreaksAtHighVolatilityStayOnTheScale(t *testing.T) {
	s, random := System{Algorithm: Glicko2, Tau: new(1.2)}, rand.New(rand.NewPCG(2, 2))
	teams := equalTeams(2, 1, Rating{Rating: 1500, Volatility: 0.9})
	for streak := range 500 {
		for range 1 + random.IntN(80) {
			teams = rate(t, s, teams, streak%2, 1-streak%2)
			expectSound(t, s, teams)
			near(t, "rating", teams[0][0].Rating, 1500, 3000)
		}
	}
}

func TestFiniteRatingsStayFinite(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, s System) {
		random := rand.New(rand.NewPCG(3, 3))
		pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
		size := func() float64 { return pick(0, 5e-324, 1e-300, 1e-6, 0.06, 1, 350, 5000, 1e9, 1e308, math.MaxFloat64) }
		for range 1000 {
			s.Initial = size() * pick(1, -1)
			if s.Algorithm != Elo {
				s.Deviation, s.Tau = pick(0, smallest, largest), new(pick(0, 1e-300, smallest, 0.5, 10))
			}
			if s.Algorithm == TrueSkill {
				s.Beta, s.DrawProbability = pick(0, smallest, largest), new(pick(0, 1e-300, 0.1, 0.99))
			}
			teams := make([][]Rating, int(pick(2, 2, 2, 2, 2, 3, 3, 4, 8, 100)))
			ranks := make([]int, len(teams))
			for i := range teams {
				ranks[i] = random.IntN(len(teams))
				for range min(int(pick(1, 1, 1, 2, 100)), 200/len(teams)) {
					teams[i] = append(teams[i], Rating{Rating: size() * pick(1, -1), Deviation: size(), Volatility: size(), Games: math.MaxInt})
				}
			}
			expectSound(t, s, rate(t, s, teams, ranks...))
			near(t, "probability", s.WinProbability(teams[0], teams[1]), 0.5, 0.5)
		}
	})
}

func TestCustomChangesNothing(t *testing.T) {
	teams := [][]Rating{{{Rating: 3, Games: 2}}, {{Rating: -4, Deviation: 1}}}
	if after := rate(t, System{Algorithm: Custom}, teams, 1, 0); !reflect.DeepEqual(after, teams) {
		t.Errorf("got %+v", after)
	}
}

func TestComplete(t *testing.T) {
	for s, want := range map[System]Rating{
		{Algorithm: OpenSkill, Initial: 1500}: {Deviation: 500},
		{Algorithm: OpenSkill}:                {Deviation: 1000.0 / 3},
		{Algorithm: TrueSkill, Initial: -50}:  {Deviation: 1000.0 / 3},
		{Algorithm: TrueSkill, Deviation: 9}:  {Deviation: 9},
		{Algorithm: Glicko2, Initial: 1000}:   {Deviation: 350, Volatility: 0.06},
		{Algorithm: Elo, Initial: 1000}:       {},
		{Algorithm: Custom, Initial: 1000}:    {},
	} {
		if got := s.Complete(Rating{}); got != want {
			t.Errorf("%+v: got %+v, want %+v", s, got, want)
		}
	}
}

func TestValidateNamesTheSetting(t *testing.T) {
	for s, want := range map[System]string{
		{Algorithm: "Elo"}:                                "algorithm",
		{Algorithm: Elo, Initial: math.Inf(1)}:            "initial",
		{Algorithm: Elo, Deviation: 1}:                    "deviation",
		{Algorithm: Elo, K: -1}:                           "k",
		{Algorithm: OpenSkill, K: 16}:                     "k",
		{Algorithm: OpenSkill, Beta: math.NaN()}:          "beta",
		{Algorithm: OpenSkill, Kappa: 2}:                  "kappa",
		{Algorithm: Custom, Tau: new(0.0)}:                "tau",
		{Algorithm: TrueSkill, DrawProbability: new(1.0)}: "drawProbability",
	} {
		if bad, ok := errors.AsType[*FieldError](s.Validate()); !ok || bad.Path != want {
			t.Errorf("%+v: got %v, want an error for %s", s, bad, want)
		}
	}
}

func TestRateRefusesWhatIsNoGame(t *testing.T) {
	for want, teams := range map[string][][]Rating{
		"a rated game needs two or more teams": {{{}}},
		"3 teams need 3 ranks, not 2":          {{{}}, {{}}, {{}}},
		"team 1 is empty":                      {{{}}, {}},
	} {
		if _, err := (System{Algorithm: Elo}).Rate(teams, []int{0, 1}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := (System{Algorithm: Elo}).Rate([][]Rating{{{Rating: math.NaN()}}, {{}}}, []int{0, 1}); err == nil {
		t.Error("NaN was rated")
	}
}

func TestEveryAlgorithmSeesAShortTeamAndNotASmallSide(t *testing.T) {
	team := func(n int) []Player {
		return slices.Repeat([]Player{{Rating: Rating{Rating: 1000, Deviation: 100}}}, n)
	}
	for _, algorithm := range []string{OpenSkill, TrueSkill, Elo, Glicko2, EloMMR} {
		// stakes returns what a player of the larger team gains by a win, over what they lose by a loss.
		stakes := func(seats []int) float64 {
			s, teams := System{Algorithm: algorithm, Initial: 1000}, [][]Player{team(3), team(2)}
			won, wonErr := s.RateGame(teams, seats, []int{0, 1})
			lost, lostErr := s.RateGame(teams, seats, []int{1, 0})
			if wonErr != nil || lostErr != nil {
				t.Fatal(wonErr, lostErr)
			}
			return (won[0][0].Rating - 1000) / (1000 - lost[0][0].Rating)
		}
		if short, sides := stakes(nil), stakes([]int{3, 2}); short > 0.25 || math.Abs(sides-1) > 1e-6 {
			t.Errorf("%s: the stakes are %.2f against a short team, and %.2f against a small side", algorithm, short, sides)
		}
	}
}
