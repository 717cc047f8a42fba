package lobby_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

const (
	oldGateway = `gateway "vm" (KCYYMP6CABDZ)` // of the fixture
	oldMatcher = "M1/old%20matcher/digest duel 2v2"
)

// newcomer starts a gateway on a realm of format 1, and returns once it waits for the old one.
func (c *cluster) newcomer(o lobby.Options) (l *lobby.Lobby, stop func()) {
	o.Hooks.OnFinish = nil // so that the waiting result is left for the test
	l, err := lobby.NewOnClock(o, c.now)
	c.must(err)
	stop = c.background(l.Run)
	c.awaitUnready(l.Ready, oldGateway)
	return l, stop
}

func (c *cluster) awaitUnready(ready func() error, reason string) {
	c.t.Helper()
	c.until("the reason "+reason, func() bool { return strings.Contains(fmt.Sprint(ready()), reason) })
}

// migrate has a gateway migrate the fixture of format 1, and stop.
func (c *cluster) migrate() {
	l, stop := c.newcomer(c.options(c.url))
	c.elapsed.Add(5000) // until the old gateway's heartbeat has run out
	c.until("the migration", func() bool { return l.Ready() == nil })
	stop()
}

// needCurrentFormat fails unless every record opens without the reader of format 1.
func (c *cluster) needCurrentFormat() {
	c.t.Helper()
	for key, value := range c.dump() {
		name, isRecord := strings.CutPrefix(key, recordPrefix)
		if !isRecord {
			continue
		}
		rec, err := record.Schema.Decode(name, []byte(value[versionBytes:]))
		c.must(err)
		if format, ok := rec.(*record.Format); ok && !format.Current() {
			c.t.Fatalf("the format is %+v", format)
		}
	}
}

// dump returns everything in Redis as text.
func (c *cluster) dump() map[string]string {
	client, ctx, all := c.options(c.url).Redis, c.t.Context(), map[string]string{}
	defer client.Close()
	for _, key := range client.Keys(ctx, "*").Val() {
		switch client.Type(ctx, key).Val() {
		case "string":
			all[key] = client.Get(ctx, key).Val()
		case "hash":
			all[key] = fmt.Sprint(client.HGetAll(ctx, key).Val())
		case "zset":
			all[key] = fmt.Sprint(client.ZRangeWithScores(ctx, key, 0, -1).Val())
		default:
			all[key] = fmt.Sprint(client.XRange(ctx, key, "-", "+").Val())
		}
	}
	return all
}

func TestAMigrationWaitsForTheOldProcessesAndNamesThem(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		thaw(c, "format1.json")
		o, ctx := c.options(c.url), t.Context()
		listOld := func() error {
			return o.Redis.ZAdd(ctx, "foyer:{main}:i:matchers", redis.Z{Score: float64(c.now() + 60_000), Member: oldMatcher}).Err()
		}
		c.must(listOld())
		c.must(o.Redis.Set(ctx, "foyer:{main}:l:leader/duel", "old term", 0).Err())
		before := c.dump()

		l, _ := c.newcomer(o)
		m, _ := c.addMatcher(c.url, nil)
		c.awaitUnready(m.Ready, oldGateway+`, matcher "old matcher" (M1)`)
		c.elapsed.Add(5000)
		c.awaitUnready(l.Ready, `have stopped: matcher "old matcher" (M1)`)
		status, err := lobby.Status(ctx, o)
		if err != nil || len(status.Gateways) != 1 || len(status.Matchers) != 1 || status.Queues[0].Leader != "M1" || status.Queues[0].Size != 1 {
			t.Errorf("the status of the old realm is %+v, %v", status, err)
		}
		if !maps.Equal(before, c.dump()) {
			t.Error("something was written while an old process ran")
		}

		c.elapsed.Add(55_000)
		c.until("both to be ready", func() bool { return l.Ready() == nil && m.Ready() == nil })
		c.needCurrentFormat()
		// Had the old processes only been paused, they could now do nothing.
		after := c.dump()
		if listOld() == nil || after["foyer:{main}:l:leader/duel"] == "old term" || after["foyer:{main}:l:gateway/KCYYMP6CABDZ"] != "" {
			t.Error("an old process can still list itself, or holds a lease")
		}
	})
}

// After an outage the old processes' heartbeats have run out, though they are about to be back.
func TestAMigrationGivesSilentProcessesTimeToReturn(t *testing.T) {
	t.Parallel()
	c := newCluster(t, redistest.Embedded(t))
	thaw(c, "format1.json")
	c.elapsed.Add(time.Minute.Milliseconds())
	l, _ := c.newcomer(c.options(c.url))
	c.elapsed.Add(3000)
	c.until("the migration", func() bool { return l.Ready() == nil })
}

