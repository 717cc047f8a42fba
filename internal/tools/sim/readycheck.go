package sim

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// Answers says how players treat a ready check.
type Answers struct {
	// Declines and Ignores are the chances that one player says no, or nothing.
	Declines float64 `yaml:"declines"`
	Ignores  float64 `yaml:"ignores"`
	// An answer takes from Quickest to Slowest, evenly spread.
	Quickest time.Duration `yaml:"quickestAnswer"`
	Slowest  time.Duration `yaml:"slowestAnswer"`
}

// reply is what a ticket's players do about one check. Times are from its start.
type reply struct {
	last     time.Duration // the last answer, or the deadline if one is missing
	declines bool
	declined time.Duration // the first no
	late     bool
}

// drawReply draws how a ticket's players answer a ready check. The draw depends
// only on the seed, the ticket and its number of checks, so that two configs are
// compared on the same luck.
func (s *simulation) drawReply(t *ticket, deadline time.Duration) (r reply) {
	if deadline == 0 || s.now.Before(t.keptUntil) {
		return r
	}
	a := s.Answers
	rng := rand.New(rand.NewPCG(s.Seed, uint64(t.index)<<32|uint64(t.checks)))
	for range t.players() {
		luck, after := rng.Float64(), a.Quickest+time.Duration(rng.Int64N(int64(a.Slowest-a.Quickest)+1))
		switch {
		case after >= deadline || luck >= 1-a.Ignores:
			r.late, after = true, deadline
		case luck < a.Declines && (!r.declines || after < r.declined):
			r.declines, r.declined = true, after
		}
		r.last = max(r.last, after)
	}
	return r
}

// runReadyCheck asks some tickets, and then calls passed with them or else failed.
func (s *simulation) runReadyCheck(q *modeQueue, members []matchmaker.Ticket, passed func([]*ticket), failed func()) {
	deadline := s.Config.ReadyCheck
	if q.Mode.ReadyCheck != nil {
		deadline = *q.Mode.ReadyCheck
	}
	var tickets []*ticket
	var replies []reply
	var takes time.Duration
	for _, member := range members {
		t := s.byID[member.ID]
		t.checks++
		t.dequeue()
		r := s.drawReply(t, deadline)
		tickets = append(tickets, t)
		replies = append(replies, r)
		takes = max(takes, r.last)
	}
	for _, r := range replies {
		if r.declines && !q.Mode.ReplaceFailed {
			takes = min(takes, r.declined)
		}
	}
	s.at(s.now.Add(takes), func() {
		for i, r := range replies {
			if (r.declines && r.declined <= takes) || (r.late && takes == deadline) {
				s.end(tickets[i], Declined)
			}
		}
		if slices.ContainsFunc(tickets, func(t *ticket) bool { return t.ended }) {
			s.cancelMatch(q, tickets)
			failed()
		} else {
			passed(tickets)
		}
	})
}

// cancelMatch puts the tickets that did not fail the ready check back in the
// queue.
func (s *simulation) cancelMatch(q *modeQueue, tickets []*ticket) {
	if slices.ContainsFunc(tickets, (*ticket).isMeasured) {
		q.result.FailedChecks++
	}
	for _, t := range tickets {
		if t.ended {
			continue
		}
		if q.Mode.ReplaceFailed && !s.now.Before(t.keptUntil) {
			t.keptUntil = s.now.Add(game.AcceptKept)
		}
		s.enqueue(t)
	}
}
