package kv

import "slices"

// Commit is a set of changes that apply together, if all its checks hold. Its
// methods take nothing that Redis could refuse half way.
type Commit struct {
	keys     keys
	checks   []check
	values   []value
	entries  []entry
	commands [][]any // any others; the second word of each is its key
	messages []message
	journal  journalChange
	withBody []string // the checked records that are large
	lease    Lease    // see [Commit.CheckLease]
}

// check demands that a key's value begins with a version or a lease's token, or else is absent.
type check struct{ key, begins string }

// value is what a key is set to. With nil data it is deleted.
type value struct {
	key  string
	data []byte
}

// entry adds a member to an index, or removes it.
type entry struct {
	listing
	score   int64
	removed bool
}

type listing struct{ index, member string }

// NewCommit returns an empty commit for [Store.Apply].
func (s *Store) NewCommit() *Commit { return &Commit{keys: s.keys} }

// Grow makes room for the checks and changes of so many records, and for so many messages.
func (c *Commit) Grow(records, messages int) {
	c.checks, c.values, c.entries = slices.Grow(c.checks, records), slices.Grow(c.values, records), slices.Grow(c.entries, records)
	c.messages = slices.Grow(c.messages, records+messages)
}

func (c *Commit) set(key string, data []byte) { c.values = append(c.values, value{key, data}) }

// Add puts a member into an index, or changes its score.
func (c *Commit) Add(index, member string, score int64) {
	c.entries = append(c.entries, entry{listing: listing{index, member}, score: score})
}

// Remove takes a member out of an index.
func (c *Commit) Remove(index, member string) {
	c.entries = append(c.entries, entry{listing: listing{index, member}, removed: true})
}

// Publish sends payload on a channel after all writes. A commit's payloads on a channel arrive
// joined, in order, as one message. Mostly those of all the commits of a [Store.Apply] do.
func (c *Commit) Publish(channel string, payload []byte) {
	c.messages = append(c.messages, message{channel, payload})
}

// Forget drops the numbering of a channel that nothing will use again.
func (c *Commit) Forget(channel string) {
	c.commands = append(c.commands, []any{"HDEL", c.keys.heads(), c.keys.channel(channel)})
}

// ForgetAll drops the numbering of every channel. Subscribers take that for a gap.
func (c *Commit) ForgetAll() { c.set(c.keys.heads(), nil) }

// Seal replaces an index by a note, so that any later use of the index fails.
func (c *Commit) Seal(index, note string) { c.set(c.keys.index(index), []byte(note)) }
