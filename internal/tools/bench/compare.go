package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// comparison holds the figures of one case for the sides A and B: two builds, or Foyer and a bare server.
type comparison struct {
	caseName string
	names    []string                // of the figures, in the order that they were recorded
	samples  map[string][2][]float64 // by name, and then by build
	passed   [2]int                  // how many trials of each build the samples come from
}

// side is one of the two things that a comparison runs.
type side struct {
	name, programs string
	run            func(*trial) error
}

// compare runs a case on the two builds.
func (b *bench) compare(ctx context.Context, c benchCase) (comparison, error) {
	run := func(t *trial) error { return c.run(ctx, t) }
	return b.inTurn(ctx, c.name, [2]side{{b.Bin, b.Bin, run}, {b.Against, b.Against, run}})
}

// inTurn runs two sides in turn, so that a change in the machine's speed affects both alike.
// A trial that fails adds no figures, and is in the error.
func (b *bench) inTurn(ctx context.Context, name string, sides [2]side) (comparison, error) {
	result := comparison{caseName: name, samples: map[string][2][]float64{}}
	var failures []error
	for run := 1; run <= b.Repeat; run++ {
		for which, s := range sides {
			if ctx.Err() != nil {
				return result, errors.Join(append(failures, ctx.Err())...)
			}
			label := fmt.Sprintf("%c (%s), run %d of %d", 'A'+which, s.name, run, b.Repeat)
			fmt.Println("--", label)
			t := &trial{bench: b, programs: s.programs}
			if err := s.run(t); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", label, err))
			} else if ctx.Err() == nil { // An interrupted scenario still reports, but on part of the work.
				result.add(which, t.figures)
			}
		}
	}
	return result, errors.Join(failures...)
}

// otherLacksParties reports whether build B refuses the config's `presence`, which came with
// parties. Any other failure to start is left for the case itself to report.
func (b *bench) otherLacksParties(ctx context.Context) bool {
	other := &trial{bench: b, programs: b.Against}
	err := other.withSettings(ctx, guests+"\npresence: true", 1, 0, func(*cluster) error { return nil })
	return err != nil && strings.Contains(err.Error(), "presence")
}

func (c *comparison) add(build int, figures []figure) {
	c.passed[build]++
	for _, f := range figures {
		samples, known := c.samples[f.name]
		if !known {
			c.names = append(c.names, f.name)
		}
		samples[build] = append(samples[build], f.value)
		c.samples[f.name] = samples
	}
}

// print writes a table with a row for each figure.
func (c *comparison) print(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "\n%s\tA, runs: %d\tB, runs: %d\tA/B\n", c.caseName, c.passed[0], c.passed[1])
	for _, name := range c.names {
		a, b := c.samples[name][0], c.samples[name][1]
		ratio := "-"
		if len(a) > 0 && len(b) > 0 && median(b) > 0 {
			ratio = fmt.Sprintf("%.2f", median(a)/median(b))
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", name, summary(a), summary(b), ratio)
	}
	_ = table.Flush()
}

func summary(samples []float64) string {
	if len(samples) == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f (%.1f to %.1f)", median(samples), slices.Min(samples), slices.Max(samples))
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
