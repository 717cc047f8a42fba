// Package report summarises simulations, as text or as a web page. A [Report]
// covers one mode, with one run or with two runs of the same tickets side by
// side. It gives each figure overall, by rating, by party size, by role and by region.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/foyer/foyer/internal/tools/sim"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// maxReasons is how many different refusals are listed for a run.
const maxReasons = 5

// Run is one config's result.
type Run struct {
	File string
	sim.Result
}

// Report compares the runs of one mode on the same tickets.
type Report struct {
	Mode     string
	About    []string
	Tables   []Table
	Refusals []string

	runs         []Run
	all          group
	bands, sizes []group
	breakdowns   []breakdown
}

// A breakdown is some figures for each of some groups.
type breakdown struct {
	title   string
	groups  []group
	metrics []metric
}

// Table is text in cells. The first column names the rows.
type Table struct {
	Head []string
	Rows [][]string
}

// New sums up one or two runs of the tickets. The lines of about say where the
// tickets came from.
func New(mode string, about []string, tickets []matchmaker.Ticket, runs []Run) Report {
	r := Report{Mode: mode, runs: runs, bands: byRating(tickets), sizes: bySize(tickets)}
	players := 0
	for i, t := range tickets {
		r.all.tickets, players = append(r.all.tickets, i), players+len(t.Players)
	}
	for i, run := range runs {
		r.About = append(r.About, r.prefix(i)+run.File)
		r.Refusals = append(r.Refusals, refusals(r.prefix(i), run)...)
	}
	r.About = append(append(r.About, fmt.Sprintf("tickets: %d, players: %d", len(tickets), players)), about...)
	if len(tickets) > 0 {
		r.breakdowns = r.chooseBreakdowns()
		r.Tables = []Table{r.overall()}
	}
	for _, b := range r.breakdowns {
		r.Tables = append(r.Tables, r.table(b))
	}
	return r
}

func (r Report) chooseBreakdowns() []breakdown {
	fates, inRegions := r.runs[0].Fates, groupMetrics
	if slices.ContainsFunc(fates, func(f sim.Fate) bool { return f.Pings != nil }) {
		inRegions = regionMetrics
	}
	return slices.DeleteFunc([]breakdown{
		{"rating", r.bands, groupMetrics},
		{"party size", r.sizes, groupMetrics},
		{"role", byName(fates, func(f sim.Fate) string { return f.Role }, "in a party"), groupMetrics},
		{"region", byName(fates, func(f sim.Fate) string { return f.Region }, "none"), inRegions},
	}, func(b breakdown) bool { return b.groups == nil })
}

// whole returns the summary of a run, in which each match counts once.
func (r Report) whole(run Run) summary {
	s := r.all.summary(run)
	s.matches, s.failedChecks = run.Matches, run.FailedChecks
	return s
}

func letter(run int) string { return string(rune('A' + run)) }

func (r Report) prefix(run int) string {
	if len(r.runs) == 1 {
		return ""
	}
	return letter(run) + ": "
}

// overall has a column for each run. It leaves out rare outcomes that none had.
func (r Report) overall() Table {
	t := Table{Head: []string{"overall", ""}}
	if len(r.runs) > 1 {
		t.Head = []string{"overall", letter(0), letter(1), "B - A"}
	}
	var summaries []summary
	for _, run := range r.runs {
		summaries = append(summaries, r.whole(run))
	}
	for _, m := range overallMetrics {
		if m.rare && !slices.ContainsFunc(summaries, func(s summary) bool { return m.of(s) > 0 }) {
			continue
		}
		row := []string{m.name}
		for _, s := range summaries {
			row = append(row, m.show(m.of(s), ""))
		}
		if len(summaries) > 1 {
			row = append(row, m.show(m.of(summaries[1])-m.of(summaries[0]), "+"))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// table has a row for each group and run.
func (r Report) table(b breakdown) Table {
	t := Table{Head: []string{b.title, "tickets"}}
	for _, m := range b.metrics {
		t.Head = append(t.Head, m.name)
	}
	for _, g := range b.groups {
		for i, run := range r.runs {
			row := []string{r.prefix(i) + g.name, strconv.Itoa(len(g.tickets))}
			s := g.summary(run)
			for _, m := range b.metrics {
				row = append(row, m.show(m.of(s), ""))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// countRefusals returns how many tickets were refused for each reason.
func countRefusals(run Run) map[string]int {
	counts := map[string]int{}
	for _, fate := range run.Fates {
		if fate.Outcome == sim.Refused {
			counts[fate.Reason]++
		}
	}
	return counts
}

func refusals(prefix string, run Run) (lines []string) {
	counts := countRefusals(run)
	reasons := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	others := 0
	for i, reason := range reasons {
		if i < maxReasons {
			lines = append(lines, fmt.Sprintf("%s%d refused: %s", prefix, counts[reason], reason))
		} else {
			others += counts[reason]
		}
	}
	if others > 0 {
		lines = append(lines, fmt.Sprintf("%s%d refused for other reasons", prefix, others))
	}
	return lines
}
