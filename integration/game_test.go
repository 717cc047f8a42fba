package integration

import (
	"slices"
	"strings"
	"testing"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestPartyAndSolosPlayAcrossGateways(t *testing.T) {
	t.Parallel()
	d, east, west := deploy(t, "")
	ann, bob := d.Connect("ann", east), d.Connect("bob", west)
	cat, dan := d.Connect("cat", east), d.Connect("dan", west)

	room := gather(t, ann, bob)
	queue(t, "2v2", cat, ann, dan)
	id := play(t, ann, bob, cat, dan)

	started := d.Backend.Started()
	if len(started) != 1 || started[0].ID != id || lineup(started[0]) != "ann+bob v cat+dan" {
		t.Fatalf("the backend started %+v, want %s once, with the party on one team", started, id)
	}
	if stage := bob.State().Room.Stage; stage != protocol.StagePlaying {
		t.Errorf("during the game the room's stage is %s", stage)
	}

	d.Finish(west, id, 0, 1)
	for _, p := range []*rig.Player{ann, bob, cat, dan} {
		p.Await("the game's end", func(s client.State) bool { return s.Game == nil })
	}
	for _, p := range []*rig.Player{ann, bob} {
		got := p.State().Room
		if got == nil || got.ID != room.ID || got.Stage != protocol.StageLobby || len(got.Members) != 2 ||
			slices.ContainsFunc(got.Members, func(m protocol.Member) bool { return m.Ready }) {
			t.Errorf("after the game %s has the room %+v, want it in the lobby with both members unready", p.ID, got)
		}
	}
	d.Audit()
}

// lineup spells out who plays whom, whatever the order of teams and players.
func lineup(match game.Match) string {
	var teams []string
	for _, team := range match.Teams {
		var ids []string
		for _, player := range team.Players {
			ids = append(ids, player.ID)
		}
		slices.Sort(ids)
		teams = append(teams, strings.Join(ids, "+"))
	}
	slices.Sort(teams)
	return strings.Join(teams, " v ")
}
