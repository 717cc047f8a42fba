package gateway

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// maxSkippedBytes is how much of an oversized message is read and thrown
	// away to keep the connection. A larger one closes it.
	maxSkippedBytes = 1 << 20
	// readBufferBytes holds most requests. The library would replace a buffer of 256 or less by its own.
	readBufferBytes = 288
)

// webSocket is the framing of JSON messages in WebSocket text frames.
type webSocket struct {
	*socket
	ws        *websocket.Conn
	input     *bufio.Reader // that ws reads from
	fragments fragmentScanner
}

// newWebSocket returns the socket of a WebSocket that reads through input, and so through wire.
func newWebSocket(ws *websocket.Conn, wire *meter, input *bufio.Reader) *socket {
	s := &socket{sendQueue: sendQueue{conn: wire.Conn, closing: opcode(websocket.CloseMessage)}}
	framing := &webSocket{socket: s, ws: ws, input: input}
	s.framing, wire.observe = framing, framing.observe
	if encrypted := meterOf(wire.Conn); encrypted != nil {
		// Bytes are counted below TLS, where its padding shows, and fragments above it.
		encrypted.observe = func(received []byte) { s.countReceived(int64(len(received))) }
		wire.observe = framing.observeFragments
	}
	// The library's default handlers would write to the connection without going through the
	// send queue.
	ws.SetPingHandler(func(data string) error {
		s.send(frame{opcode(websocket.PongMessage), []byte(data)})
		return s.countControlFrame()
	})
	ws.SetPongHandler(func(string) error { return s.countControlFrame() })
	ws.SetCloseHandler(func(code int, _ string) error {
		s.Close(code, "")
		return nil
	})
	return s
}

// observe charges what has come over the wire. A close fails the library's next read.
func (s *webSocket) observe(received []byte) {
	s.countReceived(int64(len(received)))
	s.observeFragments(received)
}

func (s *webSocket) observeFragments(received []byte) {
	for range s.fragments.countEmpty(received) {
		_ = s.countControlFrame()
	}
}

// await consumes the pongs that answer the gateway's pings. If the library read one, it would then
// block until the next message, on the larger stack that await is there to avoid.
func (s *webSocket) await() error {
	const emptyPong, maskBytes = "\x8a\x80", 4 // the header of a final, masked pong with no payload
	for {
		header, err := s.input.Peek(len(emptyPong))
		if err != nil || string(header) != emptyPong {
			return err
		}
		if _, err := s.input.Discard(len(emptyPong) + maskBytes); err != nil {
			return err
		}
		if err := s.countControlFrame(); err != nil {
			return err
		}
	}
}

// read returns the next text message. Of one that is too large it returns just
// enough for the lobby to refuse it, and to count it against the rate limit.
func (s *webSocket) read() ([]byte, error) {
	kind, r, err := s.ws.NextReader()
	if err != nil {
		return nil, err
	}
	if kind != websocket.TextMessage {
		return nil, s.refuse(websocket.CloseUnsupportedData, protocol.BadRequest.Errorf("binary frames are not accepted; send JSON in text frames"))
	}
	message, err := io.ReadAll(io.LimitReader(r, protocol.MaxFrameBytes+1))
	if err != nil || len(message) <= protocol.MaxFrameBytes {
		return message, err
	}
	skipped, err := io.Copy(io.Discard, io.LimitReader(r, maxSkippedBytes))
	if skipped == maxSkippedBytes {
		return nil, s.refuse(websocket.CloseMessageTooBig, protocol.BadRequest.Errorf("the message is larger than %d bytes", protocol.MaxFrameBytes))
	}
	return message, err
}

func (s *webSocket) sendMessage(message []byte) {
	s.send(frame{opcode(websocket.TextMessage), message})
}

func (s *webSocket) sendPing() { s.send(frame{header: opcode(websocket.PingMessage)}) }

// opcode is the kind of a WebSocket frame.
type opcode byte

// Append appends the header of a whole, unmasked frame (RFC 6455, 5.2).
func (o opcode) Append(b []byte, payloadSize int) []byte {
	const final, length16, length64 = 0x80, 126, 127
	b = append(b, final|byte(o))
	switch n := uint64(payloadSize); {
	case n < length16:
		return append(b, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(b, length16), uint16(n))
	default:
		return binary.BigEndian.AppendUint64(append(b, length64), n)
	}
}
