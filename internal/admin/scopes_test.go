package admin

import (
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/store"
)

// scopes returns the scopes that the file asks of an admin key for the operation.
func (op operation) scopes() (scopes []string) {
	if security := op.in(published).Operation.Security; security != nil {
		for _, requirement := range *security {
			scopes = append(scopes, requirement["adminKey"]...)
		}
	}
	return scopes
}

func TestEveryRouteNeedsTheScopeThatTheFileNames(t *testing.T) {
	o := Options{Realms: start(t, redistest.Embedded(t)).realms, Logger: slog.New(slog.DiscardHandler)}
	for _, scope := range config.Scopes() {
		only, without := "only-"+string(scope), "without-"+string(scope)
		others := slices.DeleteFunc(config.Scopes(), func(s config.Scope) bool { return s == scope })
		o.NamedKeys = append(o.NamedKeys,
			config.NamedKey{Name: only, Key: config.Secrets{only}, Scopes: []config.Scope{scope}},
			config.NamedKey{Name: without, Key: config.Secrets{without}, Scopes: others})
	}
	router := chi.NewRouter()
	Public(o)(router)
	api, public := serve(t, o), listen(t, publicPort, router)
	for _, op := range operations() {
		if len(op.schemes()) == 0 {
			continue
		}
		scopes := op.scopes()
		if len(scopes) != 1 {
			t.Errorf("%s has the scopes %q, want one", op, scopes)
			continue
		}
		scope, path := scopes[0], strings.NewReplacer("{", "", "}", "").Replace(op.path)
		if op.port == publicPort {
			public.as("only-"+scope).expect(op.method, path, "", 401, `"code":"unauthorized"`)
			continue
		}
		api.as("without-"+scope).expect(op.method, path, "", 403, "the key without-"+scope+" lacks the scope "+scope)
		// A key that gets past the guard is refused for the query, so nothing is changed.
		if strings.HasPrefix(path, "/debug/") {
			api.as("only-"+scope).expect(op.method, path+"?seconds=0", "", 400, "from 1 to 300")
		} else {
			api.as("only-"+scope).expect(op.method, path+"?realm=mars", "", 404, "no realm")
		}
	}
}

func TestASupportToolCannotRewriteRatingsAndTheJournalNamesIt(t *testing.T) {
	r := start(t, redistest.Embedded(t))
	api := serve(t, Options{Realms: r.realms, NamedKeys: []config.NamedKey{
		{Name: "helpdesk", Key: config.Secrets{"new", "old"}, Scopes: []config.Scope{config.ScopeRead, config.ScopeSupport}},
		{Name: "backend", Key: config.Secrets{"game"}, Scopes: []config.Scope{config.ScopeMatches}},
	}})
	id, _ := r.duel("ann", "bob")
	desk, backend, finish := api.as("old"), api.as("game"), "/v1/matches/"+id+"/finish"
	desk.expect("PUT", annRating, `{"rating":3000}`, 403, "matches")
	desk.expect("POST", finish, `{"ranks":[0,1]}`, 403, "matches")
	desk.expect("DELETE", "/v1/players/ann", "", 403, "operate")
	desk.expect("GET", annRating, "", 200, `"rating":1000`)

	desk.expect("PUT", "/v1/players/ann/mute", "{}", 200, "")
	backend.expect("POST", finish, `{"ranks":[0,1]}`, 200, `"changes"`)
	backend.expect("DELETE", "/v1/servers/any", "", 204, "")
	api.as("new").expect("GET", "/v1/events?type=player.mute", "", 200, `"actor":"helpdesk"`)
	api.as("new").expect("GET", "/v1/events?type=match.finish", "", 200, `"actor":"backend"`)
}

func TestTheJournalNamesTheKeyOfEachAct(t *testing.T) {
	t.Parallel()
	r := start(t, redistest.Embedded(t))
	tool := serve(t, Options{Realms: r.realms, NamedKeys: []config.NamedKey{{Name: "tool", Key: config.Secrets{key}, Scopes: config.Scopes()}}})
	match, _ := r.duel("ann", "bob")
	host := r.player("cy")
	if err := host.CreateRoom(r.context(), protocol.RoomCreate{Name: "den"}); err != nil {
		t.Fatal(err)
	}
	room := host.State().Room.ID
	for _, act := range []struct {
		method, path, body string
		status             int
		event, subject     string
	}{
		{"POST", "/v1/matches/" + match + "/finish", `{"ranks":[0,1],"leavers":["bob"]}`, 200, "player.lock", "bob " + match},
		{"POST", "/v1/matches/" + match + "/revert", "", 200, "match.revert", match},
		{"DELETE", "/v1/players/bob/lock", "", 204, "player.unlock", "bob"},
		{"PUT", annRating, `{"rating":1200}`, 200, "rating.change", "ann"},
		{"DELETE", "/v1/rooms/" + room, "", 204, "room.close", "cy " + room},
		{"PUT", "/v1/modes/duel/pause", "", 204, "mode.pause", "duel"},
		{"DELETE", "/v1/modes/duel/pause", "", 204, "mode.resume", "duel"},
		{"POST", "/v1/servers/eu-1/token", "{}", 200, "server.grant", "eu-1"},
		{"DELETE", "/v1/servers/eu-1/token", "", 204, "server.revoke", "eu-1"},
		{"POST", "/v1/announcements", `{"text":"hello"}`, 204, "realm.announce", "hello"},
		{"POST", "/v1/leaderboards/duel/seasons/1/close", "", 200, "season.close", "duel"},
		{"PUT", "/v1/players/di/attributes", `{"avoid":["ed"]}`, 200, "player.update", "di"},
		{"PUT", "/v1/players/di/ban", "{}", 200, "player.ban", "di"},
		{"DELETE", "/v1/players/di/ban", "", 204, "player.unban", "di"},
		{"DELETE", "/v1/players/ed", "", 204, "player.erase", ""},
	} {
		tool.expect(act.method, act.path, act.body, act.status, "")
		journal := string(tool.expect("GET", "/v1/events?type="+act.event, "", 200, `"actor":"tool"`).body)
		for name := range strings.FieldsSeq(act.subject) {
			if strings.Count(journal, `"actor"`) != 1 || !strings.Contains(journal, `"`+name+`"`) {
				t.Errorf("want one %s that names %s, got %s", act.event, name, journal)
			}
		}
	}
}

func TestTheJournalNamesWhoImportedRatings(t *testing.T) {
	t.Parallel()
	url := redistest.Embedded(t)
	r := start(t, url)
	client, err := store.Dial(url)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	ratings := []game.PlayerRating{{Player: "ann", Mode: "duel"}, {Player: "bob", Mode: "duel"}}
	err = lobby.ImportRatings(lobby.WithActor(r.context(), config.ActorFoyerctl), lobby.Options{Redis: client, Realm: "eu", Config: rules()}, ratings)
	if err != nil {
		t.Fatal(err)
	}
	events := read[game.EventPage](r.caller, "GET", "/v1/events?type=rating.import", "").Items
	if len(events) != 1 || events[0].Actor != "foyerctl" || events[0].Pool != "duel" || events[0].Count != 2 || len(events[0].Players) > 0 {
		t.Errorf("got %+v", events)
	}
}
