package population

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

const (
	// A ping, in milliseconds, is the round trip between two regions and a player's own last mile.
	unknownRoundTrip            = 150
	leastLastMile, mostLastMile = 10, 40
	// recentPlayers is how many of the latest players an avoider chooses from.
	recentPlayers = 100
)

// An attributeSource draws the values of one attribute. party is called once for
// each ticket, and the function that it returns once for each of that ticket's
// players.
type attributeSource struct {
	attribute string
	choices   int // how many a draw goes through
	party     func(home string) (player func() any)
}

func constant(value any) func() any { return func() any { return value } }

// addSource makes players carry an attribute that a rule reads, unless they
// already do, and returns a description of its values. Each source has its own
// random generator, so that adding a rule to a mode leaves the rest of the crowd
// as it was.
func (g *generator) addSource(name string, rule matchmaker.Rule, mode *game.Mode) (about string, err error) {
	_, typ := rule.Reads()
	declared := g.declared[name]
	typ = cmp.Or(declared.Type, typ)
	if slices.ContainsFunc(g.sources, func(t attributeSource) bool { return t.attribute == name }) {
		return "", nil
	}
	hash := fnv.New64a()
	hash.Write([]byte(name))
	rng := rand.New(rand.NewPCG(g.Seed, hash.Sum64()))
	a, described := g.Attributes[name]
	if isNumber := typ == matchmaker.Number; described && (typ == matchmaker.Table || !isNumber && a.Values == nil || (a.Values != nil && a.Bell != Bell{})) {
		return "", fmt.Errorf("the population's attributes.%s does not suit a %s: a text or a list takes values, a number takes values or else mean and spread, and pings follow from regions", name, typ)
	}

	t := attributeSource{attribute: name, choices: max(1, len(a.Values))}
	switch {
	case typ == matchmaker.Table:
		about, t.party = "from "+g.Regions.String(), g.pings(rng)
		t.choices = len(g.Regions)
	case rule.Kind == "region" && !described:
		about, t.party = g.Regions.String(), func(home string) func() any { return constant(home) }
	case rule.Kind == "roles" && !described:
		about, t.party = g.roles(rng, seatsByRole(mode))
		t.choices = max(len(g.Roles), len(seatsByRole(mode)))
	case rule.Kind == "side" && !described:
		about, t.party = g.sides(rng, mode.Sides)
	case rule.Kind == "avoid" && !described:
		about, t.party = fmt.Sprintf("%.3g%% avoid someone", 100*g.Avoiders), g.avoided(rng)
	case typ == matchmaker.Number && a.Values != nil:
		about = a.Values.String()
		t.party, err = listedNumbers(rng, name, a.Values)
		if err != nil {
			return "", err
		}
	case typ == matchmaker.Number:
		about, t.party = numbers(rng, a, declared, rule, mode)
	case typ == matchmaker.List:
		values := or(a.Values, likelyValues(declared, rule, mode, Weights[string]{"a": 1, "b": 1, "c": 1, "d": 1, "e": 1, "f": 1}))
		pick := cmp.Or(a.Pick, (len(values)+1)/2)
		about, t.choices = fmt.Sprintf("%d of %s", pick, values), max(t.choices, len(values)/6)
		t.party = func(string) func() any { return constant(values.draw(rng, pick)) }
	default:
		values := or(a.Values, likelyValues(declared, rule, mode, Weights[string]{"a": 60, "b": 40}))
		about, t.choices = values.String(), max(t.choices, len(values)/2)
		t.party = func(string) func() any { return constant(values.draw(rng, 1)[0]) }
	}
	if shared := t.party; rule.Kind == "different" || rule.Kind == "total" { // each player draws their own value
		t.party = func(home string) func() any { return func() any { return shared(home)() } }
	}
	g.sources = append(g.sources, t)
	return name + " " + about, nil
}

// listedNumbers draws from a few numbers, for a rule that needs them to be equal or to add up exactly.
func listedNumbers(rng *rand.Rand, name string, values Weights[string]) (func(string) func() any, error) {
	numbers := map[string]float64{}
	for _, text := range keys(values) {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || !(math.Abs(number) <= largest) {
			return nil, fmt.Errorf("the population's attributes.%s.values must be numbers, as the attribute is, and not %q", name, text)
		}
		numbers[text] = number
	}
	return func(string) func() any { return constant(numbers[values.draw(rng, 1)[0]]) }, nil
}

