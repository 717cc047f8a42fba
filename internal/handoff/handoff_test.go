package handoff

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/signing"
	"github.com/foyer/foyer/internal/tokens"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

const (
	secret    = "whsec_YS10ZXN0LXdlYmhvb2sta2V5LW9mLTMyLWJ5dGVzISE="
	matchJSON = `{"id":"m1","realm":"main","mode":"duel","teams":[]}`
)

var (
	keys          = signing.Ring{Configured: []string{"a signing key"}}
	match         = game.Match{ID: "m1", Realm: "main", Mode: "duel", Teams: []game.Team{}}
	matchToken, _ = tokens.Match(keys, "main", "m1")
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// install returns the hooks of a config file.
func install(t *testing.T, format string, args ...any) (hooks lobby.Hooks, err error) {
	t.Helper()
	c, err := config.Load(writeFile(t, fmt.Sprintf(format, args...)))
	must(t, err)
	err = Install(&hooks, c.Handoff, keys, nil)
	return hooks, err
}

// backend returns the keys of a webhook that gives this answer, and its signed
// calls as "id body".
func backend(t *testing.T, status int, answer string) (section string, calls chan string) {
	t.Helper()
	verifier, err := standard.NewWebhook(secret)
	must(t, err)
	calls = make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if err := verifier.Verify(body, r.Header); err != nil {
			t.Error(err)
		}
		calls <- r.Header.Get("webhook-id") + " " + string(body)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf("webhook: %q, secret: %s", server.URL, secret), calls
}

func TestStartWebhook(t *testing.T) {
	for answer, want := range map[string]string{
		`{"data":{"map":"x"},"players":{"ann":1},"later":true}`: `{"map":"x"} 1 <nil>`,
		"\n":                  "  <nil>",
		"hidden":              "must be empty or JSON",
		"{\"data\":\"\xff\"}": "not valid UTF-8",
	} {
		section, calls := backend(t, 200, answer)
		hooks, err := install(t, "start: {%s}", section)
		must(t, err)
		start, err := hooks.OnStart(t.Context(), match)
		if got := fmt.Sprintf("%s %s %v", start.Data, start.Players["ann"], err); !strings.Contains(got, want) || strings.Contains(got, "hidden") {
			t.Errorf("the answer %q gives %q, want %q", answer, got, want)
		}
		if got := <-calls; got != `start_m1 {"type":"match.start","match":`+matchJSON+`,"matchToken":"`+matchToken+`"}` {
			t.Errorf("the backend got %s", got)
		}
	}
}

func TestSelectingBusyServersWithoutALimitStartsWithAWarning(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	var log strings.Builder
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	hooks, err := install(t, `
start: &busy {agones: {endpoint: "http://127.0.0.1:1", selectors: [{gameServerState: %s}]}}
modes: [{id: duel, teams: 2, teamSize: 1, start: *busy}]`, "Allocated")
	must(t, err)
	const warning = `level=WARN msg="start.agones.selectors[0] takes Allocated servers`
	if hooks.OnStart == nil || strings.Count(log.String(), warning) != 2 || strings.Count(log.String(), "mode=duel") != 1 {
		t.Errorf("want a start hook, and a warning each for the usual one and the mode's; the log has %q", &log)
	}
}

func TestAnAnswerThatGivesPlayersNothingIsLoggedOnce(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	for answer, want := range map[string]int{`{"server":"hidden"}`: 1, `{"data":1,"more":2}`: 0, `{"data":null}`: 0, `{}`: 0, ``: 0} {
		var log strings.Builder
		slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
		section, _ := backend(t, 200, answer)
		hooks, err := install(t, "start: {%s}", section)
		must(t, err)
		for range 2 {
			_, err = hooks.OnStart(t.Context(), match)
			must(t, err)
		}
		if strings.Count(log.String(), "has neither") != want || strings.Contains(log.String(), "hidden") {
			t.Errorf("the answer %s logs %q", answer, &log)
		}
	}
}

func TestAModeHasItsOwnHook(t *testing.T) {
	usual, _ := backend(t, 200, `{"data":1}`)
	own, _ := backend(t, 200, `{"data":2}`)
	for top, fallback := range map[string]string{usual: "1", "": ""} {
		hooks, err := install(t, "start: {%s}\nmodes: [{id: plain}, {id: own, start: {%s}}, {id: none, start: {}}]", top, own)
		must(t, err)
		for mode, want := range map[string]string{"": fallback, "plain": fallback, "own": "2", "none": ""} {
			if start, err := hooks.OnStart(t.Context(), game.Match{ID: "m1", Mode: mode}); err != nil || string(start.Data) != want {
				t.Errorf("mode %q: got %s, %v; want %s", mode, start.Data, err, want)
			}
		}
	}
}

func TestOnlyTheHooksAskedForAreSet(t *testing.T) {
	section, _ := backend(t, 200, "")
	for file, want := range map[string]string{
		"modes: [{id: a, start: {}}]":                    "false true false false",
		"start: {" + section + "}":                       "true true false false",
		"events: {" + section + "}":                      "false true true true",
		"events: {types: match.finish, " + section + "}": "false true false true",
	} {
		h, err := install(t, "%s", file)
		must(t, err)
		if got := fmt.Sprint(h.OnStart != nil, h.JoinToken != nil, h.OnCancel != nil, h.OnFinish != nil); got != want {
			t.Errorf("%s: start, join token, cancel and finish are %s, want %s", file, got, want)
		}
	}
}

func TestEachEventHasItsOwnStableID(t *testing.T) {
	section, calls := backend(t, 204, "")
	hooks, err := install(t, "events: {%s}", section)
	must(t, err)
	for range 2 {
		must(t, hooks.OnCancel(t.Context(), match))
		must(t, hooks.OnFinish(t.Context(), game.Result{Match: match, Ending: game.EndedByTimeout}))
		must(t, hooks.OnFinish(t.Context(), game.Result{Match: match, Ending: game.EndedByBackend, Outcome: game.Outcome{Ranks: []int{1, 0}}}))
		for _, want := range []string{
			`cancel_m1 {"type":"match.cancel","match":` + matchJSON + `}`,
			`finish_m1_timeout {"type":"match.finish","match":` + matchJSON + `,"ending":"timeout"}`,
			`finish_m1_finished {"type":"match.finish","match":` + matchJSON + `,"ending":"finished","ranks":[1,0]}`,
		} {
			if got := <-calls; got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestARefusedEventStaysWithTheLobby(t *testing.T) {
	section, _ := backend(t, 401, "")
	hooks, err := install(t, "events: {%s}", section)
	must(t, err)
	if hooks.OnCancel(t.Context(), match) == nil || hooks.OnFinish(t.Context(), game.Result{Match: match}) == nil {
		t.Error("a refused event counts as delivered")
	}
}

func TestAnAnswersRegionCountsOnlyAsText(t *testing.T) {
	for answer, want := range map[string]string{`{"data":1,"region":"paris"}`: "paris", `{"data":1,"region":{"id":7}}`: ""} {
		if start, err := parseStart([]byte(answer)); err != nil || start.Region != want || string(start.Data) != "1" {
			t.Errorf("%s: got %+v, %v", answer, start, err)
		}
	}
}
