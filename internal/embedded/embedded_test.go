package embedded_test

import (
	"net"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/foyer/foyer/internal/embedded"
)

// What the server does while it runs is tested beside real Redis, in redistest.
func TestListensOnLoopbackUntilClosed(t *testing.T) {
	defer goleak.VerifyNone(t)
	server, err := embedded.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	port, ok := strings.CutPrefix(server.URL(), "redis://127.0.0.1:")
	if !ok {
		t.Fatalf("URL = %s, want one on loopback", server.URL())
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+port)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.Write([]byte("*1\r\n$4\r\nPING\r\n")); err != nil {
		t.Fatal(err)
	}
	reply := make([]byte, 16)
	if n, err := conn.Read(reply); err != nil || string(reply[:n]) != "+PONG\r\n" {
		t.Fatalf("PING = %q, %v", reply[:n], err)
	}

	server.Close()
	if _, err := conn.Read(reply); err == nil {
		t.Error("a connection outlives Close")
	}
}
