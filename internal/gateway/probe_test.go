package gateway

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/config"
)

func TestAProbeTellsAnyPageWhetherASocketCanEverOpen(t *testing.T) {
	t.Parallel()
	c := config.Default()
	c.AllowedOrigins, c.ConnectsPerMinute = []config.Origin{"https://game.example"}, 1
	r := start(t, c)
	expect := func(target, header, value string, status int, cause string) {
		t.Helper()
		request, w := httptest.NewRequest(http.MethodGet, "http://lobby.example"+target, nil), httptest.NewRecorder()
		request.RemoteAddr = "127.0.0.1:1"
		request.Header.Set("Accept", probeType)
		request.Header.Set(header, value)
		r.ServeHTTP(w, request)
		if w.Code != status || !strings.Contains(w.Body.String(), cause) || w.Header().Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%s with %s %q: got %d %v %s", target, header, value, w.Code, w.Header(), w.Body)
		}
	}
	expect("/v1/ws", "Origin", "", http.StatusNoContent, "")
	expect("/v1/ws", "Origin", "https://game.example", http.StatusNoContent, "")
	expect("/v1/ws", "Referer", "https://lobby.example/", http.StatusNoContent, "")
	expect("/v1/ws", "Origin", "https://other.example", http.StatusForbidden, "allowedOrigins")
	expect("/v1/ws", "Referer", "https://other.example/", http.StatusForbidden, "allowedOrigins")
	expect("/v1/ws?realm=mars", "Origin", "", http.StatusNotFound, "no realm")
	expect("/v1/ws?realm=a;b", "Origin", "", http.StatusBadRequest, "malformed")
	expect("/healthz", "Origin", "", http.StatusNotFound, "it is at /v1/ws")

	r.player("ann", "") // The probes have not used up the address's one connect.
	r.stop()
	expect("/v1/ws", "Origin", "", http.StatusNoContent, "")
}
