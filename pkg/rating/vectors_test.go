package rating

import (
	"encoding/json"
	"math"
	"os"
	"testing"
)

// vectors reads one algorithm's cases from testdata/vectors.json.
func vectors[T any](t *testing.T, algorithm string) []T {
	t.Helper()
	data, err := os.ReadFile("testdata/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	var file map[string]json.RawMessage
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	var section struct{ Cases []T }
	if err := json.Unmarshal(file[algorithm], &section); err != nil || len(section.Cases) == 0 {
		t.Fatalf("no cases for %s: %v", algorithm, err)
	}
	return section.Cases
}

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if off := math.Abs(got - want); math.IsNaN(off) || off > tolerance {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func rate(t *testing.T, s System, teams [][]Rating, ranks ...int) [][]Rating {
	t.Helper()
	after, err := s.Rate(teams, ranks)
	if err != nil {
		t.Fatal(err)
	}
	return after
}

func TestEloVectors(t *testing.T) {
	for _, c := range vectors[struct {
		Name     string
		Params   struct{ K float64 }
		A, B     float64
		Score    float64 `json:"score_a"`
		Expected map[string]float64
	}](t, Elo) {
		s, teams := System{Algorithm: Elo, K: c.Params.K}, [][]Rating{{{Rating: c.A}}, {{Rating: c.B}}}
		after := rate(t, s, teams, 1, int(2*c.Score))
		near(t, c.Name, after[0][0].Rating, c.Expected["a"], 1e-9)
		near(t, c.Name, after[1][0].Rating, c.Expected["b"], 1e-9)
		near(t, c.Name, s.WinProbability(teams[0], teams[1]), c.Expected["expected_score_a"], 1e-9)
	}
}

type glickoVector struct{ Rating, RD, Volatility float64 }

func (v glickoVector) rating() Rating {
	return Rating{Rating: v.Rating, Deviation: v.RD, Volatility: v.Volatility}
}

func TestGlicko2Vectors(t *testing.T) {
	for _, c := range vectors[struct {
		Name   string
		Params struct{ Tau float64 }
		Player glickoVector
		Games  []struct {
			Opponent glickoVector
			Score    float64
		}
		Expected struct {
			Player, Opponent glickoVector
			Win              float64 `json:"player_win_probability_before"`
		}
	}](t, Glicko2) {
		expect := func(got Rating, want glickoVector) {
			near(t, c.Name, got.Rating, want.Rating, 1e-3)
			near(t, c.Name, got.Deviation, want.RD, 1e-3)
			near(t, c.Name, got.Volatility, want.Volatility, 1e-6)
		}
		s := System{Algorithm: Glicko2, Tau: &c.Params.Tau}
		if len(c.Games) == 1 {
			teams := [][]Rating{{c.Player.rating()}, {c.Games[0].Opponent.rating()}}
			after := rate(t, s, teams, 1, int(2*c.Games[0].Score))
			expect(after[0][0], c.Expected.Player)
			expect(after[1][0], c.Expected.Opponent)
			near(t, c.Name, s.WinProbability(teams[0], teams[1]), c.Expected.Win, 1e-6)
			continue
		}
		// Rate makes periods of one game, so the others are given to the step below it.
		var e evidence
		for _, game := range c.Games {
			e.add(c.Player.Rating, game.Opponent.rating(), game.Score, 1)
		}
		step := glicko2{deviation: 350, tau: c.Params.Tau}.period(c.Player.rating(), e)
		expect(Rating{Rating: c.Player.Rating + step.gain, Deviation: step.deviation, Volatility: step.volatility}, c.Expected.Player)
	}
}

func TestGaussianVectors(t *testing.T) {
	for algorithm, tolerance := range map[string]float64{TrueSkill: 1e-4, OpenSkill: 1e-9} {
		for _, c := range vectors[struct {
			Name   string
			Params struct {
				Mu, Sigma, Beta, Tau, Kappa float64
				Draw                        *float64 `json:"draw_probability"`
			}
			Teams, Expected [][]struct{ Mu, Sigma float64 }
			Ranks           []int
			Win             []float64 `json:"predict_win_before"`
		}](t, algorithm) {
			p, name := c.Params, algorithm+" "+c.Name
			s := System{Algorithm: algorithm, Initial: p.Mu, Deviation: p.Sigma, Beta: p.Beta, Tau: &p.Tau, Kappa: p.Kappa, DrawProbability: p.Draw}
			teams := make([][]Rating, len(c.Teams))
			for i, team := range c.Teams {
				for _, r := range team {
					teams[i] = append(teams[i], Rating{Rating: r.Mu, Deviation: r.Sigma})
				}
			}
			for i, team := range rate(t, s, teams, c.Ranks...) {
				for j, r := range team {
					near(t, name, r.Rating, c.Expected[i][j].Mu, tolerance)
					near(t, name, r.Deviation, c.Expected[i][j].Sigma, tolerance)
				}
			}
			if len(c.Win) == 2 {
				near(t, name, s.WinProbability(teams[0], teams[1]), c.Win[0], tolerance)
			}
		}
	}
}
