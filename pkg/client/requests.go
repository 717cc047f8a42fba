package client

import (
	"context"
	"errors"

	"github.com/foyer/foyer/pkg/protocol"
)

// Ping returns once the lobby has answered. The client also pings by itself.
func (c *Client) Ping(ctx context.Context) error {
	return c.do(ctx, &protocol.Ping{})
}

// Bye leaves everything at once, with no reconnect window, and closes the
// client. It closes the client even if it fails.
func (c *Client) Bye(ctx context.Context) error {
	defer c.close(nil)
	c.mu.Lock()
	c.leaving = true
	c.mu.Unlock()
	err := c.do(ctx, &protocol.Bye{})
	if errors.Is(err, errLeft) {
		return nil
	}
	return err
}

// UpdatePlayer changes what the player says of themselves.
func (c *Client) UpdatePlayer(ctx context.Context, update protocol.PlayerUpdate) error {
	return c.do(ctx, &update)
}

// WatchRooms keeps [State.Rooms] filled with the open public rooms that pass the
// filter, on this connection and those that follow.
func (c *Client) WatchRooms(ctx context.Context, filter protocol.RoomFilter) error {
	return c.do(ctx, &protocol.RoomsWatch{Filter: filter})
}

// UnwatchRooms ends [Client.WatchRooms] and empties [State.Rooms].
func (c *Client) UnwatchRooms(ctx context.Context) error {
	return c.do(ctx, &protocol.RoomsUnwatch{})
}

// CreateRoom opens a room with the player as its host.
func (c *Client) CreateRoom(ctx context.Context, room protocol.RoomCreate) error {
	return c.do(ctx, &room)
}

// UpdateRoom changes the fields that update sets. It is for the host.
func (c *Client) UpdateRoom(ctx context.Context, update protocol.RoomUpdate) error {
	return c.do(ctx, &update)
}

// JoinRoom enters a public room by its id.
func (c *Client) JoinRoom(ctx context.Context, roomID string) error {
	return c.do(ctx, &protocol.RoomJoin{RoomID: roomID})
}

// JoinRoomByCode enters a public or private room by its code.
func (c *Client) JoinRoomByCode(ctx context.Context, code string) error {
	return c.do(ctx, &protocol.RoomJoin{Code: code})
}

// LeaveRoom gives up the player's seat.
func (c *Client) LeaveRoom(ctx context.Context) error {
	return c.do(ctx, &protocol.RoomLeave{})
}

// StartRoom starts the room's own game. It is for the host.
func (c *Client) StartRoom(ctx context.Context) error {
	return c.do(ctx, &protocol.RoomStart{})
}

// SetReady sets the player's ready flag in their room.
func (c *Client) SetReady(ctx context.Context, ready bool) error {
	return c.do(ctx, &protocol.RoomReady{Ready: &ready})
}

// SetTeam picks the player's team, counted from 0, for the room's own game.
func (c *Client) SetTeam(ctx context.Context, team int) error {
	return c.do(ctx, &protocol.RoomTeam{Team: &team})
}

// Chat says something to the room.
func (c *Client) Chat(ctx context.Context, text string) error {
	return c.do(ctx, &protocol.RoomChat{Text: text})
}

// Kick removes a member from the room for good. It is for the host.
func (c *Client) Kick(ctx context.Context, playerID string) error {
	return c.do(ctx, &protocol.RoomKick{PlayerID: playerID})
}

// Promote hands the room to another member. It is for the host.
func (c *Client) Promote(ctx context.Context, playerID string) error {
	return c.do(ctx, &protocol.RoomPromote{PlayerID: playerID})
}

// Accept says yes to a ready check.
func (c *Client) Accept(ctx context.Context, matchID string) error {
	return c.do(ctx, &protocol.MatchAccept{MatchID: matchID})
}

// Decline says no to a ready check, which locks the player out of the queue
// for a while.
func (c *Client) Decline(ctx context.Context, matchID string) error {
	return c.do(ctx, &protocol.MatchDecline{MatchID: matchID})
}

// GameLoaded says that the player has loaded the game.
func (c *Client) GameLoaded(ctx context.Context, matchID string) error {
	return c.do(ctx, &protocol.GameLoaded{MatchID: matchID})
}

// Rejoin asks for the details of the player's game again. When it returns,
// [State.Game] has a fresh join token.
func (c *Client) Rejoin(ctx context.Context, matchID string) error {
	return c.do(ctx, &protocol.GameRejoin{MatchID: matchID})
}

// LeaveGame takes the player out of a game.
func (c *Client) LeaveGame(ctx context.Context, matchID string) error {
	return c.do(ctx, &protocol.GameLeave{MatchID: matchID})
}

// FinishGame ends a room's own game, or a player-hosted one. It is for the host.
func (c *Client) FinishGame(ctx context.Context, matchID string) error {
	return c.do(ctx, &protocol.GameFinish{MatchID: matchID})
}
