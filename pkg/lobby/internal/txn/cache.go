package txn

import (
	"cmp"
	"slices"
	"sync"

	"github.com/foyer/foyer/pkg/internal/kv"
)

const (
	// maxCached is the size of the largest record that is cached, since each change sends it to every holder.
	maxCached = 2 << 10
	// generationBytes bounds each half of a cache.
	generationBytes = 32 << 20
	entryOverhead   = 128 // of a map's entry
)

// Held is a record that some processes are likely to read again. They keep it in their [Cache].
type Held interface {
	Record
	// Holders returns those processes, by their [Fence.Holder]. It may repeat one, or have "".
	Holders() []string
}

// Cache saves rounds the reading of [Held] records. It may be stale without harm: a commit checks the
// version of each record that it has used, and its rules run again on what Redis has. It seldom is
// stale, because a commit that changes such a record sends the other holders a copy.
//
// When the young half is full it replaces the old one, so what has not been used since is dropped.
type Cache struct {
	// Send returns the message that takes a copy to a holder, who passes it to [Cache.Put].
	Send func(holder, key string, record kv.Record) (channel string, payload []byte)

	mu         sync.Mutex
	young, old map[string]kv.Record
	bytes      int // of young
}

// Put keeps a record, which must not be changed afterwards. The zero Record drops the one that is kept.
func (c *Cache) Put(key string, record kv.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.put(key, record)
}

func (c *Cache) put(key string, record kv.Record) {
	if kept, found := c.young[key]; found {
		c.bytes -= entrySize(key, kept)
		delete(c.young, key)
	}
	delete(c.old, key)
	if record.Version == "" {
		return
	}
	if c.young == nil || c.bytes >= generationBytes {
		c.young, c.old, c.bytes = map[string]kv.Record{}, c.young, 0
	}
	c.young[key] = record
	c.bytes += entrySize(key, record)
}

func entrySize(key string, record kv.Record) int { return entryOverhead + len(key) + len(record.Data) }

// replace is [Cache.Put] for a record that this process has just committed over a version. If the cache has
// meanwhile got a copy with a third version, nothing tells which is the newer, so neither is kept.
func (c *Cache) replace(key string, version kv.Version, record kv.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept := cmp.Or(c.young[key].Version, c.old[key].Version, version); kept != version {
		record = kv.Record{}
	}
	c.put(key, record)
}

func (c *Cache) get(key string) (kv.Record, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	record, kept := c.young[key]
	if !kept {
		record, kept = c.old[key]
		if kept {
			c.put(key, record)
		}
	}
	return record, kept
}

// holdersOf returns who is to cache a record of some size, each once. The record may be nil.
func holdersOf(record Record, size int) []string {
	held, ok := record.(Held)
	if !ok || size > maxCached {
		return nil
	}
	holders := held.Holders()
	slices.Sort(holders)
	return slices.DeleteFunc(slices.Compact(holders), func(holder string) bool { return holder == "" })
}

// sendCopies has a commit tell the other processes of a record that it writes: its holders get a
// copy, and those who held it before get an empty one.
func (r *round) sendCopies(commit *kv.Commit, c *cell) {
	holders := holdersOf(c.record, len(c.stored.Data))
	for _, holder := range holders {
		if holder != r.fence.Holder {
			commit.Publish(r.cache.Send(holder, c.key, c.stored))
		}
	}
	for _, holder := range holdersOf(c.original, c.size) {
		if holder != r.fence.Holder && !slices.Contains(holders, holder) {
			commit.Publish(r.cache.Send(holder, c.key, kv.Record{}))
		}
	}
}

// updateCache keeps the records that a group has left in Redis. If it is not known to have applied,
// any of them may be stale.
func (r *round) updateCache(g *group, applied bool) {
	for _, c := range g.cells {
		switch {
		case applied && c.cached && !c.written:
		case applied && slices.Contains(holdersOf(c.record, len(c.stored.Data)), r.fence.Holder):
			r.cache.replace(c.key, c.version, c.stored)
		case c.cached || c.written || !applied:
			r.cache.Put(c.key, kv.Record{})
		}
	}
}
