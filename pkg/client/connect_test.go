package client_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestResumeAnnouncesWhatWasMissedAndNothingTwice(t *testing.T) {
	r := newRig(t)
	ann, bob, cy := r.join("ann"), r.join("bob"), r.join("cy")
	first := r.offer(ann, cy)
	ann.hears("found duel")
	ann.offline()()

	restore := ann.offline()
	r.ok(cy.Decline(r.ctx, first))
	restore()
	ann.hears("notice declined")
	second := r.offer(bob)
	r.ok(ann.Accept(r.ctx, second))
	ann.hears("found duel")

	restore = ann.offline()
	r.ok(bob.Accept(r.ctx, second))
	bob.until(playing)
	restore()
	ann.hears(`start "server-1"`)
	ann.offline()()

	ann.stop()
	r.ok(receive(r, ann.ended))
	r.equal(len(ann.events), 0)
	r.equal(ann.tokens.Load(), int32(1))
	for _, hello := range ann.requests("hello")[1:] {
		r.equal(strings.Contains(hello, `"resume"`) && !strings.Contains(hello, `"token"`), true)
	}
}

func TestARepeatedRequestTakesEffectOnce(t *testing.T) {
	for _, tc := range []struct {
		name, lose string
		instead    func(string, *websocket.Conn)
		timeout    time.Duration
	}{
		{"request lost with the socket", "room/chat", hangUp, 0},
		{"answer lost with the socket", "ok", hangUp, 0},
		{"answer lost alone", "ok", func(string, *websocket.Conn) {}, 500 * time.Millisecond},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := newRig(t)
			ann, bob := r.join("ann", func(o *client.Options) { o.Timeout = tc.timeout }), r.join("bob")
			r.room(ann, bob)
			ann.replace(1, tc.lose, tc.instead)
			r.ok(ann.Chat(r.ctx, "one"))
			sent := ann.requests("room/chat")
			r.equal(sent[1], sent[0])
			r.ok(ann.Chat(r.ctx, "two"))
			bob.hears("ann: one", "ann: two")
		})
	}
}

func TestAnExpiredResumeSignsInAfreshWithoutOldRequests(t *testing.T) {
	r := newRig(t, func(c *game.Config) { c.ReconnectWindow = 0 })
	ann, bob := r.join("ann"), r.join("bob")
	r.room(ann, bob)
	ann.until(members(2))

	bob.replace(1, "queue/join", func(_ string, player *websocket.Conn) {
		bob.down.Store(true)
		_ = player.Close()
	})
	answer := make(chan error, 1)
	go func() { answer <- bob.JoinQueue(r.ctx, "duel") }()
	ann.until(members(1))
	bob.down.Store(false)

	r.is(receive(r, answer), client.ErrStateLost)
	bob.isTold(client.ErrStateLost)
	r.ok(bob.Ping(r.ctx))
	r.equal(bob.State().State, protocol.State{})
	r.equal(bob.tokens.Load(), int32(2))
	r.equal(len(bob.requests("queue/join")), 1)
}

func TestPlayersLeaveADrainingGateway(t *testing.T) {
	r := newRig(t)
	ann, bob := r.join("ann"), r.join("bob")
	r.room(ann, bob)
	r.drain[0]()
	closed, _ := errors.AsType[*client.CloseError](receive(r, ann.errs))
	r.equal(closed != nil && closed.Code == protocol.CloseDraining, true)
	r.ok(ann.Chat(r.ctx, "still here"))
	bob.hears("ann: still here")
}

func TestAnotherClientCarriesOnFromAResume(t *testing.T) {
	r := newRig(t)
	ann := r.join("ann")
	r.room(ann)
	r.ok(ann.Chat(r.ctx, "before"))
	ann.stop()
	r.ok(receive(r, ann.ended))

	again := r.join("ann", func(o *client.Options) { o.Resume = ann.Resume() })
	r.equal(again.tokens.Load(), int32(0))
	// If the new client reused request ids, the lobby would take this for a repeat of room/create.
	r.ok(again.SetReady(r.ctx, true))
	r.equal(again.State().Room.Members[0].Ready, true)
}

func TestAReplacedClientStops(t *testing.T) {
	r := newRig(t)
	old := r.join("ann")
	r.join("ann")
	closed, _ := errors.AsType[*client.CloseError](receive(r, old.ended))
	r.equal(closed != nil && closed.Code == protocol.CloseReplaced, true)
	r.equal(old.State().Status, client.Closed)
	r.is(old.Ping(r.ctx), closed)
	old.isTold(client.ErrClosed)
	r.equal(len(old.requests("hello")), 1)
	r.equal(old.Run(r.ctx) != nil, true)
}

