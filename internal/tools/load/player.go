package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// setUpConcurrency is how many players connect, or get ready, at a time.
	setUpConcurrency = 128
	ioTimeout        = 30 * time.Second
	// heartbeatEvery is well within the 30 s of silence after which a gateway may drop a socket.
	heartbeatEvery = 10 * time.Second
)

var dialer = websocket.Dialer{HandshakeTimeout: ioTimeout, ReadBufferSize: 1024, WriteBufferPool: &sync.Pool{}}

// player is a client that does as little as it can, since it may share its cores
// with the cluster. Once a scenario runs it looks into frames without parsing them.
type player struct {
	run   *run
	index int

	mu      sync.Mutex
	ws      *websocket.Conn
	welcome protocol.Welcome
}

// connect signs in n more players, and returns them.
func (r *run) connect(ctx context.Context, n int, gateways []string) ([]*player, error) {
	first := len(r.players)
	for i := range n {
		r.players = append(r.players, &player{run: r, index: first + i})
	}
	turns := rand.Perm(n) // Neighbours share rooms, and should share gateways only by chance.
	return r.players[first:], setUp(ctx, r, "connecting", r.players[first:], func(p *player) (err error) {
		hello := &protocol.Hello{Protocol: protocol.Version, Data: &protocol.PlayerData{Name: fmt.Sprint("Player ", p.index)}}
		if r.Token != nil {
			hello.Token, err = r.Token(fmt.Sprint(r.prefix, p.index))
			if err != nil {
				return err
			}
		}
		return p.dial(ctx, gateways[turns[p.index-first]%len(gateways)], hello)
	})
}

func setUp[T any](ctx context.Context, r *run, doing string, items []T, do func(T) error) error {
	var ready atomic.Int64
	defer r.showProgress(func() string { return fmt.Sprintf("%s: %d of %d", doing, ready.Load(), len(items)) })()
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(setUpConcurrency)
	for _, item := range items {
		if failed.Err() != nil {
			break
		}
		r.heartbeat()
		group.Go(func() error { defer ready.Add(1); return do(item) })
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return fmt.Errorf("%s, after %d of %d: %w", doing, ready.Load(), len(items), err)
	}
	return nil
}

// heartbeat sends a pong for every player, if that is due. Those who wait for the others to be
// set up are not reading, and so do not answer the gateway's pings.
func (r *run) heartbeat() {
	if r.now()-r.lastHeartbeat < heartbeatEvery {
		return
	}
	for _, p := range r.players {
		p.write(websocket.PongMessage, nil)
	}
	r.lastHeartbeat = r.now()
}

func (p *player) dial(ctx context.Context, url string, hello *protocol.Hello) error {
	withTLS := dialer
	withTLS.TLSClientConfig = p.run.TLS
	ws, response, err := withTLS.DialContext(ctx, url, nil) //nolint:bodyclose // the dialer has read it
	switch {
	case response != nil && response.StatusCode == http.StatusTooManyRequests:
		return errors.New("the gateway limits this address; give it connectsPerMinute: 0 and no connectionsPerAddress")
	case errors.Is(err, syscall.EMFILE):
		return errors.New("this process may open no more files; raise ulimit -n, or run several")
	case response != nil && err != nil:
		return fmt.Errorf("%s answered %s", url, response.Status)
	case err != nil:
		return err
	}
	p.mu.Lock()
	p.ws = ws
	p.mu.Unlock()
	_, err = p.call(hello)
	if err != nil {
		_ = ws.Close()
	}
	return err
}

// call makes a request of a player who is not listening yet, and returns the state
// that came before its answer.
func (p *player) call(request protocol.Request) (state protocol.State, err error) {
	id := strconv.FormatInt(int64(p.run.now()), 36)
	frame, err := protocol.EncodeRequest(id, request)
	if err != nil {
		return state, err
	}
	p.send(frame)
	_ = p.ws.SetReadDeadline(time.Now().Add(ioTimeout))
	defer func() { _ = p.ws.SetReadDeadline(time.Time{}) }()
	for err == nil {
		var message protocol.Message
		_, frame, err = p.ws.ReadMessage()
		if err == nil {
			p.run.frames.Add(1)
			message, err = protocol.DecodeMessage(frame)
		}
		switch m := message.(type) {
		case *protocol.Welcome:
			p.welcome, state = *m, m.State
		case *protocol.Parts:
			state, err = state.With(*m)
		case *protocol.Error:
			err = fmt.Errorf("%s: %w", protocol.TypeOf(request), m)
		case *protocol.OK:
			return state, nil
		}
	}
	return state, err
}

func (p *player) send(frame []byte) { p.write(websocket.TextMessage, frame) }

// write ignores a failure, because the reader gets the same error and counts it.
func (p *player) write(kind int, frame []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ws != nil {
		_ = p.ws.SetWriteDeadline(time.Now().Add(ioTimeout))
		_ = p.ws.WriteMessage(kind, frame)
	}
}

// listen passes each frame to onFrame, and counts refusals and a lost connection.
func (p *player) listen(onFrame func(frame []byte)) {
	p.readUntilLost(p.run.fail, func(frame []byte) {
		p.countRefusal(frame)
		onFrame(frame)
	})
}

// listenUncounted is [player.listen] for a scenario that counts refusals and endings itself.
func (p *player) listenUncounted(onFrame func(frame []byte)) { p.readUntilLost(p.run.note, onFrame) }

func (p *player) readUntilLost(count func(why string), onFrame func(frame []byte)) {
	p.run.readers.Go(func() {
		p.read(onFrame)
		if !p.run.ending.Load() {
			count("connection lost")
		}
	})
}

func (p *player) countRefusal(frame []byte) {
	if is(frame, "error") && !p.run.ending.Load() {
		p.run.fail(string(textAfter(frame, `"code":"`)))
	}
}

var frames = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// read returns when the connection ends.
func (p *player) read(onFrame func(frame []byte)) {
	for {
		_, r, err := p.ws.NextReader()
		if err != nil {
			_ = p.ws.Close()
			return
		}
		frame, _ := frames.Get().(*bytes.Buffer)
		_, err = frame.ReadFrom(r)
		if err == nil {
			p.run.frames.Add(1)
			if is(frame.Bytes(), "error") && p.run.ending.Load() {
				p.disconnect() // The refused request may have been the bye, so the gateway may never close.
			}
			onFrame(frame.Bytes())
		}
		frame.Reset()
		frames.Put(frame)
	}
}

// close has every player leave everything, so that a run leaves no seat behind.
func (r *run) close() {
	r.ending.Store(true)
	for _, p := range r.players {
		p.send([]byte(`{"type":"bye"}`))
	}
	disconnect := func() {
		for _, p := range r.players {
			p.disconnect()
		}
	}
	closeTimer := time.AfterFunc(settleTimeout, disconnect)
	r.readers.Wait()
	closeTimer.Stop()
	disconnect()
	r.backendRequests.Wait()
	r.http.CloseIdleConnections()
}

func (p *player) disconnect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ws != nil {
		_ = p.ws.Close()
	}
}
