package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/foyer/foyer/internal/tools/sim/recording"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// realTickets returns the tickets of --tickets or of the history by mode, or nil if the flags ask for neither.
func (s *simulate) realTickets(ctx context.Context) (map[string][]matchmaker.Ticket, error) {
	switch {
	case s.Tickets != "" && s.given():
		return nil, errors.New("give either --tickets or the history's flags")
	case s.Tickets != "":
		s.source = s.Tickets
		return recording.Load(s.Tickets)
	case !s.given():
		return nil, nil
	}
	past, err := s.open(s.Config)
	if err != nil {
		return nil, err
	}
	defer past.Close()
	s.source = past.String()
	tickets, patience, err := recording.FromEvents(func(t game.EventType, visit func(game.Event) error) error { return past.each(ctx, t, visit) })
	s.patience = patience
	if err == nil && len(tickets) == 0 {
		err = fmt.Errorf("%s has no tickets", past)
	}
	return tickets, err
}

// recorded returns the tickets of [simulate.realTickets], once it has checked that some are for a simulated mode.
func (s *simulate) recorded(ctx context.Context, comparisons [][]variant) (map[string][]matchmaker.Ticket, error) {
	tickets, err := s.realTickets(ctx)
	if tickets == nil || err != nil {
		return nil, err
	}
	first, ids := comparisons[0][0], slices.Sorted(maps.Keys(tickets))
	if !slices.ContainsFunc(comparisons, func(c []variant) bool { return s.wanted(c) && tickets[c[0].mode.ID] != nil }) {
		return nil, fmt.Errorf("%s has no tickets for mode %s, only for %q", s.source, cmp.Or(s.Mode, first.mode.ID), ids)
	}
	modes := first.config.RatedByAll()
	for _, id := range ids {
		if mode := modes[id]; mode == nil || mode.ID != id {
			fmt.Fprintf(os.Stderr, "warning: %s has no mode %q; tickets left out: %d\n", s.Config, id, len(tickets[id]))
		}
	}
	return tickets, nil
}
