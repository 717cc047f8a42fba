package sim

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

const second = time.Second

// party arrives after so many seconds. Its players are named for their ratings.
func party(at float64, ratings ...float64) matchmaker.Ticket {
	t := matchmaker.Ticket{Since: time.UnixMilli(int64(at * 1000))}
	for _, rating := range ratings {
		t.Players = append(t.Players, matchmaker.Player{ID: fmt.Sprint(rating), Rating: rating})
	}
	return t
}

// duel has a window of 100 that gains 10 a second, a timeout of 2m, and a ready
// check of 15s that everyone accepts at once.
func duel(tickets ...matchmaker.Ticket) Options {
	return Options{Config: game.DefaultConfig(), Streams: []Stream{{Mode: game.NewMode("duel", 2, 1), Tickets: tickets}}}
}

func run(t *testing.T, o Options) Result {
	t.Helper()
	results, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func expect(t *testing.T, o Options, want string) Result {
	t.Helper()
	result := run(t, o)
	var got []string
	for _, f := range result.Fates {
		got = append(got, fmt.Sprint([]string{"waiting", "matched", "timeout", "declined", "refused", "left", "elsewhere", "gave up"}[f.Outcome], " ", f.Wait))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
	return result
}

func TestAnArrivalWakesTheSearch(t *testing.T) {
	result := expect(t, duel(party(0, 1000), party(2.5, 1050)), "matched 2.5s, matched 0s")
	if diff := cmp.Diff([]Match{{Spread: 50, Gap: 50, Quality: 0.8}}, result.Matches); diff != "" {
		t.Error(diff)
	}
}

func TestWideningIsNoticedAtMatchEvery(t *testing.T) {
	// The younger window reaches 205 at 11.5s.
	o := duel(party(0, 1000), party(1, 1205))
	expect(t, o, "matched 12s, matched 11s")
	o.Config.MatchEvery = 5 * second
	expect(t, o, "matched 15s, matched 14s")
}

func TestGapIsBetweenTeamMeans(t *testing.T) {
	o := duel(party(0, 1000, 1020), party(0, 1040), party(0, 1080))
	o.Streams[0].Mode.TeamSize = 2
	if diff := cmp.Diff([]Match{{Spread: 70, Gap: 50, Quality: 0.8}}, run(t, o).Matches); diff != "" {
		t.Error(diff)
	}
}

func TestTicketsThatFindNoMatch(t *testing.T) {
	o := duel(party(0, 1000), party(1, 2000), party(2, 1, 2), party(30, 2000))
	result := expect(t, o, "timeout 2m0s, left 29s, refused 0s, timeout 2m0s")
	if got, want := result.Fates[2].Reason, "ticket … has 2 players, but a team holds 1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	o = duel(party(0, 1000))
	o.Streams[0].Mode.QueueTimeout = 0
	expect(t, o, "waiting 0s")
}

func TestPlayersGiveUpWhenTheyReallyDid(t *testing.T) {
	o := duel(party(0, 1000), party(5, 1001), party(6, 1002))
	o.Patience = map[string]time.Duration{Identity(party(0, 1000)): 2 * second, Identity(party(5, 1001)): 2 * second}
	expect(t, o, "gave up 2s, matched 1s, matched 0s")
}

func TestExtrasMatchButDoNotCount(t *testing.T) {
	o := duel(party(0, 1000))
	o.Streams[0].Extras = []matchmaker.Ticket{party(1, 3000), party(2, 3001), party(7, 1001)}
	if result := expect(t, o, "matched 7s"); len(result.Matches) != 1 {
		t.Errorf("got %d matches, want 1", len(result.Matches))
	}
}

func TestAttributesTakeTheirDefault(t *testing.T) {
	o := duel(party(0, 1000), party(0, 1001))
	o.Streams[0].Mode.Rules = []matchmaker.Rule{{Name: "platform", Kind: "same"}}
	expect(t, o, "refused 0s, refused 0s")
	o.Config.Attributes = map[string]game.Attribute{"platform": {Type: matchmaker.Text, Default: "pc"}}
	expect(t, o, "matched 0s, matched 0s")
}

func TestReadyChecksTakeTime(t *testing.T) {
	o := duel(party(0, 1000), party(1, 1001))
	o.Answers = Answers{Quickest: 3 * second, Slowest: 3 * second}
	expect(t, o, "matched 4s, matched 3s")
	o.Answers.Declines = 1
	expect(t, o, "declined 4s, declined 3s")
	o.Answers.Declines, o.Answers.Ignores = 0, 1
	expect(t, o, "declined 16s, declined 15s")
	o.Streams[0].Mode.ReadyCheck = new(time.Duration(0))
	expect(t, o, "matched 1s, matched 0s")
}

// scripted finds a seed under which the tickets answer as told, after 3s. Each
// has a letter for each of its checks: yes, no or silent.
func scripted(t *testing.T, o Options, scripts ...string) Options {
	o.Answers = Answers{Declines: 0.2, Ignores: 0.2, Quickest: 3 * second, Slowest: 3 * second}
seeds:
	for o.Seed = range uint64(1e6) {
		s := simulation{Options: o}
		for i, script := range scripts {
			for n, letter := range script {
				if r := s.drawReply(&ticket{in: []entry{{Ticket: o.Streams[0].Tickets[i]}}, index: i, checks: n + 1}, 15*second); r.declines != (letter == 'n') || r.late != (letter == 's') {
					continue seeds
				}
			}
		}
		return o
	}
	t.Fatal("no seed fits")
	return o
}

func TestAFailedCheckKeepsThePlaceAndRenewsTheTimeout(t *testing.T) {
	// Back at 23s, the first has a window of 330 and meets the third at once.
	o := scripted(t, duel(party(0, 1000), party(20, 1001), party(20, 1125)), "yy", "n", "y")
	if result := expect(t, o, "matched 26s, declined 3s, matched 6s"); result.FailedChecks != 1 {
		t.Errorf("got %d failed checks, want 1", result.FailedChecks)
	}
	expect(t, scripted(t, duel(party(0, 1000), party(20, 1001)), "y", "s"), "timeout 2m35s, declined 15s")
}

func TestReplaceFailed(t *testing.T) {
	o := scripted(t, duel(party(0, 1000), party(0, 1001), party(10, 1002)), "yn", "n", "y")
	expect(t, o, "declined 13s, declined 3s, timeout 2m3s")
	o.Streams[0].Mode.ReplaceFailed = true
	expect(t, o, "matched 13s, declined 3s, matched 3s")
	o.Streams[0].Tickets[2] = party(63, 1002) // as the kept accept runs out
	expect(t, o, "declined 1m6s, declined 3s, timeout 2m3s")

	// A decline ends the check for a silent player only without replaceFailed.
	o = scripted(t, duel(party(0, 1000), party(0, 1001)), "s", "n")
	expect(t, o, "timeout 2m3s, declined 3s")
	o.Streams[0].Mode.ReplaceFailed = true
	expect(t, o, "declined 15s, declined 15s")
}

func TestPlayersFailChecksAsOftenAsTold(t *testing.T) {
	s := simulation{Options: Options{Answers: Answers{Declines: 0.1, Ignores: 0.2}}}
	const n = 20_000
	var declines, ignores float64
	for i := range n {
		if r := s.drawReply(&ticket{in: []entry{{Ticket: party(0, 1)}}, index: i, checks: 1}, second); r.declines {
			declines++
		} else if r.late {
			ignores++
		}
	}
	if math.Abs(declines/n-0.1) > 0.01 || math.Abs(ignores/n-0.2) > 0.01 {
		t.Errorf("of %d, %v decline and %v ignore", n, declines, ignores)
	}
}

func TestRunStopsWithItsContext(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	o := duel(party(0, 1000))
	o.Progress = func(int) { stop() }
	if _, err := Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheClockSkipsSearchesThatHaveNoWork(t *testing.T) {
	const century = 100 * 365 * 24 * 3600
	for _, search := range []string{"oldest", "tightest"} {
		o := duel(party(0, 1000), party(1, 5000), party(century, 1001))
		o.Streams[0].Mode.Search, o.Streams[0].Mode.QueueTimeout, o.Config.MatchEvery = search, 0, time.Millisecond
		steps := 0
		o.Progress = func(int) {
			steps++
			if steps > 100 {
				t.Fatalf("%s: three tickets take over 100 steps", search)
			}
		}
		expect(t, o, "matched 876000h0m0s, waiting 0s, matched 0s")
	}
}

func TestAnEndlessHoldIsRefused(t *testing.T) {
	o := duel(party(0, 1000), party(0, 1000))
	o.Streams[0].Mode.Search, o.Streams[0].Mode.Tightest.MaxHold = "tightest", 25*time.Hour
	run(t, o)
	o.Streams[0].Mode.QueueTimeout = 0
	if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), "limit of 24h") {
		t.Errorf("got %v", err)
	}
}

func TestATicketInTwoModesIsMatchedOnce(t *testing.T) {
	both, other := party(0, 1000), game.NewMode("other", 2, 1)
	o := duel(both, party(5, 1001))
	o.Streams = append(o.Streams, Stream{Mode: other, Tickets: []matchmaker.Ticket{both, party(2, 1002)}})
	expect(t, o, "elsewhere 2s, timeout 2m0s")
	o.Streams[0], o.Streams[1] = o.Streams[1], o.Streams[0]
	expect(t, o, "matched 2s, matched 0s")
}

func TestAGameFillsItsEmptySeatsAndThoseOfLeavers(t *testing.T) {
	o := duel(party(0, 1000), party(0, 1001), party(10, 1002), party(20, 1003), party(70, 1004))
	mode := &o.Streams[0].Mode
	mode.Teams, mode.TeamSize, mode.MinPlayers, mode.AutoBackfill = 1, 3, matchmaker.Timeline{0: 2}, true
	o.Games = Games{Length: time.Minute}
	result := expect(t, o, "matched 0s, matched 0s, matched 0s, matched 50s, matched 0s")
	if got := result.Fates; !got[2].Backfilled || got[1].Backfilled || got[3].Backfilled {
		t.Errorf("only the third ticket should have joined a running game: %+v", got)
	}
	o.Games.Leavers = 1
	if got := run(t, o).Fates[3]; !got.Backfilled || got.Wait >= 40*second {
		t.Errorf("the fourth ticket should have had a leaver's seat: %+v", got)
	}
}

func TestARematchRuleKnowsTheSimulatedGames(t *testing.T) {
	o := duel(party(0, 1000), party(0, 1001), party(10, 1000), party(10, 1001))
	o.Streams[0].Mode.Rules = []matchmaker.Rule{{Kind: "rematch", Until: 20 * second}}
	expect(t, o, "matched 0s, matched 0s, matched 20s, matched 20s")
}

func TestAFateHasTheTicketsRegionAndPings(t *testing.T) {
	o := duel(party(0, 1000), party(0, 1001))
	o.Streams[0].Mode.Rules = []matchmaker.Rule{{Kind: "ping", Max: matchmaker.Timeline{0: 100}}}
	o.Streams[0].Tickets[0].Players[0].Attributes = map[string]any{"ping": map[string]any{"eu": 20.0, "us": 90.0}}
	o.Streams[0].Tickets[1].Players[0].Attributes = map[string]any{"ping": map[string]float64{"us": 30}}
	if got := run(t, o).Fates[0]; got.Region != "eu" || !cmp.Equal(got.Pings, []Ping{{90, 70}}) {
		t.Errorf("got %+v", got)
	}
}
