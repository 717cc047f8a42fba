package history_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/history"
	"github.com/foyer/foyer/internal/testkit/sqltest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// batch returns the events with the numbers from first to last, which name ann.
func batch(first, last int64, at time.Time) (events []game.Event) {
	for n := first; n <= last; n++ {
		events = append(events, game.Event{ID: fmt.Sprint(n), Number: n, At: at.UnixMilli(), Type: game.EventPlayerLock, Players: []string{"ann"}})
	}
	return events
}

func TestWritersThatRaceStoreEachEventOnce(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		const last = 300
		var writers sync.WaitGroup
		var stored atomic.Int64
		for size := range int64(4) {
			past := sqltest.History(t, url).Realm("eu")
			writers.Go(func() {
				for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
					_, after, _ := past.Position(t.Context(), "j")
					var n int64
					if _, _ = fmt.Sscan(after, &n); n == last {
						return
					}
					if events := batch(n+1, min(last, n+5+size), time.Now()); past.Append(t.Context(), "j", after, events) == nil {
						stored.Add(int64(len(events)))
					}
				}
			})
		}
		writers.Wait()
		got := sqltest.Rows(t, sqltest.Open(t, url), "SELECT count(*), count(DISTINCT number), max(number) FROM events JOIN event_players USING (seq) WHERE NOT undone")
		if got[0] != "300 300 300" || stored.Load() != last {
			t.Errorf("got %v, and %d were reported as stored", got, stored.Load())
		}
	})
}

func TestAPlayersPagesHaveEachEventOnce(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		past, ctx := sqltest.History(t, url).Realm("eu"), t.Context()
		// A realm that Redis has lost whole begins another journal, and undoes nothing.
		if err := errors.Join(past.Append(ctx, "old", "", batch(1, 4, time.Now())), past.Append(ctx, "new", "", batch(1, 2, time.Now()))); err != nil {
			t.Fatal(err)
		}
		var numbers []int64
		for cursor, more := "", true; more; more = cursor != "" {
			page := must(past.Player(ctx, "ann", cursor, 3))
			for _, e := range slices.DeleteFunc(page.Items, func(e game.Event) bool { return e.Undone }) {
				numbers = append(numbers, e.Number)
			}
			cursor = page.Next
		}
		if !slices.Equal(numbers, []int64{2, 1, 4, 3, 2, 1}) {
			t.Errorf("got %v", numbers)
		}
		for _, cursor := range []string{"-1", "1 OR 1=1", "99999999999999999999"} {
			if _, err := past.Player(ctx, "ann", cursor, 3); !errors.Is(err, protocol.BadRequest) {
				t.Errorf("cursor %q: %v", cursor, err)
			}
		}
	})
}

func TestOldEventsAreDeletedWithTheirIndex(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		db, ctx, old := sqltest.History(t, url), t.Context(), time.Now().Add(-48*time.Hour)
		eu, us, analyst := db.Realm("eu"), db.Realm("us"), sqltest.Open(t, url)
		expect := func(err error, want ...string) {
			t.Helper()
			for _, table := range []string{"events", "event_players"} {
				if got := sqltest.Rows(t, analyst, "SELECT realm, count(*) FROM "+table+" GROUP BY 1 ORDER BY 1"); err != nil || !slices.Equal(got, want) {
					t.Fatalf("%s has %q, want %q: %v", table, got, want, err)
				}
			}
		}
		expect(errors.Join(us.Append(ctx, "j", "", batch(1, 2, old)), eu.Append(ctx, "j", "", append(batch(1, 3, old), batch(4, 5, time.Now())...))), "eu 5", "us 2")
		db.Keep(24 * time.Hour)
		expect(eu.KeepUp(ctx, "j", "5"), "eu 2", "us 2")
		expect(us.KeepUp(ctx, "j", "2"), "eu 2")
	})
}

func TestAnErasureOfManyEventsLeavesNone(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		past, events := sqltest.History(t, url).Realm("eu"), batch(1, 1202, time.Now())
		events[1200].Type = game.EventPlayerErase
		if err := errors.Join(past.Append(t.Context(), "j", "", events[:1200]), past.Append(t.Context(), "j", "1200", events[1200:])); err != nil {
			t.Fatal(err)
		}
		// The last event is of the player's new life.
		if got := sqltest.Rows(t, sqltest.Open(t, url), "SELECT number, data->>'players' FROM events ORDER BY seq"); !slices.Equal(got, []string{"1201 []", `1202 ["ann"]`}) {
			t.Errorf("got %.20q", got)
		}
	})
}

func TestOnlyItsOwnerCanReadANewFile(t *testing.T) {
	url := sqltest.SQLite(t)
	if _, err := history.OpenExisting(url); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a reader got %v", err)
	}
	sqltest.History(t, url)
	if mode := must(os.Stat(strings.TrimPrefix(url, "sqlite:"))).Mode(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
}

func TestAFailureSaysWhetherWaitingHelpsAndHasNoPassword(t *testing.T) {
	t.Parallel()
	notes, server := sqltest.SQLite(t), sqltest.Postgres(t)
	if err := os.WriteFile(strings.TrimPrefix(notes, "sqlite:"), []byte(strings.Repeat("not a database\n", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	expect := func(url string, unreachable bool) {
		t.Helper()
		db := must(history.Open(url))
		defer db.Close()
		if err := db.Migrate(t.Context()); err == nil || errors.Is(err, history.ErrUnreachable) != unreachable || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
	expect(notes, false)
	expect(server.URL("no_such_database")+"&password=hunter2", false)
	server.Kill()
	expect(server.URL("postgres")+"&password=hunter2", true)
}
