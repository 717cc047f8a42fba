package protocol

import "encoding/json"

// Request is a pointer to one of the messages that a client sends.
type Request interface{ request() }

var requests = newRegistry(map[string]Request{
	"hello":         &Hello{},
	"ping":          &Ping{},
	"bye":           &Bye{},
	"player/update": &PlayerUpdate{},
	"rooms/watch":   &RoomsWatch{},
	"rooms/unwatch": &RoomsUnwatch{},
	"room/create":   &RoomCreate{},
	"room/update":   &RoomUpdate{},
	"room/join":     &RoomJoin{},
	"room/leave":    &RoomLeave{},
	"room/start":    &RoomStart{},
	"room/ready":    &RoomReady{},
	"room/team":     &RoomTeam{},
	"room/chat":     &RoomChat{},
	"room/kick":     &RoomKick{},
	"room/promote":  &RoomPromote{},
	"room/find":     &RoomFind{},
	"search/start":  &SearchStart{},
	"search/poll":   &SearchPoll{},
	"search/pick":   &SearchPick{},
	"search/cancel": &SearchCancel{},
	"p2p/report":    &P2PReport{},
	"p2p/start":     &P2PStart{},
	"p2p/host":      &P2PHost{},
	"p2p/signal":    &P2PSignal{},
	"room/relay":    &RoomRelay{},
	"queue/join":    &QueueJoin{},
	"queue/leave":   &QueueLeave{},
	"match/accept":  &MatchAccept{},
	"match/decline": &MatchDecline{},
	"game/loaded":   &GameLoaded{},
	"game/rejoin":   &GameRejoin{},
	"game/leave":    &GameLeave{},
	"game/finish":   &GameFinish{},
})

// Hello comes first on a connection, and gets [Welcome], or [Error] and a close.
type Hello struct {
	Protocol int         `json:"protocol"`
	Token    string      `json:"token,omitempty"`
	Steam    string      `json:"steam,omitempty"`   // a ticket in hex, in place of a token
	Resume   string      `json:"resume,omitempty"`  // from an earlier Welcome; enough by itself
	Version  string      `json:"version,omitempty"` // of the game
	Data     *PlayerData `json:"data,omitempty"`
}

// Ping gets [Pong].
type Ping struct{}

// Bye leaves everything at once, with no reconnect window.
type Bye struct{}

// PlayerUpdate changes what a player may say of themselves.
type PlayerUpdate struct {
	Data       *PlayerData    `json:"data,omitempty"`
	Attributes map[string]any `json:"attributes,omitempty"` // nil clears one
}

// RoomsWatch asks for [Rooms] now and whenever the list changes, for as long
// as the connection lasts.
type RoomsWatch struct {
	Filter RoomFilter `json:"filter,omitzero"`
}

// RoomFilter narrows a list of rooms. Its zero value lets every room through.
type RoomFilter struct {
	Mode string `json:"mode,omitempty"`
	// Meta is what a room's must include.
	Meta map[string]string `json:"meta,omitempty"`
	// FreeSeats is the fewest that a room must have.
	FreeSeats int `json:"freeSeats,omitempty"`
	// Limit lowers the lobby's own.
	Limit int `json:"limit,omitempty"`
}

// RoomsUnwatch ends [RoomsWatch].
type RoomsUnwatch struct{}

// RoomCreate opens a room with the sender as its host.
type RoomCreate struct {
	Name       string          `json:"name"`
	Mode       string          `json:"mode,omitempty"`
	MaxPlayers *int            `json:"maxPlayers,omitempty"`
	MinPlayers *int            `json:"minPlayers,omitempty"`
	Private    bool            `json:"private,omitempty"`
	Settings   json.RawMessage `json:"settings,omitempty"`
	// JoinInProgress lets players join while the room's own game runs.
	JoinInProgress bool `json:"joinInProgress,omitempty"`
	// Meta is a few texts by which watchers can filter, such as the map.
	Meta  map[string]string `json:"meta,omitempty"`
	Offer *Offer            `json:"offer,omitempty"`
	// App is the game whose servers the room can find, for good. The default is the
	// realm's name.
	App      string    `json:"app,omitempty"`
	Category string    `json:"category,omitempty"`
	Criteria *Criteria `json:"criteria,omitempty"`
}

