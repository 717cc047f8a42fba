package matchmaker_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

// placings writes fillings as "a>0 b>1:tank", with their teams and roles.
func placings(fillings []mm.Filling) string {
	var words []string
	for _, f := range fillings {
		word := fmt.Sprint(f.Ticket.ID, ">", f.Team)
		for _, p := range f.Ticket.Players {
			if f.Roles != nil {
				word += ":" + f.Roles[p.ID]
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestFill(t *testing.T) {
	type list = []string
	type tickets = []mm.Ticket
	solo := func(id string, x any) mm.Ticket { return with(ticket(id, 0, 1500), "x", x) }
	game := func(xs ...any) (v mm.Vacancy) {
		for i, x := range xs {
			v.Players = append(v.Players, solo(fmt.Sprint("s", i), x).Players...)
		}
		v.Open = []mm.Seat{{Team: 0}, {Team: 1}, {Team: 1}}
		return v
	}
	seats := func(open ...mm.Seat) mm.Vacancy { return mm.Vacancy{Open: open} }
	settled := func(v mm.Vacancy, on string) mm.Vacancy {
		v.Region, v.Choices = on, map[string]string{"x": on}
		return v
	}
	const roles = "rules: [{name: x, kind: roles, quota: {tank: 1, dps: 1}}]"
	for _, c := range []struct {
		name, settings string
		vacancy        mm.Vacancy
		queue          tickets
		want           string
	}{
		{
			"closest, then oldest, to the emptiest team", "{}", game(0),
			tickets{ticket("a", -9, 1550), ticket("b", 0, 1510), ticket("c", -1, 1490), ticket("d", -1, 1550)}, "c>1 b>0 a>1",
		},
		{"the vacancy's window binds too", "{}", game(0), tickets{ticket("a", -60, 1601)}, ""},
		{"an empty game takes the oldest", "{}", seats(mm.Seat{}), tickets{ticket("a", 0, 0), ticket("b", -1, 9000)}, "b>0"},
		{"a party stays whole", "{}", game(0), tickets{party("a", 0, 2, 1500), party("b", 0, 2, 1500)}, "a>1"},
		{"no fill", "allowNoFill: true", game(0), tickets{{ID: "a", Since: epoch, Players: solo("a", 0).Players, NoFill: true}}, ""},
		{"nobody is seated twice", "{}", game(0), tickets{solo("s0", 0)}, ""},
		{"seats that the mode lacks", roles, seats(mm.Seat{Team: -1}, mm.Seat{Team: 2}, mm.Seat{Role: "bard"}), tickets{solo("a", nil)}, ""},
		{
			"a flexible player makes way", roles, seats(mm.Seat{Role: "tank"}, mm.Seat{Role: "dps"}),
			tickets{solo("a", list{"dps", "tank"}), solo("b", list{"dps"})}, "a>0:tank b>0:dps",
		},
		{
			"a seat of any role", roles, seats(mm.Seat{}, mm.Seat{Role: "dps"}),
			tickets{solo("a", list{"tank"}), solo("b", list{"tank"}), solo("c", nil)}, "a>0:tank c>0:dps",
		},
		{
			"the choice outranks seated players", "rules: [{name: x, kind: same}]", settled(game("tv", 7, nil), "pc"),
			tickets{solo("a", "tv"), solo("b", "pc")}, "b>1",
		},
		{"with no choice, most do", "rules: [{name: x, kind: same}]", game("tv", "pc", "pc"), tickets{solo("a", "tv"), solo("b", "pc")}, "b>1"},
		{
			"seated players with nothing in common", "rules: [{name: x, kind: overlap}]", game(list{"dust"}, list{"port"}, 7),
			tickets{solo("a", list{"mine"}), solo("b", list{"dust"})}, "b>1",
		},
		{
			"ping to the game's region", "rules: [{name: x, kind: ping, max: 50}]", settled(game(nil), "eu"),
			tickets{solo("a", map[string]float64{"eu": 51, "us": 9}), solo("b", map[string]float64{"eu": 50})}, "b>1",
		},
		{"a seated outlier", "rules: [{name: x, kind: distance, max: 2}]", game(1, 2, 90, "?"), tickets{solo("a", 4), solo("b", 3)}, "b>1"},
		{"avoiding an unreadable player", "rules: [{name: x, kind: avoid}]", game(7), tickets{solo("a", list{"s0/0"}), solo("b", nil)}, "b>1"},
		{
			"a rating that is not finite", "rules: [{name: rating, kind: distance, max: 50}]",
			mm.Vacancy{Players: ticket("s", 0, math.NaN(), 1500).Players, Open: make([]mm.Seat, 2)}, tickets{ticket("a", 0, 1560), solo("b", 0)}, "b>0",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.vacancy.Since = epoch
			if got := placings(newQueue(t, parse(t, c.settings), c.queue...).Fill(epoch, c.vacancy)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFillIsBoundedYetFindsATicketBehindACrowd(t *testing.T) {
	m, asked := mode(2, 2), 0
	m.Rules = []mm.Rule{{Name: "picky", Func: func(a, b mm.Ticket, _ time.Duration) bool {
		asked++
		return a.ID == "wanted" || b.ID == "wanted"
	}}}
	crowd := slices.Insert(population(5000, 1), 2500, ticket("wanted", 0, 2000))
	q, v := newQueue(t, m, crowd...), mm.Vacancy{Since: epoch, Players: ticket("s", 0, 1500).Players, Open: make([]mm.Seat, 1)}
	for now := 60.0; len(q.Fill(at(now), v)) == 0; now += 0.25 {
		if asked > 700 || now > 180 {
			t.Fatalf("at %v, a call judged %d tickets and found none", now, asked)
		}
		asked = 0
	}
}

// BenchmarkFill asks 100,000 tickets for two seats, which are
// filled and queued again, and for seats that every ticket is refused.
func BenchmarkFill(b *testing.B) {
	for name, want := range map[string]int{"filled": 2, "refused": 0} {
		b.Run(name, func(b *testing.B) {
			m := ranked()
			m.Rules = append(m.Rules, mm.Rule{Name: "gate", Func: func(mm.Ticket, mm.Ticket, time.Duration) bool { return want > 0 }})
			q := newQueue(b, m, rankedPopulation(100_000)...)
			v := mm.Vacancy{Since: epoch, Region: "eu", Players: party("s", 0, 8, 1500).Players, Open: []mm.Seat{{Role: "top"}, {Team: 1, Role: "mid"}}}
			q.Fill(at(1), v) // sorts the arrivals
			for b.Loop() {
				fillings := q.Fill(at(1), v)
				if len(fillings) != want {
					b.Fatalf("got %q", placings(fillings))
				}
				for _, f := range fillings {
					add(b, q, f.Ticket)
				}
			}
		})
	}
}
