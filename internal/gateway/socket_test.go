package gateway

import (
	"context"
	"fmt"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/testkit/lobbytest"
	"github.com/foyer/foyer/pkg/protocol"
)

func bobDropped(room protocol.Room) bool { return !room.Members[1].Connected }

func padded(size int) string {
	const ping = `{"type":"ping"}`
	return ping + strings.Repeat(" ", size-len(ping))
}

func TestBadMessagesAreRefusedAndChangeNothing(t *testing.T) {
	t.Parallel()
	ann, bob := start(t, config.Default()).room()
	states := ann.states
	for _, c := range []struct {
		message string
		code    protocol.Code
		cause   string
	}{
		{`{"type":`, protocol.BadRequest, "not valid JSON"},
		{``, protocol.BadRequest, "not valid JSON"},
		{`[]`, protocol.BadRequest, "must be an object"},
		{`{"type":"room/explode"}`, protocol.BadRequest, "unknown message type"},
		{`{"type":"room/ready","ready":"yes"}`, protocol.BadRequest, "true or false"},
		{"{\"type\":\"room/chat\",\"text\":\"\xff\"}", protocol.BadRequest, "UTF-8"},
		{padded(protocol.MaxFrameBytes + 1), protocol.BadRequest, "larger than"},
		{padded(maxSkippedBytes), protocol.BadRequest, "larger than"},
		{`{"type":"room/leave","x":` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + `}`, protocol.BadRequest, "nested"},
		{`{"type":"room/kick","playerId":"ann"}`, protocol.NotHost, ""},
		{`{"type":"room/create","name":"second"}`, protocol.Busy, ""},
	} {
		bob.write(websocket.TextMessage, c.message)
		bob.expectError(c.code, c.cause)
	}
	bob.write(websocket.TextMessage, padded(protocol.MaxFrameBytes))
	await[*protocol.Pong](bob)
	bob.do(`"type":"room/chat","text":"still here"`)
	if chat := await[*protocol.Chat](ann); chat.Text != "still here" || ann.states != states {
		t.Errorf("ann got %+v and %d changes of state", chat, ann.states-states)
	}
}

func TestBadFramesCloseWithTheirCauseAndKeepTheSeat(t *testing.T) {
	t.Parallel()
	for name, offend := range map[string]func(*peer){
		"binary": func(p *peer) {
			p.write(websocket.BinaryMessage, padded(100_000))
			p.expectError(protocol.BadRequest, "binary")
			p.expectClose(websocket.CloseUnsupportedData, "binary")
		},
		// The client is still writing when the gateway closes.
		"huge": func(p *peer) {
			p.write(websocket.TextMessage, padded(16<<20))
			p.expectError(protocol.BadRequest, "larger than")
			p.expectClose(websocket.CloseMessageTooBig, "larger than")
		},
		"unmasked": func(p *peer) {
			_, _ = p.NetConn().Write([]byte("\x81\x02{}"))
			p.expectClose(websocket.CloseProtocolError, "MASK")
		},
		"many pings": func(p *peer) {
			for range maxControlFrames + 1 {
				p.write(websocket.PingMessage, "")
			}
			p.expectClose(protocol.CloseFlooding, "ping")
		},
		"the client's own close": func(p *peer) {
			p.write(websocket.CloseMessage, string(websocket.FormatCloseMessage(websocket.CloseGoingAway, "")))
			p.expectClose(websocket.CloseGoingAway, "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			ann, bob := start(t, config.Default()).room()
			offend(bob)
			ann.awaitRoom(bobDropped)
		})
	}
}

func TestFloodingCloses(t *testing.T) {
	t.Parallel()
	p := start(t, config.Default()).player("ann", "")
	for range 1000 {
		p.write(websocket.TextMessage, `{"type":"ping"}`)
	}
	p.expectClose(protocol.CloseFlooding, "")
}

func TestHelloComesFirstAndInTime(t *testing.T) {
	t.Parallel()
	hasty, _ := start(t, config.Default()).dial("", nil)
	hasty.write(websocket.TextMessage, `{"type":"room/create","name":"r"}`)
	hasty.expectError(protocol.BadRequest, "hello")
	hasty.expectClose(protocol.CloseRefused, "")

	c := config.Default()
	c.HelloTimeout = 20 * time.Millisecond
	silent, _ := start(t, c).dial("", nil)
	silent.expectError(protocol.BadRequest, "hello")
	silent.expectClose(protocol.CloseRefused, "")
}

