package admin

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/sqltest"
	"github.com/foyer/foyer/internal/testkit/testenv"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestTheDashboardsFilesNeedNoKeyAndStayOffThePublicPort(t *testing.T) {
	api := start(t, redistest.Embedded(t))
	stranger := api.with("Authorization", "")
	page := stranger.expect("GET", "/dashboard/", "", 200, "<title>Foyer dashboard</title>")
	if policy := page.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") {
		t.Errorf("the page's policy is %q", policy)
	}
	stranger.expect("GET", "/dashboard/main.js", "", 200, "import ")
	stranger.expect("GET", "/ui/dom.js", "", 200, "export function render")
	if to := stranger.expect("GET", "/dashboard?realm=us", "", 302, "").Get("Location"); to != "dashboard/?realm=us" {
		t.Errorf("without its slash, the address leads to %q", to)
	}
	api.public.expect("GET", "/dashboard/", "", 404, "no route")
}

func TestAKeyIsToldItsNameAndScopes(t *testing.T) {
	r := start(t, redistest.Embedded(t))
	r.expect("GET", "/v1/key", "", 200, `{"name":"admin","scopes":["read","support","matches","operate"]}`)
	wall := config.NamedKey{Name: "wall", Key: config.Secrets{key}, Scopes: []config.Scope{config.ScopeRead}}
	serve(t, Options{Realms: r.realms, NamedKeys: []config.NamedKey{wall}}).expect("GET", "/v1/key", "", 200, `{"name":"wall","scopes":["read"]}`)
}

// signIn returns a connected player with a name.
func (r rig) signIn(id, name string) *client.Client {
	r.t.Helper()
	player := r.player(id)
	if err := player.UpdatePlayer(r.context(), protocol.PlayerUpdate{Data: &protocol.PlayerData{Name: name}}); err != nil {
		r.t.Fatal(err)
	}
	return player
}

func TestThePastIsSearchedChartedAndErased(t *testing.T) {
	t.Parallel()
	r := startWithHistory(t)
	r.signIn("cy", "Élan the Third")
	r.expect("POST", "/v1/tickets", `{"mode":"duel","players":[{"id":"ann","data":{"name":"<ÉLAN>"}}]}`, 200, "")
	id := r.await(r.queue("bob"), playing).Game.ID
	r.expect("GET", "/v1/matches/"+id+"/history", "", 200, `"items":[]`)
	r.expect("POST", "/v1/matches/"+id+"/finish", `{"ranks":[0,1]}`, 200, "")
	r.expect("POST", "/v1/matches/"+id+"/revert", "", 200, "")
	r.expect("GET", "/v1/players/ann/export", "", 200, "") // it waits for the history

	if got := typesOf(read[game.Page[game.Event]](r.caller, "GET", "/v1/matches/"+id+"/history", "").Items); fmt.Sprint(got) != "[match.revert match.finish]" {
		t.Errorf("the match has %v", got)
	}
	r.expect("GET", "/v1/waits", "", 200, `"groups":[{"name":"duel","total":{"matched":2,"unmatched":0,`)
	r.expect("GET", "/v1/waits?mode=gone", "", 200, `"groups":[]`)
	r.expect("GET", "/v1/waits?from=1000&to=2000", "", 200, `"groups":[]`)
	find := "/v1/players?name=" + url.QueryEscape(" élan")
	if got := read[search](r.caller, "GET", find, "").Items; len(got) != 2 || got[0].ID != "cy" || !got[0].Connected || got[1].ID != "ann" || got[1].PlayedAt == 0 {
		t.Errorf("found %+v", got)
	}
	r.expect("DELETE", "/v1/players/ann", "", 204, "")
	if got := read[search](r.caller, "GET", find, "").Items; len(got) != 1 {
		t.Errorf("after an erasure, found %+v", got)
	}
	for path, want := range map[string]string{
		"waits?by=team": "by must be", "waits?from=today": "whole number", "waits?from=1": "366 days", "waits?from=9&to=9": "in that order",
		"waits?span=1h": "no parameter", "players": "name is required", "players?name=a&cursor=x": "cursor must be", "players?name=a&id=b": "no parameter",
	} {
		r.expect("GET", "/v1/"+path, "", 400, want)
	}
}

func TestWithoutAHistoryOnlyTheConnectedAreFound(t *testing.T) {
	t.Parallel()
	r := start(t, redistest.Embedded(t))
	for i := range enoughFound + 2 {
		r.connect(fmt.Sprint("p", i), fmt.Sprintf(`{"type":"player/update","data":{"name":"Twin %d."}}`, i))
	}
	testenv.Eventually(t, waitTimeout, func() error {
		if all := read[search](r.caller, "GET", "/v1/players?name=twin", ""); len(all.Items) != enoughFound || !all.Partial {
			return fmt.Errorf("found %+v", all)
		}
		return nil
	})
	r.expect("GET", "/v1/players?name=N+7.", "", 200, `{"items":[{"id":"p7","data":{"name":"Twin 7."},"connected":true}]}`)
	r.expect("GET", "/v1/players?name=twin&realm=us", "", 200, `{"items":[]}`)
	r.expect("GET", "/v1/waits", "", 404, `"code":"no-history"`)
	r.expect("GET", "/v1/matches/m/history", "", 404, `"code":"no-history"`)
}

func TestTheConnectedAreFoundWhileTheHistoryIsDown(t *testing.T) {
	t.Parallel()
	r, db := start(t, redistest.Embedded(t)), sqltest.History(t, sqltest.SQLite(t))
	r.signIn("ann", "Ann")
	_ = db.Close()
	api := serve(t, Options{Realms: httpapi.Realms{{Name: "eu", Lobby: r.realms[0].Lobby, History: db.Realm("eu")}}, Keys: []string{key}})
	api.expect("GET", "/v1/players?name=ann", "", 200, `"connected":true}],"partial":true`)
	api.expect("GET", "/v1/players?name=bob", "", 503, "unavailable")
	api.expect("GET", "/v1/waits", "", 503, "unavailable")
}
