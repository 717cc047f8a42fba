package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/tools/sim"
	"github.com/foyer/foyer/internal/tools/sim/population"
	"github.com/foyer/foyer/internal/tools/sim/report"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

type simulate struct {
	Config  string `arg:"" help:"Config file. Its secrets need not be set."`
	Other   string `arg:"" optional:"" help:"A second config, to compare on the same tickets."`
	Mode    string `placeholder:"ID" help:"Mode to simulate. By default every one."`
	HTML    string `placeholder:"FILE" help:"Also write a report with plots."`
	JSON    bool   `help:"Print the figures as JSON."`
	Matches string `placeholder:"FILE" help:"Also write a line of JSON for each match that starts."`
	Tickets string `placeholder:"FILE" help:"Replay tickets from foyerctl record instead of making them up."`
	populationFlags
	pastFlags

	source   string                   // where real tickets came from
	patience map[string]time.Duration // how long their players waited before giving up
}

// variant is a mode as one config has it.
type variant struct {
	file   string
	config game.Config
	mode   game.Mode
}

// A trial is some modes that are simulated together, because they share tickets.
type trial struct {
	patience    map[string]time.Duration
	comparisons [][]variant
	crowds      []population.Crowd // by comparison
}

func (s *simulate) Run(ctx context.Context) (err error) {
	if err := s.checkOutputs(); err != nil {
		return err
	}
	comparisons, err := s.comparisons()
	if err != nil {
		return err
	}
	people, err := s.load(comparisons, s.Tickets != "" || s.given())
	if err != nil {
		return err
	}
	recorded, err := s.recorded(ctx, comparisons)
	if err != nil {
		return err
	}
	out, err := s.newOutput()
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, out.close()) }()
	together := 1
	if recorded == nil && people.MultiMode > 0 || shareTickets(recorded) {
		together = len(comparisons)
	}
	for some := range slices.Chunk(comparisons, together) {
		if !slices.ContainsFunc(some, s.wanted) {
			continue
		}
		t := trial{comparisons: some, patience: s.patience}
		t.crowds, err = s.crowds(some, people, recorded)
		if err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(s.Population, s.Config), err)
		}
		reports, err := t.run(ctx, people, out.started)
		for i := 0; i < len(reports) && err == nil; i++ {
			if s.wanted(some[i]) {
				err = out.add(reports[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return out.finish()
}

func (s *simulate) wanted(comparison []variant) bool {
	return cmp.Or(s.Mode, comparison[0].mode.ID) == comparison[0].mode.ID
}

// shareTickets reports whether any ticket of a recording waits in several modes.
func shareTickets(recorded map[string][]matchmaker.Ticket) bool {
	if len(recorded) < 2 {
		return false
	}
	modeOf := map[string]string{}
	for mode, tickets := range recorded {
		for _, t := range tickets {
			key := sim.Identity(t)
			if cmp.Or(modeOf[key], mode) != mode {
				return true
			}
			modeOf[key] = mode
		}
	}
	return false
}

// crowds returns the tickets of each of some modes that are simulated together.
func (s *simulate) crowds(comparisons [][]variant, people population.Population, recorded map[string][]matchmaker.Ticket) (crowds []population.Crowd, err error) {
	var modes, others []game.Mode
	declared := map[string]game.Attribute{}
	for _, c := range slices.Backward(comparisons[0]) {
		maps.Copy(declared, c.config.Attributes)
	}
	for _, comparison := range comparisons {
		modes = append(modes, comparison[0].mode)
		for _, c := range comparison[1:] {
			others = append(others, c.mode)
		}
		crowds = append(crowds, population.Crowd{Tickets: recorded[comparison[0].mode.ID], About: []string{"tickets from " + s.source}})
	}
	switch {
	case recorded != nil:
	case len(modes) > 1:
		crowds, err = people.GenerateShared(declared, modes, others...)
	default:
		crowds[0], err = people.Generate(declared, append(modes, others...)...)
	}
	return crowds, err
}

// run simulates the trial under each config, and returns a report for each mode.
func (t trial) run(ctx context.Context, people population.Population, started func(string, time.Time, matchmaker.Match)) (reports []report.Report, err error) {
	runs := make([][]report.Run, len(t.comparisons))
	for k, first := range t.comparisons[0] {
		o := sim.Options{Config: first.config, Patience: t.patience, Answers: people.Answers, Games: people.Games, Seed: people.Seed, Started: started}
		var ids []string
		tickets := 0
		for i, crowd := range t.crowds {
			mode := t.comparisons[i][k].mode
			o.Streams = append(o.Streams, sim.Stream{Mode: mode, Tickets: crowd.Tickets, Extras: crowd.Extras})
			ids, tickets = append(ids, mode.ID), tickets+len(crowd.Tickets)
		}
		progress := report.NewProgress(os.Stderr, strings.Join(ids, ", "), tickets)
		o.Progress = progress.Show
		results, err := sim.Run(ctx, o)
		progress.Clear()
		if err != nil {
			return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("%s: %w", first.file, err))
		}
		for i, result := range results {
			runs[i] = append(runs[i], report.Run{File: first.file, Result: result})
		}
	}
	for i, crowd := range t.crowds {
		about := append(slices.Clip(crowd.About), fmt.Sprintf("at a ready check %.3g%% decline and %.3g%% do not answer", 100*people.Declines, 100*people.Ignores))
		if slices.ContainsFunc(t.comparisons[i], func(c variant) bool { return c.mode.AutoBackfill }) {
			about = append(about, fmt.Sprintf("games last %v, and %.3g%% of players leave theirs", people.Length, 100*people.Leavers))
		}
		reports = append(reports, report.New(t.comparisons[i][0].mode.ID, about, crowd.Tickets, runs[i]))
	}
	return reports, nil
}

// comparisons returns, for each mode, that mode in each config. Those that --mode leaves out are among
// them if both configs have them, since they can take tickets from the one that it names.
func (s *simulate) comparisons() ([][]variant, error) {
	first, err := config.LoadRules(s.Config)
	if err != nil {
		return nil, err
	}
	var other game.Config
	if s.Other != "" {
		other, err = config.LoadRules(s.Other)
		if err != nil {
			return nil, err
		}
	}
	var comparisons [][]variant
	var ids []string
	for _, mode := range first.Modes {
		ids = append(ids, mode.ID)
		comparison := []variant{{s.Config, first, mode}}
		switch counterpart := other.Mode(mode.ID); {
		case counterpart != nil:
			comparison = append(comparison, variant{s.Other, other, *counterpart})
		case len(other.Modes) == 1 && len(first.Modes) == 1:
			comparison = append(comparison, variant{s.Other, other, other.Modes[0]})
		case s.Other != "" && !s.wanted(comparison):
			continue
		case s.Other != "":
			return nil, fmt.Errorf("%s has no mode %s to compare; choose one that both have with --mode", s.Other, mode.ID)
		}
		comparisons = append(comparisons, comparison)
	}
	switch {
	case len(ids) == 0:
		return nil, fmt.Errorf("%s has no modes, so there is nothing to simulate", s.Config)
	case !slices.ContainsFunc(comparisons, s.wanted):
		return nil, fmt.Errorf("%s has no mode %q; it has %s", s.Config, s.Mode, strings.Join(ids, ", "))
	}
	return comparisons, nil
}
