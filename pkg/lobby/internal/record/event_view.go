package record

import (
	"slices"

	"github.com/foyer/foyer/pkg/game"
)

// View returns the event as the backend sees it, but for its id and number.
func (e *Event) View(realm string) game.Event {
	view := game.Event{
		At: e.At, Type: e.Type, Realm: realm, Players: orEmpty(e.players()), Actor: e.Actor,
		Mode: e.Mode, MatchID: e.MatchID, TicketID: e.TicketID, RoomID: e.Room, ServerID: e.Server,
		Reason: e.Reason, Text: e.Text, Until: e.Until, Count: e.Count,
		Region: e.Region, Quality: e.Quality, WaitMs: e.Wait, Teams: e.Teams, Outcome: game.Outcome{Ranks: e.Ranks},
		Changes: ChangesView(e.Changes), Pool: e.Pool, Season: e.Season, TeamSizes: e.TeamSizes, Roles: e.Roles,
		Parties: eachOrNil(e.Parties, func(p MatchedParty) game.MatchedParty {
			return game.MatchedParty{TicketID: p.Ticket, Players: p.Players, WaitMs: p.Wait}
		}),
	}
	if e.Ticket != nil {
		e.Ticket.describeIn(&view)
	}
	if e.Match != nil {
		e.Match.describeIn(&view)
	}
	if len(e.Erased) == 0 {
		return view
	}
	return view.Anonymize(func(id string) bool { return slices.Contains(e.Erased, id) })
}

func (t *Ticket) describeIn(e *game.Event) {
	details := &game.TicketDetails{Since: t.Since, Version: t.Version, NoFill: t.NoFill, NoBackfill: t.NoBackfill}
	details.Queues = []game.TicketQueue{{Mode: t.Mode, Ratings: each(t.Entrants, func(e Entrant) float64 { return e.Rating })}}
	for _, other := range t.Also {
		details.Queues = append(details.Queues, game.TicketQueue{Mode: other.Mode, Ratings: other.Ratings})
	}
	for _, entrant := range t.Entrants {
		if len(entrant.Attributes) == 0 {
			continue
		}
		if details.Attributes == nil {
			details.Attributes = map[string]game.Attributes{}
		}
		details.Attributes[entrant.ID] = entrant.Attributes
	}
	e.TicketID, e.Mode, e.RoomID, e.Ticket = t.ID, t.Mode, t.Room, details
}

func (s *Summary) describeIn(e *game.Event) {
	result := s.Result(e.Realm)
	result.Match.Settings = nil // they are a player's to choose, and large
	e.Match, e.Ending, e.Outcome, e.Changes = &result.Match, result.Ending, result.Outcome, result.Changes
	e.MatchID, e.Mode, e.RoomID, e.Region, e.Quality, e.DurationMs = s.ID, s.Mode, s.Room, s.Terms.Region, s.Terms.Quality, s.Duration
	for i := range s.Seats {
		if s.Seats[i].Replaced {
			e.Replaced = append(e.Replaced, s.Seats[i].ID)
		}
		if s.Seats[i].Backfilled {
			e.Backfilled = append(e.Backfilled, s.Seats[i].ID)
		}
	}
}
