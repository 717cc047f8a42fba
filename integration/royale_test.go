package integration

import (
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/client"
)

func TestAHundredAcceptAtOnceOnThreeGateways(t *testing.T) {
	t.Parallel()
	d := rig.Deploy(t, rig.Redis(t), `
readyCheck: 1m
attributes: {region: {type: text, default: eu}}
modes: [{id: royale, teams: 25, teamSize: 4, replaceFailed: true, rules: [{name: region, kind: region}]}]`)
	gateways := []*rig.Program{d.StartGateway(), d.StartGateway(), d.StartGateway()}
	d.StartMatcher()
	players := make([]*rig.Player, 100)
	for i := range players {
		players[i] = d.Connect(fmt.Sprint("p", i), gateways[i%3])
		rig.Must(t, players[i].JoinQueue(rig.Context(t), "royale"))
	}
	var accepts errgroup.Group
	now := make(chan struct{})
	for _, p := range players {
		id := p.Await("a match", func(s client.State) bool { return s.Match != nil }).Match.ID
		accepts.Go(func() error {
			<-now
			return p.Accept(rig.Context(t), id)
		})
	}
	close(now)
	rig.Must(t, accepts.Wait())
	for _, p := range players {
		p.Await("the game", func(s client.State) bool { return s.Game != nil })
	}
	if started := d.Backend.Started(); len(started) != 1 || len(started[0].Teams) != 25 || started[0].Region != "eu" {
		t.Errorf("the backend started %+v", started)
	}
	d.Audit()
}
