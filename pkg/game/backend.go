package game

import (
	"encoding/json"

	"github.com/foyer/foyer/pkg/protocol"
)

// Pass is a player's right to a seat in a game, for a join token to state.
type Pass struct {
	Realm, Match, Player string
	Team                 int
	Role                 string
}

// Stage is how far a match or a backend's ticket has come.
type Stage string

// The stages, in order. Only a ticket can be queued, timed out or cancelled.
const (
	StageQueued    Stage = "queued"
	StageChecking  Stage = "checking"
	StageStarting  Stage = "starting"
	StageLoading   Stage = "loading"
	StagePlaying   Stage = "playing"
	StageEnded     Stage = "ended"
	StageTimedOut  Stage = "timed-out"
	StageCancelled Stage = "cancelled"
)

// MatchStatus is a match as it stands now.
type MatchStatus struct {
	Match
	Stage Stage `json:"stage"`
	// Deadline is when the ready check, the loading or the game runs out.
	Deadline int64 `json:"deadline,omitempty"`
	// Left are the players who are no longer in it.
	Left []string `json:"left,omitempty"`
	// OpenSeats wait for a backfill, and ReservedSeats for a player's accept.
	OpenSeats     []protocol.Seat `json:"openSeats,omitempty"`
	ReservedSeats []protocol.Seat `json:"reservedSeats,omitempty"`
	// Once it has ended, it has these.
	Ending Ending `json:"ending,omitempty"`
	Outcome
	Changes map[string]Change `json:"changes,omitempty"`
}

// Backfill is a running game's request for players. It replaces any earlier one.
type Backfill struct {
	// Seats are all that the game wants filled. None withdraws the request.
	Seats []protocol.Seat `json:"seats"`
	// Left are players who are gone from the game, so that their seats are free.
	Left []string `json:"left,omitempty"`
	// Data is laid over the start's shared data, for those who join from now on.
	Data json.RawMessage `json:"data,omitempty"`
}

// PlayerStatus is where a player is.
type PlayerStatus struct {
	ID string `json:"id"`
	// Connection is "connected", "reconnecting" or "offline".
	Connection  string              `json:"connection"`
	Data        protocol.PlayerData `json:"data,omitzero"`
	Version     string              `json:"version,omitempty"`
	RoomID      string              `json:"roomId,omitempty"`
	QueuedFor   string              `json:"queuedFor,omitempty"` // a mode
	MatchID     string              `json:"matchId,omitempty"`
	LockedUntil int64               `json:"lockedUntil,omitempty"`
	Ban         *Ban                `json:"ban,omitempty"`
	Ratings     map[string]Rating   `json:"ratings"` // by mode
	Attributes  Attributes          `json:"attributes,omitempty"`
}

// Ban keeps a player out of a realm.
type Ban struct {
	// Reason is shown to the player.
	Reason string `json:"reason,omitempty"`
	// Until is in Unix milliseconds. Zero is for good.
	Until int64 `json:"until,omitempty"`
}

// Page is a part of a list. Next, unless empty, is where the rest begins.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty"`
}

// TicketRequest queues a party whose players need no socket. They count as
// accepting their match, and as having loaded it.
type TicketRequest struct {
	// Key makes the request safe to repeat: while the ticket is kept, the same
	// request gets the same ticket, and another under that key is a conflict.
	Key     string         `json:"-"`
	Mode    string         `json:"mode"`
	Version string         `json:"version,omitempty"`
	NoFill  bool           `json:"noFill,omitempty"`
	Players []TicketPlayer `json:"players"`
}

// TicketPlayer is a player in a [TicketRequest].
type TicketPlayer struct {
	ID   string              `json:"id"`
	Data protocol.PlayerData `json:"data,omitzero"`
	// Rating is for modes whose algorithm is custom. Others use the stored one.
	Rating *float64 `json:"rating,omitempty"`
	// Attributes override the stored ones, for this ticket.
	Attributes Attributes `json:"attributes,omitempty"`
}

// TicketStatus is what has become of a [TicketRequest]. It is kept for at least
// the config's KeepResults after its end.
type TicketStatus struct {
	ID      string   `json:"id"`
	Mode    string   `json:"mode"`
	Players []string `json:"players"`
	Since   int64    `json:"since"`
	Stage   Stage    `json:"stage"`
	// Match is set from the ready check on.
	Match *Match `json:"match,omitempty"`
	// Admissions are set while the game runs, by player id.
	Admissions map[string]Admission `json:"admissions,omitempty"`
}

// Admission is what a player needs in order to join their game.
type Admission struct {
	Data      json.RawMessage `json:"data"`
	JoinToken string          `json:"joinToken,omitempty"`
}

// ServerStatus is a game server in the registry.
type ServerStatus struct {
	protocol.Server
	// Seen is the time of its latest heartbeat.
	Seen int64 `json:"seen"`
	// Reserved counts the slots that are held for players on their way.
	Reserved int `json:"reserved"`
	// MatchID is set while a match has the whole server.
	MatchID string `json:"matchId,omitempty"`
}
