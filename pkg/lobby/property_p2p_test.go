package lobby_test

import (
	"slices"

	"github.com/foyer/foyer/pkg/protocol"
)

// checkPeers sees that a player is shown only the group of their own room or game.
func (m *monkey) checkPeers(p *player) {
	s := p.view()
	g := s.P2P
	if g == nil {
		return
	}
	has := func(id string) bool {
		return slices.ContainsFunc(g.Peers, func(peer protocol.Peer) bool { return peer.ID == id })
	}
	own := s.Room != nil && s.Room.ID == g.ID || s.Game != nil && s.Game.ID == g.ID
	mixedUp := slices.ContainsFunc(g.Peers, func(peer protocol.Peer) bool { return peer.Address != "" && peer.Address != peer.ID })
	if !own || mixedUp || !has(p.name) || g.Host != "" && !has(g.Host) {
		m.t.Errorf("%s has the group %+v, with the room %+v and the game %+v", p.name, g, s.Room, s.Game)
	}
}
