// Package waits sums up how long tickets waited and how good their matches were, for the dashboard's charts.
//
// A period is cut into at most 60 steps, and a bounded number of tickets is read from each. Where a step has more,
// each ticket that was read stands for several. So a report costs about the same for a week as for an hour, and is
// exact for a small game.
package waits

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	minSteps, maxSteps = 12, 60
	// stepUnitMs divides every step.
	stepUnitMs     = 5000
	maxPeriodMs    = 366 * 24 * 60 * 60 * 1000
	ticketsPerStep = 500
	// slicesPerStep is from how many places a busier step is sampled. A step can be half a day long,
	// and its first minutes say little about the rest.
	slicesPerStep = 5
	// maxGroups bounds a report, since players can choose the names of their regions.
	maxGroups = 50
)

// Source has the "ticket.end" events of a realm. A period includes from, and excludes to.
type Source interface {
	// FirstTicket returns when the first ticket of a period ended, or to if none did.
	FirstTicket(ctx context.Context, from, to int64) (int64, error)
	// CountTickets returns how many tickets a period has. A count of thousands may be an estimate.
	CountTickets(ctx context.Context, from, to int64) (float64, error)
	// Tickets returns the first tickets of a period, up to limit.
	Tickets(ctx context.Context, from, to int64, limit int) ([]game.Event, error)
}

// Query says which tickets to sum up, and how.
type Query struct {
	From, To int64  // in Unix milliseconds
	Mode     string // empty for all
	By       string // "mode", "role" or "region"
}

// Report is the answer of GET /v1/waits.
type Report struct {
	// From is when the first step begins. The last ends at the query's To.
	From   int64 `json:"from"`
	StepMs int64 `json:"stepMs"`
	// Sampled says that some step had more tickets than were read, so the figures are estimates.
	Sampled bool    `json:"sampled,omitempty"`
	Groups  []Group `json:"groups"` // the busiest first
}

// Group is the tickets of one mode, role or region.
type Group struct {
	Name  string    `json:"name"`
	Total Figures   `json:"total"`
	Steps []Figures `json:"steps"`
}

// groupsBy has, for each way to group, the names of the groups in which a ticket counts.
var groupsBy = map[string]func(*game.Event) []string{
	"mode": func(e *game.Event) []string { return []string{e.Mode} },
	"role": func(e *game.Event) []string { return slices.Compact(slices.Sorted(slices.Values(e.Roles))) },
	"region": func(e *game.Event) []string {
		if e.Reason != matched {
			return nil
		}
		return []string{e.Region}
	},
}

func (q Query) check() error {
	switch {
	case groupsBy[q.By] == nil:
		return protocol.BadRequest.Errorf("by must be mode, role or region, not %.40q", q.By)
	case q.From < 0 || q.From >= q.To || q.To-q.From > maxPeriodMs:
		return protocol.BadRequest.Errorf("from and to must be times in Unix milliseconds, in that order and at most 366 days apart")
	}
	return nil
}

// Read makes a report. It leaves out the time before the period's first ticket, so that a young history fills its charts.
func Read(ctx context.Context, source Source, q Query) (Report, error) {
	if err := q.check(); err != nil {
		return Report{}, err
	}
	first, err := source.FirstTicket(ctx, q.From, q.To)
	if err != nil {
		return Report{}, err
	}
	stepMs := stepUnitMs * max(1, divideUp(q.To-first, maxSteps*stepUnitMs))
	steps := max(minSteps, divideUp(q.To-first, stepMs))
	report := Report{From: q.To - steps*stepMs, StepMs: stepMs, Groups: []Group{}}
	tickets := map[string][]ticket{} // by group
	for step := range steps {
		from := report.From + step*stepMs
		err := sample(ctx, source, max(from, q.From), from+stepMs, func(e *game.Event, weight float64) {
			report.Sampled = report.Sampled || weight > 1
			for _, name := range groupsBy[q.By](e) {
				if name != "" && (q.Mode == "" || q.Mode == e.Mode) {
					tickets[name] = append(tickets[name], ticketOf(e, step, weight))
				}
			}
		})
		if err != nil {
			return Report{}, err
		}
	}
	for _, name := range busiest(tickets) {
		report.Groups = append(report.Groups, groupOf(name, tickets[name], steps))
	}
	return report, nil
}

// sample passes up to [ticketsPerStep] of a step's tickets to visit, each with the number that it stands for.
func sample(ctx context.Context, source Source, from, to int64, visit func(e *game.Event, weight float64)) error {
	total, err := source.CountTickets(ctx, from, to)
	if err != nil || total == 0 {
		return err
	}
	parts := int64(1)
	if total > ticketsPerStep {
		parts = slicesPerStep
	}
	for part := range parts {
		begin, end, limit := from+(to-from)*part/parts, from+(to-from)*(part+1)/parts, ticketsPerStep/int(parts)
		events, err := source.Tickets(ctx, begin, end, limit)
		count := float64(len(events))
		if err == nil && len(events) == limit {
			count, err = source.CountTickets(ctx, begin, end)
		}
		if err != nil {
			return err
		}
		for i := range events {
			visit(&events[i], count/float64(len(events)))
		}
	}
	return nil
}

func divideUp(a, b int64) int64 { return (a + b - 1) / b }

// busiest returns the names of the groups with the most tickets, in that order.
func busiest(tickets map[string][]ticket) []string {
	sizes := map[string]float64{}
	for name, group := range tickets {
		for _, t := range group {
			sizes[name] += t.weight
		}
	}
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	return names[:min(len(names), maxGroups)]
}
