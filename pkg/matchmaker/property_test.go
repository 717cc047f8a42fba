package matchmaker_test

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

// seeded names the seed of a failure.
type seeded struct {
	*testing.T
	seed int
}

func (s seeded) Fatalf(format string, args ...any) {
	s.Helper()
	s.T.Fatalf("seed %d: %s", s.seed, fmt.Sprintf(format, args...))
}

// take checks the matches, and removes their tickets from those waiting.
func take(t failer, m mm.Mode, waiting map[string]mm.Ticket, now time.Time, matches ...mm.Match) {
	t.Helper()
	for _, match := range matches {
		checkMatch(t, m, match, now)
		for _, ticket := range whole(match.Teams) {
			if !reflect.DeepEqual(ticket, waiting[ticket.ID]) {
				t.Fatalf("%s is matched twice, or not as it was queued", ticket.ID)
			}
			delete(waiting, ticket.ID)
		}
	}
}

func TestEveryMatchIsValidAndRepeatable(t *testing.T) {
	shapes := [][2]int{{2, 1}, {2, 2}, {2, 5}, {1, 4}, {3, 3}, {4, 3}, {8, 1}, {2, 8}, {6, 4}}
	for _, search := range []string{"oldest", "tightest"} {
		t.Run(search, func(t *testing.T) {
			t.Parallel()
			matched := 0
			for seed := range scaled(72) {
				shape, t := shapes[seed%len(shapes)], seeded{t, seed}
				w := newWorld(seed, shape[0], shape[1])
				w.vary()
				w.mode.Search = search
				q, twin, waiting := newQueue(t, w.mode), newQueue(t, w.mode), map[string]mm.Ticket{}
				for now := 0.0; now < 48; now += 4 {
					for range w.IntN(2 + shape[0]*shape[1]/2) {
						ticket := w.ticket(now-float64(w.IntN(10)), 5)
						waiting[ticket.ID] = ticket
						add(t, q, ticket)
						add(t, twin, ticket)
					}
					gone, budget := fmt.Sprint("t", w.IntN(w.tickets+1)), oneOf(w, 0, 200)
					q.Remove(gone)
					twin.Remove(gone)
					delete(waiting, gone)
					matches, _ := drain(q, at(now), budget)
					again, _ := drain(twin, at(now), budget)
					take(t, w.mode, waiting, at(now), matches...)
					if !reflect.DeepEqual(matches, again) || q.Len() != len(waiting) {
						t.Fatalf("got %q, then %q; %d wait, want %d", lineups(matches), lineups(again), q.Len(), len(waiting))
					}
					matched += len(matches)
				}
			}
			if matched < scaled(200) {
				t.Errorf("only %d matches", matched)
			}
		})
	}
}

func TestEveryRuleWorksInLargeMatches(t *testing.T) {
	for _, shape := range [][2]int{{25, 4}, {2, 100}, {100, 2}, {1, 100}, {20, 10}} {
		for _, kinds := range append(slices.Collect(slices.Chunk(ruleKinds, 1)), []string{"roles", "parity", "ping", "overlap"}) {
			t.Run(fmt.Sprint(shape, kinds), func(t *testing.T) {
				t.Parallel()
				w := newWorld(1, shape[0], shape[1])
				for _, kind := range kinds {
					w.addRule(kind, 0)
				}
				q, waiting := newQueue(t, w.mode), map[string]mm.Ticket{}
				for range 3 * shape[0] * shape[1] {
					ticket := w.ticket(0, 4)
					waiting[ticket.ID] = ticket
					add(t, q, ticket)
				}
				var matches []mm.Match
				for calls := 0; len(matches) == 0; calls++ {
					matches, _ = q.Search(at(20), 1)
					if calls == 20 {
						t.Fatal("no match")
					}
				}
				take(t, w.mode, waiting, at(20), matches...)
			})
		}
	}
}

// leastRanks tries every way to give a team its roles. It is -1 when none works.
func (j judge) leastRanks(team []mm.Ticket) int { return j.leastRanksOn(0, team) }

func (j judge) leastRanksOn(number int, team []mm.Ticket) int {
	r, hasRoles := j.rolesOf(number)
	if !hasRoles {
		return 0
	}
	free := maps.Clone(r.Quota)
	roles := slices.Collect(maps.Keys(free))
	var cast func(t, p int) int
	cast = func(t, p int) int {
		if t == len(team) {
			return 0
		}
		if p == len(team[t].Players) {
			return cast(t+1, 0)
		}
		best := -1
		for _, role := range roles {
			if rank := j.rank(r, team[t], team[t].Players[p], role); rank >= 0 && free[role] > 0 {
				free[role]--
				if rest := cast(t, p+1); rest >= 0 && (best < 0 || rank+rest < best) {
					best = rank + rest
				}
				free[role]++
			}
		}
		return best
	}
	return cast(0, 0)
}

// merit ranks a split: few teams, then even head-counts, then a small gap.
func (j judge) merit(teams [][]mm.Ticket) float64 {
	fewest, most := j.TeamSize, 0
	for _, team := range teams {
		if !team[0].NoFill {
			fewest, most = min(fewest, j.seats(team...)), max(most, j.seats(team...))
		}
	}
	return 1e6*float64(len(teams)) + 1e4*float64(max(most-fewest, 0)) + j.gap(teams)
}

