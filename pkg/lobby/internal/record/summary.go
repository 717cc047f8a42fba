package record

import (
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
)

// Summary is what is kept of a match once it is over, in its [Result] and in events.
type Summary struct {
	codec.Unknown
	ID       string `field:"1"`
	Mode     string `field:"2"`
	Version  string `field:"3"`
	Room     string `field:"4"`
	Settings []byte `field:"5"`
	Terms    Terms  `field:"6"`
	Teams    int    `field:"7"`
	Seats    []Seat `field:"8"` // without what only a live seat needs

	// A match that was called off has none of these.
	Ending  game.Ending             `field:"9"`
	Ranks   []int                   `field:"10"`
	Leavers []string                `field:"11"`
	Changes map[string]RatingChange `field:"12"` // by player

	Offered  int64 `field:"13"`
	Duration int64 `field:"14"` // from the start to the end, in milliseconds
}

// summary shares the match's seats.
func (m *Match) summary() Summary {
	return Summary{ID: m.ID, Mode: m.Mode, Version: m.Version, Room: m.Room, Settings: m.Settings, Terms: m.Terms, Teams: m.Teams, Seats: m.Seats, Offered: m.Offered}
}

// Summarize returns what is to be kept of the match. Players' payloads and addresses are not.
func (m *Match) Summarize() Summary {
	s := m.summary()
	s.Seats = each(m.Seats, func(seat Seat) Seat {
		seat.Route, seat.Payload, seat.Address, seat.Loaded, seat.Excused, seat.Earlier = relay.Route{}, nil, "", false, false, ""
		seat.Last = nil
		return seat
	})
	return s
}

// PlayerIDs returns the ids of all who have had a seat.
func (s *Summary) PlayerIDs() []string {
	return each(s.Seats, func(seat Seat) string { return seat.ID })
}

// Match returns the match as the game's backend sees it.
func (s *Summary) Match(realm string) game.Match {
	teams := make([]game.Team, s.Teams)
	for i := range teams {
		teams[i] = game.Team{Players: []game.Player{}, Side: s.Terms.SideOf(i)}
	}
	var spectators []game.Player
	for i := range s.Seats {
		seat := &s.Seats[i]
		player := game.Player{ID: seat.ID, Data: seat.Data(), Rating: seat.Rating, Role: seat.Role, Attributes: seat.Attributes}
		if seat.Spectates() {
			spectators = append(spectators, player)
		} else {
			teams[seat.Team].Players = append(teams[seat.Team].Players, player)
		}
	}
	return game.Match{
		ID: s.ID, Realm: realm, Mode: s.Mode, Teams: teams, Version: s.Version, Terms: s.Terms.View(), OtherRegions: s.Terms.OtherRegions,
		RoomID: s.Room, Settings: s.Settings, Spectators: spectators,
	}
}

// Result returns the game and its outcome as the game's backend sees them.
func (s *Summary) Result(realm string) game.Result {
	return game.Result{Match: s.Match(realm), Ending: s.Ending, Outcome: game.Outcome{Ranks: s.Ranks, Leavers: s.Leavers}, Changes: ChangesView(s.Changes)}
}

// RatingChange is what a game did to a player's rating.
type RatingChange struct {
	codec.Unknown
	Before Skill `field:"1"`
	After  Skill `field:"2"`
}

// Skill is the stored form of a [game.Rating].
type Skill struct {
	codec.Unknown
	Rating     float64 `field:"1"`
	Deviation  float64 `field:"2"`
	Volatility float64 `field:"3"`
	Games      int     `field:"4"`
	PlayedAt   int64   `field:"5"`
}

// ChangeOf returns the stored form of a change.
func ChangeOf(before, after game.Rating) RatingChange {
	return RatingChange{Before: skillOf(before), After: skillOf(after)}
}

// ChangesView returns changes as the backend sees them, or nil for none.
func ChangesView(changes map[string]RatingChange) (view map[string]game.Change) {
	if len(changes) > 0 {
		view = make(map[string]game.Change, len(changes))
	}
	for player, change := range changes {
		view[player] = game.Change{Before: change.Before.View(), After: change.After.View()}
	}
	return view
}

// skillOf returns the stored form of a rating.
func skillOf(r game.Rating) Skill {
	return Skill{Rating: r.Rating, Deviation: r.Deviation, Volatility: r.Volatility, Games: r.Games, PlayedAt: r.PlayedAt}
}

// View is the reverse of [skillOf].
func (s Skill) View() game.Rating {
	return game.Rating{Rating: s.Rating, Deviation: s.Deviation, Volatility: s.Volatility, Games: s.Games, PlayedAt: s.PlayedAt}
}
