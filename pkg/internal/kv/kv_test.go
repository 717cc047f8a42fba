package kv_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/store"
)

type fixture struct {
	*kv.Store
	t     *testing.T
	redis redis.UniversalClient
}

func each(t *testing.T, test func(*testing.T, fixture)) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, url string) {
		client := must(store.Dial(url))
		t.Cleanup(func() { _ = client.Close() })
		client.AddHook(argumentLimit{t})
		test(t, fixture{Store: kv.New(client, "main"), t: t, redis: client})
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f fixture) commit(build func(*kv.Commit)) bool {
	c := f.NewCommit()
	build(c)
	return must(f.Apply(f.t.Context(), kv.Lease{}, c))[0]
}

func (f fixture) read(name string) kv.Record { return must(f.Read(f.t.Context(), name))[0] }

func TestEachCommitOfABatchAppliesWholeOrNotAtAll(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		sub := must(f.Subscribe(t.Context(), "news"))
		defer sub.Close()
		var commits []*kv.Commit
		for i, name := range []string{"a", "a", "b"} {
			c := f.NewCommit()
			c.Put(name, fmt.Append(nil, "\x00\xff", i))
			c.Add("index", fmt.Sprint(i), 1)
			c.Publish("news", fmt.Append(nil, i))
			c.Check(name, "") // added last, and still checked first
			commits = append(commits, c)
		}
		if held := must(f.Apply(t.Context(), kv.Lease{}, commits...)); !slices.Equal(held, []bool{true, false, true}) {
			t.Errorf("held = %v", held)
		}
		got := fmt.Sprintf("%q %v %s", f.read("a").Data, must(f.Count(t.Context(), "index", "other")), must(sub.Next()))
		if want := `"\x00\xff0" [2 0] 02`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestAVersionNeverComesBack(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		put := func(c *kv.Commit) { c.Put("a", []byte("same")) }
		f.commit(put)
		first := f.read("a").Version
		check := func(c *kv.Commit) { c.Check("a", first) }
		if !f.commit(check) {
			t.Error("the version that was read does not hold")
		}
		f.commit(func(c *kv.Commit) { c.Delete("a") })
		if f.read("a").Data != nil {
			t.Error("the record is still there")
		}
		f.commit(put)
		if f.commit(check) {
			t.Error("the old version holds again")
		}
	})
}

func TestLargeCommitsReadsAndScans(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		names := make([]string, 2500) // more arguments than Lua can unpack
		f.commit(func(c *kv.Commit) {
			for i := range names {
				names[i] = fmt.Sprint(i)
				c.Put(names[i], []byte(names[i]))
				c.Add("all", names[i], 1_800_000_000_000+int64(i))
			}
		})
		scores := map[string]int64{}
		must(0, f.Scan(t.Context(), "all", func(page []kv.Entry) error {
			for _, e := range page {
				scores[e.Member] = e.Score
			}
			return nil
		}))
		for i, record := range must(f.Read(t.Context(), names...)) {
			if string(record.Data) != names[i] || scores[names[i]] != 1_800_000_000_000+int64(i) {
				t.Fatalf("record %d is %q with score %d", i, record.Data, scores[names[i]])
			}
		}
	})
}

func TestAnOldTermChangesNothing(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		old, won, err := f.Acquire(t.Context(), "lead", time.Hour)
		if _, again, _ := f.Acquire(t.Context(), "lead", time.Hour); !won || again || err != nil {
			t.Fatalf("won %v, then %v: %v", won, again, err)
		}
		must(0, f.Renew(t.Context(), old, time.Millisecond))
		var current kv.Lease
		for won = false; !won && err == nil; {
			current, won, err = f.Acquire(t.Context(), "lead", time.Hour)
		}
		c := f.NewCommit()
		c.Put("a", []byte("late"))
		_, err = f.Apply(t.Context(), old, c)
		for _, err := range []error{err, f.Renew(t.Context(), old, time.Hour), f.Release(t.Context(), old)} {
			if !errors.Is(err, kv.ErrFenced) {
				t.Errorf("the old term got %v", err)
			}
		}
		if f.read("a").Data != nil || f.Release(t.Context(), current) != nil {
			t.Error("the old term changed something")
		}
	})
}