func TestASlowReaderIsClosedWithoutDelayingOthers(t *testing.T) {
	t.Parallel()
	c := config.Default()
	c.RatePerSecond, c.ChatMax = 1_000_000, 4000
	r := start(t, c)
	ann, bob := r.room()
	// The kernel would otherwise take megabytes before anything waits in the gateway.
	r.eachSocket(func(s *socket) { _ = s.conn.(*net.TCPConn).SetWriteBuffer(64 << 10) })
	// Each chat is answered while bob reads nothing, until he is dropped.
	chat := fmt.Sprintf(`"type":"room/chat","text":"%s"`, strings.Repeat("🎲", c.ChatMax))
	for !bobDropped(ann.seen) {
		_ = ann.SetReadDeadline(time.Now().Add(waitTimeout))
		ann.do(chat)
		r.eachSocket(func(s *socket) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.queued > maxQueuedBytes+2*len(chat) { // the last frame and the close go on top
				t.Fatalf("%d bytes wait for one socket", s.queued)
			}
		})
	}
	_ = bob.SetReadDeadline(time.Now().Add(waitTimeout))
	bob.expectClose(protocol.CloseTooSlow, "not reading")

	again, _ := r.dial("", nil)
	again.write(websocket.TextMessage, fmt.Sprintf(`{"type":"hello","protocol":1,"resume":%q}`, bob.resume))
	if room := await[*protocol.Welcome](again).State.Room; room == nil || room.ID != ann.seen.ID {
		t.Errorf("bob resumed in room %+v", room)
	}
}

// pingUntilTheSilentAreClosed stands in for the timers of two sockets, of which one answers. It
// sends each ping once the last has been answered, so a slow machine cannot make that client look dead.
func (r *rig) pingUntilTheSilentAreClosed(ctx context.Context) error {
	waitFor := func(want int, holds func(*socket) bool) {
		for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
			count := 0
			r.eachSocket(func(s *socket) {
				if holds(s) {
					count++
				}
			})
			if count == want {
				return
			}
		}
	}
	waitFor(0, func(s *socket) bool { return s.handling.Load() })
	for range maxUnansweredPings + 1 {
		r.eachSocket((*socket).ping)
		waitFor(1, func(s *socket) bool { return s.unanswered.Load() == 0 })
	}
	return nil
}

func TestPingsKeepTheLivingAndFindTheDead(t *testing.T) {
	t.Parallel()
	r := start(t, config.Default(), func(g *Gateway) { g.pingEvery = time.Hour })
	ann, bob := r.room()
	lobbytest.Go(t, r.pingUntilTheSilentAreClosed)
	ann.awaitRoom(bobDropped) // Reading answers pings, and only ann reads.
	ann.do(`"type":"room/ready","ready":true`)
	bob.SetPingHandler(func(string) error { return nil })
	bob.expectClose(protocol.CloseTooSlow, "pings")
}

func TestPingsRepeatByThemselves(t *testing.T) {
	t.Parallel()
	c := config.Default()
	c.HelloTimeout = time.Hour
	silent, _ := start(t, c, func(g *Gateway) { g.pingEvery = 10 * time.Millisecond }).dial("", nil)
	silent.SetPingHandler(func(string) error { return nil })
	silent.expectClose(protocol.CloseTooSlow, "pings")
}

func TestAClientsPingIsAnswered(t *testing.T) {
	t.Parallel()
	p, pong := start(t, config.Default()).player("ann", ""), ""
	p.SetPongHandler(func(data string) error { pong = data; return nil })
	p.write(websocket.PingMessage, "there?")
	p.do(`"type":"room/create","name":"r"`)
	if pong != "there?" {
		t.Errorf("got pong %q", pong)
	}
}

// BenchmarkIdleSocket counts the lobby's session and the client's bare TCP
// connection too. Run it with -benchtime 2000x.
func BenchmarkIdleSocket(b *testing.B) {
	c := config.Default()
	c.ConnectsPerMinute, c.HelloTimeout = 0, time.Hour
	r := start(b, c)
	measure := func() (heap, stack float64) {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc), float64(m.StackInuse)
	}
	heap, stack := measure()
	for b.Loop() {
		ws, response, err := (&websocket.Dialer{}).Dial("ws://"+r.host+"/v1/ws", nil)
		if err != nil {
			b.Fatal(err)
		}
		response.Body.Close()
		conn := ws.NetConn()
		b.Cleanup(func() { conn.Close() })
	}
	heapAfter, stackAfter := measure()
	b.ReportMetric((heapAfter-heap)/float64(b.N), "heap-B/socket")
	b.ReportMetric((stackAfter-stack)/float64(b.N), "stack-B/socket")
}
