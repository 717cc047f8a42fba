package matchmaker

import (
	"container/heap"
	"math"
)

const (
	// mixEffort bounds the question whether two party sizes can share a match.
	mixEffort = 1000
	// lookSteps is about what it costs to look at a ticket and find no match.
	lookSteps = 32
)

// announce brings forward the wake of every sleeping ticket to which the
// arrival may give a match.
func (q *Queue) announce(arrival *entry) {
	if q.asleep.Len() == 0 {
		return
	}
	// A flood of arrivals never costs much more than starting afresh would.
	if q.spent() > lookSteps*q.asleep.Len()+mixEffort {
		q.wakeAll()
		return
	}
	key := slot{arrival.rating, arrival}
	own := &q.lanes[arrival.size()]
	low := q.shadow(arrival, own.seek(key).prev(), cursor.prev, math.Inf(-1))
	high := q.shadow(arrival, own.seek(slot{rating: arrival.rating}), cursor.next, math.Inf(1))
	rouse := func(c cursor, move func(cursor) cursor) {
		for ; c.inside(); c = move(c) {
			q.steps++
			e := c.entry()
			if e.rating <= low || e.rating >= high || e.distance(arrival) > q.mode.widest() {
				return
			}
			if at := q.meeting(e, arrival); at < e.wake {
				q.setWake(e, at)
			}
		}
	}
	for size := range q.lanes {
		if q.lanes[size].len > 0 && q.mixes(size, arrival.size()) {
			q.steps += seekSteps
			at := q.lanes[size].seek(key)
			rouse(at, cursor.next)
			rouse(at.prev(), cursor.prev)
		}
	}
}

// shadow returns the rating, on one side, from which on the arrival is no news,
// or else none. An anchor there has as many parties of this size as a match can
// hold, each at least as near as the arrival and with a window as wide. This
// holds because rating and size alone decide who can play together.
func (q *Queue) shadow(arrival *entry, c cursor, move func(cursor) cursor, none float64) float64 {
	q.steps += seekSteps
	for need := q.packer.most(arrival.size()); c.inside(); c = move(c) {
		q.steps++
		e := c.entry()
		if e.distance(arrival) > q.mode.widest() {
			break
		}
		if e != arrival && e.since <= arrival.since {
			if need--; need == 0 {
				return e.rating
			}
		}
	}
	return none
}

// mixes reports whether, going by sizes alone, the queue may hold a match with
// a party of each size.
func (q *Queue) mixes(a, b int) bool {
	must, have := q.scratch.must, q.scratch.have
	for size := 1; size < len(q.lanes); size++ {
		must[size], have[size] = 0, uint8(min(q.lanes[size].len, q.packer.most(size)))
	}
	must[a]++
	must[b]++
	p := q.packer.pack(must, have, mixEffort)
	return p.sizes != nil || p.gaveUp
}

func (q *Queue) wakeAll() {
	for q.asleep.Len() > 0 {
		e := pop(&q.asleep.entries)
		e.wake = always
		heap.Push(&q.due, e)
	}
}
