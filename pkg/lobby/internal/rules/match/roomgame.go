package match

import (
	"cmp"
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/protocol"
)

// seatOf returns the seat of a room's member in the room's own game.
func seatOf(member *record.Member, e record.Entrant) record.Seat {
	if member.Spectator {
		return record.Seat{Contact: member.Contact, Team: record.NoTeam, Attributes: e.Attributes}
	}
	return record.Seat{Contact: member.Contact, Team: member.Team, Rating: e.Rating, Attributes: e.Attributes}
}

// HeadCounts counts the players on each team of a game, with the seats that it wants filled.
func HeadCounts(m *record.Match) []int {
	var teams []int
	for _, s := range m.Contestants() {
		teams = append(teams, s.Team)
	}
	for _, o := range m.Open {
		teams = append(teams, o.Seat.Team)
	}
	counts := make([]int, max(m.Teams, slices.Max(append(teams, 0))+1))
	for _, team := range teams {
		counts[team]++
	}
	return counts
}

// HasSpace reports whether a room's game can take so many more players, or spectators, and
// still have no more than most. One who has dropped the lobby's socket loses the room, and not
// the game, so the game can be fuller than its room.
func HasSpace(m *record.Match, count, most int, spectate bool) bool {
	taken := len(m.Contestants()) + len(m.Open)
	if spectate {
		taken = len(m.Present()) - len(m.Contestants())
	}
	return len(m.Seats)+len(m.Open)+count <= maxSeats && taken+count <= most
}

// JoinRoomGame seats a room's newest members in its game.
func JoinRoomGame(tx *record.Tx, r *record.Room, group []*record.Player) error {
	m := tx.Match(r.Match)
	entrants, err := tx.Entrants(tx.Config.Mode(r.Mode), r.MemberIDs()[len(r.Members)-len(group):])
	if err != nil {
		return err
	}
	for i, p := range group {
		seat := seatOf(r.Member(p.ID), entrants[i])
		// A player would vanish from the result, and a spectator has seen too much.
		if before := m.Seat(p.ID); before != nil && before.Spectates() != seat.Spectates() {
			return protocol.Conflict.Errorf("nobody can both play in a game and watch it")
		}
		if err := tx.Spend(p, record.Tickets); err != nil {
			return err
		}
		admit(tx, m, p, seat, "room")
	}
	if r.Teams == nil {
		return nil
	}
	inGame, inRoom := HeadCounts(m), r.HeadCounts()
	for _, p := range group {
		if seat := m.Seat(p.ID); !seat.Spectates() && (seat.Team >= len(r.Teams) || max(inGame[seat.Team], inRoom[seat.Team]) > r.Teams[seat.Team]) {
			return protocol.RoomFull.Errorf("team %d of the game has no seat free", seat.Team)
		}
	}
	return nil
}

// AskStrangers replaces what a room's own game asks of its mode's queue. Each seat is on the
// team that has the fewest players.
func AskStrangers(tx *record.Tx, p *record.Player, r *record.Room, req *protocol.GameBackfill) error {
	if req.Players == nil || *req.Players < 0 {
		return protocol.BadRequest.Errorf("players must be a whole number from 0")
	}
	if !r.PlaysOwnGame() || r.Match != req.MatchID {
		return protocol.NotFound.Errorf("matchId names no running game of the room's own")
	}
	m := tx.Match(r.Match)
	if len(m.Open) > 0 && !m.HostAsked {
		return protocol.Conflict.Errorf("the game's backend is asking for players")
	}
	if err := m.DirectedBy(p); err != nil {
		return err
	}
	if *req.Players == 0 {
		reopen(tx, m, nil)
		carryOn(tx, m)
		return nil
	}
	mode, err := coopMode(tx, m)
	if err != nil {
		return err
	}
	if !hasOwnPlayer(m) {
		return protocol.Conflict.Errorf("no member of the room is still playing")
	}
	seats, err := emptiest(m, r, mode, *req.Players)
	if err == nil {
		seats, err = fit(tx, m, seats)
	}
	if err := cmp.Or(err, tx.Spend(p, record.Starts)); err != nil {
		return err
	}
	reopen(tx, m, seats)
	m.HostAsked = true
	Bar(tx, m, r.Kicked)
	return nil
}

// Bar keeps the queue from bringing a room's kicked players into its game, and calls off the
// offers that any of them has.
func Bar(tx *record.Tx, m *record.Match, kicked []string) {
	m.Barred = slices.Clone(kicked)
	for i := range m.Open { // calling an offer off frees all of its seats
		if o := m.Open[i]; o.Holder != nil && slices.Contains(kicked, o.Holder.ID) {
			callOff(tx, tx.Match(o.Check), protocol.ReasonSeatGone, "the game no longer has a seat for you")
		}
	}
}

// emptiest returns so many free seats of a room's game, within the teams of its mode and its room.
func emptiest(m *record.Match, r *record.Room, mode *game.Mode, wanted int) (seats []protocol.Seat, err error) {
	sizes := mode.TeamSizes()
	sizes = sizes[:min(len(sizes), cmp.Or(len(r.Teams), len(sizes)))]
	for team := range min(len(sizes), len(r.Teams)) {
		sizes[team] = min(sizes[team], r.Teams[team])
	}
	counts := map[int]int{}
	for _, s := range m.Contestants() {
		counts[s.Team]++
	}
	for len(seats) < wanted {
		best := -1
		for team, size := range sizes {
			if counts[team] < size && (best < 0 || counts[team] < counts[best]) {
				best = team
			}
		}
		if best < 0 {
			return nil, protocol.RoomFull.Errorf("the game has only %d seats free", len(seats))
		}
		counts[best]++
		seats = append(seats, protocol.Seat{Team: best})
	}
	return seats, nil
}

// hasOwnPlayer reports whether anyone is playing who did not come as a stranger.
func hasOwnPlayer(m *record.Match) bool {
	return slices.ContainsFunc(m.Contestants(), func(s *record.Seat) bool { return !s.Backfilled })
}
