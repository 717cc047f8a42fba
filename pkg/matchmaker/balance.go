package matchmaker

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	// exactTickets is the most tickets whose every split is considered.
	exactTickets = 12
	// swapEffort bounds the improvement of a larger match.
	swapEffort = 50_000
	// balancePackEffort is well above packEffort: Balance has no other
	// candidates to turn to.
	balancePackEffort = 2_000_000
)

// Balance splits tickets into full teams with parties whole, keeping the gap
// between the highest and lowest mean rating of a team small. The gap is the
// least possible for up to 12 tickets; above that, a bounded series of swaps
// narrows it. Teams and their tickets come in the order of the input.
//
// It is an error if the shape or a ticket is invalid, an ID repeats, or the
// parties do not fill the teams exactly.
func Balance(tickets []Ticket, teams, teamSize int) ([][]Ticket, error) {
	if err := (Mode{Teams: teams, TeamSize: teamSize}).Validate(); err != nil {
		return nil, err
	}
	p := newPacker(teams, teamSize)
	parties, players, seen := p.census(), 0, map[string]bool{}
	for _, t := range tickets {
		if err := t.check(teamSize); err != nil {
			return nil, err
		}
		if seen[t.ID] {
			return nil, fmt.Errorf("ticket %q is given twice", t.ID)
		}
		seen[t.ID] = true
		parties[len(t.Players)]++
		players += len(t.Players)
	}
	if players != teams*teamSize {
		return nil, fmt.Errorf("%d teams of %d need %d players, not %d", teams, teamSize, teams*teamSize, players)
	}
	packed := p.pack(parties, parties, balancePackEffort)
	if packed.gaveUp {
		return nil, fmt.Errorf("the search for a way to fit the parties into %d teams of %d reached its limit", teams, teamSize)
	}
	if packed.sizes == nil {
		return nil, fmt.Errorf("the parties do not fit into %d teams of %d without splitting one", teams, teamSize)
	}
	result, _ := split(tickets, packed.sizes, teams, teamSize)
	return result, nil
}

// A party is a ticket being seated.
type party struct {
	index, size int
	// weight is its players' total rating above the match's lowest, scaled.
	// Teams are equally large, so equal weights are equal means.
	weight float64
	team   int
}

// A seating is a split in the making.
type seating struct {
	parties  []party // largest first, then heaviest
	teams    []team
	teamSize int
	steps    int
}

type team struct {
	players int
	weight  float64
}

// split balances tickets that are known to fit as sizes says, and returns the
// steps that took.
func split(tickets []Ticket, sizes []uint8, teams, teamSize int) ([][]Ticket, int) {
	s := seating{parties: weigh(tickets), teams: make([]team, teams), teamSize: teamSize, steps: 4 * len(tickets)}
	switch {
	case teams == 1 || teams == len(tickets):
		s.follow(sizes) // there is only one split
	case len(tickets) <= exactTickets:
		s.seatExactly()
	default:
		if !s.deal() {
			s.follow(sizes)
		}
		s.improve()
	}
	return s.result(tickets), s.steps
}

func weigh(tickets []Ticket) []party {
	parties, lowest := make([]party, len(tickets)), math.Inf(1)
	for i, t := range tickets {
		parties[i] = party{index: i, size: len(t.Players), weight: t.rating(false) / headroom}
		lowest = min(lowest, parties[i].weight)
	}
	for i, p := range parties {
		parties[i].weight = (p.weight - lowest) * float64(p.size)
	}
	slices.SortStableFunc(parties, func(a, b party) int {
		if a.size != b.size {
			return b.size - a.size
		}
		return cmp.Compare(b.weight, a.weight)
	})
	return parties
}

func (s *seating) put(p *party, team int) {
	p.team = team
	s.teams[team].players += p.size
	s.teams[team].weight += p.weight
}

// follow seats the parties as a packing says, whatever their ratings.
func (s *seating) follow(sizes []uint8) {
	clear(s.teams)
	var next [maxTeamSize + 1]uint8 // by size, the first party without a seat
	for i, p := range slices.Backward(s.parties) {
		next[p.size] = uint8(i)
	}
	seated := 0
	for _, size := range sizes {
		s.put(&s.parties[next[size]], seated/s.teamSize)
		next[size]++
		seated += int(size)
	}
}

// result lists the teams in the order of their first tickets.
func (s *seating) result(tickets []Ticket) [][]Ticket {
	var teamOf, count, place [maxPlayers]uint8
	for _, p := range s.parties {
		teamOf[p.index] = uint8(p.team)
		count[p.team]++
	}
	teams := make([][]Ticket, 0, len(s.teams))
	for i, t := range tickets {
		team := teamOf[i]
		if place[team] == 0 {
			teams = append(teams, make([]Ticket, 0, count[team]))
			place[team] = uint8(len(teams))
		}
		teams[place[team]-1] = append(teams[place[team]-1], t)
	}
	return teams
}