func TestTheOperatorsToolsWorkBeforeTheMigration(t *testing.T) {
	t.Parallel()
	c := newCluster(t, redistest.Embedded(t))
	thaw(c, "format1.json")
	o, ctx := c.options(c.url), t.Context()
	c.must(lobby.SetPaused(ctx, o, "2v2", true))
	c.must(lobby.ImportRatings(ctx, o, []game.PlayerRating{{Player: "new", Mode: "duel", Rating: game.Rating{Rating: 7}}}))
	var exported []string
	c.must(lobby.ExportRatings(ctx, o, func(r game.PlayerRating) error {
		exported = append(exported, fmt.Sprint(r.Player, " ", r.Rating.Rating))
		return nil
	}))
	if got := strings.Join(exported, ", "); got != "loser 984, new 7, winner 1016" {
		t.Errorf("exported %s", got)
	}
	c.newcomer(o) // so it is still in format 1
}

// fuse ends a client for good at its nth write, as if its process were killed either just
// before the write, or just after it.
type fuse struct {
	gate
	left  atomic.Int32
	after bool
}

var errKilled = errors.New("killed")

func (f *fuse) blown() bool { return f.left.Load() <= 0 }

func (f *fuse) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		writes := cmd.Name() == "set" || cmd.Name() == "evalsha"
		if !f.blown() && (!writes || f.left.Add(-1) > 0) {
			return next(ctx, cmd)
		}
		if writes && f.after && f.left.CompareAndSwap(0, -1) {
			_ = next(ctx, cmd)
		}
		cmd.SetErr(errKilled)
		return errKilled
	}
}

func TestAMigrationCanBeKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	// The lease, the point of no return, the gateways, the reader, a page, the lease again,
	// the progress, the page of matches, the end, and the lease's release.
	const writes = 10
	for step := range 2 * writes {
		t.Run(fmt.Sprint("write ", step/2+1, []string{" lost", " unanswered"}[step%2]), func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, redistest.Embedded(t))
			f := thaw(c, "format1.json")
			o, killer := c.options(c.url), &fuse{after: step%2 == 1}
			killer.left.Store(int32(step/2 + 1))
			o.Redis.AddHook(killer)
			l, stop := c.newcomer(o)
			c.elapsed.Add(5000)
			c.until("the kill", killer.blown)
			stop()
			select {
			case <-l.Started():
				t.Fatal("the migration has fewer writes than this test kills it at")
			default:
			}

			client := c.options(c.url).Redis
			c.must(client.Del(t.Context(), "foyer:{main}:l:migration").Err()) // as if it had run out
			m, stop := c.addMatcher(c.url, nil)
			c.until("a matcher to finish the migration", func() bool {
				if strings.Contains(fmt.Sprint(m.Ready()), oldGateway) && c.elapsed.Load() < f.Elapsed+8000 {
					c.elapsed.Add(3000) // it too watches the old gateway first
				}
				return m.Ready() == nil
			})
			stop()
			c.needCurrentFormat()
			if events := client.HGet(t.Context(), "foyer:{main}:pulse", "journalEvents").Val(); events != "1" {
				t.Errorf("the waiting result became %s events", events)
			}
			playOn(c, f)
		})
	}
}

func TestOthersShowTheProgressOfAMigration(t *testing.T) {
	t.Parallel()
	c := newCluster(t, redistest.Embedded(t))
	thaw(c, "format1.json")
	o, killer := c.options(c.url), &fuse{}
	killer.left.Store(10) // just before the matches
	o.Redis.AddHook(killer)
	c.newcomer(o)
	c.elapsed.Add(5000)
	c.until("the kill", killer.blown)
	m, _ := c.addMatcher(c.url, nil)
	c.awaitUnready(m.Ready, "another process is migrating it, and has rewritten 25 records")
}

func TestADamagedRecordDoesNotHoldUpAMigration(t *testing.T) {
	t.Parallel()
	c := newCluster(t, redistest.Embedded(t))
	thaw(c, "format1.json")
	const damaged = "version!\x82\x01\x02"
	c.must(c.options(c.url).Redis.Set(t.Context(), recordPrefix+"ban/banned", damaged, 0).Err())
	c.migrate()
	if problems := c.problems(); len(problems) != 1 || !strings.Contains(problems[0], `"ban/banned" is unreadable`) || c.dump()[recordPrefix+"ban/banned"] != damaged {
		t.Errorf("the audit found %q", problems)
	}
}
