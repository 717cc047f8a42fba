package main

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/testkit/programtest"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/protocol"
)

// startGateway returns a gateway that lets guests in, and its public address.
func startGateway(t *testing.T, redis, config string) (programtest.Command, string) {
	gateway := programtest.Start(t, "FOYER_CONFIG="+programtest.ConfigFile(t, "auth: {guests: true}\n"+config),
		"FOYER_REDIS="+redis, "FOYER_LISTEN="+proc.AnyPort, "FOYER_ADMIN_LISTEN="+proc.AnyPort)
	return gateway, gateway.Find(`listen=(\S+) `)
}

func signIn(t *testing.T, address string) *websocket.Conn {
	t.Helper()
	ws, response, err := websocket.DefaultDialer.Dial("ws://"+address+"/v1/ws", nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	t.Cleanup(func() { ws.Close() })
	_ = ws.SetReadDeadline(time.Now().Add(time.Minute))
	exchange(t, ws, `{"type":"hello","protocol":1}`, `"welcome"`)
	return ws
}

// exchange sends a frame, and reads up to one that contains want.
func exchange(t *testing.T, ws *websocket.Conn, frame, want string) {
	t.Helper()
	err := ws.WriteMessage(websocket.TextMessage, []byte(frame))
	for got := []byte{}; !strings.Contains(string(got), want); _, got, err = ws.ReadMessage() {
		if err != nil {
			t.Fatalf("%s got %v", frame, err)
		}
	}
}

func expectDrainingClose(t *testing.T, ws *websocket.Conn) {
	t.Helper()
	var err error
	for err == nil {
		_, _, err = ws.ReadMessage()
	}
	if !websocket.IsCloseError(err, protocol.CloseDraining) {
		t.Errorf("got %v", err)
	}
}

func statusOf(t *testing.T, url string) int {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	return response.StatusCode
}

func TestSIGTERMTurnsUnreadyAndServesOnForTheDelay(t *testing.T) {
	t.Parallel()
	gateway, address := startGateway(t, redistest.Embedded(t), "drain: {delay: 1h}")
	public, admin, ws := "http://"+address, "http://"+gateway.Find(`admin=(\S+) `), signIn(t, address)
	expectOK(t, public+"/readyz", "")
	if err := gateway.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	gateway.Find(`draining`)
	for statusOf(t, public+"/readyz") == http.StatusOK { // the log comes just before
		continue
	}
	programtest.Get(t, admin+"/readyz", "", http.StatusServiceUnavailable)
	expectOK(t, public+"/healthz", "")
	exchange(t, ws, `{"type":"room/create","name":"still served","id":"1"}`, `"still served"`)
	signIn(t, address) // sent by a balancer that has yet to notice
}

func TestAfterTheDelayPlayersAreAskedToReconnect(t *testing.T) {
	t.Parallel()
	gateway, address := startGateway(t, redistest.Embedded(t), "drain: {delay: 100ms}")
	ws := signIn(t, address)
	if err := gateway.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	expectDrainingClose(t, ws)
	gateway.ExpectExit(0, "")
}

func TestAnUnreachableRedisDoesNotBlockTheGatewaysShutdown(t *testing.T) {
	t.Parallel()
	programtest.EachOutage(t, func(t *testing.T, url string, lose func()) {
		// Sitting out this timeout would fail the test.
		gateway, address := startGateway(t, url, "drain: {timeout: 2m}")
		ws := signIn(t, address)
		exchange(t, ws, `{"type":"room/create","name":"den"}`, `"den"`)
		lose()
		gateway.Stop(syscall.SIGTERM)
		expectDrainingClose(t, ws)
	})
}
