package txn

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/store"
)

type note struct {
	codec.Unknown
	ID    string   `field:"1"`
	Lines []string `field:"2"`
	Blob  []byte   `field:"3"`
}

func (n *note) Key() string { return "note/" + n.ID }

type plainTx struct{ *Tx }

func (tx plainTx) Finish() { tx.Changes() }

// withNote returns a runner on a store that holds the note "a".
func withNote(t *testing.T) (*Runner[plainTx], Kind[*note]) {
	client, err := store.Dial(redistest.Embedded(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	unread := prometheus.NewHistogram(prometheus.HistogramOpts{})
	r := &Runner[plainTx]{
		Store: kv.New(client, "main"), Schema: &Schema{},
		Cache: &Cache{Send: func(holder, _ string, _ kv.Record) (string, []byte) { return holder, nil }},
		Reads: unread, Commits: unread, Conflicts: prometheus.NewCounter(prometheus.CounterOpts{}),
		Begin: func(Fence) (func(*Tx) plainTx, int) { return func(tx *Tx) plainTx { return plainTx{tx} }, 0 },
	}
	notes := Register[note](r.Schema, "note")
	err = r.Once(t.Context(), func(tx plainTx) error {
		tx.Create(&note{ID: "a", Lines: []string{"one"}, Blob: []byte("blob")})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return r, notes
}

func TestOnlyARecordThatDiffersIsWritten(t *testing.T) {
	r, notes := withNote(t)
	for _, c := range []struct {
		name    string
		rule    func(*note)
		written bool
	}{
		{"a read", func(*note) {}, false},
		{"the same value again", func(n *note) { n.Lines = []string{"one"} }, false},
		{"a change inside a list", func(n *note) { n.Lines[0] = "two" }, true},
	} {
		before, _ := r.Store.Read(t.Context(), "note/a")
		err := r.Once(t.Context(), func(tx plainTx) error {
			c.rule(notes.Get(tx.Tx, "a"))
			return nil
		})
		after, _ := r.Store.Read(t.Context(), "note/a")
		if written := before[0].Version != after[0].Version; err != nil || written != c.written {
			t.Errorf("%s: written %v, error %v", c.name, written, err)
		}
	}
}

func TestVerifyCatchesAWriteIntoSharedBytes(t *testing.T) {
	r, notes := withNote(t)
	Verify = true
	defer func() { Verify = false }()
	err := r.Once(t.Context(), func(tx plainTx) error {
		notes.Get(tx.Tx, "a").Blob[0] = 'g'
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "through a shared value") {
		t.Errorf("got %v", err)
	}
}

func TestHeavyJobsShareABudgetAndLightOnesGoAhead(t *testing.T) {
	r, notes := withNote(t)
	err := r.Once(t.Context(), func(tx plainTx) error {
		for _, id := range []string{"0", "1", "2", "3", "4", "5"} {
			tx.Create(&note{ID: id, Blob: make([]byte, roundBudget*2/5)})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	var order []string
	job := func(name string, rule func(plainTx)) *Job[plainTx] {
		return &Job[plainTx]{Rule: func(tx plainTx) error {
			rule(tx)
			tx.AfterCommit(func() { order = append(order, name) })
			return nil
		}}
	}
	var jobs []*Job[plainTx]
	for _, id := range []string{"0", "1", "2", "3", "4", "5"} {
		jobs = append(jobs, job(id, func(tx plainTx) { notes.Get(tx.Tx, id) }))
	}
	jobs = append(jobs,
		job("huge", func(tx plainTx) {
			notes.Get(tx.Tx, "a")
			tx.Publish("news", make([]byte, 2*roundBudget))
		}),
		job("new", func(tx plainTx) {
			notes.Get(tx.Tx, "a")
			tx.Create(&note{ID: "new", Blob: make([]byte, roundBudget)})
		}),
		job("light", func(tx plainTx) { notes.Get(tx.Tx, "a") }),
	)
	c := NewCommitter(r, nil)
	c.SetFence(Fence{Holder: "me"})
	c.Pace = func(context.Context, Fence) { order = append(order, "|") }
	ctx, stop := context.WithCancel(t.Context())
	var done sync.WaitGroup
	done.Go(func() {
		_ = c.DoAll(jobs)
		stop()
	})
	c.Run(ctx)
	done.Wait()
	if got := strings.Join(order, " "); got != "light 0 1 | 2 3 | 4 5 | huge | new |" {
		t.Errorf("the rounds were %s", got)
	}
}
