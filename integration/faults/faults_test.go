// Package faults has bots play whole matches on a real deployment while its parts
// fail, and checks the promises of docs/reliability.md against what they saw.
package faults

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9/logging"

	"github.com/foyer/foyer/integration/rig"
)

var (
	seed       = flag.Uint64("seed", 1, "picks the order, targets and lengths of the faults")
	minFaults  = flag.Int("faults", 0, "soak for at least so many faults; 0 runs the short schedule")
	minMatches = flag.Int("matches", 0, "soak for at least so many matches")
	burstSize  = flag.Int("burst", 6, "how many faults come together; 1 also times the recoveries")
	planted    = flag.Bool("planted", false, "plant every fault that shows a check can fail, which takes some minutes")
	only       = flag.String("only", "", "soak with these faults alone, separated by commas")
)

func TestMain(m *testing.M) {
	logging.Disable() // go-redis logs each try to reach a node that is down.
	os.Exit(rig.Main(m))
}

const (
	// slowThink, with fewDuelists in each realm, keeps a world to some 20 matches a second.
	slowThink, fewDuelists = 400 * time.Millisecond, 21
	// soakThink, with soakDuelists in each realm, lets a world play some 100 matches a second.
	soakThink, soakDuelists = 100 * time.Millisecond, 41
	// fastThink makes the players of a match accept at once, so their gateways' commits collide.
	fastThink = time.Microsecond
)

var topologies = []struct {
	name  string
	start func(*testing.T) *topology
	short []string
}{
	{"sentinel", sentinel, []string{"kill a gateway", "drop replies", "kill a master", "stop a leader", "slow the backend", "delay the links", "fill Redis", "drop sockets", killDatabase}},
	{"cluster", cluster, []string{moveSlot, "black-hole subscriptions", "kill a master", "kill a leader", "cut off a gateway", "silence the backend", "stall the database"}},
}

// TestSchedule runs both topologies side by side, each with half of a soak.
func TestSchedule(t *testing.T) {
	t.Parallel()
	var worlds sync.WaitGroup
	defer worlds.Wait()
	for i, kind := range topologies {
		worlds.Go(func() {
			t.Run(kind.name, func(t *testing.T) {
				s := schedule{random: rand.New(rand.NewPCG(*seed, uint64(i))), names: kind.short, faults: len(kind.short), burst: len(kind.short)}
				// A result must be kept for as long as its players can be away. The end of the run waits for the last to expire.
				keepResults, think, duelists := 12*time.Second, slowThink, fewDuelists
				if *minFaults > 0 {
					s.names = strings.FieldsFunc(*only, func(r rune) bool { return r == ',' })
					s.faults, s.matches, s.burst = (*minFaults+1)/2, int64(*minMatches+1)/2, max(1, *burstSize)
					keepResults, think, duelists = 30*time.Second, soakThink, soakDuelists
				}
				w := newWorld(t, kind.start(t), keepResults)
				w.open(think, duelists)
				w.awaitPlay()
				w.follow(s)
				w.summarize(w.end())
			})
		})
	}
}

func (w *world) summarize(v verdict) {
	faults, byName := tally(w.injected)
	forgiven, byKind := tally(v.forgiven)
	w.t.Logf("seed %d: %d faults, of which %d overlapped another; %d matches; %d broken promises in the history",
		*seed, faults, w.overlapped, w.backend.acknowledged.Load(), len(v.broken))
	w.t.Logf("faults: %s", byName)
	w.t.Logf("forgiven over %d failovers, counted once for each player: %d losses, and no started game: %s",
		w.injected["kill a master"]+w.injected["pause a master"], forgiven, byKind)
	w.t.Logf("%d players were requeued by a lapsed check, and %d starts that the backend did not answer were called off", v.lapses, len(v.calledOff))
	w.t.Logf("the players' reports finished %d games, and left %d disputed ones to the backend", v.agreed, v.disputed)
	w.t.Logf("%d results expired before their finish was acknowledged, and were read from the history", w.backend.expired.Load())
	if v.agreed == 0 {
		w.t.Errorf("seed %d: no game was finished by its players' reports", *seed)
	}
	w.t.Logf("from one game to an honest player's next, outages aside: median %.2f s, longest %.2f s", v.medianWait.Seconds(), v.longestWait.Seconds())
	w.t.Logf("the greedy players were rate-limited %d times, called the start hook for %d games, and held at most %d of %d servers",
		w.greedy.refusals.Load(), v.greedyStarts, w.greedy.mostHeld.Load(), fleetSize)
	granted := w.greedy.grantedSoFar()
	w.t.Logf("they were granted %d invites and %d watches; %d watchers were compared with the truth at %d quiet points",
		granted["invite/send"], granted["presence/watch"], len(w.watchers), len(w.quietPoints)/len(realms))
	for _, figure := range slices.Sorted(maps.Keys(w.recoveries)) {
		times := slices.Sorted(slices.Values(w.recoveries[figure]))
		w.t.Logf("recovery after %s: median %.2f s, longest %.2f s, of %d", figure, times[len(times)/2].Seconds(), times[len(times)-1].Seconds(), len(times))
	}
}

// tally returns the sum of some counts, and a list of them.
func tally(counts map[string]int) (sum int, list string) {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		sum += counts[name]
		items = append(items, fmt.Sprint(counts[name], " × ", name))
	}
	return sum, strings.Join(items, "; ")
}

func TestRollingRestartDropsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, replicated(t), 5*time.Second)
	w.open(slowThink, fewDuelists)
	w.awaitPlay()
	restart(slices.Concat(w.gateways, w.matchers)...)
	w.awaitPlay()
	w.everyBot(func(b *bot) string {
		switch s := b.State(); {
		case b.drops.Load() == 0:
			return "was never moved, so the restart proves nothing"
		case b.mode == "unfilled" && (s.Room == nil && s.Party == nil || s.Queued == nil):
			return "has no room or party, or no ticket"
		case b.mode == "undecided" && (s.Match == nil || len(s.Match.Accepted) != 1):
			return "has no half-accepted check"
		}
		return ""
	})
	if v := w.end(); v.lapses > 0 {
		t.Errorf("%d players had a ready check lapse", v.lapses)
	}
}
