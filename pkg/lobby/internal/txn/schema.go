package txn

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/foyer/foyer/pkg/lobby/internal/codec"
)

// Record is a pointer to a struct that package codec can store.
type Record interface {
	// Key is the name of the record's kind, a slash, and its id.
	Key() string
}

// Schema is the kinds of record that a process knows.
type Schema struct {
	blanks map[string]func() Record // by the name of the kind
	older  func(key string, data []byte) (Record, error)
}

// Register adds the kind of record that is a *T. Call it before the schema is in use.
func Register[T any, R interface {
	*T
	Record
}](s *Schema, name string) Kind[R] {
	if s.blanks == nil {
		s.blanks = map[string]func() Record{}
	}
	if s.blanks[name] != nil {
		panic("txn: two kinds are named " + name)
	}
	s.blanks[name] = func() Record { return R(new(T)) }
	return Kind[R]{prefix: name + "/"}
}

// WithOlder returns a schema that also opens records of an older format, by passing those
// that are not in today's to decode.
func (s *Schema) WithOlder(decode func(key string, data []byte) (Record, error)) *Schema {
	return &Schema{blanks: s.blanks, older: decode}
}

// KindOf returns the name of the kind that a key belongs to.
func KindOf(key string) string {
	name, _, _ := strings.Cut(key, "/")
	return name
}

// Kinds returns the names of the kinds, sorted.
func (s *Schema) Kinds() []string { return slices.Sorted(maps.Keys(s.blanks)) }

// Blank returns an empty record of the kind with this name, or nil if there is no such kind.
func (s *Schema) Blank(kind string) Record {
	if blank := s.blanks[kind]; blank != nil {
		return blank()
	}
	return nil
}

// Knows reports whether a key belongs to one of the kinds. Others belong to a newer
// version, and are to be left alone.
func (s *Schema) Knows(key string) bool { return s.blanks[KindOf(key)] != nil }

// Decode returns the record that is stored under key, or nil if data is nil.
func (s *Schema) Decode(key string, data []byte) (Record, error) {
	if data == nil {
		return nil, nil
	}
	record := s.Blank(KindOf(key))
	if record == nil {
		return nil, fmt.Errorf("record %q is of an unknown kind", key)
	}
	err := codec.Unmarshal(data, record)
	if err == nil {
		return record, nil
	}
	if s.older != nil {
		if old, olderErr := s.older(key, data); olderErr == nil {
			return old, nil
		}
	}
	return nil, fmt.Errorf("record %q is unreadable: %w", key, err)
}

// Kind is typed access to the records of one kind.
type Kind[R Record] struct{ prefix string }

// Key returns the key of the record with this id.
func (k Kind[R]) Key(id string) string { return k.prefix + id }

// Has reports whether a key is of this kind.
func (k Kind[R]) Has(key string) bool { return strings.HasPrefix(key, k.prefix) }

// keyIn is [Kind.Key] that allocates nothing for a key which the round already has.
func (k Kind[R]) keyIn(tx *Tx, id string) string {
	key := append(append(make([]byte, 0, 128), k.prefix...), id...)
	if c := tx.round.cells[string(key)]; c != nil {
		return c.key
	}
	return string(key)
}

// Find returns the record with this id, or nil.
func (k Kind[R]) Find(tx *Tx, id string) R {
	record, _ := tx.Load(k.keyIn(tx, id)).(R)
	return record
}

// Get returns a record that another one points to. If it is absent, the two were most
// likely read at different moments, so the commit conflicts and the rule runs again.
func (k Kind[R]) Get(tx *Tx, id string) R {
	record, ok := tx.Load(k.keyIn(tx, id)).(R)
	if !ok {
		panic(fmt.Errorf("record %q is missing", k.Key(id)))
	}
	return record
}

// FindAll is [Kind.Find] for many, in one round trip.
func (k Kind[R]) FindAll(tx *Tx, ids []string) []R {
	keys := make([]string, 0, 16)
	for _, id := range ids {
		keys = append(keys, k.keyIn(tx, id))
	}
	return k.FindKeys(tx, keys)
}

// FindKeys is [Kind.FindAll] by keys, as an index holds them.
func (k Kind[R]) FindKeys(tx *Tx, keys []string) []R {
	tx.Prefetch(keys...)
	records := make([]R, len(keys))
	for i, key := range keys {
		records[i], _ = tx.Load(key).(R)
	}
	return records
}

// GetAll is [Kind.Get] for many, in one round trip.
func (k Kind[R]) GetAll(tx *Tx, ids []string) []R {
	records, none := k.FindAll(tx, ids), *new(R)
	for i, record := range records {
		if Record(record) == Record(none) {
			k.Get(tx, ids[i]) // to fail as it does
		}
	}
	return records
}
