// Package mirror keeps copies in memory of what many readers want from Redis, so that
// they cost Redis nothing: a mode's queue for its leader, and for a gateway the listed
// rooms, the game servers and the queue statistics. Every copy may lag.
package mirror

import (
	"sync"

	"github.com/foyer/foyer/pkg/lobby/internal/loop"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
)

const (
	// maxBacklog bounds the bytes of changes that a mirror holds besides one copy of its index.
	maxBacklog = 32 << 20
	// changeOverhead is about what a change takes in memory besides its key and its value.
	changeOverhead = 64
)

// Mirror collects the changes of an index whose entries have values of type T, until its
// reader takes them. A [Follower] feeds it.
//
// Only the latest change of each entry is kept. If the reader falls so far behind that
// these exceed maxBacklog, they are dropped and the index is loaded again.
type Mirror[T any] struct {
	follower *Follower
	index    string
	wake     chan struct{}

	mu sync.Mutex
	// changes are those since the last Take, with nil for an entry that is gone. The map
	// itself is nil while the mirror waits for a load.
	changes map[string]*T
	loaded  bool // every page has been read
	whole   bool // changes holds, or is being loaded with, every entry
	// sizes are the bytes that each change counts in backlog, which is their sum. The
	// entries of a whole copy count nothing.
	sizes   map[string]int
	backlog int
}

// New returns a mirror that fills while the follower runs. It takes the place of the
// follower's earlier mirror of the index.
func New[T any](f *Follower, index string) *Mirror[T] {
	m := &Mirror[T]{follower: f, index: index, wake: make(chan struct{}, 1)}
	f.add(index, m)
	return m
}

// Close stops following the index.
func (m *Mirror[T]) Close() { m.follower.remove(m.index, m) }

// Changed is signalled when there is something to take.
func (m *Mirror[T]) Changed() <-chan struct{} { return m.wake }

// Take returns the latest value of each entry that has changed, by record key, with nil
// for one that is gone. If whole is set, these are all the entries, and replace whatever
// was taken before.
func (m *Mirror[T]) Take() (changes map[string]*T, whole bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.loaded || len(m.changes) == 0 && !m.whole {
		return nil, false
	}
	changes, whole = m.changes, m.whole
	m.changes, m.whole, m.backlog, m.sizes = map[string]*T{}, false, 0, map[string]int{}
	return changes, whole
}

func (m *Mirror[T]) discard() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.changes, m.sizes, m.loaded = nil, nil, false
}

func (m *Mirror[T]) beginLoad() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.changes != nil {
		return false
	}
	m.changes, m.whole, m.backlog, m.sizes = map[string]*T{}, true, 0, map[string]int{}
	return true
}

func (m *Mirror[T]) load(key string, value any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry, ok := value.(*T)
	// A change that was heard is as new as the page, or a newer one is on its way.
	if _, heard := m.changes[key]; ok && !heard && m.changes != nil {
		m.changes[key] = entry
	}
}

func (m *Mirror[T]) endLoad() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.loaded = m.changes != nil
	loop.Signal(m.wake)
}

func (m *Mirror[T]) hear(message []byte) (overflowed bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.changes == nil || len(message) == 0 {
		return false, nil
	}
	loop.Signal(m.wake)
	err = relay.ReadAll(message, m.note)
	return m.backlog > maxBacklog, err
}

func (m *Mirror[T]) note(change *relay.Change) error {
	value, err := relay.ValueOf[T](change)
	if err != nil {
		return err
	}
	m.changes[change.Key] = value
	m.backlog -= m.sizes[change.Key]
	switch {
	case m.whole && value != nil:
		delete(m.sizes, change.Key)
	case m.whole && m.loaded: // no page is left that could bring the entry back
		delete(m.sizes, change.Key)
		delete(m.changes, change.Key)
	default:
		m.sizes[change.Key] = changeOverhead + len(change.Key) + len(change.Value)
		m.backlog += m.sizes[change.Key]
	}
	return nil
}
