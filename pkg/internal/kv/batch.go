package kv

import (
	"bytes"
	"slices"
)

const (
	// wordsPerCommand keeps a command within what Lua's unpack takes. It is even, since most words
	// come in pairs.
	wordsPerCommand = 1000
	// spareWords is room in a call for the words that begin commands, and for the keys of indexes.
	spareWords = 400
)

// batch merges commits that are to apply together or not at all, into as few commands and arguments as will
// do: each costs Redis more than its bytes.
type batch struct {
	keys     keys
	commits  []*Commit
	checks   []check // the fence's comes first
	checked  map[string]string
	values   latest[string, value]
	entries  latest[listing, entry]
	commands [][]any
	channels []string
	payloads map[string][][]byte // by channel
	journal  journalChange
}

// latest is a list in which a later item takes the place of an earlier one with its key.
type latest[K comparable, T any] struct {
	items  []T
	places map[K]int
}

func (l *latest[K, T]) put(key K, item T) {
	if i, known := l.places[key]; known {
		l.items[i] = item
		return
	}
	l.places[key], l.items = len(l.items), append(l.items, item)
}

func newLatest[K comparable, T any](room int) latest[K, T] {
	return latest[K, T]{make([]T, 0, room), make(map[K]int, room)}
}

// newBatch returns a batch that has only the fence's check, and room for the commits.
func newBatch(k keys, fence Lease, commits []*Commit) *batch {
	checks, values, entries := 1, 0, 0
	for _, c := range commits {
		checks, values, entries = checks+len(c.checks), values+len(c.values), entries+len(c.entries)
	}
	b := &batch{
		keys: k, checks: make([]check, 0, checks), checked: make(map[string]string, checks), payloads: map[string][][]byte{},
		values: newLatest[string, value](values), entries: newLatest[listing, entry](entries),
	}
	if fence != (Lease{}) {
		b.check(fence.check(k))
	}
	return b
}

func (b *batch) check(c check) {
	if begins, known := b.checked[c.key]; !known || begins != c.begins {
		b.checked[c.key], b.checks = c.begins, append(b.checks, c)
	}
}

// words is about how many keys and arguments the batch takes.
func (b *batch) words() int {
	return 2 * (len(b.checks) + len(b.values.items) + len(b.entries.items) + len(b.channels))
}

// hasRoomFor reports whether a commit is likely to leave the batch within [MaxArgs], past which
// it is sent in a slower form.
func (b *batch) hasRoomFor(c *Commit) bool {
	return b.commits == nil || b.words()+2*(len(c.checks)+len(c.values)+len(c.entries)+len(c.messages))+spareWords <= MaxArgs
}

// add takes a commit in, unless one of its checks is known to fail.
func (b *batch) add(c *Commit, stale map[check]bool) {
	checks := c.checks
	if c.lease != (Lease{}) {
		checks = append(slices.Clip(checks), c.lease.check(b.keys))
	}
	for _, one := range checks {
		if _, written := b.values.places[one.key]; written || stale[one] {
			return
		}
	}
	for _, one := range checks {
		b.check(one)
	}
	for _, v := range c.values {
		b.values.put(v.key, v)
	}
	for _, e := range c.entries {
		b.entries.put(e.listing, e)
	}
	for _, m := range c.messages {
		if b.payloads[m.channel] == nil {
			b.channels = append(b.channels, m.channel)
		}
		b.payloads[m.channel] = append(b.payloads[m.channel], m.payload)
	}
	b.commands = append(b.commands, c.commands...)
	b.journal.merge(c.journal)
	b.commits = append(b.commits, c)
}

// appendTo appends the keys that the batch writes and does not check, and its arguments for commit.lua.
func (b *batch) appendTo(keys []string, args []any) ([]string, []any) {
	start := len(args)
	args = append(slices.Grow(args, b.words()+32), nil, nil, nil, nil)
	for _, c := range b.checks {
		args = append(args, c.begins)
	}
	var events any = ""
	if j := b.journal; j.limit != nil {
		events, args = len(j.events), append(args, bytes.Join(j.events, nil), *j.limit, j.keepFrom)
	}

	commands := 0
	command := func(words []any, head ...any) {
		for some := range slices.Chunk(words, wordsPerCommand) {
			args = append(append(append(args, len(head)+len(some)), head...), some...)
			commands++
		}
	}
	sets, deletes := make([]any, 0, 2*len(b.values.items)), []any(nil)
	for _, v := range b.values.items {
		if _, declared := b.checked[v.key]; !declared {
			keys = append(keys, v.key)
		}
		if v.data == nil {
			deletes = append(deletes, v.key)
		} else {
			sets = append(sets, v.key, v.data)
		}
	}
	command(sets, "MSET")
	command(deletes, "DEL")
	for _, change := range b.indexChanges() {
		key := b.keys.index(change.index)
		keys = append(keys, key)
		command(change.adds, "ZADD", key)
		command(change.removes, "ZREM", key)
	}
	for _, words := range b.commands {
		keys = append(keys, words[1].(string))
		command(words)
	}

	for _, channel := range b.channels {
		args = append(args, b.keys.channel(channel), bytes.Join(b.payloads[channel], nil))
	}
	copy(args[start:], []any{len(args) - start - 1, len(b.checks), commands, events})
	return keys, args
}

// indexChange is the words of an index's ZADD and of its ZREM.
type indexChange struct {
	index         string
	adds, removes []any
}

func (b *batch) indexChanges() (changes []indexChange) {
	places := map[string]int{}
	for _, e := range b.entries.items {
		i, known := places[e.index]
		if !known {
			i, places[e.index] = len(changes), len(changes)
			changes = append(changes, indexChange{index: e.index})
		}
		if change := &changes[i]; e.removed {
			change.removes = append(change.removes, e.member)
		} else {
			change.adds = append(change.adds, e.score, e.member)
		}
	}
	return changes
}
