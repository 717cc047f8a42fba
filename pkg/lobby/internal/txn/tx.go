package txn

import (
	"cmp"
	"iter"
	"slices"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
)

// Tx is one run of a rule.
//
// The records that it hands out are the rule's own copies. The rule changes them in
// place, and need not say so: [Tx.Changes] compares each with its original. So no change
// can go unmarked, and only records that differ are encoded and written.
type Tx struct {
	round   *round
	run     *run
	slots   []slot
	byKey   map[string]int // places in slots; only once there are too many to look through
	changes []Change
	effects effects
}

// slot is a record that the rule has loaded or created.
type slot struct {
	cell *cell
	was  Record // as the rule found it; nil if it was absent
	now  Record // the rule's copy; nil if it is absent now
	last Record // the rule's copy, if it has deleted the record

	encoded []byte // was, when it was loaded; only under [Verify]
}

// effects are all that a rule does besides changing records.
type effects struct {
	steps        []func(*kv.Commit)
	publications []publication
	afterCommit  []func()
}

type publication struct {
	channel string
	payload []byte
}

// Load returns the record under key, or nil. It panics if the record is unreadable.
func (tx *Tx) Load(key string) Record {
	if s := tx.slot(key); s != nil {
		return s.now
	}
	c := tx.read(key)
	s := slot{cell: c, was: c.open(tx.round.schema)}
	if s.was != nil {
		s.now = codec.Clone(s.was)
	}
	if Verify {
		s.encoded = encode(s.was)
	}
	tx.add(s)
	return s.now
}

// read makes the commit depend on a record.
func (tx *Tx) read(key string) *cell {
	c := tx.round.want(tx.run.job, key)
	if !c.fetched {
		panic(errNotFetched)
	}
	tx.run.cells = append(tx.run.cells, c)
	return c
}

// Version returns the version that the record under key had in Redis.
func (tx *Tx) Version(key string) kv.Version { return tx.read(key).version }

// Prefetch announces records that the rule is about to load, so that one trip to Redis
// fetches them all.
func (tx *Tx) Prefetch(keys ...string) {
	fetched := true
	for _, key := range keys {
		fetched = tx.round.want(tx.run.job, key).fetched && fetched
	}
	if !fetched {
		panic(errNotFetched)
	}
}

// Members returns part of an index. No commit checks that it still holds.
func (tx *Tx) Members(span kv.Span) []string {
	r := tx.round
	members, fetched := r.spans[span]
	if !fetched {
		if !slices.Contains(r.wantedSpans, span) {
			r.wantedSpans = append(r.wantedSpans, span)
		}
		panic(errNotFetched)
	}
	return members
}

// Create stores a record whose key was loaded and found absent, or was drawn at random.
// A random key is not fetched. Should it be in use, the commit fails and the rule draws again.
func (tx *Tx) Create(record Record) {
	key := record.Key()
	if s := tx.slot(key); s != nil {
		s.now = record
		return
	}
	if tx.round.cells[key] == nil {
		tx.round.cells[key] = &cell{key: key, fetched: true}
	}
	c := tx.read(key)
	if c.exists() {
		panic(errKeyTaken)
	}
	tx.add(slot{cell: c, now: record})
}

// Put stores a record in place of any with its key, and keeps that one's unknown fields.
func (tx *Tx) Put(record Record) {
	if old := tx.Load(record.Key()); old != nil {
		codec.KeepUnknown(record, old)
	}
	tx.Create(record)
}

// Delete removes a record that the rule has loaded.
func (tx *Tx) Delete(record Record) {
	s := tx.slot(record.Key())
	s.now, s.last = nil, record
}

// Undo forgets all that the rule has done. The records that it has loaded must be
// loaded again.
func (tx *Tx) Undo() {
	*tx = Tx{round: tx.round, run: tx.run, slots: tx.slots[:0], changes: tx.changes[:0]}
}

// Also adds a step to the commit that is not a change of a record.
func (tx *Tx) Also(step func(*kv.Commit)) { tx.effects.steps = append(tx.effects.steps, step) }

// Publish sends a payload on a channel, as part of the commit.
func (tx *Tx) Publish(channel string, payload []byte) {
	if tx.effects.publications == nil {
		tx.effects.publications = make([]publication, 0, 8)
	}
	tx.effects.publications = append(tx.effects.publications, publication{channel, payload})
}

// AfterCommit calls a function once the commit has applied, and so at most once however
// often the rule runs. The function must not block.
func (tx *Tx) AfterCommit(callback func()) {
	tx.effects.afterCommit = append(tx.effects.afterCommit, callback)
}

// Records yields the records that the rule has loaded or created, and not deleted.
func (tx *Tx) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for i := range tx.slots {
			if record := tx.slots[i].now; record != nil && !yield(record) {
				return
			}
		}
	}
}

// Change is a record that a rule has created, changed or deleted.
type Change struct {
	Key string
	Was Record // nil if it was created; it must not be changed
	Now Record // nil if it was deleted
	// Last is the record as the rule left it, even if it then deleted it.
	Last Record

	cell    *cell
	encoded []byte // Now, if it has been encoded
}

// Changes returns what the rule has changed, in the order in which it first touched the
// records. These are the commit's writes, so no record may be changed afterwards.
func (tx *Tx) Changes() []Change {
	tx.changes = tx.changes[:0]
	for i := range tx.slots {
		s := &tx.slots[i]
		same := codec.Equal(s.was, s.now)
		if Verify {
			s.verify(same)
		}
		if !same {
			tx.changes = append(tx.changes, Change{Key: s.cell.key, Was: s.was, Now: s.now, Last: cmp.Or(s.now, s.last), cell: s.cell})
		}
	}
	return tx.changes
}

func (tx *Tx) add(s slot) {
	const few = 16
	tx.slots = append(tx.slots, s)
	if len(tx.slots) == few {
		tx.byKey = map[string]int{}
	}
	for tx.byKey != nil && len(tx.byKey) < len(tx.slots) {
		next := len(tx.byKey)
		tx.byKey[tx.slots[next].cell.key] = next
	}
}

// slot returns nil if the rule has not touched the record. The result is good until the
// next add.
func (tx *Tx) slot(key string) *slot {
	if tx.byKey != nil {
		if i, ok := tx.byKey[key]; ok {
			return &tx.slots[i]
		}
		return nil
	}
	for i := range tx.slots {
		if tx.slots[i].cell.key == key {
			return &tx.slots[i]
		}
	}
	return nil
}
