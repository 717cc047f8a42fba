package client

import (
	"slices"

	"github.com/foyer/foyer/pkg/protocol"
)

// Handlers receive a client's events, one at a time and in order. Any may be
// nil. They run apart from the connection, so they may be slow and may call
// the client's methods.
//
// At most 256 events wait for them. Beyond that the client discards outdated
// changes first, then the oldest chat, signal or relay, then the oldest of the
// rest. Any loss but that of an outdated change is reported as [ErrEventsDropped].
type Handlers struct {
	// Change gets each new state, before the events that follow from it.
	Change func(State)
	// Found gets each match that is offered, once. Accept or decline it.
	Found func(protocol.Match)
	// Start gets each game that the player enters, once.
	Start func(protocol.Game)
	// Result gets each result of the player's games, once.
	Result func(protocol.Result)
	// GuestToken gets the renewed token of each sign-in as a guest. Save it, and pass
	// it as [Options.GuestToken] to keep the player's id and ratings.
	GuestToken func(string)
	// Chat gets what is said in the player's room while the client is connected.
	Chat func(protocol.Chat)
	// Signal gets what a peer sends with [Client.Signal] while the client is connected.
	Signal func(protocol.Signal)
	// Relay gets what others send with [Client.Relay] while the client is connected.
	Relay func(protocol.Relay)
	// Notice gets each notice, once.
	Notice func(protocol.Notice)
	// Error gets the errors that no request returns: why a connection failed,
	// [ErrStateLost], [ErrEventsDropped], and [ErrClosed] with its cause.
	Error func(error)
}

const maxEvents = 256

type eventKind uint8

const (
	changeEvent eventKind = iota
	chatEvent             // or anything else that another player can send at will
	otherEvent
)

type event struct {
	kind    eventKind
	deliver func()
}

// eventQueue holds no memory and needs no goroutine while it is empty.
type eventQueue struct {
	waiting    []event
	dropped    bool
	delivering bool
}

func (q *eventQueue) push(e event) {
	q.waiting = append(q.waiting, e)
	if len(q.waiting) > maxEvents {
		i := q.leastNeeded()
		q.dropped = q.dropped || q.waiting[i].kind != changeEvent
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
}

// leastNeeded returns the index of the event to discard. That is never the
// last change, so the handlers always end up with the latest state.
func (q *eventQueue) leastNeeded() int {
	oldest := [...]int{changeEvent: -1, chatEvent: -1, otherEvent: -1}
	for i, e := range q.waiting {
		switch {
		case oldest[e.kind] < 0:
			oldest[e.kind] = i
		case e.kind == changeEvent:
			return oldest[changeEvent]
		}
	}
	if oldest[chatEvent] >= 0 {
		return oldest[chatEvent]
	}
	return oldest[otherEvent]
}

// emit queues a call of handler. The caller holds c.mu.
func emit[T any](c *Client, kind eventKind, handler func(T), value T) {
	if handler == nil {
		return
	}
	held := value // only this copy escapes, so an event without a handler costs nothing
	c.events.push(event{kind, func() { handler(held) }})
	if !c.events.delivering {
		c.events.delivering = true
		c.workers.Go(c.deliver)
	}
}

// report queues an error event. The caller holds c.mu.
func (c *Client) report(err error) { emit(c, otherEvent, c.opts.On.Error, err) }

func (c *Client) deliver() {
	for {
		c.mu.Lock()
		q := &c.events
		if len(q.waiting) == 0 {
			*q = eventQueue{}
			c.mu.Unlock()
			return
		}
		next, dropped := q.waiting[0], q.dropped
		q.waiting[0] = event{}
		q.waiting, q.dropped = q.waiting[1:], false
		c.mu.Unlock()

		if dropped && c.opts.On.Error != nil {
			c.opts.On.Error(ErrEventsDropped)
		}
		next.deliver()
	}
}
