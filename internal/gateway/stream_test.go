package gateway

import (
	"encoding/hex"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/native"
	"github.com/foyer/foyer/internal/testkit/lobbytest"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/protocol"
)

func joining(code string) string { return fmt.Sprintf(`"type":"room/join","code":%q`, code) }

// room returns ann and bob, in a room that ann hosts.
func (p port) room() (ann, bob *nativeClient) {
	ann, bob = p.player("ann"), p.player("bob")
	ann.do(`"type":"room/create","name":"r"`)
	bob.do(joining(ann.state.Room.Code))
	ann.awaitRoom(func(room protocol.Room) bool { return len(room.Members) == 2 })
	return ann, bob
}

func TestAllTransportsMeetAndResumeThroughDifferentGateways(t *testing.T) {
	t.Parallel()
	redis := redistest.Embedded(t)
	gateway := func() *rig { return startOn(t, redis, config.Default()) }
	web := gateway()
	ports := []port{gateway().listen("tcp"), gateway().listen("tls"), gateway().listen("quic")}
	ann := web.player("ann", "")
	ann.do(`"type":"room/create","name":"r"`)
	var others []*nativeClient
	for i, p := range ports {
		others = append(others, p.player(fmt.Sprint("p", i)))
		others[i].do(joining(ann.seen.Code))
	}
	allFour := func(room protocol.Room) bool { return room.ID == ann.seen.ID && len(room.Members) == 4 }
	ann.awaitRoom(allFour)
	for _, e := range others {
		e.awaitRoom(allFour)
	}
	others[2].do(`"type":"room/chat","text":"over UDP"`)
	if chat := await[*protocol.Chat](ann); chat.From != "p2" || chat.Text != "over UDP" {
		t.Errorf("ann heard %+v", chat)
	}

	// Ann resumes her session over each transport in turn, and then over the first again.
	replaced := ann.expectClose
	for _, p := range ports {
		e := p.hello(fmt.Sprintf(`"resume":%q`, ann.resume)).welcomed()
		if e.welcome.PlayerID != "ann" || e.state.Room == nil || !allFour(*e.state.Room) {
			t.Fatalf("ann resumed as %+v", e.welcome)
		}
		replaced(protocol.CloseReplaced, "")
		replaced = e.expectClose
	}
	back, _ := web.dial("", nil)
	back.write(websocket.TextMessage, fmt.Sprintf(`{"type":"hello","protocol":1,"resume":%q}`, ann.resume))
	if room := await[*protocol.Welcome](back).State.Room; room == nil || !allFour(*room) {
		t.Errorf("ann came back to %+v", room)
	}
	replaced(protocol.CloseReplaced, "")
}

func TestFriendsFormAPartyByInviteAndSeeEachOther(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		c := config.Default()
		c.Presence = true
		p := start(t, c).listen(transport)
		ann := p.player("ann")
		ann.do(`"type":"presence/watch","players":["bob"]`)
		if got := ann.presence["bob"]; got != protocol.PresenceOffline {
			t.Fatalf("before bob signs in he is %q", got)
		}
		bob := p.player("bob")
		for ann.presence["bob"] != protocol.PresenceOnline {
			ann.next()
		}

		ann.do(`"type":"party/create"`)
		ann.do(`"type":"invite/send","to":"bob","target":"party"`)
		for len(bob.state.Invites.All()) == 0 {
			bob.next()
		}
		bob.do(fmt.Sprintf(`"type":"invite/accept","inviteId":%q`, bob.state.Invites.All()[0].ID))
		if party := bob.state.Party; party == nil || party.ID != ann.state.Party.ID || len(party.Members) != 2 {
			t.Fatalf("bob is in the party %+v", party)
		}
		ann.do(`"type":"room/create","name":"r"`)
		bob.awaitRoom(func(room protocol.Room) bool { return len(room.Members) == 2 })
		for ann.presence["bob"] != protocol.PresenceInRoom {
			ann.next()
		}
	})
}

