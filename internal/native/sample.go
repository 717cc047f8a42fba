package native

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/foyer/foyer/pkg/protocol"
)

// reportPadding is how many bytes the sample's clients put before their address.
const reportPadding = 5

// decode returns the request that a command of the sample stands for.
func decode(command Command, payload []byte) (request protocol.Request, err error) {
	in := cursor{rest: payload}
	switch command {
	case Add:
		ttl, names, props := in.number("the ttl", 8), in.strings(), in.properties()
		if len(names) != 2 {
			in.fail("the string list must hold a profile and a unique id, not %d strings", len(names))
			break
		}
		request = &protocol.RoomCreate{Name: names[0], Offer: &protocol.Offer{
			Profile: names[0], UniqueID: names[1], Props: props,
			TTLSeconds: int(min(ttl, math.MaxInt32)), // The lobby's own limit is far lower, and its refusal names it.
		}}
	case Search:
		request = &protocol.RoomFind{Profiles: in.strings(), Props: in.properties()}
	case Report:
		in.take("the padding", reportPadding)
		request = &protocol.P2PReport{Address: in.text("the address", uint64(len(in.rest)))}
	case Start:
		request = &protocol.P2PStart{}
		if len(payload) > 0 {
			in.fail("the payload must be empty")
		}
	default:
		in.fail("a client cannot send ver %d, cmd %d", command.Ver, command.Cmd)
	}
	if in.err != nil {
		return nil, in.err
	}
	return request, nil
}

// cursor reads a payload. After its first failure nothing is left to read.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) fail(format string, args ...any) {
	c.rest, c.err = nil, cmp.Or(c.err, fmt.Errorf(format, args...))
}

// take is the only place that cuts the payload, so no size goes unchecked.
func (c *cursor) take(what string, size uint64) (taken []byte) {
	if size > uint64(len(c.rest)) {
		c.fail("%s needs %d bytes, and %d are left", what, size, len(c.rest))
		return nil
	}
	taken, c.rest = c.rest[:size], c.rest[size:]
	return taken
}

func (c *cursor) number(what string, size uint64) (n uint64) {
	for _, b := range c.take(what, size) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (c *cursor) text(what string, size uint64) string {
	text := c.take(what, size)
	if !utf8.Valid(text) {
		c.fail("%s is not valid UTF-8", what)
	}
	return string(text)
}

// strings reads a list of strings that is preceded by its size in bytes.
func (c *cursor) strings() (all []string) {
	list := cursor{rest: c.take("the string list", c.number("the string list's size", 2))}
	for len(list.rest) > 0 {
		all = append(all, list.text("a string", list.number("a string's size", 4)))
	}
	if list.err != nil {
		c.fail("in the string list, %w", list.err)
	}
	return all
}

// properties reads a property map, which runs to the end.
func (c *cursor) properties() map[string]int64 {
	props := map[string]int64{}
	for len(c.rest) > 0 {
		value := c.number("a property's value", 4)
		name := c.text("a property's name", c.number("a property's size", 2))
		if _, repeated := props[name]; repeated {
			c.fail("the property %.40q is given twice", name)
		}
		props[name] = int64(value)
	}
	return props
}

// addresses returns the string list of what a player's peers have reported.
func addresses(peers []protocol.Peer, player string) (list []byte) {
	for _, peer := range peers {
		if peer.ID != player && peer.Address != "" {
			list = append(binary.BigEndian.AppendUint32(list, uint32(len(peer.Address))), peer.Address...)
		}
	}
	return list
}
