package matchmaker_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

// splits reports whether the tickets, the anchor first, can be made into valid teams.
func (j judge) splits(tickets []mm.Ticket) bool {
	if !j.wide {
		return !math.IsInf(j.bestSplit(tickets[0], tickets), 1)
	}
	units, sides := tickets, j.sides()
	if j.SplitParties {
		units = nil
		for _, t := range tickets {
			for i := range t.Players {
				units = append(units, mm.Ticket{ID: t.ID, Since: t.Since, Players: t.Players[i : i+1]})
			}
		}
	}
	teams := make([][]mm.Ticket, len(sides))
	var seat func(rest []mm.Ticket) bool
	seat = func(rest []mm.Ticket) bool {
		if len(rest) == 0 {
			used := slices.DeleteFunc(slices.Clone(teams), func(team []mm.Ticket) bool { return len(team) == 0 })
			for i, team := range used {
				if len(teams[i]) == 0 || j.leastRanksOn(i, team) < 0 {
					return false
				}
			}
			return j.anchors(tickets[0], used) && j.teams(used) == ""
		}
		for i, team := range teams {
			if j.seats(team...)+j.seats(rest[0]) > sides[i].Size || i > 0 && len(teams[i-1]) == 0 && sides[i].Name == sides[i-1].Name {
				continue
			}
			teams[i] = append(slices.Clip(team), rest[0])
			found := seat(rest[1:])
			teams[i] = team
			if found {
				return true
			}
		}
		return false
	}
	return seat(units)
}

func TestEveryShapeAndRuleAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	shapes, matched := [][2]int{{2, 1}, {2, 2}, {2, 3}, {1, 4}, {3, 2}, {4, 1}, {2, 2}}, 0
	for seed := range scaled(900) {
		shape, t := shapes[seed%len(shapes)], seeded{t, seed}
		w := newWorld(seed, shape[0], shape[1])
		w.varyWidely()
		q, waiting := newQueue(t, w.mode), map[string]mm.Ticket{}
		for now := 0.0; now < 40; now += float64(1 + w.IntN(7)) {
			for range min(w.IntN(4), 7-len(waiting)) {
				ticket := w.ticket(now-float64(w.IntN(8)), 3)
				waiting[ticket.ID] = ticket
				add(t, q, ticket)
			}
			j := judge{Mode: w.mode, now: at(now), wide: true}
			matches, _ := q.Search(j.now, 0)
			for _, match := range matches {
				if got, want := ids(whole(match.Teams)), ids(j.next(waiting)); got != want {
					t.Fatalf("at %v got %q, want %q in %+v", now, got, want, w.mode)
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
	if matched < scaled(1500) {
		t.Errorf("only %d matches", matched)
	}
}

func TestEveryWideMatchIsValidAndRepeatableAndStaysValidWhenDrawn(t *testing.T) {
	shapes := [][2]int{{2, 1}, {2, 2}, {2, 5}, {1, 4}, {3, 3}, {8, 1}, {2, 8}, {5, 4}}
	for _, search := range []string{"oldest", "priced"} {
		t.Run(search, func(t *testing.T) {
			t.Parallel()
			matched := 0
			for seed := range scaled(160) {
				shape, t := shapes[seed%len(shapes)], seeded{t, seed}
				w := newWorld(seed, shape[0], shape[1])
				w.varyWidely()
				if search == "priced" {
					w.price()
				}
				q, twin, waiting := newQueue(t, w.mode), newQueue(t, w.mode), map[string]mm.Ticket{}
				for now := 0.0; now < 48; now += 6 {
					for range w.IntN(3 + w.mode.Seats()) {
						ticket := w.ticket(now-float64(w.IntN(10)), 4)
						waiting[ticket.ID] = ticket
						add(t, q, ticket)
						add(t, twin, ticket)
					}
					budget := oneOf(w, 0, 200)
					matches, _ := drain(q, at(now), budget)
					again, _ := drain(twin, at(now), budget)
					take(t, w.mode, waiting, at(now), matches...)
					if !reflect.DeepEqual(matches, again) || q.Len() != len(waiting) {
						t.Fatalf("got %q, then %q; %d wait, want %d", lineups(matches), lineups(again), q.Len(), len(waiting))
					}
					for _, match := range matches {
						j, drawn := judge{Mode: w.mode, now: at(now), drawn: true}, w.mode.Draw(match, at(now), fmt.Sprint(matched))
						j.check(t, drawn)
						checkRanks(t, j, drawn)
						if lineup(drawn.Teams) != lineup(match.Teams) {
							t.Fatalf("the draw made %q of %q", lineup(drawn.Teams), lineup(match.Teams))
						}
						matched++
					}
				}
			}
			if matched < scaled(300) {
				t.Errorf("only %d matches", matched)
			}
		})
	}
}

func TestThePricedSearchStarvesNobody(t *testing.T) {
	t.Parallel()
	const maxHold = 15 * time.Second
	shapes, matched, held := [][2]int{{2, 1}, {2, 2}, {2, 3}, {1, 4}, {4, 1}}, 0, 0
	for seed := range scaled(300) {
		shape, t := shapes[seed%len(shapes)], seeded{t, seed}
		w := newWorld(seed, shape[0], shape[1])
		w.varyWidely()
		w.price()
		w.mode.Tightest = mm.Tightest{PointsPerSecond: oneOf(w, 0.001, 1, 10), MaxHold: maxHold}
		q, waiting := newQueue(t, w.mode), map[string]mm.Ticket{}
		for now := 0.0; now < 60; now += 3 {
			for range min(w.IntN(4), 7-len(waiting)) {
				ticket := w.ticket(now-float64(w.IntN(8)), 3)
				waiting[ticket.ID] = ticket
				add(t, q, ticket)
			}
			j := judge{Mode: w.mode, now: at(now), wide: true}
			matches, _ := drain(q, j.now, oneOf(w, 0, 1, 100))
			take(t, w.mode, waiting, j.now, matches...)
			matched += len(matches)
			if left := j.next(waiting); left != nil {
				held++
				if j.wait(left[0]) >= maxHold {
					t.Fatalf("at %v, %s is overdue and could have %q in %+v", now, left[0].ID, ids(left), w.mode)
				}
			}
		}
	}
	if matched < scaled(300) || held < scaled(100) {
		t.Errorf("only %d matches were made and %d held", matched, held)
	}
}

func TestEveryWideRuleWorksInLargeMatches(t *testing.T) {
	hunt := []mm.Side{{Name: "a", Size: 20}, {Name: "b", Size: 12, Count: 15}}
	shapes := [][2]int{{25, 4}, {2, 100}, {1, 200}, {200, 1}, {0, 0}}
	for i, shape := range shapes {
		for j, kind := range wideKinds {
			if (i+j)%len(shapes) >= scaled(len(shapes)) { // outside CI, each rule gets one shape
				continue
			}
			for _, points := range []float64{0, 5} {
				// No queue has 200 solos who each meet the limits of a whole team.
				if shape[1] == 1 && slices.Contains([]string{"teamCap", "teamMedics", "teamExpr", "matchExpr", "gap", "levelGap"}, kind) || shape[0] == 0 && kind == "headcount" {
					continue
				}
				t.Run(fmt.Sprint(shape, kind, points), func(t *testing.T) {
					t.Parallel()
					w := newWorld(1, shape[0], shape[1])
					w.wide = true
					if shape[0] == 0 {
						w.mode.Sides, w.mode.Rules = hunt, []mm.Rule{{Kind: "side"}}
					}
					w.addRule(kind, 0)
					if points > 0 {
						w.mode.Search, w.mode.Tightest.MaxHold, w.mode.Rules[len(w.mode.Rules)-1].Points = "tightest", 20*second, points
					}
					q, waiting := newQueue(t, w.mode), map[string]mm.Ticket{}
					for range 4 * w.mode.Seats() {
						ticket := w.ticket(0, 3)
						waiting[ticket.ID] = ticket
						add(t, q, ticket)
					}
					var matches []mm.Match
					for calls := 0; len(matches) == 0; calls++ {
						matches, _ = q.Search(at(22), 1)
						if calls == 20 {
							t.Fatal("no match")
						}
					}
					take(t, w.mode, waiting, at(22), matches[0])
				})
			}
		}
	}
}

// A game that kept every rule when it was full keeps those that a newcomer could break.
func TestBackfillBreaksNoWideRule(t *testing.T) {
	t.Parallel()
	shapes, filled := [][2]int{{2, 2}, {2, 4}, {1, 4}, {3, 3}}, 0
	for seed := range scaled(500) {
		shape, t := shapes[seed%len(shapes)], seeded{t, seed}
		w := newWorld(seed, shape[0], shape[1])
		w.varyWidely()
		m := &w.mode
		m.MinTeams, m.MinPlayers, m.MinTeamSize, m.MinQuality, m.AllowNoFill = nil, nil, nil, nil, false
		m.Rules = slices.DeleteFunc(m.Rules, func(r mm.Rule) bool { return r.Kind == "parity" || r.Kind == "region" || r.Until > 0 })
		for i := range m.Sides {
			m.Sides[i].MinSize = nil
		}
		q := newQueue(t, *m)
		for range 6 * m.Seats() {
			add(t, q, w.ticket(0, 1))
		}
		matches, _ := q.Search(at(5), 1)
		if len(matches) == 0 {
			continue
		}
		match, team := matches[0], w.IntN(len(matches[0].Teams))
		leaver := match.Teams[team][0].Players[0].ID
		match.Teams[team] = match.Teams[team][1:]
		v := mm.Vacancy{Since: epoch, Region: match.Region, Choices: match.Choices, Teams: map[string]int{}, Open: []mm.Seat{{Team: team, Role: match.Roles[leaver]}}}
		for number, tickets := range match.Teams {
			for _, p := range playersOf(tickets...) {
				v.Players, v.Teams[p.ID] = append(v.Players, p), number
			}
		}
		for _, f := range q.Fill(at(5), v) {
			filled++
			match.Teams[f.Team] = append(match.Teams[f.Team], f.Ticket)
			j := judge{Mode: *m, now: at(5)}
			// The gap may be over its limit without the leaver, and a newcomer need only not widen it.
			j.Rules = slices.DeleteFunc(slices.Clone(m.Rules), func(r mm.Rule) bool { return r.Kind == "gap" })
			if problem := j.tickets(whole(match.Teams)) + j.teams(match.Teams); problem != "" || j.leastRanksOn(f.Team, match.Teams[f.Team]) < 0 {
				t.Fatalf("with %s, %s %s in %+v", f.Ticket.ID, lineup(match.Teams), problem, *m)
			}
		}
	}
	if filled < scaled(200) {
		t.Errorf("only %d fillings", filled)
	}
}