func TestClaim(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		f.commit(func(c *kv.Commit) {
			for i, name := range []string{"a", "b", "c"} {
				c.Add("due", name, int64(1000+i))
			}
		})
		for _, step := range []struct {
			now  int64
			want string
		}{
			{999, "[] []"},
			{1002, "[a b] []"},
			{1003, "[c] []"},
			{1501, "[] []"},
			{1502, "[a b] []"},            // nobody handled them
			{5000, "[c a] [{1502 5000}]"}, // after a silence
			{100, "[] []"},                // a process that was paused does not turn time back
			{5001, "[b] [{1502 5000}]"},
			{7000, "[a c] [{1502 5000} {5001 7000}]"},
		} {
			due, outages, err := f.Claim(t.Context(), kv.Claim{Indexes: []string{"none", "due"}, Now: step.now, For: 500 * time.Millisecond, Limit: 2, Silence: time.Second})
			if got := fmt.Sprint(due, " ", outages); got != step.want || err != nil {
				t.Errorf("at %d: %s, %v; want %s", step.now, got, err, step.want)
			}
		}
	})
}

func TestASubscriptionFailsRatherThanMissAMessage(t *testing.T) {
	for want, test := range map[string]struct {
		head    int
		publish bool
	}{
		"message 6 came after message 1":             {5, true},
		"the channel fell silent at message 1 of 5":  {5, false},
		"the channel went back from message 1 to -1": {-1, false},
	} {
		t.Run(want, func(t *testing.T) {
			each(t, func(t *testing.T, f fixture) {
				publish := func(c *kv.Commit) { c.Publish("news", []byte("x")) }
				sub := must(f.Subscribe(t.Context(), "news"))
				defer sub.Close()
				f.commit(publish)
				must(sub.Next())
				must(f.redis.HSet(t.Context(), "foyer:{main}:heads", "foyer:{main}:c:news", test.head).Result())
				if test.publish {
					f.commit(publish)
				}
				if _, err := sub.Next(); err == nil || err.Error() != want {
					t.Errorf("Next: %v", err)
				}
			})
		})
	}
}

func TestNowFollowsRedis(t *testing.T) {
	server := miniredis.RunT(t)
	remote := time.Now().Add(-time.Hour)
	server.SetTime(remote)
	client := must(store.Dial("redis://" + server.Addr()))
	defer func() { _ = client.Close() }()
	s := kv.New(client, "main")
	must(0, s.SyncClock(t.Context()))
	if off := time.UnixMilli(s.Now()).Sub(remote).Abs(); off > time.Minute {
		t.Errorf("Now is %v from Redis's clock", off)
	}
}

func TestACommitMayHaveMoreArgumentsThanACommand(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		widest := &widestCommand{}
		f.redis.AddHook(widest)
		var names []string
		applied := f.commit(func(c *kv.Commit) {
			for i := range 4100 {
				names = append(names, fmt.Sprint("r", i))
				c.Check(names[i], "")
				c.Put(names[i], fmt.Append(nil, "\x00", i))
				c.Add("index", names[i], int64(i))
			}
		})
		records := must(f.Read(t.Context(), names...))
		if !applied || string(records[4099].Data) != "\x004099" || must(f.Count(t.Context(), "index"))[0] != 4100 || widest.args > kv.MaxArgs {
			t.Errorf("applied %v, with the last record %q, in commands of up to %d arguments", applied, records[4099].Data, widest.args)
		}
		if f.commit(func(c *kv.Commit) {
			for _, name := range names {
				c.Check(name, records[0].Version)
				c.Delete(name)
			}
		}) {
			t.Error("a commit applied though its checks fail")
		}
	})
}

// widestCommand notes the most arguments of a command, and the most bytes of an MGET's reply.
type widestCommand struct{ args, bytes int }

func (w *widestCommand) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		w.args = max(w.args, len(cmd.Args()))
		if reply, ok := cmd.(*redis.SliceCmd); ok {
			w.bytes = max(w.bytes, len(fmt.Sprint(reply.Val()...)))
		}
		return err
	}
}

