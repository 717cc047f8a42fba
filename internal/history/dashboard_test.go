package history_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/foyer/foyer/internal/history"
	"github.com/foyer/foyer/internal/history/waits"
	"github.com/foyer/foyer/internal/testkit/sqltest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

const noon, hour = 1_767_268_800_000, 3_600_000

// fill numbers events, and stores them as all that a realm has.
func fill(t *testing.T, past *history.Realm, events ...game.Event) {
	t.Helper()
	for i := range events {
		events[i].ID, events[i].Number = fmt.Sprint(i+1), int64(i+1)
	}
	if err := past.Append(t.Context(), "j", "", events); err != nil {
		t.Fatal(err)
	}
}

func ended(at int64, mode, reason string, waitMs int64, region string, quality float64, roles ...string) game.Event {
	return game.Event{Type: game.EventTicketEnd, At: at, Mode: mode, Reason: reason, WaitMs: waitMs, Region: region, Quality: quality, Roles: roles}
}

func TestWaitsAreSummedUpByModeRoleAndRegion(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		db := sqltest.History(t, url)
		past := db.Realm("eu")
		fill(t, db.Realm("us"), ended(noon-1, "duel", "matched", 777, "west", 1))
		fill(t, past,
			ended(noon-hour-1, "duel", "matched", 777, "north", 1),
			ended(noon-50_000, "raid", "matched", 1000, "north", 0.5, "tank"),
			ended(noon-50_000, "raid", "matched", 9000, "north", 0.5, "healer", "tank", "healer"),
			ended(noon-9000, "raid", "declined", 777, "north", 1),
			ended(noon-1, "raid", "matched", 3000, "south", 0.8, "tank"),
			ended(noon-1, "duel", "matched", 200, "", 0),
			ended(noon, "duel", "matched", 777, "north", 1))
		for query, want := range map[waits.Query][]string{
			{By: "mode"}:                 {"raid {3 1 3000 9000 0.6}", "duel {1 0 200 200 0}"},
			{By: "mode", Mode: "duel"}:   {"duel {1 0 200 200 0}"},
			{By: "role"}:                 {"tank {3 0 3000 9000 0.6}", "healer {1 0 9000 9000 0.5}"},
			{By: "region"}:               {"north {2 0 5000 9000 0.5}", "south {1 0 3000 3000 0.8}"},
			{By: "region", Mode: "duel"}: nil,
		} {
			query.From, query.To = noon-hour, noon
			var got []string
			for _, group := range must(waits.Read(t.Context(), past, query)).Groups {
				got = append(got, fmt.Sprint(group.Name, " ", group.Total))
			}
			if !slices.Equal(got, want) {
				t.Errorf("%+v: got %q, want %q", query, got, want)
			}
		}

		report := must(waits.Read(t.Context(), past, waits.Query{From: noon - hour, To: noon, By: "mode"}))
		want := make([]waits.Figures, 12)
		want[2] = waits.Figures{Matched: 2, MedianWaitMs: 5000, P90WaitMs: 9000, Quality: 0.5}
		want[10].Unmatched = 1
		want[11] = waits.Figures{Matched: 1, MedianWaitMs: 3000, P90WaitMs: 3000, Quality: 0.8}
		if diff := cmp.Diff(want, report.Groups[0].Steps); diff != "" || report.From != noon-60_000 || report.StepMs != 5000 || report.Sampled {
			t.Errorf("a minute of tickets has steps of %d ms from %d:\n%s", report.StepMs, report.From, diff)
		}
	})
}

func TestTheWaitsOfABusyRealmAreEstimated(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		// One step has few enough tickets to be counted, and the next has too many.
		var events []game.Event
		for i := range int64(1000) {
			events = append(events, ended(noon-10_000+i*5, "duel", "matched", 100, "", 1))
		}
		for i := range int64(12_000) {
			events = append(events, ended(noon-5000+i*5000/12_000, "duel", "matched", 1000+i%10*1000, fmt.Sprint("region", i%100), 1))
		}
		past := sqltest.History(t, url).Realm("eu")
		fill(t, past, events...)
		report := must(waits.Read(t.Context(), past, waits.Query{From: noon - hour, To: noon, By: "mode"}))
		duel := report.Groups[0]
		if !report.Sampled || duel.Steps[10].Matched != 1000 || math.Abs(float64(duel.Steps[11].Matched)-12_000) > 10 || duel.Total.MedianWaitMs != 5000 {
			t.Errorf("got %+v", report)
		}
		if regions := must(waits.Read(t.Context(), past, waits.Query{From: noon - hour, To: noon, By: "region"})).Groups; len(regions) != 50 {
			t.Errorf("got %d regions", len(regions))
		}
	})
}

