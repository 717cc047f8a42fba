package matchmaker_test

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

// mayJoin judges a ticket against a game and the tickets that joined before it.
func (j judge) mayJoin(v mm.Vacancy, joined []mm.Ticket, t mm.Ticket) bool {
	game, byMean := mm.Ticket{Since: v.Since, Players: v.Players}, j
	byMean.PartyRating = ""
	if len(v.Players) > 0 && math.Abs(byMean.rating(game)-j.rating(t)) > j.WindowAfter(j.wait(game, t)) ||
		t.NoFill || !every(t.Players, func(p mm.Player) bool { return !slices.Contains(v.Exclude, p.ID) }) {
		return false
	}
	return j.tickets(append(slices.Clip(joined), t)) == "" && every(j.Rules, func(r mm.Rule) bool {
		alone := j
		alone.Rules = []mm.Rule{r}
		meets := func(p mm.Player) bool {
			return alone.tickets([]mm.Ticket{{ID: p.ID, Since: v.Since, Players: []mm.Player{p}}, t}) == ""
		}
		choice, chosen := v.Choices[r.Label()]
		switch r.Kind {
		case "region":
			return meets(mm.Player{Attributes: map[string]any{"region": v.Region}})
		case "same":
			return every(v.Players, meets) && (!chosen || meets(mm.Player{Attributes: map[string]any{"same": choice}}))
		case "overlap", "ping":
			scores, choosy := j.options(r, []mm.Ticket{t})
			_, suits := scores[cmp.Or(choice, v.Region)]
			return suits || !choosy || r.Kind == "overlap" && !chosen
		}
		return every(v.Players, meets)
	})
}

// within returns a judge of one team's open seats, and their number.
func (j judge) within(v mm.Vacancy, team int) (judge, int) {
	quota, seats := map[string]int{}, 0
	for _, s := range v.Open {
		if s.Team == team {
			quota[s.Role]++
			seats++
		}
	}
	r, hasRoles := j.rolesRule()
	r.Quota, j.Rules = quota, nil
	if hasRoles {
		j.Rules = []mm.Rule{r}
	}
	return j, seats
}

// fill tries every waiting ticket in the order of preference.
func (j judge) fill(v mm.Vacancy, waiting map[string]mm.Ticket) (want []mm.Filling, teams [][]mm.Ticket) {
	all := slices.SortedFunc(maps.Values(waiting), byAge)
	if len(v.Players) > 0 {
		centre := mean(mm.Ticket{Players: v.Players})
		slices.SortStableFunc(all, func(a, b mm.Ticket) int {
			return cmp.Compare(math.Abs(j.rating(a)-centre), math.Abs(j.rating(b)-centre))
		})
	}
	teams = make([][]mm.Ticket, j.Teams)
	for _, t := range all {
		best, most := -1, 0
		for number, team := range teams {
			own, seats := j.within(v, number)
			if left := seats - j.seats(team...); left >= len(t.Players) && left > most && own.leastRanks(append(slices.Clip(team), t)) >= 0 {
				best, most = number, left
			}
		}
		if best >= 0 && j.mayJoin(v, slices.Concat(teams...), t) {
			want, teams[best] = append(want, mm.Filling{Ticket: t, Team: best}), append(teams[best], t)
		}
	}
	return want, teams
}

// vacancy makes a match of solos, some of whom then leave.
func (w *world) vacancy(t failer) (v mm.Vacancy, ok bool) {
	q := newQueue(t, w.mode)
	for range 4 * w.mode.Teams * w.mode.TeamSize {
		add(t, q, w.ticket(0, 1))
	}
	matches, _ := drain(q, at(oneOf(w, 5., 20, 30)), 0)
	if len(matches) == 0 {
		return v, false
	}
	match := matches[0]
	v = mm.Vacancy{Since: epoch, Open: match.EmptySeats, Region: match.Region, Choices: match.Choices}
	for team, tickets := range match.Teams {
		for _, p := range playersOf(tickets...) {
			if w.IntN(2) == 0 {
				v.Open = append(v.Open, mm.Seat{Team: team, Role: match.Roles[p.ID]})
			} else {
				v.Players = append(v.Players, p)
			}
		}
	}
	return v, true
}

func TestFillAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	shapes, filled := [][2]int{{2, 1}, {2, 2}, {2, 5}, {1, 4}, {3, 3}, {4, 2}, {2, 4}}, 0
	for seed := range scaled(700) {
		shape, t := shapes[seed%len(shapes)], seeded{t, seed}
		w := newWorld(seed, shape[0], shape[1])
		w.vary()
		v, ok := w.vacancy(t)
		if !ok {
			continue
		}
		w.mode.Search = oneOf(w, "oldest", "tightest")
		q, waiting := newQueue(t, w.mode), map[string]mm.Ticket{}
		for now := 0.0; now < 40; now += float64(1 + w.IntN(12)) {
			for range w.IntN(8) {
				ticket := w.ticket(now-float64(w.IntN(30)), 4)
				waiting[ticket.ID] = ticket
				add(t, q, ticket)
				if w.IntN(10) == 0 {
					v.Exclude = append(v.Exclude, oneOf(w, ticket.Players...).ID)
				}
			}
			j := judge{Mode: w.mode, now: at(now)}
			want, teams := j.fill(v, waiting)
			got, roles := q.Fill(j.now, v), map[string]string{}
			for i, f := range got {
				maps.Copy(roles, f.Roles)
				got[i].Roles = nil
				delete(waiting, f.Ticket.ID)
			}
			if !reflect.DeepEqual(got, want) || q.Len() != len(waiting) {
				t.Fatalf("at %v got %q, want %q for %+v in %+v", now, placings(got), placings(want), v, w.mode)
			}
			checkOpenRoles(t, j, v, teams, roles)
			filled += len(got)
			matches, _ := q.Search(j.now, oneOf(w, 1, 200)) // may stop in mid-iteration
			take(t, w.mode, waiting, j.now, matches...)
		}
	}
	if filled < scaled(2000) {
		t.Errorf("only %d fillings", filled)
	}
}

func checkOpenRoles(t failer, j judge, v mm.Vacancy, teams [][]mm.Ticket, roles map[string]string) {
	for number, team := range teams {
		own, _ := j.within(v, number)
		checkRanks(t, own, mm.Match{Teams: [][]mm.Ticket{team}, Roles: roles})
		r, hasRoles := own.rolesRule()
		for _, ticket := range team {
			for _, p := range ticket.Players {
				r.Quota[roles[p.ID]]--
				if r.Quota[roles[p.ID]] < 0 || hasRoles && j.rank(r, ticket, p, roles[p.ID]) < 0 {
					t.Fatalf("%s cannot be %q in %+v", p.ID, roles[p.ID], v.Open)
				}
			}
		}
	}
}
