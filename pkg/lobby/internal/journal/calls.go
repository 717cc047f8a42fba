package journal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/loop"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

const (
	// An event is tried for about an hour.
	maxTries    = 20
	maxPause    = 5 * time.Minute
	callTimeout = 20 * time.Second
	// Before an event that is older than this is sent, its players are looked up in case they have been erased.
	freshFor = time.Second

	// First calls and retries are bounded apart, so that events which the backend hangs on
	// cannot take the places of new ones.
	maxFirstCalls = 1024
	maxRetries    = 256
)

// dispatch begins the calls that are due, as far as there is room. The caller holds t.mu.
func (t *term) dispatch() {
	now := t.realm.Now()
	t.callFrom(&t.backlog.fresh, &t.firstCalls, maxFirstCalls, now)
	t.callFrom(&t.backlog.failed, &t.retries, maxRetries, now)
	t.realm.Metrics.EventsWaiting.Set(float64(t.backlog.all.Len()))
}

func (t *term) callFrom(q *queue, underWay *int, most int, now int64) {
	for t.open && *underWay < most {
		p := q.next(now)
		if p == nil {
			return
		}
		*underWay++
		t.calls.Go(func() {
			event := &Event{Number: p.number, Entry: p.entry}
			err := codec.Unmarshal(p.encoded, &event.Event)
			if err == nil {
				err = t.call(event)
			}
			t.mu.Lock()
			defer t.mu.Unlock()
			*underWay--
			t.called(p, &event.Event, err)
			t.dispatch()
		})
	}
}

// call fails for an event that this gateway has no hook for. It may be of a newer version's
// type, and then a later try may be that version's.
func (t *term) call(event *Event) error {
	ctx, cancel := context.WithTimeout(t.ctx, callTimeout)
	defer cancel()
	hooks, views := t.realm.Hooks(), []game.Event{event.View(t.realm.Name)}
	if t.realm.Now()-event.At >= freshFor.Milliseconds() {
		if err := hideErased(ctx, t.realm, views); err != nil {
			return err
		}
	}
	view := views[0]
	whole := func() game.Match {
		match := *view.Match
		match.Settings = event.Match.Settings
		return match
	}
	_, err := realm.CallHook(ctx, func() (none struct{}, err error) {
		if t.subscribes(&event.Event) {
			err = hooks.OnEvent(ctx, view)
		}
		switch {
		case err != nil || !event.ForHook:
			return none, err
		case event.Type == game.EventMatchFinish && hooks.OnFinish != nil:
			return none, hooks.OnFinish(ctx, game.Result{Match: whole(), Ending: view.Ending, Outcome: view.Outcome, Changes: view.Changes})
		case event.Type == game.EventMatchCancel && hooks.OnCancel != nil:
			return none, hooks.OnCancel(ctx, whole())
		}
		return none, fmt.Errorf("this gateway has no hook for %s", event.Type)
	})
	return err
}

// called notes how a call went. The caller holds t.mu.
func (t *term) called(p *pending, event *record.Event, failure error) {
	if p.element == nil || failure != nil && t.ctx.Err() != nil {
		return // it was trimmed meanwhile, or the end of the term cut the call short
	}
	t.revision++
	if failure == nil {
		t.backlog.remove(p)
		return
	}
	p.tries++
	log := t.realm.Log.With("event", event.Type, "tries", p.tries, "error", failure)
	if event.Match != nil {
		log = log.With("match_id", event.Match.ID)
	}
	if p.tries >= maxTries {
		t.backlog.remove(p)
		t.realm.Metrics.EventsGivenUp.Inc()
		log.Error("giving up on telling the backend")
		return
	}
	p.due = t.realm.Now() + pauseAfter(p.tries, failure).Milliseconds()
	t.backlog.schedule(p)
	log.Warn("the backend did not take an event, which will be tried again")
}

// retryAfterError is a hook's failure that says when the backend wants the next try.
type retryAfterError interface {
	error
	RetryAfter() time.Duration
}

// pauseAfter returns the wait before an event's next try. The backend can lengthen it, up to maxPause.
func pauseAfter(tries int, failure error) time.Duration {
	pause := loop.Backoff(tries, maxPause)
	if asked, ok := errors.AsType[retryAfterError](failure); ok {
		return max(pause, min(asked.RetryAfter(), maxPause))
	}
	return pause
}
