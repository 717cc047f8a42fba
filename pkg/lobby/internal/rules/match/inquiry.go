package match

import (
	"slices"

	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
)

// inquire acts on the deadline of a ready check or a loading. The first time, it asks the
// gateways of the silent players to vouch, and leaves the deadline due. The second time, it
// excuses the players of those that have not.
func inquire(tx *record.Tx, m *record.Match) {
	if m.Inquiry != nil {
		excuse(m, m.Inquiry.Waiting...)
		judge(tx, m)
		return
	}
	m.Inquiry = &record.Inquiry{Due: m.Due}
	for _, gateway := range gatewaysOf(silent(m)) {
		if tx.Suspected(gateway) {
			excuse(m, gateway)
			continue
		}
		m.Inquiry.Waiting = append(m.Inquiry.Waiting, gateway)
		if gateway != tx.Gateway {
			tx.Send(relay.Item{Kind: relay.TaskItem, Name: m.Key()}, relay.Route{Gateway: gateway})
		}
	}
	Vouch(tx, m)
}

// Vouch is the committing gateway's answer to a match's inquiry. Its commits apply in order, so
// any answer that it had in time has counted by now. If its feed has had a gap since the match
// was offered, its players may not have seen that, and are excused.
func Vouch(tx *record.Tx, m *record.Match) {
	if tx.Inputs.Resynced > m.Set {
		excuse(m, tx.Gateway)
	}
	m.Inquiry.Waiting = slices.DeleteFunc(m.Inquiry.Waiting, func(gateway string) bool { return gateway == tx.Gateway })
	if len(m.Inquiry.Waiting) == 0 {
		judge(tx, m)
	}
}

// silent returns the seats that the match waits for, and that have no excuse.
func silent(m *record.Match) []*record.Seat {
	seats := m.Unanswered()
	if m.Phase == record.Loading {
		seats = stillLoading(m)
	}
	return slices.DeleteFunc(seats, func(s *record.Seat) bool { return s.Excused })
}

func gatewaysOf(seats []*record.Seat) (gateways []string) {
	for _, seat := range seats {
		for _, gateway := range []string{seat.Route.Gateway, seat.Earlier} {
			if gateway != "" && !slices.Contains(gateways, gateway) {
				gateways = append(gateways, gateway)
			}
		}
	}
	return gateways
}

// excuse excuses the players who have been on any of these gateways.
func excuse(m *record.Match, gateways ...string) {
	for i := range m.Seats {
		seat := &m.Seats[i]
		seat.Excused = seat.Excused || slices.Contains(gateways, seat.Route.Gateway) || slices.Contains(gateways, seat.Earlier)
	}
}

// judge calls the match off, at the cost of those whose silence is their own doing.
func judge(tx *record.Tx, m *record.Match) {
	var blamed []string
	for _, seat := range silent(m) {
		blamed = append(blamed, seat.ID)
	}
	if m.Phase == record.Loading {
		loadFailed(tx, m, blamed)
	} else {
		lapse(tx, m, blamed)
	}
}
