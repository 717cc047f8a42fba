package journal

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

// term is one gateway's time at work for the hooks' reader.
type term struct {
	realm   *realm.Realm
	gateway string
	saved   int          // the revision that Redis has; only the dispatcher uses it
	since   atomic.Int64 // as in record.Reader

	ctx    context.Context // of the calls
	cancel context.CancelFunc
	calls  sync.WaitGroup

	mu        sync.Mutex
	open      bool   // to new calls
	lastEntry string // as in record.Reader
	next      int64
	backlog   backlog
	revision  int // grows with each change of the progress

	firstCalls, retries int // under way
}

// newTerm reads again the events that the last gateway left waiting.
func newTerm(ctx context.Context, r *realm.Realm, saved *record.Reader) (*term, error) {
	t := &term{realm: r, gateway: saved.Gateway, lastEntry: saved.Read, next: saved.Next}
	t.since.Store(saved.Since)
	if saved.Count > 0 {
		err := Scan(ctx, r, saved.Oldest, saved.Read, func(e *Event) bool {
			if t.wants(&e.Event) {
				t.inherit(e, saved.Waiting)
			}
			return true
		})
		if err != nil {
			return nil, err
		}
		t.lost(int64(saved.Count - t.backlog.all.Len()))
	}
	t.ctx, t.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return t, nil
}

// subscribedSince returns when the event hook was installed, or 0 if there is none. known is the time that
// was saved before, if any. The hook is not told of earlier events.
func subscribedSince(r *realm.Realm, known int64) int64 {
	if settings := r.Settings(); settings.Hooks.OnEvent != nil {
		return cmp.Or(known, settings.Since)
	}
	return 0
}

// subscribes reports whether an event is for the event hook.
func (t *term) subscribes(e *record.Event) bool {
	hooks := t.realm.Hooks()
	return hooks.OnEvent != nil && slices.Contains(hooks.EventTypes, e.Type) && e.At >= t.since.Load()
}

// wants reports whether an event is for any hook.
func (t *term) wants(e *record.Event) bool { return e.ForHook || t.subscribes(e) }

func (t *term) inherit(e *Event, waiting []record.Backlog) {
	i, _ := slices.BinarySearchFunc(waiting, e.Number, func(b record.Backlog, number int64) int { return int(b.Last - number) })
	if i < len(waiting) && waiting[i].First <= e.Number {
		t.backlog.add(e, waiting[i].Tries, waiting[i].Due)
	} else {
		t.backlog.skip()
	}
}

// read adds the journal's new events to the backlog, and begins the calls that are due.
func (t *term) read(ctx context.Context) error {
	var lost int64
	t.since.Store(subscribedSince(t.realm, t.since.Load()))
	limit := record.JournalLimit(t.realm.Config())
	err := Scan(ctx, t.realm, After(t.lastEntry), "+", func(e *Event) bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.next != 0 {
			lost += max(0, e.Number-t.next)
		}
		t.backlog.rewind(e.Number)
		t.lastEntry, t.next = e.Entry, e.Number+1
		t.revision++
		if t.wants(&e.Event) {
			t.backlog.add(e, 0, 0)
			t.dispatch()
			lost += int64(t.backlog.trim(limit))
		}
		return true
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lost(lost)
	t.dispatch()
	return err
}

// lost counts and logs events that fell off the journal's end.
func (t *term) lost(count int64) {
	if count <= 0 {
		return
	}
	t.revision++
	t.realm.Metrics.EventsTrimmed.Add(float64(count))
	t.realm.Log.Error("events fell off the journal before the backend had them; mend the backend, or raise maxJournalBytes", "events", count)
}

func (t *term) setOpen(open bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = open
}

func (t *term) busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.firstCalls+t.retries > 0
}

func (t *term) unsaved() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.revision != t.saved
}

// progress returns what a successor needs to know, and its revision.
func (t *term) progress() (*record.Reader, int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := &record.Reader{Read: t.lastEntry, Next: t.next, Since: t.since.Load()}
	t.backlog.store(r)
	return r, t.revision
}

// end cuts short the calls under way, and waits for them. Their events stay in the backlog.
func (t *term) end() {
	t.setOpen(false)
	t.cancel()
	t.calls.Wait()
	t.realm.Metrics.EventsWaiting.Set(0)
}
