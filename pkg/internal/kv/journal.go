package kv

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// Append adds an event to the realm's journal, which is a Redis Stream. The events of one
// trip of [Store.Apply] become one entry, joined in order. If the journal then holds more than
// limit bytes, its oldest entries are removed.
func (c *Commit) Append(event []byte, limit int) {
	c.journal.events, c.journal.limit = append(c.journal.events, event), &limit
}

// journalChange is what commits do to the journal. With no events, they only trim it.
type journalChange struct {
	events   [][]byte
	limit    *int  // in bytes; nil if they leave the journal alone
	keepFrom int64 // entries from before this time are removed
}

func (j *journalChange) merge(next journalChange) {
	if next.limit != nil {
		*j = journalChange{append(j.events, next.events...), next.limit, next.keepFrom}
	}
}

// TrimJournal removes the journal's oldest entries while it holds more than limit bytes, and
// those from before a time on Redis's clock. One call removes at most 16,000.
func (s *Store) TrimJournal(ctx context.Context, limit int, before int64) error {
	const commits = 250 // of 64 entries each
	last := math.MaxInt
	for range commits {
		size, err := s.redis.HGet(ctx, s.keys.pulse(), "journalBytes").Int()
		if errors.Is(err, redis.Nil) || err == nil && (size <= limit && before == 0 || size == 0 || size >= last) {
			return nil
		}
		if err == nil {
			c := s.NewCommit()
			c.journal = journalChange{limit: &limit, keepFrom: before}
			_, err = s.Apply(ctx, Lease{}, c)
		}
		if err != nil {
			return fmt.Errorf("trim the journal: %w", err)
		}
		last = size
	}
	return nil
}

// JournalEntry is the events of one trip of [Store.Apply].
type JournalEntry struct {
	// ID is Redis's own, which grows with the time. So it is not used again after a
	// failover that has lost the last entries.
	ID string
	// First is the number of the entry's first event. The realm's events are numbered
	// from 1, so a gap shows how many were removed before they were read.
	First  int64
	Events []byte
}

// ReadJournal returns up to limit entries, oldest first, between two bounds in the form
// that XRANGE takes: an ID, an ID after "(" to leave it out, "-" or "+".
func (s *Store) ReadJournal(ctx context.Context, from, to string, limit int) ([]JournalEntry, error) {
	messages, err := s.redis.XRangeN(ctx, s.keys.journal(), from, to, int64(limit)).Result()
	if err != nil {
		return nil, fmt.Errorf("read the journal: %w", err)
	}
	entries := make([]JournalEntry, len(messages))
	for i, message := range messages {
		first, _ := message.Values["first"].(string)
		events, _ := message.Values["events"].(string)
		number, _ := strconv.ParseInt(first, 10, 64)
		entries[i] = JournalEntry{ID: message.ID, First: number, Events: []byte(events)}
	}
	return entries, nil
}
