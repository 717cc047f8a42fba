package match

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/protocol"
)

// maxSeats bounds the players that one game sees come and go.
const maxSeats = 1000

// Backfill replaces what a game asks for.
func Backfill(tx *record.Tx, id string, request game.Backfill) error {
	m, _, err := findGame(tx, id)
	switch {
	case err != nil:
		return err
	case m == nil && len(request.Seats) == 0:
		return nil
	case m == nil:
		return protocol.Conflict.Errorf("the game has ended")
	case m.Mode == "":
		return protocol.BadRequest.Errorf("the game's room has no mode, so there is no queue to fill it from")
	}
	m.HostAsked, m.AutoFill = false, m.AutoFill && request.Seats == nil && len(request.Left) > 0
	if m.Room != "" && tx.FindRoom(m.Room) != nil {
		Bar(tx, m, tx.Room(m.Room).Kicked)
	}
	if err := giveUpSeats(tx, m, request.Left); err != nil {
		return err
	}
	m.Shared, err = overlay(tx.Payload(m, m.Shared), request.Data)
	if err != nil || len(m.Shared)*max(1, len(request.Seats)) > game.MaxStartBytes {
		return protocol.BadRequest.Errorf("data must be JSON, of at most %d bytes for all the seats together", game.MaxStartBytes)
	}
	seats, err := fit(tx, m, request.Seats)
	if err != nil {
		return err
	}
	if !m.AutoFill {
		reopen(tx, m, seats)
	}
	carryOn(tx, m)
	return nil
}

