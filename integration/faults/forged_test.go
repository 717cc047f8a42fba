package faults

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

func second(n int) time.Time { return time.Unix(int64(1000+n), 0) }

// validHistory returns a history that breaks no promise. In it ann plays the games a and b
// from her room, with one observation a second. She is in a party of two, and bob watches her.
func validHistory() history {
	h := history{players: []clientLog{{player: "ann", realm: "eu", plays: true}}, finishes: map[string]finish{}}
	h.playedFrom, h.playedUntil, h.now = second(0), second(8), second(8)
	h.quietPoints = []quietPoint{{second(8), statuses{"ann": protocol.PresenceInGame}, map[string]statuses{"bob": {"ann": protocol.PresenceInGame}}}}
	ann, last := &h.players[0], ""
	for i, id := range []string{"a", "b"} {
		for _, p := range []playerState{
			{queuedSince: 1}, {match: id}, {match: id, accepted: 1},
			{game: id, roster: seatName(0, "ann"), seat: rig.Seat{Match: id, Player: "ann"}},
		} {
			p.room, p.party, p.partySize, p.result = "den", "pals", 2, last
			ann.observations = append(ann.observations, observation{playerState: p, at: second(len(ann.observations)), deadline: second(99)})
		}
		match := game.Match{ID: id, Realm: "eu", Teams: []game.Team{{Players: []game.Player{{ID: "ann"}}}}}
		h.starts = append(h.starts, rig.Event{Result: game.Result{Match: match}, Heard: second(4*i + 2)})
		changes := map[string]game.Change{"ann": {Before: game.Rating{Games: i}, After: game.Rating{Games: i + 1}}}
		agreed := &reports{sent: second(4*i + 3), acknowledged: second(4*i + 3), status: game.MatchStatus{Stage: game.StageEnded, Ending: game.EndedByBackend, Changes: changes}}
		h.finishes[id], last = finish{sent: agreed.sent, answers: []game.Result{{Changes: changes}}, reports: agreed}, id
	}
	return h
}

func TestCheckerNamesEachKindOfHarm(t *testing.T) {
	if v := check(validHistory()); len(v.broken) > 0 {
		t.Fatalf("a sound history: %v", v.broken)
	}
	for _, c := range []struct {
		want       string
		forgivable bool
		harm       func(h *history, seen []observation)
	}{
		{"two places at once", false, func(_ *history, s []observation) { s[1].queuedSince = 1 }},
		{"lost seat", false, func(_ *history, s []observation) { s[7].room = "" }},
		{"broken party", true, func(_ *history, s []observation) { s[7].partySize = 1 }},
		{"broken party", true, func(_ *history, s []observation) { s[7].party = "another" }},
		{"broken party", true, func(_ *history, s []observation) { s[7].party, s[7].partySize = "", 0 }},
		{"wrong presence", false, func(h *history, _ []observation) { h.quietPoints[0].seen["bob"]["ann"] = protocol.PresenceQueued }},
		{"wrong presence", false, func(h *history, _ []observation) { h.quietPoints[0].seen["bob"] = nil }},
		{"granted invite/send", false, func(h *history, _ []observation) { h.granted = map[string]int{"invite/send": 50} }},
		{"granted presence/watch", false, func(h *history, _ []observation) { h.granted = map[string]int{"presence/watch": 50} }},
		{"punished", false, func(_ *history, s []observation) { s[4].locked = 5 }},
		{"did not start", false, func(h *history, _ []observation) { h.starts = h.starts[:1] }},
		{"two matches under one id", false, func(h *history, _ []observation) {
			h.starts = append(h.starts, rig.Event{Result: game.Result{Match: game.Match{ID: "a"}}})
		}},
		{"not rated once", false, func(h *history, _ []observation) { h.finishes["b"] = h.finishes["a"] }},
		{"not rated once", false, func(h *history, _ []observation) {
			h.finishes["a"] = finish{sent: second(3), answers: slices.Concat(h.finishes["a"].answers, h.finishes["b"].answers)}
		}},
		{"lost report", true, func(h *history, _ []observation) {
			h.finishes["a"].reports.status = game.MatchStatus{Stage: game.StagePlaying}
		}},
		{"lost report", true, func(h *history, _ []observation) { h.finishes["a"].reports.status.Changes = nil }},
		{"a dispute counted", false, func(h *history, _ []observation) { h.finishes["a"].reports.disputed = true }},
		{"lost ticket", true, func(_ *history, s []observation) { s[1].match = "" }},
		{"lost accept", true, func(_ *history, s []observation) { s[1].accepted = 2 }},
		{"lost ticket, with a notice", true, func(_ *history, s []observation) {
			s[1].playerState = playerState{room: "den", party: "pals", partySize: 2, notice: "n", reason: protocol.ReasonTicketLost}
		}},
		{"lost ready check", true, func(_ *history, s []observation) { s[1].match = "never started" }},
		{"repeated start", true, func(_ *history, s []observation) { s[4].playerState = s[2].playerState }},
		{"called off", true, func(_ *history, s []observation) { s[7].notice, s[7].reason = "n", protocol.ReasonStartFailed }},
		{"lost game: ann", false, func(_ *history, s []observation) { s[4].result = "" }},
		{"lost game: ann", false, func(_ *history, s []observation) { s[3].playerState = s[0].playerState }}, // Only the hook has heard.
		{"lost game: the finish", false, func(h *history, _ []observation) { h.finishes["b"] = finish{refusal: status(404)} }},
		{"two live matches", false, func(h *history, _ []observation) { delete(h.finishes, "a") }},
		{"not served", false, func(h *history, _ []observation) { h.playedUntil = second(38) }},
		{"served slowly", false, func(h *history, _ []observation) { h.playedFrom, h.playedUntil = second(-6), second(16) }},
		{"one player held", false, func(h *history, _ []observation) { h.serversHeld = fleetSize }},
		{"one host started", false, func(h *history, _ []observation) {
			for i := range 2 * startsPerMinute {
				h.roomStarts = append(h.roomStarts, rig.Event{Result: game.Result{Match: game.Match{ID: strconv.Itoa(i)}}})
			}
		}},
		{"promised twice", true, func(h *history, _ []observation) {
			h.reservations = []reservation{{"eu", 2, second(0), second(1), second(3)}, {"eu", 2, second(0), second(2), second(4)}}
		}},
		{"wrong answer", true, func(h *history, _ []observation) { h.players[0].anomalies = []anomaly{{second(1), "busy"}} }},
	} {
		for _, f := range []period{{}, {"us", second(-1), second(9)}, {"eu", second(20), second(30)}, {"eu", second(-1), second(9)}} {
			h := validHistory()
			h.failovers = []period{f}
			c.harm(&h, h.players[0].observations)
			excused := c.forgivable && f.realm == "eu" && f.from.Before(second(0))
			v := check(h)
			if found := strings.Join(v.broken, "\n"); strings.Contains(found, c.want) == excused || excused && len(v.forgiven) == 0 {
				t.Errorf("%s, with the failover %v: the checker says %q, and forgives %v", c.want, f, found, v.forgiven)
			}
		}
	}
}

