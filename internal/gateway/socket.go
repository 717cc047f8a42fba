package gateway

import (
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// maxLingerBytes is how much is read and thrown away after a close.
	maxLingerBytes = 32 << 20
	// maxUnansweredPings in a row mean that the client is gone.
	maxUnansweredPings = 2
	// maxControlFrames bounds a client's pings, pongs and empty fragments between two of the
	// gateway's pings, since the lobby's rate limit never sees them.
	maxControlFrames = 1000
)

// framing is the part of a socket that differs between WebSocket and the binary protocol.
type framing interface {
	// await blocks until the next message begins, using less stack than read would. It may
	// also return at once. An error ends the socket.
	await() error
	// read returns the next message for the lobby. An error ends the socket.
	read() ([]byte, error)
	// sendMessage and sendPing put their frames in the send queue.
	sendMessage(message []byte)
	sendPing()
}

// socket is one player's connection, and the lobby's Transport. While idle it costs
// one goroutine, blocked in a read, and one timer.
type socket struct {
	sendQueue
	framing   framing
	session   *lobby.Session // only the reading goroutine uses it
	pingEvery time.Duration
	keepalive *time.Timer // guarded by mu

	unanswered atomic.Int32 // pings since the client was last heard
	controls   atomic.Int32 // control frames since the last ping
	overhead   atomic.Int64 // bytes since the last ping that were no part of a message
	handling   atomic.Bool  // the reader is in the lobby, and cannot hear pongs
}

// Send queues one of the lobby's messages.
func (s *socket) Send(message []byte) { s.framing.sendMessage(message) }

// serve carries the client's messages to its session until either side closes, and
// then calls done. It returns at once.
func (s *socket) serve(session *lobby.Session, done func()) {
	s.session = session
	s.mu.Lock()
	s.keepalive = time.AfterFunc(s.pingEvery, s.ping)
	s.mu.Unlock()
	go s.next(done)
}

// next waits for one message and handles it, and then starts a new goroutine for the next one.
// Handling a message grows the stack, and the runtime would not shrink it again as far. A new
// goroutine that only waits fits in the smallest, which keeps an idle socket small.
func (s *socket) next(done func()) {
	if !s.isClosed() && s.framing.await() == nil && s.handle() {
		go s.next(done)
		return
	}
	s.session.Disconnect()
	s.linger()
	done()
}

// handle passes the next message to the lobby, and reports false if there is none.
func (s *socket) handle() bool {
	message, err := s.framing.read()
	if err != nil {
		return false
	}
	s.countMessage(message)
	s.handling.Store(true)
	growStack(0)
	s.session.Handle(message)
	s.unanswered.Store(0)
	s.handling.Store(false)
	return true
}

// growStack makes the runtime grow the goroutine's stack now, while there is little to
// copy. If the stack grows later, deep inside the JSON decoder, a busy gateway takes
// 2% more CPU.
//
//go:noinline
func growStack(at int) byte {
	var padding [5 << 10]byte
	return padding[at]
}

// refuse gives the reason both as an error and in the close, because many
// client libraries hide a close's reason.
func (s *socket) refuse(code int, refusal *protocol.Error) error {
	if message, err := protocol.EncodeMessage(refusal); err == nil {
		s.Send(message)
	}
	s.Close(code, refusal.Message)
	return refusal
}

func (s *socket) countControlFrame() error {
	s.unanswered.Store(0)
	if s.controls.Add(1) <= maxControlFrames {
		return nil
	}
	const reason = "flooding: too many ping, pong or empty frames"
	s.Close(protocol.CloseFlooding, reason)
	return errors.New(reason)
}

// ping keeps proxies from closing a quiet socket, and finds clients that have
// vanished without closing theirs.
func (s *socket) ping() {
	if conn, ok := s.conn.(*quicStream); ok {
		s.countReceived(conn.takeReceived())
	}
	s.controls.Store(0)
	s.overhead.Store(0)
	if !s.handling.Load() && s.unanswered.Add(1) > maxUnansweredPings {
		s.Close(protocol.CloseTooSlow, "too slow: the client does not answer pings")
	}
	s.framing.sendPing()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.keepalive.Reset(s.pingEvery)
	}
}

func (s *socket) drain() { s.Close(protocol.CloseDraining, "the gateway is shutting down") }

// linger reads until the client has closed too. Closing with unread input
// would reset the connection, and the client could lose the reason.
func (s *socket) linger() {
	s.mu.Lock()
	if s.keepalive != nil {
		s.keepalive.Stop()
	}
	unannounced := !s.closed
	s.closed = true
	s.mu.Unlock()
	if unannounced {
		// The stream has ended, or the library has sent its own close for a broken frame.
		_ = s.conn.SetWriteDeadline(time.Now())
		s.writer.Wait()
		s.closeWrite()
	}
	_ = s.conn.SetReadDeadline(time.Now().Add(closeGrace))
	_, _ = io.CopyN(io.Discard, s.conn, maxLingerBytes)
	s.writer.Wait()
	if conn, ok := s.conn.(interface{ awaitDelivery() }); ok {
		conn.awaitDelivery()
	}
	s.abort()
}
