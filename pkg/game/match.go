package game

import (
	"encoding/json"

	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/protocol"
)

// Match is a game for the backend to start.
type Match struct {
	ID    string `json:"id"`
	Realm string `json:"realm"`
	Mode  string `json:"mode"`
	Teams []Team `json:"teams"`
	// Version is that of the players' game, if they gave one.
	Version string `json:"version,omitempty"`
	protocol.Terms
	// RoomID and Settings are set for a room's own game. Its teams are those
	// that the members chose, so some may be empty.
	RoomID   string          `json:"roomId,omitempty"`
	Settings json.RawMessage `json:"settings,omitempty"`
}

// Team is one side of a [Match].
type Team struct {
	Players []Player `json:"players"`
}

// Player is a player on a [Team].
type Player struct {
	ID         string              `json:"id"`
	Data       protocol.PlayerData `json:"data"`
	Rating     float64             `json:"rating"`
	Role       string              `json:"role,omitempty"`
	Attributes Attributes          `json:"attributes,omitempty"`
}

// MaxStartBytes bounds what a [Start] gives all its players together.
const MaxStartBytes = 1 << 20

// Start is the backend's answer to a [Match]: what players need in order to
// join the game. A player gets their own entry of Players, or else Data. If
// both are objects, the player gets the fields of both, and their own win.
type Start struct {
	Data    json.RawMessage            `json:"data,omitempty"`
	Players map[string]json.RawMessage `json:"players,omitempty"`
}

// Ticket is a player's place in a queue, and what stands between it and a match.
type Ticket struct {
	Mode    string   `json:"mode"`
	Since   int64    `json:"since"`
	Players []Player `json:"players"`
	// Searchable is false while a player is not connected, or a failed start
	// holds the ticket back.
	Searchable bool `json:"searchable"`
	matchmaker.Explanation
	// Sampled says that the queue is so long that only part of it was compared.
	Sampled bool `json:"sampled,omitempty"`
}