// RoomUpdate changes the fields that it sets. Only the host may send it.
type RoomUpdate struct {
	Name       *string         `json:"name,omitempty"`
	Mode       *string         `json:"mode,omitempty"`
	MaxPlayers *int            `json:"maxPlayers,omitempty"`
	MinPlayers *int            `json:"minPlayers,omitempty"`
	Private    *bool           `json:"private,omitempty"`
	Open       *bool           `json:"open,omitempty"`
	Settings   json.RawMessage `json:"settings,omitempty"`

	JoinInProgress *bool             `json:"joinInProgress,omitempty"`
	Meta           map[string]string `json:"meta,omitzero"` // replaces all
	Category       *string           `json:"category,omitempty"`
	Criteria       *Criteria         `json:"criteria,omitempty"` // replaces all
}

// RoomJoin enters a public room by its id, or any room by its code.
type RoomJoin struct {
	RoomID string `json:"roomId,omitempty"`
	Code   string `json:"code,omitempty"`
}

// RoomLeave gives up the sender's seat.
type RoomLeave struct{}

// RoomStart starts the room's own game. Only the host may send it.
type RoomStart struct{}

// RoomReady sets the sender's ready flag.
type RoomReady struct {
	Ready *bool `json:"ready"`
}

// RoomTeam picks the sender's team, counted from 0, for the room's own game.
type RoomTeam struct {
	Team *int `json:"team"`
}

// RoomChat says something to the room.
type RoomChat struct {
	Text string `json:"text"`
}

// RoomKick removes a member for good. Only the host may send it.
type RoomKick struct {
	PlayerID string `json:"playerId"`
}

// RoomPromote hands the room to another member. Only the host may send it.
type RoomPromote struct {
	PlayerID string `json:"playerId"`
}

// QueueJoin queues the sender or, from a host, the whole room as a party.
type QueueJoin struct {
	Mode   string `json:"mode"`
	NoFill bool   `json:"noFill,omitempty"` // no strangers on the team, where the mode allows
}

// QueueLeave withdraws the sender's ticket.
type QueueLeave struct{}

// MatchAccept says yes to a ready check.
type MatchAccept struct {
	MatchID string `json:"matchId"`
}

// MatchDecline says no to a ready check.
type MatchDecline struct {
	MatchID string `json:"matchId"`
}

// GameLoaded says that the sender has loaded the game.
type GameLoaded struct {
	MatchID string `json:"matchId"`
}

// GameRejoin asks for the game part again, with a fresh join token.
type GameRejoin struct {
	MatchID string `json:"matchId"`
}

// GameLeave takes the sender out of a game.
type GameLeave struct {
	MatchID string `json:"matchId"`
}

// GameFinish ends a room's own game, or a player-hosted one. Only the host may send it.
type GameFinish struct {
	MatchID string `json:"matchId"`
}

func (*Hello) request()        {}
func (*Ping) request()         {}
func (*Bye) request()          {}
func (*PlayerUpdate) request() {}
func (*RoomsWatch) request()   {}
func (*RoomsUnwatch) request() {}
func (*RoomCreate) request()   {}
func (*RoomUpdate) request()   {}
func (*RoomJoin) request()     {}
func (*RoomLeave) request()    {}
func (*RoomStart) request()    {}
func (*RoomReady) request()    {}
func (*RoomTeam) request()     {}
func (*RoomChat) request()     {}
func (*RoomKick) request()     {}
func (*RoomPromote) request()  {}
func (*QueueJoin) request()    {}
func (*QueueLeave) request()   {}
func (*MatchAccept) request()  {}
func (*MatchDecline) request() {}
func (*GameLoaded) request()   {}
func (*GameRejoin) request()   {}
func (*GameLeave) request()    {}
func (*GameFinish) request()   {}