func TestTheSamplesCommands(t *testing.T) {
	t.Parallel()
	c, redis := config.Default(), redistest.Embedded(t)
	c.MaxRoomPlayers, c.Profiles = 3, map[string]map[string]int64{"RankMatch": {"rank": 5}}
	tcp, udp := startOn(t, redis, c).listen("tcp"), startOn(t, redis, c).listen("quic")
	ann, bob, cy := tcp.player("ann"), udp.player("bob"), tcp.player("cy")
	add := string(must(hex.DecodeString("000000000000003c00130000000952616e6b4d6174636800000002753100000007000472616e6b")))
	search := func(rank string) string {
		return "\x00\x0d\x00\x00\x00\x09RankMatch\x00\x00\x00" + rank + "\x00\x04rank"
	}

	ann.ask(native.Add, add[:20], native.Refused, "the string list needs 19 bytes")
	ann.ask(native.Command{Ver: 3, Cmd: 7}, "", native.Refused, "ver 3, cmd 7")
	room := ann.ask(native.Add, add, native.OK, "")
	if room != ann.state.Room.ID {
		t.Fatalf("add answered %q, for the room %+v", room, ann.state.Room)
	}
	bob.ask(native.Search, search("\x05"), native.Refused, `{"type":"error","code":"not-found"`)
	bob.ask(native.Search, search("\x06"), native.OK, room)
	cy.ask(native.Search, search("\x0a"), native.OK, room)
	ann.ask(native.Report, "12345a:1", native.OK, "")
	bob.ask(native.Report, "12345b:2", native.OK, "")
	bob.ask(native.Start, "", native.Refused, "not-host")
	ann.ask(native.Start, "", native.OK, "")
	const a, b = "\x00\x00\x00\x03a:1", "\x00\x00\x00\x03b:2"
	for e, addresses := range map[*nativeClient]string{ann: b, bob: a, cy: a + b} {
		e.expectPush("103 " + room)
		e.expectPush("111 " + addresses)
	}

	// A resume repeats both pushes, and its commands are not taken for repeats.
	bob = tcp.hello(fmt.Sprintf(`"resume":%q`, bob.welcome.Resume)).welcomed()
	bob.expectPush("103 " + room)
	bob.expectPush("111 " + a)
	bob.ask(native.Report, "12345b:3", native.OK, "")
	ann.ask(native.Start, "", native.OK, "")
	ann.expectPush("111 \x00\x00\x00\x03b:3")
}

func TestABadFrameClosesOnlyItsOwnConnection(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		p := start(t, config.Default()).listen(transport)
		ann := p.player("ann")
		for i, c := range []struct {
			bytes string
			code  int
			cause string
		}{
			{"\x00\x00", 1002, "inside its length"},
			{"\x00\x00\x00\x09\x01\x00\x01{", 1002, "after 4 of its 9 bytes"},
			{"\x00\x00\x00\x00", 1002, "no room for ver and cmd"},
			{"\xff\xff\xff\xff", 1009, "larger than 16384"},
			{"\x00\x02\x00\x00" + strings.Repeat("x", 1<<17), 1009, "larger than 16384"},
		} {
			bad := p.player(fmt.Sprint("bad", i))
			bad.write(c.bytes)
			if c.code == 1002 {
				(&sendQueue{conn: bad.Conn}).closeWrite()
			}
			bad.expect(native.JSON, native.Refused, c.cause)
			bad.expectClose(c.code, c.cause)
			ann.ask(native.JSON, fmt.Sprintf("%-*s", protocol.MaxFrameBytes, `{"type":"ping"}`), native.OK, "pong")
		}
	})
}

