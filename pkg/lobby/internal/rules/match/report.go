package match

import (
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/protocol"
)

// Report stores a player's report of how their game came out, and finishes the game once its teams
// agree. Reports outlast the game, so that a host cannot shut out the others' by ending it.
func Report(tx *record.Tx, p *record.Player, req *protocol.GameReport) error {
	if req.MatchID == "" {
		return protocol.BadRequest.Errorf("matchId is required")
	}
	if m := tx.FindMatch(req.MatchID); m != nil {
		if m.Seat(p.ID) != nil && m.Phase != record.Playing {
			return protocol.NotReady.Errorf("the game has not begun")
		}
		err := ballot{Summary: record.Summary{ID: m.ID, Mode: m.Mode, Room: m.Room, Teams: m.Teams, Seats: m.Seats, Offered: m.Offered}, taken: m.PlayerResults}.cast(tx, p, req.Ranks)
		if err != nil {
			return err
		}
		carryOn(tx, m)
		if tx.FindMatch(m.ID) == nil && m.Room == "" {
			tx.Charge(p, record.Quits)
		}
		return nil
	}
	r := tx.FindResult(req.MatchID)
	if r == nil || r.CalledOff() {
		return protocol.NotFound.Errorf(notYourGame)
	}
	if err := (ballot{Summary: r.Summary, taken: r.PlayerResults, closed: r.Decided()}).cast(tx, p, req.Ranks); err != nil {
		return err
	}
	if ranks := record.Agreed(r.Seats); ranks != nil && !r.Decided() {
		asPlayers(tx, func() { conclude(tx, r, game.EndedByBackend, game.Outcome{Ranks: ranks}) })
	}
	return nil
}

const notYourGame = "you were not in that game, or it ended too long ago"

// ballot is a game as far as reports are concerned, running or ended. It shares the record's seats.
type ballot struct {
	record.Summary
	taken  bool // its mode has playerResults
	closed bool // it has its outcome
}

// cast stores and journals a player's report. A repeat changes nothing.
func (b ballot) cast(tx *record.Tx, p *record.Player, ranks []int) error {
	i := slices.IndexFunc(b.Seats, func(s record.Seat) bool { return s.ID == p.ID })
	switch {
	case i < 0:
		return protocol.NotFound.Errorf(notYourGame)
	case !b.taken:
		return protocol.BadRequest.Errorf("this game takes no reports, because its mode does not have playerResults")
	case !b.Seats[i].MayReport():
		return protocol.Conflict.Errorf("a spectator cannot report, nor a player whose seat another has taken")
	case b.Teams < 2 || b.Teams > game.MaxReportingTeams:
		return protocol.Conflict.Errorf("a game takes reports with 2 to %d teams, and this one has %d", game.MaxReportingTeams, b.Teams)
	case len(ranks) != b.Teams:
		return protocol.BadRequest.Errorf("ranks needs one entry for each of the %d teams, not %d", b.Teams, len(ranks))
	}
	seat, report := &b.Seats[i], places(ranks)
	switch {
	case b.closed && slices.Equal(report, places(b.Ranks[:min(len(b.Ranks), b.Teams)])), slices.Equal(report, seat.Report):
		return nil
	case b.closed:
		return protocol.Conflict.Errorf("the game already has another outcome")
	case len(seat.Report) > 0:
		return protocol.Conflict.Errorf("you have already reported the ranks %v", seat.Report)
	}
	seat.Report = report
	tx.JournalSince(b.Offered, record.Event{Type: game.EventMatchReport, MatchID: b.ID, Mode: b.Mode, Room: b.Room, Players: []string{p.ID}, Ranks: report})
	return nil
}

// places gives each team the number of teams that did better, so that [1, 2] and [0, 1] are one report.
func places(ranks []int) []int {
	sorted, better := slices.Sorted(slices.Values(ranks)), make([]int, len(ranks))
	for team, rank := range ranks {
		better[team] = slices.Index(sorted, rank)
	}
	return better
}

// followReports finishes a game whose teams agree, and reports whether it did. Once one
// team has decided, the game is as good as over, and stops filling itself.
func followReports(tx *record.Tx, m *record.Match) (finished bool) {
	if !record.HasReports(m.Seats) {
		return false
	}
	if ranks := record.Agreed(m.Seats); ranks != nil {
		asPlayers(tx, func() { end(tx, m, game.EndedByBackend, game.Outcome{Ranks: ranks}) })
		return true
	}
	for _, verdict := range record.Verdicts(m.Seats) {
		if verdict != nil && m.AutoFill {
			m.AutoFill = false
			reopen(tx, m, nil)
		}
	}
	return false
}

// dropReports forgets what was reported before someone takes a seat, since the game evidently
// goes on. A spectator who has had no seat before changes nothing.
func dropReports(m *record.Match, newcomer *record.Seat) {
	if newcomer.Spectates() && m.Seat(newcomer.ID) == nil {
		return
	}
	for i := range m.Seats {
		m.Seats[i].Report = nil
	}
}

// asPlayers journals a finish as the players' own, also if it was an operator's kick that left
// the rest agreed.
func asPlayers(tx *record.Tx, finish func()) {
	actor := tx.Actor
	tx.Actor = game.ActorPlayers
	finish()
	tx.Actor = actor
}
