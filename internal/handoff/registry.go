package handoff

import (
	"context"
	"encoding/json"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// TakeServer is the method of that name of the realm's lobby.
type TakeServer func(ctx context.Context, matchID, app string) (protocol.Server, error)

// registry gives a match one of the servers that send heartbeats.
type registry struct {
	take TakeServer
	app  string
}

// start ignores the match token, since the server gets it in the answer to its next heartbeat.
func (r registry) start(ctx context.Context, match game.Match, _ string) (game.Start, error) {
	server, err := r.take(ctx, match.ID, r.app)
	if err != nil {
		return game.Start{}, err
	}
	data, err := json.Marshal(map[string]protocol.Server{"server": server})
	return game.Start{Data: data}, err
}