// bestSplit tries every split. It returns the merit of the best, or +Inf if there
// is none or the best is below minQuality.
func (j judge) bestSplit(anchor mm.Ticket, tickets []mm.Ticket) float64 {
	best, good, lenient := math.Inf(1), false, j
	lenient.MinQuality = nil
	var seat func(teams [][]mm.Ticket, rest []mm.Ticket)
	seat = func(teams [][]mm.Ticket, rest []mm.Ticket) {
		if len(rest) == 0 {
			if j.merit(teams) < best && j.anchors(anchor, teams) && lenient.teams(teams) == "" &&
				every(teams, func(team []mm.Ticket) bool { return j.leastRanks(team) >= 0 }) {
				best, good = j.merit(teams), j.teams(teams) == ""
			}
			return
		}
		for i, team := range teams {
			if j.seats(team...)+j.seats(rest[0]) <= j.TeamSize {
				teams[i] = append(slices.Clip(team), rest[0])
				seat(teams, rest[1:])
				teams[i] = team
			}
		}
		if len(teams) < j.Teams {
			seat(append(slices.Clone(teams), rest[:1]), rest[1:])
		}
	}
	seat(nil, tickets)
	if !good {
		return math.Inf(1)
	}
	return best
}

// fullest tries every set of candidates, those with earlier ones first.
func (j judge) fullest(chosen, candidates []mm.Ticket) (best []mm.Ticket) {
	if j.seats(chosen...) > j.Seats() || j.tickets(chosen) != "" {
		return nil
	}
	for i, c := range candidates {
		if found := j.fullest(append(slices.Clip(chosen), c), candidates[i+1:]); j.seats(found...) > j.seats(best...) {
			best = found
		}
	}
	if best == nil && j.seats(chosen...) >= j.LeastPlayers(j.wait(chosen[0])) && j.splits(chosen) {
		return chosen
	}
	return best
}

// next returns the match of the oldest ticket that has one, that ticket first.
func (j judge) next(waiting map[string]mm.Ticket) []mm.Ticket {
	all := slices.SortedFunc(maps.Values(waiting), byAge)
	for _, anchor := range all {
		distance := func(t mm.Ticket) float64 { return math.Abs(j.rating(t) - j.rating(anchor)) }
		candidates := slices.DeleteFunc(slices.Clone(all), func(t mm.Ticket) bool { return t.ID == anchor.ID || !j.inWindows(anchor, t) })
		slices.SortStableFunc(candidates, func(a, b mm.Ticket) int { return int(1000 * (distance(a) - distance(b))) })
		if found := j.fullest([]mm.Ticket{anchor}, candidates); found != nil {
			return found
		}
	}
	return nil
}

func TestRulesAndShapesAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	shapes, matched := [][2]int{{2, 1}, {2, 2}, {2, 3}, {1, 4}, {3, 2}, {4, 1}, {2, 4}, {3, 3}, {2, 6}, {4, 3}}, 0
	for seed := range scaled(600) {
		shape, t := shapes[seed%len(shapes)], seeded{t, seed}
		w := newWorld(seed, shape[0], shape[1])
		w.vary()
		q, waiting := newQueue(t, w.mode), map[string]mm.Ticket{}
		for now := 0.0; now < 40; now += float64(1 + w.IntN(7)) {
			for range min(w.IntN(4), 8-len(waiting)) {
				ticket := w.ticket(now-float64(w.IntN(8)), 4)
				waiting[ticket.ID] = ticket
				add(t, q, ticket)
			}
			j := judge{Mode: w.mode, now: at(now)}
			matches, _ := q.Search(j.now, 0)
			for _, match := range matches {
				want := j.next(waiting)
				if got := ids(slices.Concat(match.Teams...)); got != ids(want) {
					t.Fatalf("at %v got %q, want %q in %+v", now, got, ids(want), w.mode)
				}
				if got, best := j.merit(match.Teams), j.bestSplit(want[0], want); got > best+1e-6 {
					t.Fatalf("%s has merit %v, but %v is possible", lineup(match.Teams), got, best)
				}
				checkRanks(t, j, match)
				take(t, w.mode, waiting, j.now, match)
				matched++
			}
			if missed := j.next(waiting); missed != nil {
				t.Fatalf("at %v missed %q in %+v", now, ids(missed), w.mode)
			}
		}
	}
	if matched < scaled(1000) {
		t.Errorf("only %d matches", matched)
	}
}

func checkRanks(t failer, j judge, match mm.Match) {
	for number, team := range match.Teams {
		r, hasRoles := j.rolesOf(number)
		if !hasRoles {
			continue
		}
		ranks := 0
		for _, ticket := range team {
			for _, p := range ticket.Players {
				ranks += j.rank(r, ticket, p, match.Roles[p.ID])
			}
		}
		if least := j.leastRanksOn(number, team); ranks != least {
			t.Fatalf("%s: the roles rank %d in all, but %d is possible", ids(team), ranks, least)
		}
	}
}

func TestSplitOf12IsTheBestUnderRolesAndParity(t *testing.T) {
	t.Parallel()
	matched := 0
	for seed := range 60 {
		shape := [][2]int{{2, 6}, {3, 4}, {2, 5}, {4, 3}}[seed%4]
		w, t := newWorld(seed, shape[0], shape[1]), seeded{t, seed}
		w.addRule("roles", 0)
		w.addRule("parity", 0)
		var tickets []mm.Ticket
		for left := shape[0] * shape[1]; left > 0; left -= len(tickets[len(tickets)-1].Players) {
			tickets = append(tickets, w.ticket(0, min(left, 3)))
		}
		j, got := judge{Mode: w.mode, now: at(60)}, math.Inf(1)
		if matches, _ := newQueue(t, w.mode, tickets...).Search(j.now, 0); len(matches) > 0 {
			got = j.merit(matches[0].Teams)
			matched++
		}
		if best := j.bestSplit(tickets[0], tickets); math.Abs(got-best) > 1e-6 {
			t.Fatalf("the merit is %v, want %v", got, best)
		}
	}
	if matched < 20 {
		t.Errorf("only %d matches", matched)
	}
}
