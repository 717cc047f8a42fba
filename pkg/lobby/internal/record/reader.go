package record

import (
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

var readerKind = txn.Register[Reader](Schema, "reader")

// The names of the readers.
const (
	HookReader    = "hooks"   // calls the hooks for events
	HistoryReader = "history" // copies events into the history
)

// Reader is how far one consumer has got through the journal. One gateway at a time works
// for it, and saves its progress here for whichever takes over. It is kept for good.
type Reader struct {
	codec.Unknown
	Name    string `field:"1"`
	Gateway string `field:"2"` // that works for it; if that is none or dead, any may take over

	Read string `field:"3"` // the id of the last entry that was read; empty before the first
	Next int64  `field:"4"` // the number of the event after that entry's last; 0 if unknown

	// Waiting are the events that have been read and are not done with, by rising number.
	// There are Count of them, and the first is in the entry with the id Oldest.
	Waiting []Backlog `field:"5"`
	Count   int       `field:"6"`
	Oldest  string    `field:"7"`

	// Since is when the event hook or the history was turned on.
	Since int64 `field:"8"`

	// The history's place in the journal is in its database, and Read only follows that. Database
	// is the id of the only one that the realm writes to, and Location is where that was found.
	Database string `field:"9"`
	Location string `field:"10"`
	CaughtUp int64  `field:"11"` // the history has every event from before this time
}

// Backlog is the reader's events with numbers from First to Last, which have each failed
// so many Tries.
type Backlog struct {
	codec.Unknown
	First int64 `field:"1"`
	Last  int64 `field:"2"`
	Tries int   `field:"3"`
	Due   int64 `field:"4"` // when the last of them may be tried again
}

// Key implements [Record].
func (r *Reader) Key() string { return ReaderKey(r.Name) }

// ReaderKey is the key of the reader with this name.
func ReaderKey(name string) string { return readerKind.Key(name) }

// FindReader returns a reader, or nil.
func (tx *Tx) FindReader(name string) *Reader { return readerKind.Find(tx.Tx, name) }

// EnsureReader returns the reader with this name. A new one begins at the journal's oldest entry.
func (tx *Tx) EnsureReader(name string) *Reader {
	r := tx.FindReader(name)
	if r == nil {
		r = &Reader{Name: name}
		tx.Create(r)
	}
	return r
}

func (r *Reader) check(c *checker) {
	c.need((r.Count > 0) == (len(r.Waiting) > 0 && r.Oldest != ""), "its count of waiting events does not follow its backlog")
}
