package admin

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/sqltest"
	"github.com/foyer/foyer/internal/testkit/testenv"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

func startWithHistory(t *testing.T) rig {
	realm := sqltest.Realm(t, redistest.Embedded(t), lobby.Options{Realm: "eu", Config: rules()}, sqltest.History(t, sqltest.SQLite(t)))
	return serveBoth(t, httpapi.Realms{realm}, key)
}

func typesOf(events []game.Event) (types []game.EventType) {
	for _, e := range events {
		types = append(types, e.Type)
	}
	return types
}

func TestTheJournalIsPaged(t *testing.T) {
	t.Parallel()
	r := start(t, redistest.Embedded(t))
	id, _ := r.duel("ann", "bob")
	r.expect("POST", "/v1/matches/"+id+"/finish", `{"ranks":[0,1],"leavers":["bob"]}`, 200, "")
	var events []game.Event
	page := read[game.EventPage](r.caller, "GET", "/v1/events?limit=3", "")
	for ; len(page.Items) > 0; page = read[game.EventPage](r.caller, "GET", "/v1/events?limit=3&cursor="+page.Next, "") {
		events = append(events, page.Items...)
	}
	if got := fmt.Sprint(slices.Sorted(slices.Values(typesOf(events)))); got != "[match.finish match.offer match.start player.lock ticket.create ticket.create ticket.end ticket.end]" {
		t.Errorf("got %s", got)
	}
	r.expect("PUT", "/v1/players/ann/mute", `{}`, 200, "")
	r.expect("GET", "/v1/events?cursor="+page.Next, "", 200, `"type":"player.mute","realm":"eu","players":["ann"],"actor":"admin"`)
	if got := typesOf(read[game.EventPage](r.caller, "GET", "/v1/events?type=player.mute,match.start", "").Items); fmt.Sprint(got) != "[match.start player.mute]" {
		t.Errorf("got %s", got)
	}
	r.expect("GET", "/v1/events?realm=us", "", 200, `"items":[]`)
	for query, want := range map[string]string{"cursor=abc": "cursor", "limit=1001": "limit must be from 1 to 1000", "type=match.end": `there is no \"match.end\"`, "after=1": "after"} {
		r.expect("GET", "/v1/events?"+query, "", 400, want)
	}
}

func TestRequestsToAHistoryThatIsDownAreLoggedOnce(t *testing.T) {
	t.Parallel()
	realms, db := start(t, redistest.Embedded(t)).realms, sqltest.History(t, sqltest.SQLite(t))
	realms = httpapi.Realms{{Name: "eu", Lobby: realms[0].Lobby, History: db.Realm("eu")}}
	_ = db.Close()
	var log strings.Builder
	api := New(Options{Realms: realms, Keys: []string{key}, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	for range 3 {
		request, answer := httptest.NewRequest("GET", "/v1/players/ann/history", nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+key)
		api.ServeHTTP(answer, request)
		if answer.Code != http.StatusServiceUnavailable {
			t.Errorf("got %d %s", answer.Code, answer.Body)
		}
	}
	if strings.Count(log.String(), "database is closed") != 1 {
		t.Errorf("the log has:\n%s", &log)
	}
}

func TestWithoutAHistoryTheJournalIsExported(t *testing.T) {
	t.Parallel()
	r := start(t, redistest.Embedded(t))
	_, ann := r.duel("ann", "bob")
	r.expect("GET", "/v1/players/ann/history", "", 404, "history.url")
	if _, err := ann.GetGames(r.context(), 1); !errors.Is(err, protocol.NoHistory) {
		t.Errorf("her games: %v", err)
	}
	if export := r.expect("GET", "/v1/players/ann/export", "", 200, `"type":"match.start"`); strings.Contains(string(export.body), `"bob"`) {
		t.Errorf("the export names another player: %s", export.body)
	}
}

func TestAPlayerIsLookedUpExportedAndErased(t *testing.T) {
	t.Parallel()
	const name = `<ann>/"'=1+1`
	r, path := startWithHistory(t), "/v1/players/"+url.PathEscape(name)
	bob, ann := r.queue("bob"), r.connect(name, `{"type":"queue/join","mode":"duel"}`)
	id := r.await(bob, playing).Game.ID
	r.expect("POST", "/v1/matches/"+id+"/finish", `{"ranks":[0,1]}`, 200, "")
	r.expect("POST", "/v1/leaderboards/duel/seasons/1/close", "", 200, "")
	type export struct {
		Player    game.PlayerRecords
		Standings []game.FinalStanding
		Events    []game.Event
	}
	var all export
	testenv.Eventually(t, waitTimeout, func() error {
		if all = read[export](r.caller, "GET", path+"/export", ""); len(all.Standings) == 0 {
			return errors.New("the history has no standing")
		}
		return nil
	})
	if all.Player.ID != name || len(all.Player.Pools["duel"].Seasons) != 1 || len(all.Events) != 5 || slices.Contains(all.Events[0].Players, "bob") {
		t.Errorf("the export: %+v", all)
	}
	first := read[game.Page[game.Event]](r.caller, "GET", path+"/history?limit=1&type=match.finish,ticket.create", "")
	second := read[game.Page[game.Event]](r.caller, "GET", path+"/history?limit=1&type=match.finish,ticket.create&cursor="+first.Next, "")
	if got := fmt.Sprint(typesOf(append(first.Items, second.Items...))); got != "[match.finish ticket.create]" || second.Next != "" {
		t.Errorf("got %s, and the cursor %q", got, second.Next)
	}
	r.expect("GET", path+"/history?cursor=x", "", 400, "cursor must be")
	r.expect("GET", "/v1/status", "", 200, `"history":{"database":"sqlite:`)

	r.expect("DELETE", path+"?dryRun=true", "", 400, "dryRun")
	r.expect("DELETE", path, "", 204, "")
	r.awaitClose(ann, protocol.CloseKicked)
	r.expect("DELETE", path, "", 204, "")
	if all = read[export](r.caller, "GET", path+"/export", ""); len(all.Player.Pools)+len(all.Standings)+len(all.Events) > 0 {
		t.Errorf("still held: %+v", all)
	}
	past, err := bob.GetGames(r.context(), 5)
	if err != nil || len(past.Games) != 1 || past.Games[0].Rating == nil || strings.Contains(fmt.Sprint(past), name) {
		t.Errorf("bob's games: %+v, %v", past, err)
	}
}
