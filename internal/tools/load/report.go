package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Report is the outcome of a run.
type Report struct {
	Scenario string  `json:"scenario"`
	Players  int     `json:"players"`
	Seconds  float64 `json:"seconds"`
	// Unit names an operation. Done counts those whose end a client saw.
	Unit string `json:"unit"`
	Due  int64  `json:"due"`
	Done int64  `json:"done"`
	// Unmatched counts the tickets that were still in the queue at the end, and were taken back.
	Unmatched int64 `json:"unmatched,omitempty"`
	// Frames counts every message that the clients received.
	Frames    int64              `json:"frames"`
	Latencies map[string]Latency `json:"latencies,omitempty"`
	Errors    map[string]int64   `json:"errors,omitempty"`
	Usage     map[string]Usage   `json:"usage"`
}

// Latency sums up every sample of one kind, in milliseconds.
type Latency struct {
	Count int     `json:"count"`
	P50   float64 `json:"p50"`
	P90   float64 `json:"p90"`
	P99   float64 `json:"p99"`
	Max   float64 `json:"max"`
}

func summarize(samples []time.Duration) Latency {
	slices.Sort(samples)
	at := func(percent int) float64 { return samples[(len(samples)*percent+99)/100-1].Seconds() * 1000 }
	return Latency{Count: len(samples), P50: at(50), P90: at(90), P99: at(99), Max: at(100)}
}

// Cluster returns what the processes whose names start with prefix spent together.
// The load itself never counts.
func (r Report) Cluster(prefix string) (sum Usage) {
	for name, u := range r.Usage {
		if name != LoadName && strings.HasPrefix(name, prefix) {
			sum = Usage{sum.CPUSeconds + u.CPUSeconds, sum.Memory + u.Memory, sum.Growth + u.Growth, sum.Commands + u.Commands}
		}
	}
	return sum
}

// MicrosEach returns the CPU time of [Report.Cluster] for one operation.
func (r Report) MicrosEach(prefix string) float64 {
	return r.Cluster(prefix).CPUSeconds * 1e6 / float64(max(1, r.Done))
}

// CommandsEach returns the Redis commands for one operation.
func (r Report) CommandsEach() float64 {
	return r.Cluster(RedisName).Commands / float64(max(1, r.Done))
}

// String lays the report out for people.
func (r Report) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %d of %d %s in %.1f s, %.0f a second; %d players received %d frames\n",
		r.Scenario, r.Done, r.Due, r.Unit, r.Seconds, float64(r.Done)/r.Seconds, r.Players, r.Frames)
	if r.Unmatched > 0 {
		fmt.Fprintf(&b, "  still in the queue at the end: %d\n", r.Unmatched)
	}
	for _, why := range slices.Sorted(maps.Keys(r.Errors)) {
		fmt.Fprintf(&b, "  ERROR %s: %d\n", why, r.Errors[why])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Latencies)) {
		l := r.Latencies[name]
		fmt.Fprintf(&b, "  %-28s p50 %.1f ms, p90 %.1f, p99 %.1f, max %.1f\n", name, l.P50, l.P90, l.P99, l.Max)
	}
	fmt.Fprintf(&b, "  %-12s %9s %9s %10s %10s\n", "process", "of a core", "µs each", "memory MB", "grown MB")
	row := func(name string, u Usage) {
		fmt.Fprintf(&b, "  %-12s %8.1f%% %9.1f %10.1f %10.1f", name, 100*u.CPUSeconds/r.Seconds, u.CPUSeconds*1e6/float64(max(1, r.Done)), u.Memory/1e6, u.Growth/1e6)
		if name == RedisName {
			fmt.Fprintf(&b, "   %.0f commands a second", u.Commands/r.Seconds)
		}
		b.WriteByte('\n')
	}
	for _, name := range slices.Sorted(maps.Keys(r.Usage)) {
		if name != LoadName {
			row(name, r.Usage[name])
		}
	}
	if len(r.Usage) > 2 {
		row("together", r.Cluster(""))
	}
	row("(the load)", r.Usage[LoadName])
	return b.String()
}
