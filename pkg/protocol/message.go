package protocol

import "encoding/json"

// Message is a pointer to one of the messages that the server sends.
type Message interface{ message() }

var messages = newRegistry(map[string]Message{
	"welcome":  &Welcome{},
	"ok":       &OK{},
	"error":    &Error{},
	"pong":     &Pong{},
	"state":    &Parts{},
	"rooms":    &Rooms{},
	"modes":    &Modes{},
	"signal":   &Signal{},
	"relay":    &Relay{},
	"chat":     &Chat{},
	"accepted": &Accepted{},
})

// Welcome admits a player.
type Welcome struct {
	PlayerID string `json:"playerId"`
	Resume   string `json:"resume"`          // a secret that dies with the reconnect window
	Token    string `json:"token,omitempty"` // signs a guest in as the same player next time
	Now      int64  `json:"now"`
	Modes    []Mode `json:"modes"`
	State    State  `json:"state,omitzero"`
}

// Mode is something to queue for.
type Mode struct {
	ID          string         `json:"id"`
	Teams       int            `json:"teams"`
	TeamSize    int            `json:"teamSize"`
	AllowNoFill bool           `json:"allowNoFill,omitempty"`
	Roles       map[string]int `json:"roles,omitempty"` // how many of each a team has
}

// Modes replaces those of the [Welcome], when the lobby's config has changed.
type Modes struct {
	Modes []Mode `json:"modes"`
}

// OK answers a request that had an id, after the state it caused.
type OK struct {
	ID string `json:"id"`
}

// Pong answers [Ping].
type Pong struct {
	Now int64 `json:"now"`
}

// Parts is the "state" message: the parts of [State] that changed, by their
// JSON names. See [State.With].
type Parts map[string]json.RawMessage

// Rooms lists the public rooms that can be joined, fullest first.
type Rooms struct {
	Rooms []ListedRoom `json:"rooms"`
}

// ListedRoom is what a stranger sees of a room.
type ListedRoom struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Mode       string `json:"mode"`
	Players    int    `json:"players"`
	MaxPlayers int    `json:"maxPlayers"`
	Playing    bool   `json:"playing,omitempty"` // its game is in progress, and can be joined

	Meta map[string]string `json:"meta,omitempty"`
}

// Chat is something that a member of the room said.
type Chat struct {
	From string `json:"from"` // a player id
	Text string `json:"text"`
	At   int64  `json:"at"`
}

// Accepted is an addition to [Match.Accepted]. See [State.WithAccepted].
type Accepted struct {
	MatchID  string `json:"matchId"`
	PlayerID string `json:"playerId"`
}

func (*Welcome) message()  {}
func (*Modes) message()    {}
func (*OK) message()       {}
func (*Error) message()    {}
func (*Pong) message()     {}
func (*Parts) message()    {}
func (*Rooms) message()    {}
func (*Chat) message()     {}
func (*Accepted) message() {}