func TestABusyStepIsSampledThroughout(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		// A rush of quick matches opens the step, and most of its tickets come later and wait longer.
		var events []game.Event
		for i := range int64(600) {
			events = append(events, ended(noon-5000+i, "duel", "matched", 100, "", 1))
		}
		for i := range int64(1000) {
			events = append(events, ended(noon-4000+i*4, "duel", "matched", 9000, "", 1))
		}
		past := sqltest.History(t, url).Realm("eu")
		fill(t, past, events...)
		got := must(waits.Read(t.Context(), past, waits.Query{From: noon - hour, To: noon, By: "mode"})).Groups[0].Total
		if got.Matched != 1600 || got.MedianWaitMs != 9000 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAPageOfOneTypeLooksAtABoundedStretch(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		events := slices.Repeat([]game.Event{{Type: game.EventTicketEnd, Players: []string{"ann"}}}, 10_001)
		events[0].Type, events[1].Type = game.EventPlayerKick, game.EventPlayerKick
		past := sqltest.History(t, url).Realm("eu")
		fill(t, past, events...)
		first := must(past.Player(t.Context(), "ann", "", 10, game.EventPlayerKick))
		second := must(past.Player(t.Context(), "ann", first.Next, 10, game.EventPlayerKick))
		if len(first.Items) != 1 || first.Items[0].Number != 2 || len(second.Items) != 1 || second.Items[0].Number != 1 || second.Next != "" {
			t.Errorf("got %+v, and then %+v", first, second)
		}
	})
}

func finished(id string, names ...string) game.Event {
	e := game.Event{Type: game.EventMatchFinish, At: time.Now().UnixMilli(), MatchID: id, Match: &game.Match{}}
	for _, name := range names {
		e.Match.Teams = append(e.Match.Teams, game.Team{Players: []game.Player{{ID: name, Data: protocol.PlayerData{Name: name}}}})
	}
	return e
}

func TestSeatsAreVisitedAStretchAtATime(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		db := sqltest.History(t, url)
		past := db.Realm("eu")
		fill(t, past, finished("m1", "ann", "bob"))
		// This leaves the first game further back than one call looks.
		must(sqltest.Open(t, url).Exec("UPDATE history SET next_seq = 150000"))
		later := []game.Event{finished("m2", "cy", "di"), finished("m3", "ed", "flo")}
		later[0].Number, later[1].Number = 2, 3
		if err := past.Append(t.Context(), "j", "1", later); err != nil {
			t.Fatal(err)
		}
		fill(t, db.Realm("us"), finished("m4", "stranger"))
		var calls []string
		for cursor, more := "", true; more; more = cursor != "" {
			var names []string
			cursor = must(past.Seats(t.Context(), cursor, func(p game.Player, _ int64) bool {
				names = append(names, p.Data.Name)
				return p.ID != "ed"
			}))
			calls = append(calls, fmt.Sprint(names))
		}
		if !slices.Equal(calls, []string{"[ed flo]", "[cy di]", "[ann bob]"}) {
			t.Errorf("got %q", calls)
		}
	})
}

func TestAMatchHasItsResultsNewestFirst(t *testing.T) {
	sqltest.Both(t, func(t *testing.T, url string) {
		past := sqltest.History(t, url).Realm("eu")
		fill(t, past, game.Event{Type: game.EventMatchStart, MatchID: "m1"}, finished("m1"), finished("m2"), finished("m1"), game.Event{Type: game.EventMatchRevert, MatchID: "m1"})
		var numbers []int64
		for _, e := range must(past.Match(t.Context(), "m1")) {
			numbers = append(numbers, e.Number)
		}
		if result := must(past.Result(t.Context(), "m1")); !slices.Equal(numbers, []int64{5, 4, 2}) || result.Number != 4 {
			t.Errorf("got %v, and the result %d", numbers, result.Number)
		}
		if _, err := past.Match(t.Context(), "m\x00"); !errors.Is(err, protocol.BadRequest) {
			t.Errorf("an id that PostgreSQL cannot hold: %v", err)
		}
	})
}
