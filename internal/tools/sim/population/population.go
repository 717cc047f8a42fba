// Package population generates the tickets of a simulation. Parties arrive as a
// Poisson process, with normally distributed ratings and with whichever
// attributes the mode's rules read. The same [Population] and modes give the same
// tickets.
package population

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/foyer/foyer/internal/tools/sim"
	"github.com/foyer/foyer/pkg/game"
)

// largest bounds every number, and so keeps sums of them finite.
const largest = 1e9

// maxRegions is as many as a cluster lets a player have pings to.
const maxRegions = 100

// Population is who queues. What is nil follows from the mode.
type Population struct {
	Seed uint64 `yaml:"seed"`
	// Rate is the players who arrive each second, at random, for Duration.
	Rate     *float64      `yaml:"rate"`
	Duration time.Duration `yaml:"duration"`
	Rating   Bell          `yaml:"rating"`
	// Parties weighs tickets by their number of players.
	Parties Weights[int] `yaml:"parties"`
	// NoFill is the share of tickets that refuse strangers, where they may.
	NoFill  float64         `yaml:"noFill"`
	Regions Weights[string] `yaml:"regions"`
	// RoundTrips are the milliseconds between two regions, in either order.
	RoundTrips map[string]map[string]float64 `yaml:"roundTrips"`
	Roles      Weights[string]               `yaml:"roles"`
	// Fill is the share of players who take any role.
	Fill float64 `yaml:"fill"`
	// Avoiders is the share of players who avoid someone who queued lately.
	Avoiders   float64              `yaml:"avoiders"`
	Attributes map[string]Attribute `yaml:"attributes"`
	// MultiMode is the share of tickets that wait in all the simulated modes that take them.
	MultiMode   float64 `yaml:"multiMode"`
	sim.Answers `yaml:",inline"`
	sim.Games   `yaml:",inline"`
}

// Bell is a normal distribution. Spread is its standard deviation.
type Bell struct {
	Mean   *float64 `yaml:"mean"`
	Spread *float64 `yaml:"spread"`
}

// Attribute says how a party draws the value that its players share.
type Attribute struct {
	Values Weights[string]  `yaml:"values"` // of a text, a list or a number
	Pick   int              `yaml:"pick"`   // the length of a list; 0 is half the values
	Bell   `yaml:",inline"` // of a number
}

// Default returns the population of an empty file.
func Default() Population {
	return Population{
		Seed: 1, Duration: 30 * time.Minute, NoFill: 0.05, Fill: 0.2, Avoiders: 0.05,
		Regions: Weights[string]{"eu": 40, "na": 35, "asia": 25},
		// Medians from West Europe, East US and Southeast Asia in Microsoft's
		// "Azure network round-trip latency statistics" (CC BY 4.0).
		RoundTrips: map[string]map[string]float64{"eu": {"na": 87, "asia": 174}, "na": {"asia": 235}},
		Answers:    sim.Answers{Declines: 0.005, Ignores: 0.005, Quickest: time.Second, Slowest: 5 * time.Second},
		Games:      sim.Games{Length: 10 * time.Minute, Leavers: 0.05},
	}
}

// Validate returns a [*game.FieldError] for the first bad setting.
func (p *Population) Validate() error {
	errs := []error{
		optional("rate", p.Rate, 0.001, 100_000),
		within("duration", p.Duration, time.Second, 30*24*time.Hour),
		p.Rating.validate("rating"),
		p.Parties.validate("parties"),
		p.Regions.validate("regions"),
		p.Roles.validate("roles"),
		within("noFill", p.NoFill, 0, 1),
		within("fill", p.Fill, 0, 1),
		within("avoiders", p.Avoiders, 0, 1),
		within("multiMode", p.MultiMode, 0, 1),
		within("leavers", p.Leavers, 0, 1),
		within("gameLength", p.Length, time.Second, 24*time.Hour),
		within("ignores", p.Ignores, 0, 1),
		within("declines", p.Declines, 0, 1),
		within("quickestAnswer", p.Quickest, 0, time.Hour),
		within("slowestAnswer", p.Slowest, p.Quickest, time.Hour),
	}
	if len(p.Regions) > maxRegions {
		errs = append(errs, &game.FieldError{Path: "regions", Problem: fmt.Sprintf("must be at most %d, not %d", maxRegions, len(p.Regions))})
	}
	for _, size := range keys(p.Parties) {
		if size < 1 || size > 200 {
			errs = append(errs, &game.FieldError{Path: "parties", Problem: fmt.Sprintf("must have sizes from 1 to 200, not %d", size)})
		}
	}
	for _, from := range keys(p.RoundTrips) {
		for _, to := range keys(p.RoundTrips[from]) {
			errs = append(errs, within("roundTrips."+from+"."+to, p.RoundTrips[from][to], 0, 10_000))
		}
	}
	for _, name := range keys(p.Attributes) {
		a, path := p.Attributes[name], "attributes."+name
		errs = append(errs, a.Values.validate(path+".values"), within(path+".pick", a.Pick, 0, len(a.Values)), a.validate(path))
	}
	return cmp.Or(errs...)
}

func (b Bell) validate(path string) error {
	return cmp.Or(optional(path+".mean", b.Mean, -largest, largest), optional(path+".spread", b.Spread, 0, largest))
}

// or returns the mean and the spread, or these where they are not set.
func (b Bell) or(mean, spread float64) (float64, float64) {
	return *cmp.Or(b.Mean, &mean), *cmp.Or(b.Spread, &spread)
}

func within[T cmp.Ordered](path string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return &game.FieldError{Path: path, Problem: fmt.Sprintf("must be from %v to %v, not %v", least, most, value)}
}

func optional(path string, value *float64, least, most float64) error {
	if value == nil {
		return nil
	}
	return within(path, *value, least, most)
}

func keys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
