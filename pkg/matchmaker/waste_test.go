package matchmaker_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	mm "github.com/foyer/foyer/pkg/matchmaker"
)

const slice = 200_000

func largeMode(r mm.Rule) mm.Mode {
	m := mode(2, 100)
	m.Rules = []mm.Rule{r}
	return m
}

// solos returns tickets named prefix0, prefix1 and so on, each with the list that it is given.
func solos(prefix string, n int, since, rating float64, attribute string, list func(i int) []string) (tickets []mm.Ticket) {
	for i := range n {
		tickets = append(tickets, with(ticket(fmt.Sprint(prefix, i), since, rating+float64(i)/100), attribute, list(i)))
	}
	return tickets
}

func noList(int) []string { return nil }

// padded fills a list up to 100 items with ones that nobody else has.
func padded(owner int, items ...string) []string {
	for len(items) < 100 {
		items = append(items, fmt.Sprint("a", len(items), "-", owner))
	}
	return items
}

// jams are crowds that come close to a match of 200 in very many ways, and have none.
var jams = map[string]struct {
	rule  string
	crowd int
	list  func(i int) []string
}{
	"one player avoids another": {"avoid", 200, func(i int) []string { return []string{"x1/0"}[:1-min(i, 1)] }},
	"many avoid each other": {"avoid", 230, func(i int) []string {
		return padded(i, []string{fmt.Sprint("x", i^1, "/0")}[:i/160]...)
	}},
	"long lists share items only in pairs": {"overlap", 230, func(i int) []string {
		return padded(i, fmt.Sprint("z", i%3), fmt.Sprint("z", (i+1)%3))
	}},
}

func TestAJamNeitherKeepsAQueueBusyNorStarvesOthers(t *testing.T) {
	for name, jam := range jams {
		t.Run(name, func(t *testing.T) {
			crowd := solos("x", jam.crowd, 0, 1500, jam.rule, jam.list)
			q := newQueue(t, largeMode(mm.Rule{Kind: jam.rule}), crowd...)
			// Ten times a second one of them joins again, and the queue gets up to forty slices.
			var matchedAt float64
			var stepsAt3 int
			for tick := range 50 {
				now, again := float64(tick)/10, crowd[0]
				again.Since = at(now)
				add(t, q, again)
				if tick == 30 {
					stepsAt3 = q.Steps()
					add(t, q, solos("honest", 200, now, 5000, jam.rule, noList)...)
				}
				for turn, more := 0, true; more && turn < 40; turn++ {
					before := q.Steps()
					var matches []mm.Match
					matches, more = q.Search(at(now), slice)
					if steps := q.Steps() - before; steps > 20*slice {
						t.Fatalf("a slice took %d steps", steps)
					}
					if len(matches) > 0 {
						matchedAt = now
					}
				}
			}
			perSecond := (q.Steps() - stepsAt3) / 2
			t.Logf("%d steps a second; the others were matched at %v s", perSecond, matchedAt)
			if perSecond > 12_000_000 || matchedAt < 3 || matchedAt > 4 || q.Len() != jam.crowd {
				t.Errorf("that is too dear or too late; %d tickets are left", q.Len())
			}
		})
	}
}

func TestAFewAvoidListsDoNotHideAMatch(t *testing.T) {
	// The nearest player avoids seven others, and the farthest avoid each other in pairs.
	tickets := slices.Concat(
		solos("near", 1, 1, 1500, "avoid", func(int) []string { return strings.Fields("h10/0 h11/0 h12/0 h13/0 h14/0 h15/0 h16/0") }),
		solos("h", 196, 0, 1500, "avoid", noList),
		solos("far", 8, 1, 1550, "avoid", func(i int) []string { return []string{fmt.Sprint("far", i^1, "/0")} }),
	)
	for i := range tickets[1:197] {
		tickets[1+i].Players[0].Rating = 1501 + float64(i)/100
	}
	tickets[1].Players[0].Rating, tickets[1].Since = 1500, at(-1)
	matches, _ := newQueue(t, largeMode(mm.Rule{Kind: "avoid"}), tickets...).Search(at(1), 1)
	if len(matches) != 1 {
		t.Fatalf("the oldest ticket anchored %d matches", len(matches))
	}
	checkFull(t, matches[0].Teams, 2, 100)
}

func TestFillIsBoundedWhateverTheLists(t *testing.T) {
	// Each party gets as far as the last seated player, who avoids it.
	game := mm.Vacancy{Since: at(0), Open: slices.Repeat([]mm.Seat{{Team: 1}}, 50)}
	for _, seated := range solos("s", 150, 0, 1500, "avoid", func(i int) []string { return padded(i) }) {
		game.Players = append(game.Players, seated.Players...)
	}
	q := newQueue(t, largeMode(mm.Rule{Kind: "avoid"}))
	for i := range 200 {
		add(t, q, with(party(fmt.Sprint("p", i), 0, 50, 1500), "avoid", []string{"s149/0"}))
	}
	if found := q.Fill(at(1), game); len(found) > 0 || q.Steps() < 400_000 || q.Steps() > 600_000 {
		t.Errorf("Fill found %d tickets in %d steps", len(found), q.Steps())
	}
}