// giveUpSeats takes out of a game the players who, by the backend's word, are gone from it.
func giveUpSeats(tx *record.Tx, m *record.Match, left []string) error {
	var ids []string
	for _, id := range left {
		seat := m.Seat(id)
		if seat == nil {
			return protocol.BadRequest.Errorf("left names %.128q, who was not in the game", id)
		}
		if !seat.Left && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	players := tx.Players(ids)
	tx.RoomsWith(players) // in one round trip
	for _, p := range players {
		vacate(tx, m, p)
		tx.Notify(p, protocol.ReasonGameEnded, "the game has given up your seat")
	}
	return nil
}

// fit refuses seats that the game has no room for, and gives each a role if the
// mode has roles.
func fit(tx *record.Tx, m *record.Match, seats []protocol.Seat) ([]protocol.Seat, error) {
	if len(seats) == 0 {
		return nil, nil
	}
	mode, err := queue.Mode(tx, m.Mode)
	if err != nil {
		return nil, err
	}
	if len(m.Seats)+len(seats) > maxSeats {
		return nil, protocol.Conflict.Errorf("a game can see at most %d players in all", maxSeats)
	}
	sizes := mode.TeamSizes()
	// The members of a room have no roles, so the teams are counted too.
	taken, onTeam := map[protocol.Seat]int{}, map[int]int{}
	for _, s := range m.Present() {
		taken[protocol.Seat{Team: s.Team, Role: s.Role}]++
		onTeam[s.Team]++
	}
	// Those that name a role choose first.
	seats = slices.SortedStableFunc(slices.Values(seats), func(a, b protocol.Seat) int { return cmp.Compare(b.Role, a.Role) })
	for i, seat := range seats {
		if seat.Team < 0 || seat.Team >= len(sizes) {
			return nil, protocol.BadRequest.Errorf("a seat's team must be from 0 to %d, not %d", len(sizes)-1, seat.Team)
		}
		roles, quota := []string{seat.Role}, mode.RolesOf(seat.Team)
		if quota == nil {
			quota = map[string]int{"": sizes[seat.Team]}
		}
		switch {
		case seat.Role == "":
			roles = slices.Sorted(maps.Keys(quota))
		case quota[seat.Role] == 0:
			return nil, protocol.BadRequest.Errorf("mode %s has no role %.64q", mode.ID, seat.Role)
		}
		free := slices.IndexFunc(roles, func(role string) bool { return taken[protocol.Seat{Team: seat.Team, Role: role}] < quota[role] })
		if free < 0 || onTeam[seat.Team] >= sizes[seat.Team] {
			return nil, protocol.Conflict.Errorf("team %d has too few free %s; name the players who are gone in left", seat.Team, strings.TrimSpace(seat.Role+" seats"))
		}
		seats[i].Role = roles[free]
		taken[seats[i]]++
		onTeam[seat.Team]++
	}
	return seats, nil
}

// freeSeats returns what a game that fills itself asks for: its empty seats, and those of the players
// who have left. One that has nobody left asks for nothing, and so ends.
func freeSeats(m *record.Match) []protocol.Seat {
	seats := m.Terms.View().EmptySeats
	for _, s := range m.Seats {
		if s.Left && !s.Replaced && !slices.Contains(m.Closed, s.Team) {
			seats = append(seats, protocol.Seat{Team: s.Team, Role: s.Role})
		}
	}
	if len(m.Contestants()) == 0 || len(m.Seats)+len(seats) > maxSeats {
		return nil
	}
	return seats
}

// reopen makes these seats the game's openings. Those that were reserved stay so,
// and an offer of any other seat is called off.
func reopen(tx *record.Tx, m *record.Match, seats []protocol.Seat) {
	was := m.Open
	m.Open = nil
	if len(was) == 0 && len(seats) > 0 {
		m.Asked = tx.Now
	}
	for _, seat := range seats {
		m.Open = append(m.Open, record.Opening{Seat: record.PositionOf(seat)})
	}
	var lost []string
	for _, o := range was {
		if o.Check != "" && !reserve(m, o) && !slices.Contains(lost, o.Check) {
			lost = append(lost, o.Check)
		}
	}
	for _, id := range lost {
		callOff(tx, tx.Match(id), protocol.ReasonSeatGone, "the game no longer has a seat for you")
	}
}

// reserve reports false if the game has no such seat free.
func reserve(m *record.Match, wanted record.Opening) bool {
	i := slices.IndexFunc(m.Open, func(o record.Opening) bool { return o.Check == "" && o.Seat.View() == wanted.Seat.View() })
	if i >= 0 {
		m.Open[i] = wanted
	}
	return i >= 0
}

func unreserve(m, check *record.Match) {
	for i, o := range m.Open {
		if o.Check == check.ID {
			m.Open[i].Check, m.Open[i].Holder = "", nil
		}
	}
}

// ErrSeatGone refuses a proposal for a game that has changed.
var ErrSeatGone = errors.New("the game no longer has that seat free")

// ProposeSeats reserves the seats of a running game that a matcher proposes for a
// ticket, and asks its players.
func ProposeSeats(tx *record.Tx, id string, mode *game.Mode, gameID string, proposal matchmaker.Filling) error {
	running := tx.FindMatch(gameID)
	if running == nil || running.Phase != record.Playing {
		return ErrSeatGone
	}
	terms := record.Terms{Region: running.Terms.Region, Choices: running.Terms.Choices, Sides: running.Terms.Sides}
	check := &record.Match{ID: id, Mode: mode.ID, Into: gameID, ShowRatings: running.ShowRatings, Terms: terms}
	teams := make([][]matchmaker.Ticket, max(running.Teams, proposal.Team+1))
	teams[proposal.Team] = []matchmaker.Ticket{proposal.Ticket}
	if err := seat(tx, check, teams, proposal.Roles); err != nil {
		return err
	}
	for _, s := range check.Seats {
		holder := new(s.Entrant())
		if running.Seat(s.ID) != nil || slices.Contains(running.Barred, s.ID) || !reserve(running, record.Opening{Seat: record.Position{Team: s.Team, Role: s.Role}, Check: id, Holder: holder}) {
			return ErrSeatGone
		}
	}
	ask(tx, check, mode)
	return nil
}

// fill moves the players who have accepted an offer into its game.
func fill(tx *record.Tx, check *record.Match) {
	m, players := tx.Match(check.Into), tx.PlayersOf(check)
	for _, r := range tx.RoomsOf(check, players) {
		r.Stage, r.Match = protocol.StagePlaying, m.ID
	}
	for _, s := range check.Seats {
		s.Backfilled = true
		admit(tx, m, tx.Player(s.ID), s, "queue")
	}
	m.Open = slices.DeleteFunc(m.Open, func(o record.Opening) bool { return o.Check == check.ID })
	played(tx, check, m.ID)
	tx.Delete(check)
}

// admit gives a player a seat in a running game: the one they had, else the place
// of someone who left, else an empty one.
func admit(tx *record.Tx, m *record.Match, p *record.Player, s record.Seat, from string) {
	journal(tx, m, game.EventMatchBackfill, from, p.ID)
	dropReports(m, &s)
	p.Match, s.Payload, s.Loaded, s.Excused = m.ID, m.Shared, m.Phase == record.Playing || s.Spectates(), false
	if before := m.Seat(p.ID); before != nil {
		s.Payload = before.Payload
		*before = s
		return
	}
	if i := slices.IndexFunc(m.Seats, func(o record.Seat) bool { return o.Left && !o.Replaced && o.Team == s.Team && o.Role == s.Role }); i >= 0 {
		m.Seats[i].Replaced = true
	} else if i := slices.Index(m.Terms.View().EmptySeats, protocol.Seat{Team: s.Team, Role: s.Role}); i >= 0 {
		m.Terms.EmptySeats = slices.Delete(m.Terms.EmptySeats, i, i+1)
	}
	m.Seats, m.Teams = append(m.Seats, s), max(m.Teams, s.Team+1)
}
