package js_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/clients/js"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/testkit/testenv"
)

// A browser's WebSocket hides the status of a failed handshake, and CORS guards the client's probe.
// The page, test/address.html, tries each case and then reports how they ended.
func TestABrowserTellsAWrongAddressFromAnOutage(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("chromium"); err != nil {
		testenv.Skip(t, "the JavaScript client in a browser: chromium is not on PATH")
	}
	routes := http.NewServeMux()
	site, balancer := httptest.NewServer(routes), httptest.NewServer(routes)
	t.Cleanup(site.Close)
	t.Cleanup(balancer.Close)
	socket := func(server *httptest.Server, path string) string {
		return "ws://" + server.Listener.Addr().String() + path
	}
	friendly, closed := startGateway(t, config.Origin(site.URL)), startGateway(t)
	cases := map[string]string{
		friendly:                               "connected",
		strings.TrimSuffix(friendly, "/v1/ws"): "bad-address: the server answered 404: there is no socket",
		friendly + "?realm=mars":               "bad-address: the server answered 404: there is no realm",
		friendly + "#top":                      "bad-address: cannot connect",
		closed:                                 "bad-address: the server answered 403: the origin",
		socket(site, "/v1/ws"):                 "bad-address: the server answered 403: the origin",
		socket(site, "/"):                      "bad-address: the server answered 200",
		socket(site, "/down"):                  "still trying",
		socket(balancer, "/down"):              "still trying",
	}

	page, err := os.ReadFile("test/address.html")
	check(t, err)
	behind, err := url.Parse("http" + strings.TrimSuffix(strings.TrimPrefix(closed, "ws"), "/v1/ws"))
	check(t, err)
	reports := make(chan map[string]string, 1)
	routes.Handle("/src/", http.FileServerFS(js.Files))
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })
	routes.HandleFunc("/down", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	// This proxy rewrites Host, so the gateway behind it does not know the page for its own.
	routes.Handle("/v1/ws", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(behind) }})
	routes.HandleFunc("GET /cases", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(cases) })
	routes.HandleFunc("POST /cases", func(_ http.ResponseWriter, r *http.Request) {
		var outcomes map[string]string
		if json.NewDecoder(r.Body).Decode(&outcomes) == nil {
			select {
			case reports <- outcomes:
			default: // The page has run twice.
			}
		}
	})

	// A container has no room for the sandbox, and the page is our own.
	testenv.Start(t, exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
		"--disable-background-networking", "--remote-debugging-port=0", "--user-data-dir="+t.TempDir(), site.URL))
	select {
	case outcomes := <-reports:
		for address, want := range cases {
			if !strings.HasPrefix(outcomes[address], want) {
				t.Errorf("%s: got %q, want %q", address, outcomes[address], want)
			}
		}
	case <-time.After(2 * time.Minute):
		t.Fatal("the page did not report")
	}
}
