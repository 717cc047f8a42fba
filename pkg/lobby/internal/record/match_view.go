package record

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/protocol"
)

// Describe returns the match as the game's backend sees it.
func (m *Match) Describe(realm string) game.Match { return new(m.summary()).Match(realm) }

func (m *Match) teamsView() []protocol.Team {
	teams := make([]protocol.Team, m.Teams)
	for i := range teams {
		teams[i] = protocol.Team{Players: []protocol.Player{}, Side: m.Terms.SideOf(i)}
	}
	for i := range m.Seats {
		s := &m.Seats[i]
		if s.Replaced || s.Spectates() {
			continue
		}
		p := protocol.Player{ID: s.ID, Data: s.Data(), Role: s.Role}
		if m.ShowRatings {
			p.Rating = new(s.Rating)
		}
		teams[s.Team].Players = append(teams[s.Team].Players, p)
	}
	return teams
}

func (m *Match) spectatorsView() (spectators []protocol.Player) {
	for i := range m.Seats {
		if s := &m.Seats[i]; s.Spectates() && !s.Left {
			spectators = append(spectators, protocol.Player{ID: s.ID, Data: s.Data()})
		}
	}
	return spectators
}

// gameView returns the game part without its data, or nil. The match may be nil.
func (m *Match) gameView() *protocol.Game {
	if !m.Running() {
		return nil
	}
	view := &protocol.Game{ID: m.ID, Mode: m.Mode, Teams: m.teamsView(), Phase: protocol.PhasePlaying, Terms: m.Terms.View(), PlayerResults: m.PlayerResults}
	if m.Room != "" {
		view.Spectators, view.OpenSeats = m.spectatorsView(), len(m.Open)
	}
	if m.Phase == Loading {
		view.Phase, view.LoadBy = protocol.PhaseLoading, m.Due
	}
	return view
}

var stages = map[Phase]game.Stage{Checking: game.StageChecking, Starting: game.StageStarting, Loading: game.StageLoading, Playing: game.StagePlaying}

// Status returns the match as it stands, for the backend.
func (m *Match) Status(realm string) game.MatchStatus {
	status := game.MatchStatus{Match: m.Describe(realm), Stage: stages[m.Phase], AutoBackfill: m.AutoFill}
	if m.Phase != Starting {
		status.Deadline = m.Due
	}
	status.Left = leftOf(m.Seats)
	for _, o := range m.Open {
		if o.Check == "" {
			status.OpenSeats = append(status.OpenSeats, o.Seat.View())
		} else {
			status.ReservedSeats = append(status.ReservedSeats, o.Seat.View())
		}
	}
	return status
}

// leftOf returns the ids of the players who have left their seats.
func leftOf(seats []Seat) (ids []string) {
	for i := range seats {
		if seats[i].Left {
			ids = append(ids, seats[i].ID)
		}
	}
	return ids
}

// Pass returns what a seat's join token states.
func (m *Match) Pass(s *Seat) *relay.Pass {
	return &relay.Pass{Match: m.ID, Player: s.ID, Team: max(0, s.Team), Role: s.Role, Spectator: s.Spectates()}
}

func (m *Match) show(tx *Tx, was Record) {
	old, _ := was.(*Match)
	seats := m.Present()
	to := each(seats, func(s *Seat) relay.Route { return s.Route })
	m.showCheck(tx, old, seats, to)
	running := m.gameView()
	if running == nil {
		return
	}
	if reflect.DeepEqual(old.gameView(), running) { // then only those who are back need it
		seats = slices.DeleteFunc(seats, func(s *Seat) bool { return old.Seat(s.ID) != nil && !old.Seat(s.ID).Left })
	}
	m.showGame(tx, old, running, seats)
	if old.Running() && old.Phase != m.Phase { // No gateway may hold back the end of the loading.
		tx.Send(relay.Item{Kind: relay.FrameItem}, to...)
	}
}

// showGame sends the roster once, and then to each seat what is its own. Old is the match as
// the seats last saw it, or nil if they need everything.
func (m *Match) showGame(tx *Tx, old *Match, running *protocol.Game, seats []*Seat) {
	var plain, kept, own []relay.Route
	var unsent []*Seat
	for _, seat := range seats {
		switch {
		case seat.Payload == nil:
			plain = append(plain, seat.Route)
		case gatewayKeeps(seat.Payload) && old.hasShown(seat):
			kept = append(kept, seat.Route)
		case seat.Route.Connected():
			own, unsent = append(own, seat.Route), append(unsent, seat)
		}
	}
	withoutData := struct {
		*protocol.Game
		Data *struct{} `json:"data,omitempty"` // hides the game's, since the seat's follows
	}{Game: running}
	tx.sendPart(gamePart, running, plain...)
	tx.sendView(relay.Item{Kind: relay.PartItem, Name: gamePart, Keep: true}, withoutData, kept)
	tx.sendPart(gamePart, withoutData, own...)
	m.showPayloads(tx, unsent)
	for _, seat := range seats {
		if m.Hooked {
			tx.sendNow(relay.Item{Kind: relay.PassItem, Name: gamePart, Pass: m.Pass(seat)}, seat.Route)
		}
	}
}

// showPayloads sends each payload once, to all the seats that have it. It reorders them.
func (m *Match) showPayloads(tx *Tx, seats []*Seat) {
	tx.prefetchPayloads(m, seats)
	slices.SortStableFunc(seats, func(a, b *Seat) int { return bytes.Compare(a.Payload, b.Payload) })
	var to []relay.Route
	for i, seat := range seats {
		to = append(to, seat.Route)
		if i == len(seats)-1 || !bytes.Equal(seat.Payload, seats[i+1].Payload) {
			field := append([]byte(`"data":`), tx.Payload(m, seat.Payload)...)
			tx.sendNow(relay.Item{Kind: relay.FieldItem, Name: gamePart, Body: field, Keep: gatewayKeeps(seat.Payload)}, to...)
			to = to[:0]
		}
	}
}

// gatewayKeeps reports whether a seat's payload is large enough for its gateway to keep. A
// change of the roster then neither reads it nor sends it again. The answer must be the
// same before and after the payload has moved.
func gatewayKeeps(payload []byte) bool { return len(payload) >= movedFrom || movedTo(payload) != "" }

// hasShown reports whether the match was a game that had sent a seat's payload to the seat's
// present connection. The match may be nil.
func (m *Match) hasShown(now *Seat) bool {
	if !m.Running() {
		return false
	}
	was := m.Seat(now.ID)
	return was != nil && was.Route == now.Route && bytes.Equal(was.Payload, now.Payload)
}

// matchOf returns the match that a player is in, or nil.
func matchOf(tx *Tx, p *Player) *Match {
	if p.Match == "" {
		return nil
	}
	return tx.Match(p.Match)
}

func checkOf(tx *Tx, p *Player) any {
	m := matchOf(tx, p)
	if m == nil {
		return m.checkView()
	}
	return m.checkViewOf(m.Seat(p.ID).Team)
}

func sendGame(tx *Tx, p *Player, to relay.Route) {
	m := matchOf(tx, p)
	if !m.Running() {
		tx.sendPart(gamePart, nil, to)
		return
	}
	m.showGame(tx, nil, m.gameView(), []*Seat{m.Seat(p.ID)})
}

func leftMatch(_ *Tx, was, now *Player) bool { return was.Match != "" && was.Match != now.Match }
