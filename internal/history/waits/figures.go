package waits

import (
	"cmp"
	"math"
	"slices"

	"github.com/foyer/foyer/pkg/game"
)

// matched is the reason of a ticket that ended in a game.
const matched = "matched"

// Figures describe some tickets. The waits and the quality are those of the matched ones.
type Figures struct {
	Matched      int64   `json:"matched"`
	Unmatched    int64   `json:"unmatched"`
	MedianWaitMs int64   `json:"medianWaitMs"`
	P90WaitMs    int64   `json:"p90WaitMs"`
	Quality      float64 `json:"quality,omitempty"` // the mean, of those that have one
}

// ticket is what the figures need of an event.
type ticket struct {
	step    int64
	weight  float64 // how many tickets it stands for
	matched bool
	waitMs  int64
	quality float64
}

func ticketOf(e *game.Event, step int64, weight float64) ticket {
	return ticket{step: step, weight: weight, matched: e.Reason == matched, waitMs: e.WaitMs, quality: e.Quality}
}

func groupOf(name string, tickets []ticket, steps int64) Group {
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.waitMs, b.waitMs) })
	byStep := make([][]ticket, steps)
	for _, t := range tickets {
		byStep[t.step] = append(byStep[t.step], t)
	}
	group := Group{Name: name, Total: figuresOf(tickets)}
	for _, ofStep := range byStep {
		group.Steps = append(group.Steps, figuresOf(ofStep))
	}
	return group
}

// figuresOf needs the tickets in the order of their waits.
func figuresOf(tickets []ticket) Figures {
	var found, unmatched, scored, quality float64
	for _, t := range tickets {
		if !t.matched {
			unmatched += t.weight
			continue
		}
		found += t.weight
		if t.quality > 0 {
			scored += t.weight
			quality += t.weight * t.quality
		}
	}
	return Figures{
		Matched: int64(math.Round(found)), Unmatched: int64(math.Round(unmatched)),
		MedianWaitMs: waitAt(tickets, found/2), P90WaitMs: waitAt(tickets, found*9/10),
		Quality: math.Round(quality/max(1, scored)*1e4) / 1e4,
	}
}

// waitAt returns the wait within which so many of the tickets were matched. Where the count falls exactly
// between two tickets, it is the mean of theirs.
func waitAt(tickets []ticket, count float64) int64 {
	var before int64
	for _, t := range tickets {
		switch {
		case !t.matched:
			continue
		case count == 0:
			return (before + t.waitMs) / 2
		case count < t.weight:
			return t.waitMs
		}
		count, before = count-t.weight, t.waitMs
	}
	return before
}
