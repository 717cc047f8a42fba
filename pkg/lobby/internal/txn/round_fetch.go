package txn

import (
	"context"
	"time"

	"github.com/foyer/foyer/pkg/internal/kv"
)

// cell is the round's copy of a record.
type cell struct {
	key      string
	fetched  bool
	cached   bool       // it came from the cache
	stored   kv.Record  // as fetched, and then as the commit writes it
	version  kv.Version // as fetched
	data     []byte     // as fetched, until it is decoded
	record   Record     // as the rules have left it; nil if it is absent. It is never changed in place.
	original Record     // as fetched, once it is decoded
	written  bool
	encoded  []byte // record, once it is written; nil if it is yet to be encoded
	size     int    // of its data in Redis
	unread   bool   // it is large, and no rule has been granted its bytes yet

	firstRun  *run   // the first run that read it
	checkedBy *group // the last group whose commit checks it
}

// open returns the record. The first call of a round decodes it.
func (c *cell) open(schema *Schema) Record {
	if c.data == nil {
		return c.record
	}
	record, err := schema.Decode(c.key, c.data)
	if err != nil {
		panic(err)
	}
	c.data, c.record, c.original = nil, record, record
	return record
}

func (c *cell) take(record kv.Record) {
	c.stored, c.version, c.data, c.size = record, record.Version, record.Data, len(record.Data)+record.Unread
	c.unread = record.Unread > 0
	c.fetched = !c.unread
}

func (c *cell) exists() bool { return c.data != nil || c.record != nil }

func (c *cell) write(record Record, encoded []byte) {
	c.data, c.record, c.encoded, c.written = nil, record, encoded, true
}

// encode returns the record as it is to be written.
func (c *cell) encode() []byte {
	if c.encoded == nil {
		c.encoded = encode(c.record)
	}
	return c.encoded
}

// cell returns the cell for a key. A new one is part of the next fetch, unless it is cached.
func (r *round) cell(key string) *cell {
	c := r.cells[key]
	if c != nil {
		return c
	}
	c = &cell{key: key}
	r.cells[key] = c
	var record kv.Record
	if r.trustsCache {
		record, c.cached = r.cache.get(key)
	}
	if c.cached {
		c.take(record)
	} else {
		r.wantedCells = append(r.wantedCells, c)
	}
	return c
}

// want returns the cell for a key that a job needs. Unless it has been fetched, it is part
// of the next fetch.
func (r *round) want(job int, key string) *cell {
	c := r.cell(key)
	if c.unread {
		r.charge(job, c.size)
		c.unread = false
		r.wantedBodies = append(r.wantedBodies, c)
	}
	return c
}

// fetch reads what rules have asked for. Records go first, so that a rule which reads a
// record and then an index never sees an index that is older than the record.
func (r *round) fetch(ctx context.Context) error {
	if err := r.fetchCells(ctx); err != nil {
		return err
	}
	if err := r.fetchBodies(ctx); err != nil {
		return err
	}
	return r.fetchSpans(ctx)
}

func (r *round) fetchCells(ctx context.Context) error {
	if len(r.wantedCells) == 0 {
		return nil
	}
	keys := make([]string, len(r.wantedCells))
	for i, c := range r.wantedCells {
		keys[i] = c.key
	}
	began := time.Now()
	records, err := r.store.Peek(ctx, keys...)
	r.readTime.Observe(time.Since(began).Seconds())
	for i, record := range records {
		r.wantedCells[i].take(record)
	}
	r.wantedCells = r.wantedCells[:0]
	return err
}

func (r *round) fetchBodies(ctx context.Context) error {
	if len(r.wantedBodies) == 0 {
		return nil
	}
	keys, records := make([]string, len(r.wantedBodies)), make([]kv.Record, len(r.wantedBodies))
	for i, c := range r.wantedBodies {
		keys[i], records[i] = c.key, kv.Record{Version: c.version, Unread: c.size}
	}
	began := time.Now()
	err := r.store.Complete(ctx, keys, records)
	r.readTime.Observe(time.Since(began).Seconds())
	for i, record := range records {
		r.wantedBodies[i].take(record)
	}
	r.wantedBodies = nil
	return err
}

func (r *round) fetchSpans(ctx context.Context) error {
	if len(r.wantedSpans) == 0 {
		return nil
	}
	if r.spans == nil {
		r.spans = map[kv.Span][]string{}
	}
	all, err := r.store.Members(ctx, r.wantedSpans...)
	for i, members := range all {
		r.spans[r.wantedSpans[i]] = members
	}
	r.wantedSpans = nil
	return err
}
