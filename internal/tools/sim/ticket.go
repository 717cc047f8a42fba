package sim

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/foyer/foyer/pkg/matchmaker"
)

// A ticket is the state of an arrival.
type ticket struct {
	id    string
	index int // among the arrivals
	since time.Time
	in    []entry
	// checks counts the matches that it has been put in. A timeout is void if this
	// has changed since the timeout was set.
	checks    int
	ended     bool
	keptUntil time.Time // its players' accept stands until then
}

// An entry is a ticket as it stands in the queue of one mode.
type entry struct {
	matchmaker.Ticket
	mode *modeQueue
	fate *Fate // nil for one of the Extras
}

func (t *ticket) players() []matchmaker.Player { return t.in[0].Players }

// merge returns the arrivals of all queues in order.
func merge(modes []*modeQueue) (arrivals []*ticket) {
	shared := map[string]*ticket{}
	for _, q := range modes {
		for i, arrival := range slices.Concat(q.Tickets, q.Extras) {
			p, key := entry{Ticket: arrival, mode: q}, ""
			if i < len(q.Tickets) {
				p.fate = &q.result.Fates[i]
			}
			if len(modes) > 1 {
				key = Identity(arrival)
			}
			t := shared[key]
			if t == nil || t.in[len(t.in)-1].mode == q {
				t = &ticket{since: arrival.Since}
				shared[key], arrivals = t, append(arrivals, t)
			}
			t.in = append(t.in, p)
		}
	}
	slices.SortStableFunc(arrivals, func(a, b *ticket) int { return a.since.Compare(b.since) })
	return arrivals
}

// Identity is equal for the tickets of several modes that are one ticket.
func Identity(t matchmaker.Ticket) string {
	key := fmt.Append(nil, t.Since.UnixMilli())
	for _, p := range t.Players {
		key = strconv.AppendQuote(key, p.ID)
	}
	return string(key)
}

func (s *simulation) arrive(i int) {
	if next := i + 1; next < len(s.arrivals) {
		s.at(s.arrivals[next].since, func() { s.arrive(next) })
	}
	t := s.arrivals[i]
	// Ids break ties in the search, so they sort in order of arrival.
	t.index, t.id = i, strconv.Itoa(1e9+i)
	for j := range t.in {
		p := &t.in[j]
		p.Ticket = s.complete(p.Ticket, t.id)
		if p.fate != nil {
			p.fate.Role, p.fate.Region = p.mode.Mode.Profile(p.Ticket)
		}
	}
	if !s.enqueue(t) {
		return
	}
	for _, p := range t.players() {
		// In a recording, a player may be back before this run has matched them.
		if earlier := s.byPlayer[p.ID]; earlier != nil {
			s.end(earlier, Left)
		}
		s.byPlayer[p.ID] = t
	}
	s.byID[t.id] = t
	if len(s.Patience) == 0 {
		return
	}
	if patience, limited := s.Patience[Identity(t.in[0].Ticket)]; limited {
		s.at(s.now.Add(patience), func() { s.end(t, GaveUp) })
	}
}

// complete gives a ticket its id, and its players their last games and the config's default of each
// attribute they lack.
func (s *simulation) complete(t matchmaker.Ticket, id string) matchmaker.Ticket {
	t.ID, t.Players = id, slices.Clone(t.Players)
	for i, p := range t.Players {
		t.Players[i].Last = s.lastGames[p.ID]
		filled := map[string]any{}
		for name, declared := range s.Config.Attributes {
			if declared.Default != nil && p.Attributes[name] == nil {
				filled[name] = declared.Default
			}
		}
		if len(filled) > 0 {
			t.Players[i].Attributes = make(map[string]any, len(p.Attributes)+len(filled))
			maps.Copy(t.Players[i].Attributes, p.Attributes)
			maps.Copy(t.Players[i].Attributes, filled)
		}
	}
	return t
}

// enqueue puts a ticket at the place that its Since gives it, with a fresh timeout. It reports
// false if one of its modes has refused it.
func (s *simulation) enqueue(t *ticket) bool {
	timeout, endless := time.Duration(0), false
	for _, p := range t.in {
		if err := p.mode.queue.Add(p.Ticket); err != nil {
			t.eachFate(func(_ entry, fate *Fate) { fate.Reason = withoutIDs(err.Error(), p.Ticket) })
			s.end(t, Refused)
			return false
		}
		timeout, endless = max(timeout, p.mode.Mode.QueueTimeout), endless || p.mode.Mode.QueueTimeout == 0
	}
	s.searchDue = true
	if checks := t.checks; !endless {
		s.at(s.now.Add(timeout), func() {
			if t.checks == checks {
				s.end(t, TimedOut)
			}
		})
	}
	return true
}

func (t *ticket) dequeue() {
	for _, p := range t.in {
		p.mode.queue.Remove(t.id)
	}
}

func (t *ticket) eachFate(visit func(entry, *Fate)) {
	for _, p := range t.in {
		if p.fate != nil {
			visit(p, p.fate)
		}
	}
}

// end records a ticket's outcome and removes the ticket, unless it has already
// ended.
func (s *simulation) end(t *ticket, outcome Outcome) {
	if t.ended {
		return
	}
	t.ended = true
	t.dequeue()
	delete(s.byID, t.id)
	for _, p := range t.players() {
		if s.byPlayer[p.ID] == t {
			delete(s.byPlayer, p.ID)
		}
	}
	t.eachFate(func(_ entry, fate *Fate) {
		fate.Outcome, fate.Wait = outcome, s.now.Sub(t.since)
		s.ended++
	})
}

// play ends a ticket that has got into a game of one of its modes.
func (s *simulation) play(t *ticket, q *modeQueue, match Match, region string, backfilled bool) {
	s.end(t, Elsewhere)
	t.eachFate(func(p entry, fate *Fate) {
		if p.mode == q {
			fate.Outcome, fate.Match, fate.Backfilled = Matched, match, backfilled
			fate.Pings = pingsOf(q.Mode.Mode, p.Ticket, region)
		}
	})
}

// isMeasured reports whether t is one of some stream's Tickets, and not only of Extras.
func (t *ticket) isMeasured() bool {
	return slices.ContainsFunc(t.in, func(p entry) bool { return p.fate != nil })
}