func TestHelloPicksTheRealm(t *testing.T) {
	t.Parallel()
	c := config.Default()
	c.Realms = []string{"main", "beta"}
	r := start(t, c)
	p, ann := r.listen("tcp"), r.player("ann", "?realm=beta")
	ann.do(`"type":"room/create","name":"r"`)
	p.hello(`"token":"bob","realm":"beta"`).welcomed().do(joining(ann.seen.Code))
	p.player("cy").ask(native.JSON, "{"+joining(ann.seen.Code)+"}", native.Refused, "not-found")
	p.hello(`"token":"di","realm":"gamma"`).expectClose(protocol.CloseRefused, `no realm "gamma"`)
	p.hello(`"token":"di","realm":2`).expectClose(protocol.CloseRefused, "must be a string")
}

func TestAStreamSaysHelloFirstAndInTime(t *testing.T) {
	t.Parallel()
	hasty := start(t, config.Default()).listen("tcp").connect()
	hasty.ask(native.Start, "", native.Refused, "must be hello")
	hasty.expectClose(protocol.CloseRefused, "")

	c := config.Default()
	c.HelloTimeout = 20 * time.Millisecond
	silent := start(t, c).listen("tls").connect()
	silent.expect(native.JSON, native.Refused, "no hello")
	silent.expectClose(protocol.CloseRefused, "")
}

func TestStreamsAndWebSocketsShareTheLimits(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		c := config.Default()
		c.ConnectsPerMinute = 5
		r := start(t, c)
		p := r.listen(transport)
		r.player("ann", "")
		p.player("bob")
		expect := func(status native.Status, cause string) {
			t.Helper()
			r.Configure(c.Access, nil)
			e := p.hello(`"token":"cy"`)
			e.expect(native.JSON, status, "retryAfterMs")
			e.expectClose(protocol.CloseOverloaded, cause)
		}
		c.ConnectionsPerAddress = 2
		expect(native.Refused, "already has 2")
		c.ConnectionsPerAddress, c.MaxConnections = 0, 2
		expect(native.Failed, "is full")
		if _, problem := r.dial("", nil); !strings.Contains(problem.Detail, "is full") {
			t.Errorf("a WebSocket got %+v", problem)
		}
		c.MaxConnections = 10
		expect(native.Refused, "too many connections")
	})
}

func TestBadCommandsAndPingsCountAsFlooding(t *testing.T) {
	t.Parallel()
	p := start(t, config.Default()).listen("tcp")
	for _, command := range []native.Command{native.Add, native.Ping} {
		e := p.player(fmt.Sprint("p", command.Cmd))
		for range 2 * maxControlFrames {
			e.send(command, "")
		}
		e.expectClose(protocol.CloseFlooding, "")
	}
}

func TestStreamsAreDrained(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		r := start(t, config.Default())
		p := r.listen(transport)
		ann := p.player("ann")
		var draining sync.WaitGroup
		draining.Go(func() { r.Drain(t.Context(), config.Drain{Timeout: 50 * time.Millisecond}) })
		ann.expectClose(protocol.CloseDraining, "")
		draining.Wait()
		p.hello(`"token":"bob"`).expectClose(protocol.CloseDraining, "shutting down")
		r.stop() // This waits for every connection to be released.
	})
}

func TestPingsFindADeadStream(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		r := start(t, config.Default(), func(g *Gateway) { g.pingEvery = time.Hour })
		ann, bob := r.listen(transport).room()
		lobbytest.Go(t, r.pingUntilTheSilentAreClosed)
		ann.awaitRoom(bobDropped) // reading answers pings, and only ann reads
		ann.do(`"type":"room/ready","ready":true`)
		bob.ignoresPings = true
		bob.expectClose(protocol.CloseTooSlow, "pings")
	})
}

func TestAStreamThatIsNotReadIsClosed(t *testing.T) {
	t.Parallel()
	c := config.Default()
	c.RatePerSecond, c.ChatMax = 1_000_000, 4000
	ann, bob := start(t, c).listen("quic").room()
	for !bobDropped(*ann.state.Room) {
		ann.do(fmt.Sprintf(`"type":"room/chat","text":"%s"`, strings.Repeat("🎲", c.ChatMax)))
	}
	bob.expectClose(protocol.CloseTooSlow, "not reading")
}