func TestSignIn(t *testing.T) {
	r := newRig(t)
	guest := r.start("")
	r.is(guest.Ping(r.ctx), protocol.Unauthorized)
	r.is(receive(r, guest.ended), protocol.Unauthorized)

	lost := r.start("ann", func(o *client.Options) { o.URL = r.gateways[0] + "?realm=nowhere" })
	r.equal(fmt.Sprint(receive(r, lost.ended)), `connect: the server answered 404 Not Found: there is no realm "nowhere"`)

	outage, calls := errors.New("the account service is down"), 0
	r.join("ann", func(o *client.Options) {
		o.Token = func(context.Context) (string, error) {
			calls++
			if calls < 3 {
				return "", outage
			}
			return "ann", nil
		}
	}).isTold(outage)

	var dials atomic.Int32
	r.join("bob", func(o *client.Options) {
		o.Dialer = &websocket.Dialer{NetDialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			dials.Add(1)
			return new(net.Dialer).DialContext(ctx, network, address)
		}}
	})
	r.equal(dials.Load(), int32(1))
}

func TestARequestThatTimesOutOfflineSaysWhy(t *testing.T) {
	r := newRig(t)
	ann := r.join("ann")
	restore := ann.offline()
	ctx, cancel := context.WithTimeout(r.ctx, time.Millisecond)
	defer cancel()
	err := ann.JoinQueue(ctx, "duel")
	r.is(err, context.DeadlineExceeded)
	r.equal(strings.Contains(err.Error(), "not connected"), true)
	restore()
	r.ok(ann.Ping(r.ctx))
	r.equal(len(ann.requests("queue/join")), 0)
}

func TestASilentConnectionIsReplaced(t *testing.T) {
	r := newRig(t)
	ann := r.join("ann", func(o *client.Options) { o.PingEvery, o.Timeout = 20*time.Millisecond, 500*time.Millisecond })
	r.room(ann)
	var dead *websocket.Conn
	ann.intercept(func(frame string, player *websocket.Conn) string {
		if dead == nil && isA("ping", frame) {
			dead = player
		}
		if player == dead {
			return ""
		}
		return frame
	})
	timeout, _ := errors.AsType[net.Error](receive(r, ann.errs))
	r.equal(timeout != nil && timeout.Timeout(), true)
	r.ok(ann.SetReady(r.ctx, true))
}

func TestTheLobbysClockIsFollowed(t *testing.T) {
	r := newRig(t)
	ann := r.join("ann")
	now := regexp.MustCompile(`"now":\d+`)
	follows := func(skew time.Duration, learn func()) {
		ann.intercept(func(frame string, _ *websocket.Conn) string {
			return now.ReplaceAllString(frame, `"now":`+strconv.FormatInt(time.Now().Add(skew).UnixMilli(), 10))
		})
		learn()
		r.equal(ann.Until(time.Now().Add(skew+10*time.Minute).UnixMilli()).Round(time.Minute), 10*time.Minute)
	}
	follows(-time.Hour, func() { ann.offline()() })
	follows(time.Hour, func() { r.ok(ann.Ping(r.ctx)) })
}

func TestUnknownMessagesAreIgnored(t *testing.T) {
	r := newRig(t)
	ann := r.join("ann")
	ann.intercept(func(frame string, player *websocket.Conn) string {
		for _, extra := range []string{`{"type":"party/invite"}`, `{"type":"state","friends":[]}`, `{"type":"ok","id":"stale"}`, `{"type":"error","code":"new-code"}`} {
			_ = player.WriteMessage(websocket.TextMessage, []byte(extra))
		}
		return frame
	})
	r.is(ann.Chat(r.ctx, "anyone?"), protocol.NotInRoom)
	r.is(receive(r, ann.errs), protocol.Code("new-code"))
	r.equal(len(ann.requests("hello")), 1)
}

func TestRunEndsDuringAHandshake(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		cancel()
		<-request.Context().Done()
	}))
	defer server.Close()
	c, err := client.New(client.Options{URL: socketURL(server), Timeout: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Run(ctx); err != nil || c.State().Status != client.Closed {
		t.Fatalf("got %v in status %s", err, c.State().Status)
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	for _, options := range []client.Options{
		{}, {URL: "localhost:8080"}, {URL: "http://localhost"}, {URL: "ws://ann:secret@localhost"}, {URL: "ws://localhost:99999"},
		{URL: "ws://localhost", Timeout: -1},
	} {
		if _, err := client.New(options); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}
