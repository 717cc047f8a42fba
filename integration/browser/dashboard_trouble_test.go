package browser

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/sqltest"
	"github.com/foyer/foyer/pkg/game"
)

// A proxy makes the trouble here, so that all of it shows at once. Other tests check that the gateway reports it.
func TestDashboardInTrouble(t *testing.T) {
	t.Parallel()
	const desk = "a-key-for-the-helpdesk-of-32-bytes-or-more"
	browser := startBrowser(t)
	d := dashDeploy(t, redistest.Embedded(t), `
history: {url: "`+sqltest.SQLite(t)+`"}
readyCheck: 0s
adminKeys: [{name: desk, key: `+desk+`, scopes: [read, support]}]
attributes: {clan: {type: text}}
modes: [{id: duel, teams: 2, teamSize: 1}]`)
	d.queue("duel", "bob", "Bob", nil)
	d.awaitGame(d.queue("duel", "ann", "Ann", nil))
	d.call("PUT", "players/ann/attributes", map[string]string{"clan": dashText}, nil)

	banning, failBan := make(chan struct{}), make(chan struct{})
	gateway := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: d.gateway.Admin()})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/v1/status":
			var all struct{ Realms []game.Status }
			d.call("GET", "status", nil, &all)
			status := &all.Realms[0]
			status.Redis.Full, status.Redis.Refusal, status.History.LagMs = true, dashText, 61_000
			_ = json.NewEncoder(w).Encode(map[string]any{"realms": all.Realms, "down": []string{"first"}})
		case r.URL.Path == "/v1/players/ann/ban":
			close(banning)
			select {
			case <-failBan:
			case <-t.Context().Done():
			}
			fallthrough
		case strings.HasSuffix(r.URL.Path, "/history"):
			http.Error(w, `{"detail":"it is away"}`, http.StatusServiceUnavailable)
		default:
			gateway.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)

	t.Log("each trouble is named, and the rest of a page works without the history")
	p := open(browser, t, proxy.URL+"/dashboard/#key="+desk+"&player=ann", "status of 503")
	for _, warning := range []string{"Redis did not answer for first", "Redis is full", "refuses to write, so nothing can change: " + dashText, "over a minute behind"} {
		p.see("#warnings", warning)
	}
	p.see("main", "The gateway answers 503: it is away.")
	p.see(".page", dashText)
	p.dashLook("trouble")

	t.Log("a ban that fails late leaves the next player's dialog alone")
	p.click("Ban Ann")
	p.fill("reason", "first\r")
	dashReceive(t, banning)
	p.click("Cancel")
	p.dashFollow("nav", "Games")
	p.dashFollow("#games", "Bob")
	p.click("Ban Bob")
	p.fill("reason", "second")
	close(failBan)
	p.see("#notice", "Ban Ann failed.")
	p.dashConfirm("The player is banned.")
	if ban := d.player("bob").Ban; ban == nil || ban.Reason != "second" {
		t.Errorf("Bob's ban is %+v", ban)
	}

	t.Log("the helpdesk cannot void a game")
	d.queue("duel", "cy", "Cy", nil)
	match := d.awaitGame(d.queue("duel", "di", "Di", nil))
	p.dashFollow("nav", "Games")
	p.dashFollow("#games", match.ID[:8])
	p.click("Void match " + match.ID[:8])
	p.see("#notice", "it lacks the scope matches.")
}
