package kv

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A record's key holds its version and then its data. A large record's key holds only a
// stub with its size, and a second key holds the body. So a reader knows how many bytes it
// is about to ask for, and no reply grows beyond bounds.
const (
	versionBytes = 8
	// MaxInline is the size of the largest record that needs no second read.
	MaxInline = 16 << 10
	// stubMark follows the version of a stub, and comes before the size in decimal.
	stubMark = "\xff"
	// bodiesPerReply bounds one reply of bodies in bytes, unless a single one is larger.
	bodiesPerReply = 4 << 20
)

// Version tells one state of a record from every other. It is random, because a counter
// repeats after a delete or a failover. An absent record's is empty.
type Version string

func appendVersion(b []byte) []byte { return binary.BigEndian.AppendUint64(b, rand.Uint64()) }

// HasBody reports whether the version is that of a large record.
func (v Version) HasBody() bool { return len(v) > versionBytes }

// Record is a stored value. The zero Record stands for one that is absent.
type Record struct {
	Version Version
	Data    []byte
	// Unread is the size of a large record whose Data [Store.Peek] has left out.
	Unread int
}

func parseRecord(value string) Record {
	cut := min(versionBytes, len(value))
	if digits, isStub := strings.CutPrefix(value[cut:], stubMark); isStub {
		if size, _ := strconv.Atoi(digits); size > 0 {
			return Record{Version: Version(value[:cut+len(stubMark)]), Unread: size}
		}
	}
	return Record{Version: Version(strings.Clone(value[:cut])), Data: []byte(value[cut:])}
}

// Read returns the named records, in order. They may stem from different
// moments; a [Commit] that checks them proves that they held together.
func (s *Store) Read(ctx context.Context, names ...string) ([]Record, error) {
	records, err := s.Peek(ctx, names...)
	if err != nil {
		return nil, err
	}
	return records, s.Complete(ctx, names, records)
}

// ReadInParts is [Store.Read] for more than should be in memory at once. It passes the records
// to visit in parts, of at most a page and of at most bodiesPerReply bytes of large records.
func (s *Store) ReadInParts(ctx context.Context, names []string, visit func(names []string, records []Record)) error {
	for page := range slices.Chunk(names, pageSize) {
		records, err := s.Peek(ctx, page...)
		if err != nil {
			return err
		}
		for len(page) > 0 {
			n, size := 1, records[0].Unread
			for ; n < len(page) && size+records[n].Unread <= bodiesPerReply; n++ {
				size += records[n].Unread
			}
			if err := s.Complete(ctx, page[:n], records[:n]); err != nil {
				return err
			}
			visit(page[:n], records[:n])
			clear(records[:n])
			page, records = page[n:], records[n:]
		}
	}
	return nil
}

// Peek is [Store.Read] without the data of records that are larger than [MaxInline].
func (s *Store) Peek(ctx context.Context, names ...string) ([]Record, error) {
	records := make([]Record, 0, len(names))
	for len(records) < len(names) {
		page := names[len(records):min(len(records)+pageSize, len(names))]
		keys := make([]string, len(page))
		for i, name := range page {
			keys[i] = s.keys.record(name)
		}
		values, err := s.redis.MGet(ctx, keys...).Result()
		if err != nil {
			return nil, fmt.Errorf("read records: %w", err)
		}
		for _, value := range values {
			var record Record
			if text, ok := value.(string); ok {
				record = parseRecord(text)
			}
			records = append(records, record)
		}
	}
	return records, nil
}

// Complete reads what [Store.Peek] has left out of the records with these names. One that
// has changed meanwhile is replaced by its newer state.
func (s *Store) Complete(ctx context.Context, names []string, records []Record) error {
	for {
		var places []int
		var keys []string
		size := 0
		for i, record := range records {
			if record.Unread > 0 && len(keys) < pageSize && (size == 0 || size+record.Unread <= bodiesPerReply) {
				places, keys, size = append(places, i), append(keys, s.keys.body(names[i])), size+record.Unread
			}
		}
		if keys == nil {
			return nil
		}
		bodies, err := s.redis.MGet(ctx, keys...).Result()
		if err != nil {
			return fmt.Errorf("read large records: %w", err)
		}
		for j, i := range places {
			if body, _ := bodies[j].(string); len(body) > versionBytes {
				records[i] = Record{Version: Version(body[:versionBytes] + stubMark), Data: []byte(body[versionBytes:])}
				continue
			}
			again, err := s.Peek(ctx, names[i]) // it has shrunk, or is gone
			if err != nil {
				return err
			}
			if again[0].Version == records[i].Version { // or else someone has deleted its body
				again[0] = Record{Version: again[0].Version, Data: []byte{}}
			}
			records[i] = again[0]
		}
	}
}

// Check makes the commit depend on a record having this version. A record that may be large
// must be checked before it is replaced or deleted, so that its body goes with it.
func (c *Commit) Check(name string, version Version) {
	c.checks = append(c.checks, check{c.keys.record(name), string(version[:min(len(version), versionBytes)])})
	if version.HasBody() {
		c.withBody = append(c.withBody, name)
	}
}

// Put writes a record under a new version, and returns it as it will be read.
func (c *Commit) Put(name string, data []byte) Record {
	value := append(appendVersion(make([]byte, 0, versionBytes+len(data))), data...)
	record := Record{Version: Version(value[:versionBytes]), Data: value[versionBytes:]}
	if len(data) > MaxInline || len(data) > 0 && data[0] == stubMark[0] {
		c.set(c.keys.body(name), value)
		record.Version += stubMark
		value = fmt.Appendf(nil, "%s%s%d", value[:versionBytes], stubMark, len(data))
	} else {
		c.deleteBody(name)
	}
	c.set(c.keys.record(name), value)
	return record
}

// Delete removes a record.
func (c *Commit) Delete(name string) {
	c.deleteBody(name)
	c.set(c.keys.record(name), nil)
}

func (c *Commit) deleteBody(name string) {
	if slices.Contains(c.withBody, name) {
		c.set(c.keys.body(name), nil)
	}
}
