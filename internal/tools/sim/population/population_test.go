package population

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

func generate(t *testing.T, p Population, rules ...matchmaker.Rule) ([]matchmaker.Ticket, game.Mode) {
	t.Helper()
	mode := game.NewMode("m", 2, 5)
	mode.Rules = rules
	crowd, err := p.Generate(nil, mode)
	if err != nil {
		t.Fatal(err)
	}
	return crowd.Tickets, mode
}

func TestTheCrowdIsAsDescribed(t *testing.T) {
	p := Default()
	p.Rate, p.Duration, p.Rating = new(20.0), 1000*time.Second, Bell{new(1500.0), new(100.0)}
	p.Parties, p.Regions = Weights[int]{1: 3, 2: 0, 4: 1}, Weights[string]{"eu": 9, "na": 1}
	tickets, _ := generate(t, p, matchmaker.Rule{Name: "region", Kind: "region"})
	var players, solos, european, sum, squares float64
	for _, ticket := range tickets {
		if len(ticket.Players) == 1 {
			solos++
		}
		for _, player := range ticket.Players {
			players, sum, squares = players+1, sum+player.Rating, squares+(player.Rating-1500)*(player.Rating-1500)
			if player.Attributes["region"] == "eu" {
				european++
			}
		}
	}
	for name, pair := range map[string][2]float64{
		"players": {players, 20_000}, "solos": {solos / float64(len(tickets)), 0.75}, "eu": {european / players, 0.9},
		"mean": {sum / players, 1500}, "spread": {math.Sqrt(squares / players), 100},
	} {
		if math.Abs(pair[0]/pair[1]-1) > 0.03 {
			t.Errorf("%s: got %v, want about %v", name, pair[0], pair[1])
		}
	}
}

func TestDefaultsSuitEveryRuleAndLeaveTheRestAlone(t *testing.T) {
	plain, _ := generate(t, Default())
	limit := matchmaker.Timeline{0: 80}
	for _, rule := range []matchmaker.Rule{
		{Kind: "same"}, {Kind: "overlap"}, {Kind: "region"}, {Kind: "avoid"}, {Kind: "distance", Max: limit}, {Kind: "ping", Max: limit},
		{Kind: "roles", Quota: map[string]int{"tank": 1, "damage": 4}, Until: time.Minute},
	} {
		rule.Name = "x"
		tickets, mode := generate(t, Default(), rule)
		for i, ticket := range tickets {
			if err := mode.Check(ticket); err != nil || ticket.Players[0].Attributes["x"] == nil || ticket.Players[0].Rating != plain[i].Players[0].Rating {
				t.Fatalf("%s: ticket %+v: %v", rule.Kind, ticket, err)
			}
		}
	}
}

func TestPingsAreRoundTripsPlusALastMile(t *testing.T) {
	p := Default()
	p.Regions = Weights[string]{"eu": 0, "na": 1, "moon": 0}
	tickets, _ := generate(t, p, matchmaker.Rule{Name: "pings", Kind: "ping"})
	got := tickets[0].Players[0].Attributes["pings"].(map[string]float64)
	if own := got["na"]; own < 10 || own > 40 || got["eu"] != own+87 || got["moon"] != own+150 {
		t.Errorf("got %v", got)
	}
}

func TestTheSeedDecides(t *testing.T) {
	p, rule := Default(), matchmaker.Rule{Name: "maps", Kind: "overlap"}
	p.Duration = time.Minute
	first, _ := generate(t, p, rule)
	again, _ := generate(t, p, rule)
	p.Seed++
	other, _ := generate(t, p, rule)
	if !cmp.Equal(first, again) || cmp.Equal(first, other) {
		t.Error("the same seed must give the same tickets, and another seed others")
	}
}

func TestAnAttributeMustSuitItsType(t *testing.T) {
	p, mode := Default(), game.NewMode("m", 2, 5)
	p.Attributes = map[string]Attribute{"platform": {Bell: Bell{Mean: new(1.0)}}}
	mode.Rules = []matchmaker.Rule{{Name: "platform", Kind: "same"}}
	if _, err := p.Generate(nil, mode); err == nil || !strings.Contains(err.Error(), "attributes.platform does not suit a text") {
		t.Errorf("got %v", err)
	}
}

func TestANumberMayBeDrawnFromAList(t *testing.T) {
	p, rule := Default(), matchmaker.Rule{Name: "map", Kind: "distance"}
	p.Attributes = map[string]Attribute{"map": {Values: Weights[string]{"1": 1, "2.5": 1}}}
	tickets, mode := generate(t, p, rule)
	drawn := map[any]bool{}
	for _, ticket := range tickets {
		drawn[ticket.Players[0].Attributes["map"]] = true
	}
	if !cmp.Equal(drawn, map[any]bool{1.0: true, 2.5: true}) {
		t.Errorf("drew %v", drawn)
	}
	p.Attributes["map"].Values["docks"] = 1
	if _, err := p.Generate(nil, mode); err == nil || !strings.Contains(err.Error(), `must be numbers, as the attribute is, and not "docks"`) {
		t.Errorf("got %v", err)
	}
}

// evenWeights returns n values that are equally common.
func evenWeights(n int) Weights[string] {
	w := Weights[string]{}
	for i := range n {
		w[fmt.Sprint("p", i)] = 1
	}
	return w
}

func TestPlayersTimesChoicesIsBounded(t *testing.T) {
	p, mode := Default(), game.NewMode("m", 2, 5)
	p.Rate, p.Attributes = new(30.0), map[string]Attribute{"map": {Values: evenWeights(1000)}}
	mode.Rules = []matchmaker.Rule{{Name: "map", Kind: "same"}}
	const want = "57600 players who each draw from 1008 party sizes, regions, roles and values make more draws than the limit of 50000000"
	if _, err := p.Generate(nil, mode); err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func TestRegionsAreBounded(t *testing.T) {
	p := Default()
	p.Regions = evenWeights(100)
	if err := p.Validate(); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	p.Regions = evenWeights(101)
	if err := p.Validate(); err == nil || err.Error() != "regions must be at most 100, not 101" {
		t.Errorf("got %v", err)
	}
}

func TestADrawKeepsOnlyWhatItPicked(t *testing.T) {
	if picked := evenWeights(1000).draw(rand.New(rand.NewPCG(1, 1)), 2); cap(picked) != 2 {
		t.Errorf("it keeps room for %d values", cap(picked))
	}
}
