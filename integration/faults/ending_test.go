package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
)

// These keys remain after all players have left: the ones that docs/architecture.md lists,
// and those of the running processes.
var (
	lasting = regexp.MustCompile(`^foyer:\{\w+\}:(r:rating/.*|r:format/|r:reader/.*|r:pool/.*|i:board/.*|r:waits/.*|r:bucket/.*|r:versions/|i:deadlines|heads|pulse|journal)$`)
	// A debt takes up to some minutes to pay off, and the last audit checks that it has its deadline.
	debts       = regexp.MustCompile(`^foyer:\{\w+\}:r:(player/greedy-|player/\w+-hosted-|guesses/.*greedy-)\w+$`)
	ofProcesses = regexp.MustCompile(`^foyer:\{\w+\}:(r:gateway/.*|l:.*|i:election|i:gateways)$`)
)

// end stops play, and then checks the history, the stored state and the memory that is left.
func (w *world) end() verdict {
	w.stopGreedyPlayers()
	w.quiesce()
	w.notePresence(func(*bot) bool { return true })
	w.stopSearchers()
	v := w.checkHistory()
	w.awaitSettled()
	w.compareArchive(w.compareRatings(v.ratings))
	w.deployment.Audit()
	w.signOut(w.compareStates())
	w.awaitOnly(lasting, debts, ofProcesses)
	for _, grown := range w.checkMemory() {
		w.t.Errorf("seed %d: %s", *seed, grown)
	}
	for _, p := range slices.Concat(w.matchers, w.gateways) {
		p.Stop()
	}
	w.awaitOnly(lasting, debts)
	w.deployment.Audit() // The deadlines that remain must be those of the records that do.
	return v
}

func (w *world) signOut(bots []*client.Client) {
	for _, b := range w.wanderers {
		bots = append(bots, b.Client)
	}
	for _, c := range slices.AppendSeq(bots, maps.Values(w.leavers)) {
		rig.Must(w.t, c.Bye(rig.Context(w.t)))
	}
}

// awaitSettled returns once the backend knows what became of every start that it has heard of.
func (w *world) awaitSettled() {
	rig.Eventually(w.t, func() error {
		if ids := check(w.history()).unsettled; len(ids) > 0 {
			return fmt.Errorf("forgotten game: %d starts were neither finished nor cancelled: %.400s", len(ids), strings.Join(ids, " "))
		}
		return nil
	})
}

// quiesce returns once every game is reported, the tickets left are too few to match, and the
// greedy invites have lapsed.
func (w *world) quiesce() {
	w.playedUntil = time.Now()
	for _, b := range w.bots {
		b.resting.Store(true)
	}
	w.everyBot(func(b *bot) string {
		queued := 0
		for _, other := range w.bots {
			if other.realm == b.realm && other.mode == b.mode && other.State().Queued != nil {
				queued++
			}
		}
		s, matchable := b.State(), queued >= map[string]int{"duel": 2, "2v2": 4, hosted: 2}[b.mode]
		if !b.parked.Load() || b.plays() && (s.Match != nil || s.Game != nil || matchable) || len(s.Invites.All()) > 0 || !w.backend.idle() {
			return "does not come to rest"
		}
		return ""
	})
}

// compareRatings returns the stored ratings by player.
func (w *world) compareRatings(results map[string][]game.Change) map[string]game.Rating {
	ratings := map[string]game.Rating{}
	for _, b := range w.bots {
		var stored game.Rating
		rig.Eventually(w.t, func() error {
			return w.backend.call("GET", "/v1/players/"+b.id+"/ratings/"+b.mode, b.realm, nil, &stored)
		})
		if changes := results[b.id]; stored.Games != len(changes) || len(changes) > 0 && stored != changes[len(changes)-1].After {
			w.t.Errorf("seed %d: %s has %d acknowledged results, and the stored rating %+v", *seed, b.id, len(changes), stored)
		}
		ratings[b.id] = stored
	}
	return ratings
}

// compareStates compares each client's state with the welcome of a new client that
// replaces it, since a welcome is read from the store. It returns the new clients.
func (w *world) compareStates() (successors []*client.Client) {
	for _, b := range w.bots {
		successor := w.connect(b, b.Resume(), client.Handlers{})
		if held, stored := settledJSON(b.State()), settledJSON(successor.State()); held != stored {
			w.t.Errorf("seed %d: %s holds\n%s\nand the store\n%s", *seed, b.id, held, stored)
		}
		successors = append(successors, successor)
	}
	return successors
}

// settledJSON leaves out a ticket's estimates, which move with time.
func settledJSON(s client.State) string {
	if s.Queued != nil {
		queued := *s.Queued
		queued.Waiting, queued.Window, queued.EstimateMs = 0, 0, 0
		s.Queued = &queued
	}
	text, _ := json.Marshal(s.State)
	return string(text)
}

func (w *world) awaitOnly(allowed ...*regexp.Regexp) {
	rig.Eventually(w.t, func() error {
		var left []string
		for _, s := range w.redis.shards {
			keys, err := s.master.Keys(w.t.Context(), "*").Result()
			if err != nil {
				return err
			}
			left = append(left, slices.DeleteFunc(keys, func(key string) bool {
				return slices.ContainsFunc(allowed, func(kind *regexp.Regexp) bool { return kind.MatchString(key) })
			})...)
		}
		if len(left) > 0 {
			pause(w.t.Context(), brief)
			return fmt.Errorf("Redis keeps %d keys too many: %.1000s", len(left), strings.Join(left, " "))
		}
		return nil
	})
}