func (*widestCommand) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*widestCommand) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func TestLargeRecordsAreReadInBoundedRepliesAndLeaveNothingBehind(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		widest, large := &widestCommand{}, bytes.Repeat([]byte("x"), 1<<20)
		f.redis.AddHook(widest)
		names := strings.Fields("a b c d e f g h i j")
		for _, name := range names {
			f.commit(func(c *kv.Commit) { c.Put(name, large) })
		}
		records := must(f.Read(t.Context(), names...))
		if !bytes.Equal(records[9].Data, large) || widest.bytes > 4<<20+100 {
			t.Errorf("read %d bytes of the last, in replies of up to %d", len(records[9].Data), widest.bytes)
		}

		peeked := must(f.Peek(t.Context(), names...))
		f.commit(func(c *kv.Commit) {
			for i, name := range names {
				c.Check(name, peeked[i].Version)
			}
			c.Put("a", []byte("shrunk"))
			c.Put("b", []byte("\xff5")) // it looks like a stub
			for _, name := range names[2:] {
				c.Delete(name)
			}
		})
		must(0, f.Complete(t.Context(), names, peeked))
		if got := fmt.Sprintf("%q %q %v", peeked[0].Data, peeked[1].Data, peeked[2].Data == nil); got != `"shrunk" "\xff5" true` || peeked[1].Version != f.read("b").Version {
			t.Errorf("the records that changed meanwhile are %s", got)
		}
		if bodies := must(f.List(t.Context())).Bodies; !slices.Equal(bodies, []string{"b"}) {
			t.Errorf("the bodies are %q", bodies)
		}
	})
}

func TestACommitIsSentAtMostTwiceHoweverManyOfItsNeighboursConflict(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		f.commit(func(*kv.Commit) {}) // so that Redis knows the script
		sub := must(f.Subscribe(t.Context(), "news"))
		defer sub.Close()
		var commits []*kv.Commit
		for _, name := range []string{"a", "b", "c", "d"} {
			c := f.NewCommit()
			c.Check(name, "")
			c.Put(name, []byte("ours"))
			c.Publish("news", []byte(name))
			commits = append(commits, c)
		}
		// A rival takes one more record before each trip.
		rival := &beforeScripts{}
		for _, name := range []string{"b", "c", "d"} {
			rival.next = append(rival.next, func() { f.redis.Set(t.Context(), "foyer:{main}:r:"+name, "12345678theirs", 0) })
		}
		f.redis.AddHook(rival)
		applied := must(f.Apply(t.Context(), kv.Lease{}, commits...))
		if !slices.Equal(applied, []bool{true, false, false, true}) || len(rival.next) != 1 {
			t.Errorf("applied = %v, after %d trips", applied, 3-len(rival.next))
		}
		if got := fmt.Sprintf("%s %s %s %s", must(sub.Next()), must(sub.Next()), f.read("c").Data, f.read("d").Data); got != "a d theirs ours" {
			t.Errorf("got %s", got)
		}
	})
}

// beforeScripts calls the next of its functions before each script.
type beforeScripts struct {
	widestCommand
	next []func()
}

func (b *beforeScripts) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if cmd.Name() == "evalsha" {
			b.next[0]()
			b.next = b.next[1:]
		}
		return next(ctx, cmd)
	}
}

func TestManyCommitsAreSplitOverTripsInOrder(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		sub := must(f.Subscribe(t.Context(), "news"))
		defer sub.Close()
		widest := &widestCommand{}
		var commits []*kv.Commit
		var want, got []byte
		for i := range 1500 {
			c := f.NewCommit()
			c.Check(fmt.Sprint("r", i), "")
			c.Put(fmt.Sprint("r", i), []byte("x"))
			c.Publish("news", fmt.Append(nil, i, ""))
			commits, want = append(commits, c), fmt.Append(want, i, "")
		}
		f.redis.AddHook(widest)
		if applied := must(f.Apply(t.Context(), kv.Lease{}, commits...)); slices.Contains(applied, false) || widest.args > kv.MaxArgs || widest.args < kv.MaxArgs*3/4 {
			t.Errorf("some did not apply, or the widest command had %d arguments", widest.args)
		}
		for len(got) < len(want) {
			got = append(got, must(sub.Next())...)
		}
		if string(got) != string(want) {
			t.Errorf("heard %.80s", got)
		}
	})
}

func TestAPayloadArrivesWholeWhateverItsLengthAndLook(t *testing.T) {
	each(t, func(t *testing.T, f fixture) {
		sub := must(f.Subscribe(t.Context(), "news"))
		defer sub.Close()
		for _, payload := range []string{"", "7", strings.Repeat("7", 511), strings.Repeat("7", 512), strings.Repeat("7 ", 256), " "} {
			f.commit(func(c *kv.Commit) { c.Publish("news", []byte(payload)) })
			if got := string(must(sub.Next())); got != payload {
				t.Errorf("%d bytes came as %.20q", len(payload), got)
			}
		}
	})
}
