package matchmaker

import (
	"container/heap"
	"slices"
	"time"
)

// maxFresh is how many of the latest arrivals may be looked at out of turn.
const maxFresh = 1024

// Queue holds the waiting tickets of one mode. It is not safe for concurrent use.
type Queue struct {
	mode   Mode
	packer *packer
	byID   map[string]*entry
	lanes  []lane // by party size

	// Every ticket is in one of these two.
	due    entryHeap // may anchor a match; oldest first
	asleep entryHeap // anchor none for now; first to wake first

	fresh  []*entry // the latest arrivals, last on top; some have left
	rota   []*entry // every ticket
	rotaAt int      // rota[:rotaAt] are still to be visited in this round

	steps   int // work since the last search began or ended, without the packer's
	scratch scratch
}

// NewQueue returns an empty queue, or the error of [Mode.Validate].
func NewQueue(m Mode) (*Queue, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	p := newPacker(m.Teams, m.TeamSize)
	return &Queue{
		mode:   m,
		packer: p,
		byID:   map[string]*entry{},
		lanes:  make([]lane, m.TeamSize+1),
		due:    entryHeap{before: (*entry).olderThan},
		asleep: entryHeap{before: (*entry).wakesBefore},
		scratch: scratch{
			must: p.census(), have: p.census(), planned: p.census(),
			candidates: make([][]*entry, m.TeamSize+1),
		},
	}, nil
}

// Len returns the number of waiting tickets.
func (q *Queue) Len() int { return len(q.byID) }

// Add queues a copy of the ticket, in place of any with the same ID. It refuses
// a party that is empty or larger than a team, or a rating that is not finite,
// and then leaves the queue as it was. The caller sees to it that no player is
// in two tickets.
func (q *Queue) Add(t Ticket) error {
	if err := q.mode.Check(t); err != nil {
		return err
	}
	q.Remove(t.ID)
	t.Players = slices.Clone(t.Players)
	e := &entry{rating: t.rating(false), since: instantOf(t.Since), wake: always, rotaIndex: len(q.rota), ticket: t}
	q.byID[t.ID] = e
	q.lanes[e.size()].insert(e)
	heap.Push(&q.due, e)
	q.rota = append(q.rota, e)
	if len(q.fresh) == 2*maxFresh {
		q.fresh = slices.Delete(q.fresh, 0, maxFresh)
	}
	q.fresh = append(q.fresh, e)
	q.announce(e)
	return nil
}

// Remove takes a ticket out of the queue, if it is there.
func (q *Queue) Remove(id string) {
	if e, ok := q.byID[id]; ok {
		q.remove(e)
	}
}

// remove wakes nobody, because a departure makes no match possible.
func (q *Queue) remove(e *entry) {
	delete(q.byID, e.ticket.ID)
	q.lanes[e.size()].remove(e)
	heap.Remove(q.heapOf(e), e.heapIndex)
	if last := pop(&q.rota); last != e {
		q.rota[e.rotaIndex], last.rotaIndex = last, e.rotaIndex
	}
	e.rotaIndex = -1
}

func (q *Queue) heapOf(e *entry) *entryHeap {
	if e.wake == always {
		return &q.due
	}
	return &q.asleep
}

func (q *Queue) setWake(e *entry, wake instant) {
	q.steps += moveSteps
	heap.Remove(q.heapOf(e), e.heapIndex)
	e.wake = wake
	heap.Push(q.heapOf(e), e)
}

func (q *Queue) window(e *entry, now instant) float64 {
	return q.mode.WindowAfter(time.Duration(now - e.since))
}

// accepts reports whether each ticket is inside the other's window. The
// younger one's is the narrower.
func (q *Queue) accepts(a, b *entry, now instant) bool {
	d := a.distance(b)
	return d <= q.mode.Window || d <= q.mode.WindowAfter(time.Duration(now-max(a.since, b.since)))
}

// meeting returns a time before which the two tickets do not accept each other.
func (q *Queue) meeting(a, b *entry) instant {
	return q.mode.reaches(max(a.since, b.since), a.distance(b))
}

// What the dearer operations count against a budget. Looking at a ticket is 1.
const (
	seekSteps   = 4
	moveSteps   = 8
	removeSteps = 16
)

func (q *Queue) spent() int { return q.steps + q.packer.steps }

func (q *Queue) resetSpent() { q.steps, q.packer.steps = 0, 0 }
