package gateway

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/config"
)

func TestNewAccessRulesCountWhatCameBefore(t *testing.T) {
	c := config.Default()
	c.ConnectsPerMinute = 3
	r := start(t, c)
	r.player("ann", "")
	expect := func(header http.Header, refusal string) {
		t.Helper()
		r.Configure(c.Access, nil)
		if socket, problem := r.dial("", header); (socket != nil) != (refusal == "") || !strings.Contains(problem.Detail, refusal) {
			t.Fatalf("got %+v, want %q", problem, refusal)
		}
	}
	c.ConnectionsPerAddress = 1
	expect(nil, "already has 1")
	c.ConnectionsPerAddress, c.MaxConnections = 0, 1
	expect(nil, "is full")
	c.MaxConnections = 10
	expect(nil, "too many connections")

	c.TrustedProxies = []config.Network{{Prefix: netip.MustParsePrefix("127.0.0.0/8")}}
	page := http.Header{"X-Forwarded-For": {"192.0.2.1"}, "Origin": {"https://game.example"}}
	expect(page, "allowedOrigins")
	c.AllowedOrigins = []config.Origin{"https://game.example"}
	expect(page, "")
}
