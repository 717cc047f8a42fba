// Package sim runs tickets through their modes' real searches on a virtual clock, with
// the timeouts, ready checks and backfills that the cluster puts around it.
//
// It is a discrete-event simulation: arrivals, timeouts and the ends of ready
// checks are events in a heap, and the clock jumps from one to the next. Tickets
// come from package population or recording, and package report presents the
// [Result].
package sim

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

const (
	// drainTime is how long the clock runs on after the last arrival, for tickets
	// that neither match nor time out.
	drainTime = time.Hour
	// maxHold bounds how long the tightest search may hold a ticket back. It weighs such
	// a ticket again at every search, so the clock cannot skip that time.
	maxHold = 24 * time.Hour
)

// Stream is a mode and the tickets that come for it.
type Stream struct {
	Mode game.Mode
	// Tickets arrive at their Since, and are in that order. Their ids are not used.
	Tickets []matchmaker.Ticket
	// Extras arrive after them and are left out of the result, so that the last
	// tickets do not wait in a queue that has run dry.
	Extras []matchmaker.Ticket
}

// Options describe one run.
type Options struct {
	Config game.Config
	// Streams run side by side. Tickets in several of them that have the same Since and
	// the same players are one ticket, which waits in all those modes.
	Streams []Stream
	// Patience has how long some tickets wait before their players give up, by [Identity].
	Patience map[string]time.Duration
	Answers  Answers
	Games    Games
	Seed     uint64
	// Started, if set, is told of each match that starts, but for those of Extras alone.
	Started func(mode string, at time.Time, match matchmaker.Match)
	// Progress, if set, is told often how many of the Tickets have ended.
	Progress func(ended int)
}

// Run returns what becomes of each ticket, by stream. The same options give the same results.
func Run(ctx context.Context, o Options) ([]Result, error) {
	s := &simulation{Options: o, byID: map[string]*ticket{}, byPlayer: map[string]*ticket{}, lastGames: map[string]*matchmaker.LastGame{}}
	var end time.Time
	counted := 0
	for _, stream := range o.Streams {
		q, err := newModeQueue(stream)
		if err != nil {
			return nil, err
		}
		s.modes, counted = append(s.modes, q), counted+len(stream.Tickets)
		if n := len(stream.Tickets); n > 0 && stream.Tickets[n-1].Since.Add(drainTime).After(end) {
			end = stream.Tickets[n-1].Since.Add(drainTime)
		}
	}
	s.arrivals = merge(s.modes)
	if counted > 0 {
		s.at(s.arrivals[0].since, func() { s.arrive(0) })
	}
	for s.ended < counted && len(s.events) > 0 && !s.events[0].at.After(end) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.step()
		if o.Progress != nil {
			o.Progress(s.ended)
		}
	}
	results := make([]Result, len(s.modes))
	for i, q := range s.modes {
		results[i] = q.result
	}
	return results, nil
}

type simulation struct {
	Options
	modes    []*modeQueue
	arrivals []*ticket
	byID     map[string]*ticket // those that have not ended
	byPlayer map[string]*ticket // likewise
	// lastGames are by player, and are kept only for a rematch rule.
	lastGames map[string]*matchmaker.LastGame

	now       time.Time
	events    events
	scheduled int
	searchDue bool // a search is due at now
	searches  int
	// tick is the time of the next periodic search, which is among the events. Any
	// other that is still among them is void.
	tick time.Time

	ended, started int
}

// A modeQueue is the state of one stream.
type modeQueue struct {
	Stream
	queue *matchmaker.Queue
	// vacancies are its games that have open seats, longest waiting first.
	vacancies []*runningGame
	result    Result
}

func newModeQueue(stream Stream) (*modeQueue, error) {
	m := stream.Mode
	queue, err := matchmaker.NewQueue(m.Mode)
	if err != nil {
		return nil, fmt.Errorf("mode %s: %w", m.ID, err)
	}
	if m.Search == "tightest" && min(m.Tightest.MaxHold, cmp.Or(m.QueueTimeout, m.Tightest.MaxHold)) > maxHold {
		return nil, fmt.Errorf("mode %s may hold a ticket back for longer than a simulation's limit of %v: lower tightest.maxHold or queueTimeout", m.ID, maxHold)
	}
	return &modeQueue{Stream: stream, queue: queue, result: Result{Fates: make([]Fate, len(stream.Tickets))}}, nil
}

// step runs every event of the next instant, and then searches once if a search
// is due. A real matcher also takes every pending change before it searches.
func (s *simulation) step() {
	s.now = s.events[0].at
	for len(s.events) > 0 && s.events[0].at.Equal(s.now) {
		heap.Pop(&s.events).(event).do()
	}
	if s.searchDue {
		s.searchDue = false
		s.searches++
		for i := range s.modes {
			q := s.modes[(i+s.searches)%len(s.modes)] // in a cluster, any mode's leader may be first
			s.fill(q)
			matches, _ := q.queue.Search(s.now, 0)
			for _, m := range matches {
				s.runReadyCheck(q, m.Tickets(), func(tickets []*ticket) { s.start(q, m, tickets) }, func() {})
			}
		}
	}
	s.scheduleTick()
}

// scheduleTick schedules the first periodic search that has work to do. Skipping the
// others makes a run cost what happens in it, however long its tickets wait and however
// short matchEvery is.
func (s *simulation) scheduleTick() {
	var due time.Time
	for _, q := range s.modes {
		next, ok := q.queue.NextSearch(s.now.Add(1))
		if refill := s.now.Add(refillEvery); len(q.vacancies) > 0 && q.queue.Len() > 0 && (!ok || refill.Before(next)) {
			next, ok = refill.Truncate(refillEvery), true
		}
		if ok && (due.IsZero() || next.Before(due)) {
			due = next
		}
	}
	if due.IsZero() {
		return
	}
	every := s.Config.MatchEvery
	tick := due.Add((every - due.Sub(s.arrivals[0].since)%every) % every)
	if tick.Equal(s.tick) {
		return
	}
	s.tick = tick
	s.at(tick, func() { s.searchDue = s.searchDue || s.tick.Equal(tick) })
}