func TestAFailoverDoesNotExcuseAPartyThatWasFormedBeforeIt(t *testing.T) {
	h := validHistory()
	h.failovers = []period{{"eu", second(5), second(9)}}
	h.players[0].observations[7].partySize = 1
	if v := check(h); len(v.broken) != 1 || !strings.Contains(v.broken[0], "broken party") {
		t.Errorf("the checker says %q, and forgives %v", v.broken, v.forgiven)
	}
}

func TestOnlyAnOutageOfTheirOwnRealmMayKeepPlayersWaiting(t *testing.T) {
	for _, c := range []struct {
		outages []period
		served  bool
	}{
		{[]period{{"eu", second(20), second(45)}, {"eu", second(10), second(30)}}, true},
		{[]period{{"eu", second(10), second(30)}, {"eu", second(10), second(30)}, {"eu", second(12), second(14)}}, false},
		{[]period{{"us", second(10), second(45)}}, false},
	} {
		h := validHistory()
		h.playedUntil, h.outages = second(67), c.outages
		if v := check(h); (v.broken == nil) != c.served {
			t.Errorf("after a minute without a game, with the outages %v: the checker says %q", c.outages, v.broken)
		}
	}
}

func TestOnlyAStartThatTheBackendLeftUnansweredMayBeCalledOff(t *testing.T) {
	silence := []period{{"eu", second(1), second(3)}}
	for _, c := range []struct {
		name              string
		backendFaults     []period
		seen, cancelled   bool
		broken, unsettled bool
	}{
		{name: "in good order", backendFaults: silence, cancelled: true},
		{name: "without a cancel", backendFaults: silence, unsettled: true},
		{name: "with a sound backend", cancelled: true, broken: true, unsettled: true},
		{name: "after a player saw the game", backendFaults: silence, seen: true, cancelled: true, broken: true, unsettled: true},
	} {
		h := validHistory()
		h.backendFaults = c.backendFaults
		delete(h.finishes, "a")
		seen := h.players[0].observations
		for i := 4; i < len(seen); i++ {
			seen[i].result, seen[i].notice, seen[i].reason = "", "n", protocol.ReasonStartFailed
		}
		if !c.seen {
			seen[3].playerState = seen[2].playerState
		}
		if c.cancelled {
			h.cancels = h.starts[:1]
		}
		h.players[0].plays = false
		if v := check(h); (v.broken != nil) != c.broken || (v.unsettled != nil) != c.unsettled {
			t.Errorf("%s: the checker says %q, and waits for %q", c.name, v.broken, v.unsettled)
		}
	}
}

func TestEachKindOfGrowthIsNamed(t *testing.T) {
	for unit, allowed := range slack {
		g := gauge{"something", unit}
		start := footprint{g: 1000}
		if within, over := start.growth(footprint{g: 1000 + allowed}), start.growth(footprint{g: 1001 + allowed}); within != nil || len(over) != 1 {
			t.Errorf("%s: got %q within the slack, and %q over it", unit, within, over)
		}
	}
}
