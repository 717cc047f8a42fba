package history_test

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/sqltest"
	"github.com/foyer/foyer/internal/testkit/testenv"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// hostile is a valid player id.
const hostile = `x'); DROP TABLE events; -- "$1" \ %_ é`

func TestAnalystsSeeWhatWasPlayed(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		r, ctx := start(t, redistest.Embedded(t), url), t.Context()
		first, second := r.play("ann", hostile), r.play("bob", "cyd")
		must(r.Revert(ctx, second))
		r.ok(r.SetRating(ctx, "bob", "duel", game.Rating{Rating: 900, Games: 1}))
		must(r.CloseSeason(ctx, "duel", 1))

		r.await("SELECT pool, season FROM seasons WHERE copy_from IS NULL", "duel 1")
		r.await("SELECT rank, player_id, name, rating FROM standings ORDER BY rank", "1 ann Sir ann 1016", "2 "+hostile+" Sir x') 984", "3 bob Sir bob 900")
		r.await("SELECT mode, ending, players, count(*) FROM tickets WHERE wait_ms >= 0 AND quality = 1 GROUP BY 1, 2, 3", "duel matched 1 4")
		r.await("SELECT match_id, ending, players, CASE WHEN reverted THEN 'reverted' ELSE 'stands' END FROM matches ORDER BY seq",
			first+" finished 2 stands", second+" finished 2 reverted")
		r.await("SELECT player_id, rank, rating FROM match_players ORDER BY seq, rank", "ann 0 1000", hostile+" 1 1000", "bob 0 1000", "cyd 1 1000")
		r.await("SELECT cause, rating_before, rating_after FROM rating_changes WHERE player_id = 'bob' ORDER BY seq", "result 1000 1016", "revert 1016 1000", "set 1000 900")

		past := r.db.Realm("eu")
		if games := must(past.Games(ctx, "bob", 5)); len(games) != 2 || games[0].Type != game.EventMatchRevert || games[1].MatchID != second {
			t.Errorf("bob's games: %+v", games)
		}
		if page := must(past.Player(ctx, hostile, "", 10, game.EventMatchFinish)); len(page.Items) != 1 || page.Items[0].Changes[hostile].After.Rating != 984 {
			t.Errorf("the page: %+v", page)
		}
		if page := must(r.db.Realm("us").Player(ctx, "ann", "", 10)); len(page.Items) > 0 {
			t.Errorf("another realm has %+v", page)
		}
	})
}

func TestAResultThatRedisHasForgottenIsRevertedOnce(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		r, ctx := start(t, redistest.Embedded(t), url, func(c *game.Config) { c.KeepResults = time.Second }), t.Context()
		request := game.MatchRequest{Key: "final", Mode: "duel"}
		for _, id := range []string{"ann", "bob"} {
			request.Teams = append(request.Teams, game.TeamRequest{Players: []game.MatchPlayer{{TicketPlayer: game.TicketPlayer{ID: id}}}})
		}
		for games := 1; games <= 2; games++ { // the key gives both one id
			id := must(r.CreateMatch(ctx, request)).ID
			testenv.Eventually(t, patience, func() error {
				_, err := r.Finish(ctx, id, game.Outcome{Ranks: []int{0, 1}})
				return err
			})
			r.await("SELECT count(*), count(DISTINCT match_id) FROM matches", fmt.Sprint(games, " 1"))
			testenv.Eventually(t, patience, func() error {
				if _, err := r.Match(ctx, id); !errors.Is(err, protocol.NotFound) {
					return errors.New("the result is still kept")
				}
				return nil
			})
			if first, again := must(r.Revert(ctx, id)), must(r.Revert(ctx, id)); len(first.Changes) != 2 || len(again.Changes) != 0 {
				t.Errorf("got %+v, and then %+v", first, again)
			}
			if bob := must(r.Standing(ctx, "bob", "duel")); bob.Rating != 1000 || bob.Ranked != 0 {
				t.Errorf("bob has %+v", bob)
			}
		}
	})
}

func TestFinalStandingsOutliveTheLossOfRedis(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		var want []string
		for _, id := range []string{"ann", "bob"} {
			r := start(t, redistest.Embedded(t), url)
			r.ok(r.SetRating(t.Context(), id, "duel", game.Rating{Rating: 1200}))
			closed := must(r.CloseSeason(t.Context(), "duel", 1))
			r.await("SELECT player_id, pool FROM standings ORDER BY 1", append(want, id+" duel")...)
			want = []string{fmt.Sprint(id, " duel@", closed.ClosedAt)}
		}
	})
}

