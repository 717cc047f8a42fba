package faults

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/foyer/foyer/integration/rig"
)

// maxJournalBytes is the config's limit on each realm's journal, which a soak fills many times.
// It holds the events of a longer time than the database is ever away.
const maxJournalBytes = 4 << 20

// gauge is one measure of the memory that something holds.
type gauge struct {
	of, unit string
}

// The units of a gauge.
const (
	heapBytes   = "bytes of live heap"
	heapObjects = "live objects"
	goroutines  = "goroutines"
	dataBytes   = "bytes of data beside the journal and the ratings"
	journalSize = "bytes in the largest journal"
	ratingBytes = "bytes for each rating"
)

// slack is how far each kind of gauge may end above its start. None grows with the length of a
// run. A process keeps its pools of connections, at 64 KiB each, and the code's lazy tables, and Redis its
// recent waits and limits. A stream's nodes hold up to twice what is put in.
var slack = map[string]int64{
	heapBytes: 10 << 20, heapObjects: 15_000, goroutines: 20,
	dataBytes: 64 << 10, journalSize: 2 * maxJournalBytes, ratingBytes: 384,
}

// footprint is the memory of a world that has no players.
type footprint map[gauge]int64

// growth describes each gauge that has ended too far above its start.
func (start footprint) growth(end footprint) (grown []string) {
	for g, value := range end {
		if value > start[g]+slack[g.unit] {
			grown = append(grown, fmt.Sprintf("memory is not given back: %s had %d %s, and has %d", g.of, start[g], g.unit, value))
		}
	}
	slices.Sort(grown)
	return grown
}

func (w *world) measure() footprint {
	f := footprint{}
	for _, p := range slices.Concat(w.gateways, w.matchers) {
		// The second collection frees what the first took out of the pools.
		w.profile(p, "heap?gc=1&debug=1")
		heap := w.profile(p, "heap?gc=1&debug=1")
		f[gauge{p.name, heapBytes}] = w.numberAfter("# HeapAlloc = ", heap)
		f[gauge{p.name, heapObjects}] = w.numberAfter("# HeapObjects = ", heap)
		f[gauge{p.name, goroutines}] = w.numberAfter("goroutine profile: total ", w.profile(p, "goroutine?debug=1"))
	}
	var ratings, ratingsSize int64
	for _, s := range w.redis.shards {
		// The keys are measured one by one. INFO's used_memory_dataset swings by over a megabyte, which would hide a leak.
		for _, key := range s.master.Keys(w.t.Context(), "*").Val() {
			size := s.master.MemoryUsage(w.t.Context(), key, 0).Val() // A key that has just gone has none.
			switch {
			case strings.HasSuffix(key, ":journal"):
				f[gauge{"Redis", journalSize}] = max(f[gauge{"Redis", journalSize}], size)
			case strings.Contains(key, ":i:board/"):
				ratingsSize += size
			case strings.Contains(key, ":r:rating/"):
				ratings, ratingsSize = ratings+1, ratingsSize+size
			default:
				f[gauge{"Redis", dataBytes}] += size
			}
		}
	}
	// Dividing by the players also finds ratings that belong to nobody.
	f[gauge{"Redis", ratingBytes}] = ratingsSize / max(1, min(ratings, int64(len(w.bots))))
	return f
}

func (w *world) profile(p *process, name string) string {
	text, err := p.Profile(name, w.deployment.AdminKey())
	rig.Must(w.t, err)
	return text
}

func (w *world) numberAfter(label, text string) int64 {
	found := regexp.MustCompile(regexp.QuoteMeta(label) + `(\d+)`).FindStringSubmatch(text)
	if found == nil {
		w.t.Fatalf("the profile has no %q", label)
	}
	n, err := strconv.ParseInt(found[1], 10, 64)
	rig.Must(w.t, err)
	return n
}

// checkMemory compares the footprint with the one from before the first player came.
func (w *world) checkMemory() (grown []string) {
	var end footprint
	for range 10 { // Closed connections take a moment to be let go of.
		w.backend.http.CloseIdleConnections()
		w.deployment.Backend.CloseConnections()
		end = w.measure()
		grown = w.atStart.growth(end)
		if grown == nil {
			break
		}
		w.wait(2 * brief)
	}
	lines := map[string]string{}
	for _, g := range slices.SortedFunc(maps.Keys(end), func(a, b gauge) int { return strings.Compare(a.unit, b.unit) }) {
		lines[g.of] += fmt.Sprintf("; %d to %d %s", w.atStart[g], end[g], g.unit)
	}
	for _, of := range slices.Sorted(maps.Keys(lines)) {
		w.t.Logf("memory of %s%s", of, lines[of])
	}
	return grown
}
