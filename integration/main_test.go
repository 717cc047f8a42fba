// Package integration tests Foyer's programs together, on Redis in a container.
package integration

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestMain(m *testing.M) {
	rig.HoldNetwork()
	os.Exit(rig.Main(m))
}

// baseRules leave a loaded machine time to accept a match.
const baseRules = `
readyCheck: 2m
modes:
  - {id: duel, teams: 2, teamSize: 1}
  - {id: 2v2, teams: 2, teamSize: 2}
`

// deploy starts two gateways and two matchers on a fresh Redis.
func deploy(t *testing.T, moreRules string) (d *rig.Deployment, east, west *rig.Program) {
	t.Helper()
	d = rig.Deploy(t, rig.Redis(t), baseRules+moreRules)
	d.StartMatcher()
	d.StartMatcher()
	return d, d.StartGateway(), d.StartGateway()
}

// gather seats players in a new public room, all ready, and returns the room.
func gather(t *testing.T, host *rig.Player, others ...*rig.Player) *protocol.Room {
	t.Helper()
	ctx := rig.Context(t)
	rig.Must(t, host.CreateRoom(ctx, protocol.RoomCreate{Name: host.ID + "'s room"}))
	rig.Must(t, host.SetReady(ctx, true))
	for _, p := range others {
		rig.Must(t, p.JoinRoomByCode(ctx, host.State().Room.Code))
		rig.Must(t, p.SetReady(ctx, true))
	}
	return host.State().Room
}

func queue(t *testing.T, mode string, players ...*rig.Player) {
	t.Helper()
	for _, p := range players {
		rig.Must(t, p.JoinQueue(rig.Context(t), mode))
	}
}

// awaitMatch returns the one match that all the players are offered.
func awaitMatch(t *testing.T, players ...*rig.Player) *protocol.Match {
	t.Helper()
	var match *protocol.Match
	for _, p := range players {
		offered := p.Await("a match", func(s client.State) bool { return s.Match != nil }).Match
		if match != nil && offered.ID != match.ID {
			t.Fatalf("%s is offered match %s, and the others %s", p.ID, offered.ID, match.ID)
		}
		match = offered
	}
	return match
}

func accept(t *testing.T, matchID string, players ...*rig.Player) {
	t.Helper()
	for _, p := range players {
		rig.Must(t, p.Accept(rig.Context(t), matchID))
	}
}

// awaitGame checks that each player enters the game with their own payload.
func awaitGame(t *testing.T, matchID string, players ...*rig.Player) {
	t.Helper()
	for _, p := range players {
		game := p.Await("a game", func(s client.State) bool { return s.Game != nil }).Game
		var seat rig.Seat
		rig.Must(t, json.Unmarshal(game.Data, &seat))
		if game.ID != matchID || seat != (rig.Seat{Match: matchID, Player: p.ID}) {
			t.Fatalf("%s is in game %s with %s, want their own seat in %s", p.ID, game.ID, game.Data, matchID)
		}
	}
}

// play takes queued players through the ready check, and returns their game's id.
func play(t *testing.T, players ...*rig.Player) string {
	t.Helper()
	id := awaitMatch(t, players...).ID
	accept(t, id, players...)
	awaitGame(t, id, players...)
	return id
}
