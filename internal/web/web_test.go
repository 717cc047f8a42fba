package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/web"
)

func get(cfg config.Config, path string) *httptest.ResponseRecorder {
	router, answer := httpapi.NewRouter("public", func() error { return nil }), httptest.NewRecorder()
	web.MountScreen(router, cfg)
	router.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	return answer
}

func TestTheScreenIsServedOnlyWhenTurnedOn(t *testing.T) {
	for path, contentType := range map[string]string{"/": "text/html", "/screen/main.js": "text/javascript", "/client/index.js": "text/javascript"} {
		if off := get(config.Default(), path); off.Code != http.StatusNotFound {
			t.Errorf("by default, %s gets %d", path, off.Code)
		}
		on := get(config.Config{LobbyScreen: true}, path)
		policy := on.Header().Get("Content-Security-Policy")
		if on.Code != http.StatusOK || !strings.HasPrefix(on.Header().Get("Content-Type"), contentType) ||
			!strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s gets %d with %v", path, on.Code, on.Header())
		}
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, path := range []string{"/client/", "/screen/missing.js", "/screen/../serve.go", "/client/../embed.go"} {
		if answer := get(config.Config{LobbyScreen: true}, path); answer.Code != http.StatusNotFound {
			t.Errorf("%s gets %d", path, answer.Code)
		}
	}
}

func TestThePageIsToldNoSecret(t *testing.T) {
	cfg := config.Config{LobbyScreen: true, AdminKey: config.Secrets{"secret"}}
	cfg.Versions = []string{"2", "1"}
	if got := strings.TrimSpace(get(cfg, "/screen/settings.json").Body.String()); got != `{"guests":false,"version":"2"}` {
		t.Errorf("got %s", got)
	}
}