func TestAnErasedPlayerIsInNoTable(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		r, ctx := start(t, redistest.Embedded(t), url), t.Context()
		const zelda = "anonymous-zelda0123456" // she only looks anonymous
		r.play(zelda, "bob")
		must(r.CloseSeason(ctx, "duel", 1))
		r.await("SELECT player_id FROM standings ORDER BY rank", zelda, "bob")
		r.play("bob", zelda) // these events are stored together with the erasure
		r.ok(r.Mute(ctx, zelda, game.Mute{Reason: "zelda swore"}))
		r.ok(r.Erase(ctx, zelda))
		if path, isFile := strings.CutPrefix(url, "sqlite:"); isFile {
			if file := string(must(os.ReadFile(path))) + string(must(os.ReadFile(path+"-wal"))); strings.Contains(file, "zelda") {
				t.Error("her id is still on the disk")
			}
		}
		for _, table := range []string{"events", "event_players", "standings", "journals"} {
			if rows := strings.Join(sqltest.Rows(t, r.sql, "SELECT * FROM "+table), "\n"); strings.Contains(rows, "zelda") || strings.Contains(rows, "Sir ano") {
				t.Errorf("%s has:\n%s", table, rows)
			}
		}
		r.await("SELECT count(*), count(DISTINCT player_id) FROM match_players", "4 3") // each game has its own alias
		r.await("SELECT count(*) FROM rating_changes WHERE player_id = 'bob' AND cause = 'result'", "2")
	})
}

func TestPlayGoesOnWhileTheDatabaseIsDown(t *testing.T) {
	t.Parallel()
	server := sqltest.Postgres(t)
	r := start(t, redistest.Embedded(t), server.URL("postgres"))
	r.sql.SetMaxIdleConns(0)
	before := r.play("ann", "bob")
	r.await("SELECT match_id FROM matches", before)
	server.Kill()
	during := r.play("cyd", "dee")
	r.awaitMetric("failures_total", 1)
	r.awaitMetric("lag_seconds", 1.5)
	r.ok(r.Ready())
	r.ok(server.Start(t.Context()))
	r.await("SELECT match_id FROM events WHERE type = 'match.finish' ORDER BY seq", before, during)
	r.await("SELECT count(*) - max(number) FROM events", "0")
}

func TestAPruneThatFailsHoldsNoEventBack(t *testing.T) {
	t.Parallel()
	r := start(t, redistest.Embedded(t), sqltest.SQLite(t))
	must(r.sql.Exec("CREATE TRIGGER stuck BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'stuck'); END"))
	r.mute("old")
	r.await(mutes, "old")
	r.db.Keep(time.Nanosecond)
	r.mute("new")
	must(r.Records(r.t.Context(), "ann")) // which fails while the history is behind
	r.awaitMetric("failures_total", 1)
	r.await(mutes, "old", "new")
	must(r.sql.Exec("DROP TRIGGER stuck"))
	r.await(mutes)
}

func TestEventsThatFallOffTheJournalAreCounted(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	r := start(t, redis.URL(), sqltest.SQLite(t))
	r.mute("stored")
	r.await(mutes, "stored")
	lock := must(r.sql.Begin())
	// The lobby may be waiting for the lock with some of these in hand, but not with the second half.
	r.mute("a", "b")
	r.awaitMetric("failures_total", 1)
	r.mute("lost", "kept")
	redis.Do("xtrim", "foyer:{eu}:journal", "maxlen", 1)
	r.ok(lock.Rollback())
	r.await("SELECT data->>'reason' FROM events ORDER BY seq DESC LIMIT 1", "kept")
	lost := r.awaitMetric("lost_events_total", 1)
	r.await("SELECT count(*) FROM events", fmt.Sprint(5-lost))
}

func TestEventsThatRedisHasLostAreMarkedUndone(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		master, replica := redistest.Start(t), redistest.Start(t)
		follow := func(follower, leader *redistest.Node) {
			host, port, _ := strings.Cut(leader.Addr, ":")
			follower.Do("replicaof", host, port)
			follower.Until("master_link_status:up", "info", "replication")
			follower.Do("replicaof", "no", "one")
		}
		r := start(t, master.URL(), url)
		r.mute("a", "b")
		follow(replica, master)
		var all []string
		for i := range 11 {
			all = append(all, strconv.Itoa(i))
		}
		r.mute(all...)
		r.await(mutes, append([]string{"a", "b"}, all...)...)
		follow(master, replica)
		testenv.Eventually(t, patience, func() error { return r.Mute(t.Context(), "ann", game.Mute{Reason: "c"}) })
		r.await(mutes, "a", "b", "c")
		r.await("SELECT count(*) FROM events WHERE undone", "11")
	})
}
