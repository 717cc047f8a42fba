package txn

import (
	"fmt"
	"slices"
	"testing"

	"github.com/foyer/foyer/pkg/internal/kv"
)

// Holders makes a note's lines its holders.
func (n *note) Holders() []string { return slices.Clone(n.Lines) }

type tally int

func (n *tally) Observe(float64) { *n++ }

func TestTheCacheSavesReadsAndAStaleCopyChangesNothing(t *testing.T) {
	r, notes := withNote(t)
	var reads tally
	var sent []string
	r.Reads = &reads
	r.Cache.Send = func(holder, _ string, record kv.Record) (string, []byte) {
		sent = append(sent, fmt.Sprint(holder, ":", record.Version != ""))
		return holder, nil
	}
	as := func(holder string, change func(*note)) (runs int) {
		t.Helper()
		reads, sent = 0, nil
		err := r.OnceUnder(t.Context(), Fence{Holder: holder}, func(tx plainTx) error {
			change(notes.Get(tx.Tx, "a"))
			runs++
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return runs
	}
	write := func(text string) func(*note) { return func(n *note) { n.Blob = append(n.Blob, text...) } }

	as("one", func(n *note) { n.Lines = []string{"one", "two", "two"} })
	if !slices.Equal(sent, []string{"two:true"}) {
		t.Errorf("the copies were %v", sent)
	}
	if runs := as("one", write("1")); reads != 0 || runs != 1 {
		t.Errorf("a holder read %d times, in %d runs", reads, runs)
	}

	// Another process changes the note, and its copy is lost.
	stale, _ := r.Cache.get("note/a")
	as("", write("2"))
	r.Cache.Put("note/a", stale)
	var blob string
	runs := as("one", func(n *note) { write("3")(n); blob = string(n.Blob) })
	if blob != "blob123" || runs != 2 || reads != 1 {
		t.Errorf("after a stale copy the note is %q, with %d runs and %d reads", blob, runs, reads)
	}

	as("one", func(n *note) { n.Blob = make([]byte, maxCached) })
	if _, kept := r.Cache.get("note/a"); kept || !slices.Equal(sent, []string{"two:false"}) {
		t.Errorf("a large note is kept: %v; the copies were %v", kept, sent)
	}
}

func TestACommitsAnswerDoesNotReplaceANewerCopy(t *testing.T) {
	var c Cache
	c.Put("a", kv.Record{Version: "third"})
	c.replace("a", "first", kv.Record{Version: "second"})
	if record, kept := c.get("a"); kept {
		t.Errorf("it keeps the %s", record.Version)
	}
}

func TestTheCacheIsBoundedAndKeepsWhatIsUsed(t *testing.T) {
	var c Cache
	record := kv.Record{Version: "1", Data: make([]byte, maxCached)}
	c.Put("used", record)
	c.Put("unused", record)
	for i := range 3 * generationBytes / maxCached {
		c.Put(fmt.Sprint(i), record)
		c.get("used")
	}
	_, used := c.get("used")
	_, unused := c.get("unused")
	if bytes := (len(c.young) + len(c.old)) * maxCached; !used || unused || bytes > 2*generationBytes {
		t.Errorf("used: %v, unused: %v, in %d bytes", used, unused, bytes)
	}
}