// numbers draws within the attribute's bounds. Unless the population says otherwise, they are on the
// scale of the rule's limit.
func numbers(rng *rand.Rand, a Attribute, declared game.Attribute, rule matchmaker.Rule, mode *game.Mode) (string, func(string) func() any) {
	limit := cmp.Or(min(max(rule.Max.At(math.MaxInt64), rule.Min.At(0)), largest), 1)
	mean, spread, low, high := 3*limit, limit, *cmp.Or(declared.Min, new(-largest*10)), *cmp.Or(declared.Max, new(largest*10))
	switch {
	case declared.Min != nil && declared.Max != nil:
		mean, spread = low/2+high/2, high/6-low/6
	case rule.Kind == "total":
		players := mode.Seats()
		if rule.Per == "team" || len(mode.Sides) > 0 {
			players = slices.Max(mode.TeamSizes())
		}
		mean, spread, low = limit/float64(players), limit/float64(players)/3, max(low, 0)
	}
	mean, spread = a.or(mean, spread)
	return fmt.Sprintf("%g ± %g", mean, spread), func(string) func() any { return constant(min(max(mean+spread*rng.NormFloat64(), low), high)) }
}

// likelyValues returns the declared values, or else made-up ones that let the rule be met.
func likelyValues(declared game.Attribute, rule matchmaker.Rule, mode *game.Mode, usual Weights[string]) Weights[string] {
	values := Weights[string]{}
	switch {
	case declared.Values != nil:
		for _, value := range *declared.Values {
			values[value] = 1
		}
	case rule.Kind == "different":
		for i := range 3 * mode.Seats() {
			values[fmt.Sprint("v", i)] = 1
		}
	case rule.Value != "":
		values = Weights[string]{"not " + rule.Value: 3, rule.Value: 1}
	default:
		return usual
	}
	return values
}

// sides has parties choose as the seats need. Those too large for their choice are refused, as they would be.
func (g *generator) sides(rng *rand.Rand, sides []matchmaker.Side) (string, func(string) func() any) {
	needed := Weights[string]{}
	for _, side := range sides {
		needed[side.Name] = float64(side.Size * max(side.Count, 1))
	}
	return fmt.Sprintf("%s; %.3g%% take any", needed, 100*g.Fill), func(string) func() any {
		if rng.Float64() < g.Fill {
			return constant([]string{})
		}
		return constant(needed.draw(rng, 1))
	}
}

func seatsByRole(mode *game.Mode) map[string]int {
	if quota := mode.Roles(); quota != nil {
		return quota
	}
	seats := map[string]int{}
	for team := range mode.TeamSizes() {
		for role, n := range mode.RolesOf(team) {
			seats[role] += n
		}
	}
	return seats
}

func or(w, otherwise Weights[string]) Weights[string] {
	if w == nil {
		return otherwise
	}
	return w
}

// pings gives players of the same home and last mile one table, so that memory does not
// grow with players times regions.
func (g *generator) pings(rng *rand.Rand) func(string) func() any {
	type origin struct {
		home     string
		lastMile float64
	}
	tables := map[origin]map[string]float64{}
	return func(home string) func() any {
		return func() any {
			lastMile := float64(leastLastMile + rng.IntN(mostLastMile-leastLastMile+1))
			if pings := tables[origin{home, lastMile}]; pings != nil {
				return pings
			}
			pings := make(map[string]float64, len(g.Regions))
			tables[origin{home, lastMile}] = pings
			for region := range g.Regions {
				pings[region] = lastMile + g.roundTrip(home, region)
			}
			return pings
		}
	}
}

func (p *Population) roundTrip(from, to string) float64 {
	if ms, ok := p.RoundTrips[from][to]; ok || from == to {
		return ms
	}
	if ms, ok := p.RoundTrips[to][from]; ok {
		return ms
	}
	return unknownRoundTrip
}

// roles gives each player a first and a second choice, or "fill". Unless the
// population says otherwise, roles are as popular as the quota needs.
func (g *generator) roles(rng *rand.Rand, quota map[string]int) (string, func(string) func() any) {
	needed := Weights[string]{}
	for role, seats := range quota {
		needed[role] = float64(seats)
	}
	roles := or(g.Roles, needed)
	player := func() any {
		if rng.Float64() < g.Fill {
			return []string{"fill"}
		}
		return roles.draw(rng, min(2, max(1, len(roles)-1)))
	}
	return fmt.Sprintf("%s; %.3g%% fill", roles, 100*g.Fill), func(string) func() any { return player }
}

func (g *generator) avoided(rng *rand.Rand) func(string) func() any {
	player := func() any {
		if g.players == 0 || rng.Float64() >= g.Avoiders {
			return []string{}
		}
		return []string{g.playerID(g.players - 1 - rng.IntN(min(recentPlayers, g.players)))}
	}
	return func(string) func() any { return player }
}

// CheckAttributes returns an error if the population describes an attribute
// that none of the configs declares, which is probably a typo.
func (p *Population) CheckAttributes(configs ...game.Config) error {
	for _, name := range keys(p.Attributes) {
		if !slices.ContainsFunc(configs, func(c game.Config) bool { _, ok := c.Attributes[name]; return ok }) {
			return &game.FieldError{Path: "attributes." + name, Problem: "is not declared in the config"}
		}
	}
	return nil
}
