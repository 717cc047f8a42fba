package relay

import (
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/protocol"
)

// Route is where a player's messages go.
type Route struct {
	codec.Unknown
	Gateway string `field:"1"` // empty while the player is dropped
	Conn    uint64 `field:"2"` // random; it outlasts a drop, to tell whose drop it was
}

// Connected reports whether the route leads anywhere.
func (r Route) Connected() bool { return r.Gateway != "" }

// Item is one thing for a gateway to do, with the connections that it is for. Its kind says
// which of the other fields count.
type Item struct {
	codec.Unknown
	Kind   ItemKind `field:"1"`
	To     []uint64 `field:"2"`
	Name   string   `field:"3"`
	Tag    uint64   `field:"4"` // the connection's own number for a request
	Body   []byte   `field:"5"` // JSON, ready for the client
	Code   int      `field:"6"`
	Pass   *Pass    `field:"7"`
	Ticket *Ticket  `field:"8"`

	// Keep on a FieldItem has each connection keep the field, until its part comes without
	// Keep. On a PartItem it adds that kept field. So a large field crosses Redis only once.
	// A gap in the feed does no harm, since the whole state follows it.
	Keep bool `field:"9"`
	// Compressed says that Body is in the Zstandard format.
	Compressed bool `field:"10"`
	// Version is that of the record in a CopyItem.
	Version []byte `field:"11"`
}

// ItemKind says what a gateway does with an [Item].
type ItemKind uint8

// The kinds of item. A number keeps its meaning for good.
const (
	PartItem      ItemKind = 1  // Body replaces the state part Name; Ticket, if set, stands in for Body
	FieldItem     ItemKind = 2  // Body is one more field of the part Name, which was just sent
	FrameItem     ItemKind = 3  // Body, if any, is a message, which changes the part Name if that is set; the state before it is sent at once
	AnswerItem    ItemKind = 4  // Body, if any, answers the request Tag
	WelcomeItem   ItemKind = 5  // Body admits the player Name and answers Tag; the parts before it are their state
	CloseItem     ItemKind = 6  // close the connection with Code and the reason Name
	TaskItem      ItemKind = 7  // the gateway itself works on the record Name
	PassItem      ItemKind = 8  // the join token for Pass is one more field of the part Name
	ICEItem       ItemKind = 9  // each connection's ICE servers are one more field of the part Name
	MarkItem      ItemKind = 10 // the gateway has now heard all that was committed before
	BroadcastItem ItemKind = 11 // Body is a message for every connection
	CopyItem      ItemKind = 12 // Body is the record Name as it is stored, for the gateway's cache; with no Version, the gateway drops it
)

// Pass is what a join token states. The gateway signs it on the way out, so no token is
// ever stored or published.
type Pass struct {
	codec.Unknown
	Match     string `field:"1"`
	Player    string `field:"2"`
	Team      int    `field:"3"`
	Role      string `field:"4"`
	Spectator bool   `field:"5"`
}

// View returns the pass as the studio's hook takes it.
func (p *Pass) View(realm string) game.Pass {
	return game.Pass{Realm: realm, Match: p.Match, Player: p.Player, Team: p.Team, Role: p.Role, Spectator: p.Spectator}
}

// Ticket is what a gateway needs to work out a player's queued part, which is mostly estimates.
type Ticket struct {
	codec.Unknown
	Since  int64   `field:"2"`
	Number int     `field:"5"` // among its player's tickets
	Queues []Queue `field:"6"` // never empty
}

// Queue is one mode of a [Ticket], and what makes other tickets there similar to it.
type Queue struct {
	codec.Unknown
	Mode   string  `field:"1"`
	Size   int     `field:"2"` // of the party
	Band   float64 `field:"3"` // of ratings
	Role   string  `field:"4"`
	Region string  `field:"5"`
}

// Frame encodes a message for a client. Any JSON in it must have been checked.
func Frame(m protocol.Message) []byte {
	frame, err := protocol.EncodeMessage(m)
	if err != nil {
		panic(err)
	}
	return frame
}
