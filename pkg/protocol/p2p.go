package protocol

import "encoding/json"

// Bounds on what peers send each other. A signal is bounded as any message is.
const (
	MaxRelayBytes   = 1 << 10
	MaxDetailsBytes = 4 << 10
)

// P2P is a group of players who connect to each other: the members of a room after
// [P2PStart], or the players of a game in a player-hosted mode.
type P2P struct {
	// ID is the room's or the game's, and Epoch grows with each start and each new host.
	// Connect afresh when either changes.
	ID    string `json:"id"`
	Epoch int    `json:"epoch"`
	// Host is empty while nobody can be. Details are what it has published, or null.
	Host    string          `json:"host"`
	Details json.RawMessage `json:"details"`
	Peers   []Peer          `json:"peers"` // the player too
	// RelayOnly says that no address is shown, and that only TURN may be used.
	RelayOnly bool `json:"relayOnly,omitempty"`
	// ICEServers are this player's own, and new each time that this part is sent.
	ICEServers []ICEServer `json:"iceServers,omitempty"`
}

// Peer is a player in a [P2P].
type Peer struct {
	ID      string `json:"id"`
	Address string `json:"address,omitempty"` // as they reported it
}

// ICEServer is a STUN or TURN server, in the form that WebRTC takes.
type ICEServer struct {
	URLs       []string `json:"urls"`
	Username   string   `json:"username,omitempty"`
	Credential string   `json:"credential,omitempty"`
}

// P2PReport gives the sender's public address to their room and their game. An empty
// one takes it back.
type P2PReport struct {
	Address string `json:"address"`
}

// P2PStart makes the room's present members a [P2P]. Only the host may send it.
type P2PStart struct{}

// P2PHost publishes how to connect. Only the [P2P.Host] may send it.
type P2PHost struct {
	Details json.RawMessage `json:"details"`
}

// P2PSignal passes an offer, an answer or a candidate to a peer, as a [Signal].
type P2PSignal struct {
	To   string          `json:"to"`
	Data json.RawMessage `json:"data"`
}

// RoomRelay passes a small message to one of the others, or with no To to all, as a [Relay].
type RoomRelay struct {
	To   string          `json:"to,omitempty"`
	Data json.RawMessage `json:"data"`
}

// Signal is a peer's [P2PSignal].
type Signal struct {
	From string          `json:"from"`
	Data json.RawMessage `json:"data"`
}

// Relay is another player's [RoomRelay].
type Relay struct {
	From string          `json:"from"`
	Data json.RawMessage `json:"data"`
}

func (*P2PReport) request() {}
func (*P2PStart) request()  {}
func (*P2PHost) request()   {}
func (*P2PSignal) request() {}
func (*RoomRelay) request() {}
func (*Signal) message()    {}
func (*Relay) message()     {}
