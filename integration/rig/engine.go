package rig

import (
	"net/http"
	"testing"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/testenv"
)

const (
	engineServerKey = "a-key-for-the-game-servers-of-this-test"

	// EngineRules are the rules under which the tests of the C# and GDScript clients play.
	EngineRules = `
readyCheck: 2m
reconnectWindow: 2m
loadTimeout: 2m
ratePerSecond: 1000
presence: true
profiles: {near: {level: 10}}
modes: [{id: duel, teams: 2, teamSize: 1}]
serverKey: ` + engineServerKey
)

// EngineStage is the cluster on which a game, written with an engine's client, plays a match
// through a killed gateway. It has a matcher, two gateways and the game server s1.
type EngineStage struct {
	*Deployment
	East, West *Program
}

// StartEngineStage skips the test if the machine has no redis-server.
func StartEngineStage(t *testing.T) EngineStage {
	t.Helper()
	d := Deploy(t, redistest.Real(t), EngineRules)
	d.StartMatcher()
	s := EngineStage{d, d.StartGateway(), d.StartGateway()}
	_, err := s.West.Public(http.MethodPut, "/v1/servers/s1", engineServerKey,
		`{"app": "kart", "name": "One", "address": "192.0.2.2:7777", "region": "eu", "maxPlayers": 8}`)
	Must(t, err)
	return s
}

// FollowCues kills East when the game prints "kill east". Then it reports a win for the first
// team when the game prints "finish MATCH_ID now".
func (s EngineStage) FollowCues(game *testenv.Process) {
	s.t.Helper()
	game.Find(`kill east`)
	s.East.Kill()
	s.Finish(s.West, game.Find(`finish (\S+) now`), 0, 1)
}
