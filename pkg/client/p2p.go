package client

import (
	"context"
	"encoding/json"

	"github.com/foyer/foyer/pkg/protocol"
)

// ReportAddress gives the player's public address, which only their peers see. An
// empty one takes it back.
func (c *Client) ReportAddress(ctx context.Context, address string) error {
	return c.do(ctx, &protocol.P2PReport{Address: address})
}

// StartP2P makes peers of the room's present members. It is for the host.
//
// The TURN credentials in State.P2P expire. A resume brings fresh ones, and so does
// [Client.Rejoin] in a game.
func (c *Client) StartP2P(ctx context.Context) error {
	return c.do(ctx, &protocol.P2PStart{})
}

// PublishHost tells the peers how to connect. It is for State.P2P.Host.
func (c *Client) PublishHost(ctx context.Context, details json.RawMessage) error {
	return c.do(ctx, &protocol.P2PHost{Details: details})
}

// Signal passes an offer, an answer or a candidate to a peer's [Handlers.Signal].
func (c *Client) Signal(ctx context.Context, to string, data json.RawMessage) error {
	return c.do(ctx, &protocol.P2PSignal{To: to, Data: data})
}

// Relay passes a small message to the [Handlers.Relay] of one of the others in the room
// or the player-hosted game or, if to is empty, of all.
func (c *Client) Relay(ctx context.Context, to string, data json.RawMessage) error {
	return c.do(ctx, &protocol.RoomRelay{To: to, Data: data})
}
