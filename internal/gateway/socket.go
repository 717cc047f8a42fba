package gateway

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// maxSkippedBytes is how much of an oversized message is read and thrown
	// away to keep the connection. A larger one closes it.
	maxSkippedBytes = 1 << 20
	// maxLingerBytes is how much is read and thrown away after a close.
	maxLingerBytes = 32 << 20
	// maxUnansweredPings in a row mean that the client is gone.
	maxUnansweredPings = 2
	// maxControlFrames bounds a client's pings and pongs between two of the
	// gateway's pings, since the lobby's rate limit never sees them.
	maxControlFrames = 1000
)

// socket is one player's WebSocket. While idle it costs one goroutine, blocked
// in a read, and one timer.
type socket struct {
	outbox
	ws        *websocket.Conn
	pingEvery time.Duration
	keepalive *time.Timer // guarded by mu

	unanswered atomic.Int32 // pings since the client was last heard
	controls   atomic.Int32 // control frames since the last ping
	handling   atomic.Bool  // the reader is in the lobby, and cannot hear pongs
}

func newSocket(ws *websocket.Conn, pingEvery time.Duration) *socket {
	s := &socket{outbox: outbox{conn: ws.NetConn()}, ws: ws, pingEvery: pingEvery}
	// The library's own handlers would write past the outbox.
	ws.SetPingHandler(func(data string) error {
		s.send(frame{websocket.PongMessage, []byte(data)})
		return s.heardControl()
	})
	ws.SetPongHandler(func(string) error { return s.heardControl() })
	ws.SetCloseHandler(func(code int, _ string) error {
		s.Close(code, "")
		return nil
	})
	return s
}

// serve carries the client's messages to its session until either side closes, and
// then calls done. It returns at once.
func (s *socket) serve(session *lobby.Session, done func()) {
	s.mu.Lock()
	s.keepalive = time.AfterFunc(s.pingEvery, s.ping)
	s.mu.Unlock()
	go s.next(session, done)
}

// next handles one message. The next gets a new goroutine, since handling doubles a
// stack, and the runtime does not shrink it back for a goroutine this deep in a read.
func (s *socket) next(session *lobby.Session, done func()) {
	if !s.isClosed() {
		if message, err := s.read(); err == nil {
			s.handling.Store(true)
			session.Handle(message)
			s.unanswered.Store(0)
			s.handling.Store(false)
			go s.next(session, done)
			return
		}
	}
	session.Disconnect()
	s.linger()
	done()
}

// read returns the next text message. Of one that is too large it returns just
// enough for the lobby to refuse it, and to count it against the rate limit.
func (s *socket) read() ([]byte, error) {
	kind, r, err := s.ws.NextReader()
	if err != nil {
		return nil, err
	}
	if kind != websocket.TextMessage {
		return nil, s.refuse(websocket.CloseUnsupportedData, "binary frames are not accepted; send JSON in text frames")
	}
	message, err := io.ReadAll(io.LimitReader(r, protocol.MaxFrameBytes+1))
	if err != nil || len(message) <= protocol.MaxFrameBytes {
		return message, err
	}
	skipped, err := io.Copy(io.Discard, io.LimitReader(r, maxSkippedBytes))
	if skipped == maxSkippedBytes {
		return nil, s.refuse(websocket.CloseMessageTooBig, fmt.Sprintf("the message is larger than %d bytes", protocol.MaxFrameBytes))
	}
	return message, err
}

// refuse gives the reason both as an error and in the close, because many
// client libraries hide a close's reason.
func (s *socket) refuse(code int, reason string) error {
	refusal := protocol.BadRequest.Errorf("%s", reason)
	if message, err := protocol.EncodeMessage(refusal); err == nil {
		s.Send(message)
	}
	s.Close(code, reason)
	return refusal
}

func (s *socket) heardControl() error {
	s.unanswered.Store(0)
	if s.controls.Add(1) <= maxControlFrames {
		return nil
	}
	const reason = "flooding: too many ping or pong frames"
	s.Close(protocol.CloseFlooding, reason)
	return errors.New(reason)
}

// ping keeps proxies from closing a quiet socket, and finds clients that have
// vanished without closing theirs.
func (s *socket) ping() {
	s.controls.Store(0)
	if !s.handling.Load() && s.unanswered.Add(1) > maxUnansweredPings {
		s.Close(protocol.CloseTooSlow, "too slow: the client does not answer pings")
	}
	s.send(frame{opcode: websocket.PingMessage})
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
	s.keepalive.Stop()
	if !s.closed {
		// The stream has ended, or the library has sent its own close for a broken frame.
		s.closed = true
		_ = s.conn.SetWriteDeadline(time.Now())
		s.closeWrite()
	}
	s.mu.Unlock()
	_ = s.conn.SetReadDeadline(time.Now().Add(closeGrace))
	_, _ = io.CopyN(io.Discard, s.conn, maxLingerBytes)
	s.writer.Wait()
	s.abort()
}
