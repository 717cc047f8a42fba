package gateway

import (
	"bufio"
	"crypto/tls"
	"encoding/binary"
	"net"
	"net/http"

	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// maxOverheadBytes bounds what a client sends between two of the gateway's pings that is
	// no part of a message, since the lobby's rate limit never sees it: the headers of tiny
	// fragments, padding in TLS or QUIC, and the skipped ends of messages that are too large.
	maxOverheadBytes = 4 << 20
	// framingAllowance is what each message may cost on the wire beside its own bytes.
	framingAllowance = 128
)

// countReceived charges bytes that have come over the wire, and closes a client that has sent
// too many. [socket.countMessage] takes those of each message off again.
func (s *socket) countReceived(bytes int64) {
	if s.overhead.Add(bytes) > maxOverheadBytes {
		s.Close(protocol.CloseFlooding, "flooding: too many bytes that are no part of a message")
	}
}

func (s *socket) countMessage(message []byte) {
	s.overhead.Add(-int64(len(message) + framingAllowance))
}

// meter is a connection that passes every byte that is read from it to an observer. The observer
// so sees the empty frames and the padding that the WebSocket and TLS libraries silently drop.
type meter struct {
	net.Conn
	observe func(received []byte) // nil until the connection has a socket
}

func (m *meter) Read(b []byte) (int, error) {
	n, err := m.Conn.Read(b)
	if m.observe != nil {
		m.observe(b[:n])
	}
	return n, err
}

// CloseWrite ends the sending half of the connection, if it has halves.
func (m *meter) CloseWrite() error {
	if half, ok := m.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return nil
}

// meterOf returns the meter under a TCP connection, with or without TLS, or else nil.
func meterOf(conn net.Conn) *meter {
	if secure, ok := conn.(tlsConn); ok {
		conn = secure.NetConn()
	}
	wire, _ := conn.(*meter)
	return wire
}

// meteredUpgrade puts a meter on the connection that an upgrade takes over.
type meteredUpgrade struct {
	http.ResponseWriter
	meter *meter
	input *bufio.Reader // reads from meter, and replaces net/http's larger one
}

func (w meteredUpgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if secure, ok := conn.(*tls.Conn); ok {
		conn = tlsConn{secure}
	}
	w.meter.Conn = conn
	if err == nil && buffered.Reader.Buffered() == 0 { // or else the upgrade refuses the client
		buffered = bufio.NewReadWriter(w.input, buffered.Writer)
	}
	return w.meter, buffered, err
}

// fragmentScanner follows the headers of a client's WebSocket frames (RFC 6455, 5.2), since
// the library passes over empty fragments without a sign. The library still judges each frame.
type fragmentScanner struct {
	header  [14]byte
	filled  uint8  // how much of the next header has come
	payload uint64 // how much of the current frame's payload is still to come
}

// countEmpty takes the next bytes of the stream, and returns how many fragments they complete
// that are empty and do not end a message. Many libraries end every message with an empty one.
func (f *fragmentScanner) countEmpty(received []byte) (empty int) {
	const final = 0x80
	for len(received) > 0 {
		if f.payload > 0 {
			skipped := min(f.payload, uint64(len(received)))
			f.payload, received = f.payload-skipped, received[skipped:]
			continue
		}
		f.header[f.filled] = received[0]
		f.filled, received = f.filled+1, received[1:]
		size, whole := payloadSize(f.header[:f.filled])
		if !whole {
			continue
		}
		f.filled, f.payload = 0, size
		if size == 0 && f.header[0]&final == 0 {
			empty++
		}
	}
	return empty
}

// payloadSize reads a masked frame's header, and reports whether all of it is there.
func payloadSize(header []byte) (size uint64, whole bool) {
	const shortest, length16, length64 = 6, 126, 127
	if len(header) < shortest {
		return 0, false
	}
	switch length := header[1] & 0x7f; {
	case length < length16:
		return uint64(length), true
	case length == length16 && len(header) == shortest+2:
		return uint64(binary.BigEndian.Uint16(header[2:])), true
	case length == length64 && len(header) == shortest+8:
		return binary.BigEndian.Uint64(header[2:]), true
	default:
		return 0, false
	}
}
