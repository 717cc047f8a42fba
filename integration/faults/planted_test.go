package faults

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/integration/rig"
)

// TestCheckerFindsPlantedFaults shows that the checks can fail, on programs that are built or
// configured wrong.
func TestCheckerFindsPlantedFaults(t *testing.T) {
	t.Parallel()
	t.Run("no fence", playWithoutTheFence)
	t.Run("careless with friends", playCarelessWithFriends)
	if *planted {
		t.Run("no defences", playWithoutDefences)
		t.Run("leaks", playWithLeaks)
	}
}

// The programs here are built with a commit script that checks neither leases nor versions.
func playWithoutTheFence(t *testing.T) {
	w := newWorld(t, replicated(t), time.Minute)
	w.deployment.Patch(rig.Edits{"pkg/internal/kv/commit.lua": {"then failed[#failed + 1] = number end": "then end"}})
	w.open(fastThink, fewDuelists)
	awaitFindings(t, w.findings, "") // Any finding will do.
}

// Here a resume takes a player out of their party, a gateway does not read presence again after a
// gap in its channel, and invites and watches are free.
func playCarelessWithFriends(t *testing.T) {
	w := newWorld(t, replicated(t), time.Minute)
	w.deployment.Patch(rig.Edits{
		"pkg/lobby/internal/rules/player/player.go": {"	tx.Resend(p)\n}\n\n// noteReturn": "	tx.Resend(p)\n	leaveParty(tx, p)\n}\n\n// noteReturn"},
		"pkg/lobby/internal/rules/player/leave.go":  {"func leaveAll(": "var leaveParty = party.Remove\n\nfunc leaveAll("},
		"pkg/lobby/internal/mirror/presence.go":     {"|| afterGap ||": "|| afterGap && false ||"},
		"pkg/lobby/internal/record/allowance.go":    {"paced(c, 20, 3*time.Second)": "rate{}", "paced(c, 20, 2*time.Second)": "rate{}"},
	})
	w.open(slowThink, fewDuelists)
	random := rand.New(rand.NewPCG(*seed, 0))
	injectUntil := func(name, finding string) {
		found := func(broken string) bool { return strings.Contains(broken, finding) }
		for ctx := rig.Context(t); ctx.Err() == nil && !slices.ContainsFunc(w.findings(), found); {
			w.inject([]*injection{{fault: w.deck([]string{name})[0], faultParams: w.draw(random)}})
			if finding == "wrong presence" {
				w.notePresence(func(*bot) bool { return false })
			}
		}
	}
	injectUntil("black-hole subscriptions", "wrong presence")
	injectUntil("drop sockets", "broken party")
	awaitFindings(t, w.findings, "wrong presence", "broken party", "granted invite/send", "granted presence/watch")
}

// Here each defence against pressure is taken out, and the check that holds it must say so.
func playWithoutDefences(t *testing.T) {
	w := newWorld(t, sentinel(t), time.Minute, "waitReplicas: 1", "waitReplicas: 0", fmt.Sprint("startsPerMinute: ", startsPerMinute), "startsPerMinute: 6000")
	w.deployment.Patch(rig.Edits{
		"pkg/lobby/internal/rules/commands.go":      {"on(room.Leave),": "on(room.Leave).storing(),"},
		"pkg/lobby/internal/record/share.go":        {"const playerServers = 3": "const playerServers = 1000"},
		"pkg/lobby/internal/rules/match/calloff.go": {"&& tx.Hooks.OnCancel": "&& false"},
		"pkg/lobby/internal/rules/queue/queue.go": {"	kept := keptWait(": `	if p.ID == "eu-duel-0" {
		return protocol.Unavailable.Errorf("not for you")
	}
	kept := keptWait(`},
		"pkg/lobby/internal/record/allowance.go": {"rate{2, ReservedFor}": "rate{1000, time.Millisecond}"},
	})
	w.open(soakThink, fewDuelists)
	for _, name := range []string{"fill Redis", "silence the backend", "kill a master"} {
		w.wait(patience / 2)
		in := &injection{fault: w.deck([]string{name})[0], faultParams: w.draw(rand.New(rand.NewPCG(*seed, 0)))}
		in.lasts = 7 * time.Second // The silence then outlasts all of a start's attempts.
		w.inject([]*injection{in})
	}
	w.wait(patience / 2) // A cancel that was only late has arrived by then.
	findings := func() []string {
		v := check(w.history())
		for _, id := range v.unsettled {
			if v.calledOff[id] {
				v.broken = append(v.broken, "never cancelled: "+id)
			}
		}
		return v.broken
	}
	awaitFindings(t, findings, "cannot leave", "not served: eu-duel-0", "lost game", "never cancelled", "one host started", "one player held")
}

// Here a gateway keeps a goroutine and some memory for each message, and Redis is given things
// that look as if they belonged to what lasts.
func playWithLeaks(t *testing.T) {
	w := newWorld(t, replicated(t), time.Second)
	w.deployment.Patch(rig.Edits{"pkg/lobby/session.go": {
		"id, request, err := protocol.DecodeRequest(frame)": `go func(kept []string) { <-make(chan int); println(kept) }(leak())
	id, request, err := protocol.DecodeRequest(frame)`,
		"func requestKey(": `func leak() (kept []string) {
	for range 100 {
		kept = append(kept, string(make([]byte, 500)))
	}
	return kept
}

func requestKey(`,
	}})
	w.open(soakThink, fewDuelists)
	for w.backend.acknowledged.Load() < 300 {
		w.awaitPlay()
	}
	w.stopGreedyPlayers()
	w.quiesce()
	w.stopSearchers()
	w.signOut(w.compareStates())
	w.awaitOnly(lasting, debts, ofProcesses)
	master, junk := w.redis.shards[0].master, strings.Repeat("x", 1<<20)
	master.must("hset", "foyer:{eu}:heads", "a dead gateway", junk)
	master.must("set", "foyer:{eu}:r:rating/duel/nobody", junk)
	master.must("xadd", "foyer:{gone}:journal", "*", "events", strings.Repeat("x", 3*maxJournalBytes))
	var wanted []string
	for unit := range slack {
		wanted = append(wanted, fmt.Sprint(" ", unit, ","))
	}
	awaitFindings(t, w.checkMemory, wanted...)
}

// findings returns the promises that the checker finds broken so far.
func (w *world) findings() []string { return check(w.history()).broken }

// awaitFindings returns once each wanted text is in a finding. Some take time to appear: on a slow
// machine a greedy player needs longer to get ahead of an allowance.
func awaitFindings(t *testing.T, find func() []string, wanted ...string) {
	t.Helper()
	var found []string
	rig.Eventually(t, func() error {
		findings := find()
		found = nil
		for _, want := range wanted {
			i := slices.IndexFunc(findings, func(finding string) bool { return strings.Contains(finding, want) })
			if i < 0 {
				pause(t.Context(), brief)
				return fmt.Errorf("none of the %d findings has %q", len(findings), want)
			}
			found = append(found, findings[i])
		}
		return nil
	})
	for _, finding := range found {
		t.Logf("the checker says: %s", finding)
	}
}
