// Package native is the binary protocol that engines speak over TCP and QUIC: its
// frames, and their translation to and from the lobby's JSON. It opens no sockets.
// All numbers are big-endian.
package native

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/foyer/foyer/pkg/protocol"
)

// ALPN is the name that a QUIC client must offer.
const ALPN = "foyer/1"

// Command says what a frame's payload is.
type Command struct {
	Ver uint8
	Cmd uint16
}

// Foyer's own commands.
var (
	JSON  = Command{1, 1} // any message of the protocol
	Ping  = Command{1, 2} // pushed, and sent back by a client that lives
	Close = Command{1, 3} // pushed last, with a close code and a reason
)

// The commands of Diarkis's sample matchmaker.
var (
	Add    = Command{2, 100}
	Search = Command{2, 102}
	Filled = Command{2, 103}
	Report = Command{2, 110}
	Start  = Command{2, 111}
)

// Status tells a server's answers from its pushes.
type Status uint8

// The statuses. A refusal and a failure carry the JSON error.
const (
	OK      Status = 1
	Refused Status = 4
	Failed  Status = 5
	Push    Status = 255
)

const commandBytes = 3

// Why [ReadFrame] gives up on a stream, in which the next frame cannot be found.
var (
	ErrBroken   = errors.New("the frame is broken")
	ErrTooLarge = fmt.Errorf("the frame's payload is larger than %d bytes", protocol.MaxFrameBytes)
)

// ReadFrame reads a client's frame. It returns [io.EOF] only between frames.
func ReadFrame(r io.Reader) (Command, []byte, error) {
	var prefix [4]byte
	if _, err := io.ReadFull(r, prefix[:]); errors.Is(err, io.ErrUnexpectedEOF) {
		return Command{}, nil, fmt.Errorf("%w: the stream ends inside its length", ErrBroken)
	} else if err != nil {
		return Command{}, nil, err
	}
	length := binary.BigEndian.Uint32(prefix[:])
	if length < commandBytes {
		return Command{}, nil, fmt.Errorf("%w: a length of %d has no room for ver and cmd", ErrBroken, length)
	}
	if length > commandBytes+protocol.MaxFrameBytes {
		return Command{}, nil, ErrTooLarge
	}
	body := make([]byte, length)
	if n, err := io.ReadFull(r, body); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Command{}, nil, fmt.Errorf("%w: the stream ends after %d of its %d bytes", ErrBroken, n, length)
	} else if err != nil {
		return Command{}, nil, err
	}
	return Command{body[0], binary.BigEndian.Uint16(body[1:])}, body[commandBytes:], nil
}

// Header is what precedes the payload of a server's frame.
type Header struct {
	Command
	Status Status
}

// Append appends the header for a payload of this size.
func (h Header) Append(b []byte, size int) []byte {
	b = binary.BigEndian.AppendUint32(b, uint32(commandBytes+1+size))
	b = binary.BigEndian.AppendUint16(append(b, h.Ver), h.Cmd)
	return append(b, byte(h.Status))
}
