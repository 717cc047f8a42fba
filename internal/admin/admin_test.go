package admin

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/gateway"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/lobbytest"
	"github.com/foyer/foyer/internal/redistest"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

const (
	key       = "a-test-admin-key-of-at-least-32-bytes"
	annRating = "/v1/players/ann/ratings/duel"
)

func realms(t *testing.T, redisURL string) httpapi.Realms {
	c := game.DefaultConfig()
	c.ReadyCheck, c.Modes = 0, []game.Mode{game.NewMode("duel", 2, 1)}
	c.Attributes = map[string]game.Attribute{"avoid": {Type: matchmaker.List}}
	return lobbytest.Realms(t, redisURL, c, "eu", "us")
}

type caller struct {
	t                  *testing.T
	url, authorization string
}

func serve(t *testing.T, o Options) caller {
	o.Logger = slog.New(slog.DiscardHandler)
	server := httptest.NewServer(New(o))
	t.Cleanup(server.Close)
	return caller{t, server.URL, "Bearer " + key}
}

func (c caller) expect(method, path, body string, status int, want string) http.Header {
	c.t.Helper()
	request, err := http.NewRequest(method, c.url+path, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header.Set("Authorization", c.authorization)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	got, _ := io.ReadAll(response.Body)
	isProblem := response.Header.Get("Content-Type") == "application/problem+json"
	if response.StatusCode != status || !strings.Contains(string(got), want) || isProblem != (status >= 400) {
		c.t.Errorf("%s %s %.50s: got %d %.300s, want %d with %s", method, path, body, response.StatusCode, got, status, want)
	}
	return response.Header
}

func TestHealthAndMetricsNeedNoKey(t *testing.T) {
	ready := serve(t, Options{Ready: func() error { return nil }})
	unready := serve(t, Options{Ready: func() error { return errors.New("no Redis") }})
	ready.authorization, unready.authorization = "", ""
	ready.expect("GET", "/readyz", "", 200, "ready")
	ready.expect("HEAD", "/readyz", "", 200, "")
	ready.expect("GET", "/metrics", "", 200, "go_goroutines")
	ready.expect("GET", annRating, "", 404, `"code":"not-found"`)
	unready.expect("GET", "/healthz", "", 200, "alive")
	unready.expect("GET", "/readyz", "", 503, "no Redis")
}

func TestTheAPINeedsTheKey(t *testing.T) {
	served := realms(t, redistest.Embedded(t))
	on, off := serve(t, Options{Realms: served, Keys: []string{"an older key", key}}), serve(t, Options{Realms: served})
	for _, wrong := range []string{"", "Bearer", "Bearer " + key[1:], "Bearer " + key + "x", "Basic " + key, key} {
		on.authorization, off.authorization = wrong, wrong
		on.expect("GET", annRating, "", 401, `"code":"unauthorized"`)
		on.expect("PUT", annRating, `{"rating":1}`, 401, `"code":"unauthorized"`)
		on.expect("POST", "/v1/matches/m/finish", "", 401, `"code":"unauthorized"`)
		off.expect("GET", annRating, "", 404, "no adminKey")
	}
	on.authorization = "bearer " + key
	on.expect("GET", annRating, "", 200, `"rating":1000`)
}

func TestRatings(t *testing.T) {
	redistest.Each(t, func(t *testing.T, redisURL string) {
		served := realms(t, redisURL)
		api := serve(t, Options{Realms: served, Keys: []string{"an older key", key}})
		const full = `{"rating":-12.5,"deviation":0.001,"volatility":0.06,"games":3}`
		api.expect("PUT", annRating, full, 200, full)
		api.expect("GET", annRating+"?realm=us", "", 200, `"rating":1000`)
		for body, cause := range map[string]string{
			``:                             "rating is required",
			`{"rating":null}`:              "rating is required",
			`{"rating":"1"}`:               "rating: expected a finite number",
			`{"rating":1e999}`:             "rating: expected a finite number",
			`{"rating":NaN}`:               "not valid JSON",
			`{"rating":1} {}`:              "not valid JSON",
			`[1]`:                          "must be a JSON object",
			`{"rating":1,"deviation":0}`:   "deviation must be a positive number",
			`{"rating":1,"volatility":-1}`: "volatility must be a positive number",
			`{"rating":1,"games":-1}`:      "games must not be negative",
			`{"rating":1,"games":1.5}`:     "games: expected a whole number",
			strings.Repeat(" ", 64<<10+1):  "larger than 65536 bytes",
		} {
			api.expect("PUT", annRating, body, 400, cause)
		}
		api.expect("GET", annRating+"?realm=eu", "", 200, full)
		api.expect("PUT", annRating, `{"rating":0,"later":true}`, 200, `{"rating":0,`)
		api.expect("GET", annRating+"?realm=mars", "", 404, `"code":"not-found"`)
		api.expect("GET", "/v1/players/ann/ratings/chess", "", 404, `"code":"unknown-mode"`)
		if allow := api.expect("DELETE", annRating, "", 405, "bad-request")["Allow"]; strings.Join(allow, " ") != "GET PUT" {
			t.Errorf("Allow: %v", allow)
		}

		for i, id := range []string{"a/b", "a%2Fb", "100%", "a b+c?#", "auth0|7", "é{x}:"} {
			api.expect("PUT", "/v1/players/"+url.PathEscape(id)+"/ratings/duel", `{"rating":`+strconv.Itoa(i)+`}`, 200, "")
			if got, err := served[0].Lobby.Rating(t.Context(), id, "duel"); err != nil || got.Rating != float64(i) {
				t.Errorf("%q has %+v, %v", id, got, err)
			}
		}
	})
}

func TestAnOutageSaysTryAgain(t *testing.T) {
	proxy := redistest.NewProxy(t, redistest.Embedded(t))
	api := serve(t, Options{Realms: realms(t, proxy.URL()), Keys: []string{"an older key", key}})
	proxy.Cut()
	defer proxy.Restore()
	if header := api.expect("GET", annRating, "", 503, `"code":"unavailable"`); header.Get("Retry-After") != "1" {
		t.Errorf("headers: %v", header)
	}
}

func TestFinish(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	served := realms(t, redistest.Embedded(t))
	public := httptest.NewServer(gateway.New(gateway.Options{Realms: served, Access: config.Default().Access}))
	defer public.Close()
	var player *client.Client
	for _, id := range []string{"ann", "bob"} {
		token := func(context.Context) (string, error) { return id, nil }
		var err error
		if player, err = client.New(client.Options{URL: "ws://" + public.Listener.Addr().String() + "/v1/ws", Token: token}); err != nil {
			t.Fatal(err)
		}
		lobbytest.Go(t, player.Run)
		if err := player.JoinQueue(ctx, "duel"); err != nil {
			t.Fatal(err)
		}
	}
	state, err := player.Wait(ctx, func(s client.State) bool { return s.Game != nil })
	if err != nil {
		t.Fatal(err)
	}

	api, path := serve(t, Options{Realms: served, Keys: []string{"an older key", key}}), "/v1/matches/"+state.Game.ID+"/finish"
	for _, bad := range []string{`{"ranks":[0]}`, `{"ranks":[null,1]}`, `{"ranks":[0.5,1]}`, `{"ranks":"0,1"}`, `{`} {
		api.expect("POST", path, bad, 400, `"code":"bad-request"`)
	}
	api.expect("POST", "/v1/matches/unknown/finish", "", 404, `"code":"not-found"`)
	api.expect("POST", path+"?realm=us", "", 404, `"code":"not-found"`)
	for range 2 {
		api.expect("POST", path, `{"ranks":[1,0]}`, 200, `{"ranks":[1,0]}`)
	}
	api.expect("POST", path, `{"ranks":[0,1]}`, 409, `"code":"conflict"`)
	api.expect("POST", path, "", 409, `"code":"conflict"`)
	if _, err := player.Wait(ctx, func(s client.State) bool { return s.Game == nil }); err != nil {
		t.Errorf("the game did not end: %v", err)
	}
}
