package record

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/protocol"
)

// checkView returns the match part, or nil. The match may be nil.
func (m *Match) checkView() *protocol.Match {
	if m == nil || m.Running() || m.Room != "" {
		return nil
	}
	view := &protocol.Match{ID: m.ID, Mode: m.Mode, Deadline: m.Deadline, Teams: m.teamsView(), Accepted: orEmpty(m.Accepted), GameID: m.Into, Terms: m.Terms.View()}
	if m.Phase == Checking {
		view.Deadline = m.Due
	}
	return view
}

// standIn is the id under which the other teams know a player during a hidden ready check.
func (m *Match) standIn(id string) string {
	return fmt.Sprintf("hidden:%.8s:%d", m.ID, slices.IndexFunc(m.Seats, func(s Seat) bool { return s.ID == id }))
}

// checkViewOf returns the match part as one team sees it, or nil. The match may be nil.
func (m *Match) checkViewOf(team int) *protocol.Match {
	view := m.checkView()
	if view == nil || !m.Hidden {
		return view
	}
	standIns := map[string]string{}
	for t, other := range view.Teams {
		for i := 0; t != team && i < len(other.Players); i++ {
			p := &other.Players[i]
			standIns[p.ID] = m.standIn(p.ID)
			*p = protocol.Player{ID: standIns[p.ID], Data: protocol.PlayerData{Name: "?"}, Hidden: true}
		}
	}
	view.Accepted = orEmpty(each(view.Accepted, func(id string) string { return cmp.Or(standIns[id], id) }))
	return view
}

// routesOf returns the routes of the seats that are on a team, and those of the others.
func routesOf(seats []*Seat, team int) (own, others []relay.Route) {
	for _, seat := range seats {
		if seat.Team == team {
			own = append(own, seat.Route)
		} else {
			others = append(others, seat.Route)
		}
	}
	return own, others
}

// showCheck sends an accept as a small message, since a hundred players would otherwise get the
// whole roster a hundred times.
func (m *Match) showCheck(tx *Tx, old *Match, seats []*Seat, all []relay.Route) {
	before, check := old.checkView(), m.checkView()
	sendAccept := func(id string, to []relay.Route) {
		tx.sendNow(relay.Item{Kind: relay.FrameItem, Name: MatchPart, Body: relay.Frame(&protocol.Accepted{MatchID: m.ID, PlayerID: id})}, to...)
	}
	if before != nil {
		for _, id := range m.Accepted[min(len(before.Accepted), len(m.Accepted)):] {
			own := all
			if m.Hidden {
				var others []relay.Route
				own, others = routesOf(seats, m.Seat(id).Team)
				sendAccept(m.standIn(id), others)
			}
			sendAccept(id, own)
			before.Accepted = append(before.Accepted, id)
		}
	}
	switch {
	case reflect.DeepEqual(before, check):
	case check == nil || !m.Hidden:
		tx.sendPart(MatchPart, check, all...)
	default:
		for team := range m.Teams {
			own, _ := routesOf(seats, team)
			tx.sendPart(MatchPart, m.checkViewOf(team), own...)
		}
	}
}
