package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/pkg/protocol"
)

// maxMessageBytes is well above the largest state that a lobby sends.
const maxMessageBytes = 4 << 20

var pingFrame = []byte(`{"type":"ping"}`)

// connection is one WebSocket. One goroutine reads it, and any may write to it.
type connection struct {
	socket  *websocket.Conn
	timeout time.Duration
	broken  <-chan struct{} // closed once the reader has given up

	// parts are the state as the lobby has sent it, which is what a patch applies to. Only
	// the reader uses them.
	parts protocol.Parts

	writing sync.Mutex
	pinger  *time.Timer // guarded by writing
}

// handshakeError is an HTTP answer other than the upgrade.
type handshakeError struct {
	status int
	detail string // the cause, if a gateway answered
}

func readHandshakeError(response *http.Response) handshakeError {
	var problem struct{ Detail string }
	_ = json.NewDecoder(response.Body).Decode(&problem) // Other servers answer in other forms.
	return handshakeError{response.StatusCode, problem.Detail}
}

func (e handshakeError) Error() string {
	text := fmt.Sprintf("the server answered %d %s", e.status, http.StatusText(e.status))
	if e.detail != "" {
		text += ": " + e.detail
	}
	return text
}

// temporary reports whether the same handshake may succeed later.
func (e handshakeError) temporary() bool {
	return e.status >= 500 || e.status == http.StatusRequestTimeout || e.status == http.StatusTooManyRequests
}

// dial opens a connection that lasts until ctx ends.
func dial(ctx context.Context, opts *Options) (*connection, error) {
	// The dialer does not watch for cancellation once it has a connection.
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		context.AfterFunc(ctx, func() { _ = got.Conn.Close() })
	}})
	traced, cancel := context.WithTimeout(traced, opts.Timeout)
	defer cancel()
	socket, response, err := opts.Dialer.DialContext(traced, opts.URL, opts.Header)
	if response != nil {
		if response.StatusCode != http.StatusSwitchingProtocols {
			err = readHandshakeError(response)
		}
		_ = response.Body.Close()
	}
	if err != nil {
		return nil, fmt.Errorf("connect: %w", err)
	}
	socket.SetReadLimit(maxMessageBytes)
	return &connection{socket: socket, timeout: opts.Timeout, broken: ctx.Done(), parts: protocol.Parts{}}, nil
}

// read returns the next message of a known type, and fails if no frame
// arrives within timeout.
func (conn *connection) read(timeout time.Duration) (protocol.Message, error) {
	for {
		_ = conn.socket.SetReadDeadline(time.Now().Add(timeout)) // If this fails, so does the read.
		_, frame, err := conn.socket.ReadMessage()
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok && closed.Code != websocket.CloseAbnormalClosure {
			return nil, &CloseError{Code: closed.Code, Reason: closed.Text}
		}
		if err != nil {
			return nil, fmt.Errorf("the connection was lost: %w", err)
		}
		message, err := protocol.DecodeMessage(frame)
		if err != nil {
			return nil, err
		}
		if message != nil {
			return conn.trackParts(message, frame)
		}
	}
}

// trackParts keeps conn.parts up to date. In place of a patch, it returns the parts that
// the patch changes.
func (conn *connection) trackParts(message protocol.Message, frame []byte) (protocol.Message, error) {
	switch m := message.(type) {
	case *protocol.Welcome:
		var welcome struct{ State protocol.Parts }
		err := json.Unmarshal(frame, &welcome)
		maps.Copy(conn.parts, welcome.State)
		return m, err
	case *protocol.Parts:
		maps.Copy(conn.parts, *m)
	case *protocol.Patch:
		changed, err := m.Apply(conn.parts)
		maps.Copy(conn.parts, changed)
		return &changed, err
	}
	return message, nil
}

// write sends a frame. If that fails, it closes the socket only after a second, since
// the reader may still receive a close code that says not to reconnect.
func (conn *connection) write(frame []byte) {
	conn.writing.Lock()
	defer conn.writing.Unlock()
	_ = conn.socket.SetWriteDeadline(time.Now().Add(conn.timeout))
	if err := conn.socket.WriteMessage(websocket.TextMessage, frame); err != nil {
		time.AfterFunc(time.Second, func() { _ = conn.socket.Close() })
	}
}

// pingEvery sends pings until the connection is closed. Their pongs keep the read
// of an idle connection from timing out.
func (conn *connection) pingEvery(pause time.Duration) {
	conn.writing.Lock()
	defer conn.writing.Unlock()
	conn.pinger = time.AfterFunc(pause, func() {
		if conn.alive() {
			conn.write(pingFrame)
			conn.pingEvery(pause)
		}
	})
}

func (conn *connection) alive() bool {
	select {
	case <-conn.broken:
		return false
	default:
		return true
	}
}

func (conn *connection) close() {
	_ = conn.socket.Close() // This comes before the lock, which a blocked writer may hold.
	conn.writing.Lock()
	defer conn.writing.Unlock()
	if conn.pinger != nil {
		conn.pinger.Stop()
	}
}
