package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/foyer/foyer/internal/tools/load"
)

// trial is one run of one case on one build.
type trial struct {
	*bench
	// programs is the directory of the gateway and matcher under test. The load
	// always comes from this build, so that both builds get the same.
	programs string
	figures  []figure
}

// figure is a headline result of a case. Less is always better.
type figure struct {
	name  string
	value float64
}

// shape returns a case's load, with the overrides of --rate and --for.
func (t *trial) shape(players int, rate float64, duration time.Duration) load.Shape {
	return load.Shape{Players: players, Rate: cmp.Or(t.Rate, rate), Duration: cmp.Or(t.For, duration)}
}

func (t *trial) record(name string, value float64) {
	t.figures = append(t.figures, figure{name, value})
}

// recordCosts records what one operation of a report cost, and the gateways' memory.
func (t *trial) recordCosts(report load.Report) {
	t.record("CPU µs each, together", report.MicrosEach(""))
	for _, process := range []string{"gateway", "matcher", load.RedisName} {
		if report.Cluster(process) != (load.Usage{}) {
			t.record("CPU µs each, "+process, report.MicrosEach(process))
		}
	}
	t.record("Redis commands each", report.CommandsEach())
	t.record("gateways' memory, MB", report.Cluster("gateway").Memory/1e6)
}

func (t *trial) recordLatencies(report load.Report) {
	for _, name := range slices.Sorted(maps.Keys(report.Latencies)) {
		t.record(name+", p50 ms", report.Latencies[name].P50)
		t.record(name+", p99 ms", report.Latencies[name].P99)
	}
}

// measured is [show] for a report whose costs and latencies are the case's headline.
func (t *trial) measured(report load.Report, err error) error {
	t.recordCosts(report)
	t.recordLatencies(report)
	return show(report, err)
}

// show prints a report, and returns an error if anything in it failed.
func show(report load.Report, err error) error {
	if err != nil {
		return err
	}
	fmt.Print(report)
	return failures(report)
}

// failures returns an error if any of a report's operations was not done.
func failures(report load.Report) error {
	if len(report.Errors) > 0 {
		return fmt.Errorf("errors: %v", report.Errors)
	}
	if report.Unmatched > 0 { // Every mode here takes any players together, and they come in whole matches.
		return fmt.Errorf("%d tickets were not matched", report.Unmatched)
	}
	return nil
}
