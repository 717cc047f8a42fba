package handoff

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/pkg/game"
)

const (
	key      = "a-test-webhook-key-of-32-bytes!!"
	wantBody = `{"type":"match.start","match":{"id":"m1","realm":"main","mode":"duel","teams":[]}}`
)

var match = game.Match{ID: "m1", Realm: "main", Mode: "duel", Teams: []game.Team{}}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
func drop(http.ResponseWriter, *http.Request)     { panic(http.ErrAbortHandler) }

// backend checks each request's signature, and gives these answers in turn.
func backend(t *testing.T, answers ...http.HandlerFunc) *Webhook {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mac := hmac.New(sha256.New, []byte(key))
		fmt.Fprintf(mac, "%s.%s.%s", r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp"), body)
		if r.Header.Get("webhook-signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) ||
			r.Header.Get("webhook-id") != "start_m1" || string(body) != wantBody {
			t.Errorf("the backend got %v %s", r.Header, body)
		}
		answers[min(int(calls.Add(1)), len(answers))-1](w, r)
	}))
	t.Cleanup(func() {
		server.Close()
		if int(calls.Load()) != len(answers) {
			t.Errorf("the backend was called %d times, want %d", calls.Load(), len(answers))
		}
	})
	webhook, err := NewWebhook(config.Start{
		Webhook:        strings.Replace(server.URL, "//", "//hidden:hidden@", 1) + "/hidden?key=hidden",
		Secret:         "whsec_" + base64.StdEncoding.EncodeToString([]byte(key)),
		AttemptTimeout: time.Second,
	})
	if err != nil {
		t.Fatal(err)
	}
	return webhook
}

func TestStart(t *testing.T) {
	good := answer(200, `{"data":{"map":"x"},"players":{"ann":1},"later":true}`)
	const payloads = `{"map":"x"} 1`
	for name, c := range map[string]struct {
		answers       []http.HandlerFunc
		want, wantErr string
	}{
		"payloads":        {answers: []http.HandlerFunc{good}, want: payloads},
		"empty":           {answers: []http.HandlerFunc{answer(204, "")}},
		"5xx is retried":  {answers: []http.HandlerFunc{answer(503, ""), answer(500, ""), good}, want: payloads},
		"so is a timeout": {answers: []http.HandlerFunc{hang, good}, want: payloads},
		"retries end":     {answers: []http.HandlerFunc{drop, drop, drop}, wantErr: "attempt 3 of 3"},
		"4xx is final":    {answers: []http.HandlerFunc{answer(409, "hidden")}, wantErr: "answered 409 Conflict"},
		"redirect":        {answers: []http.HandlerFunc{answer(307, "")}, wantErr: "redirects are not followed"},
		"not JSON":        {answers: []http.HandlerFunc{answer(200, "hidden")}, wantErr: "must be empty or JSON"},
		"not UTF-8":       {answers: []http.HandlerFunc{answer(200, "{\"data\":\"\xff\"}")}, wantErr: "not valid UTF-8"},
		"too large":       {answers: []http.HandlerFunc{answer(200, strings.Repeat(" ", game.MaxStartBytes+1))}, wantErr: "larger than"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			start, err := backend(t, c.answers...).Start(t.Context(), match)
			if got := strings.TrimSpace(fmt.Sprintf("%s %s", start.Data, start.Players["ann"])); got != c.want {
				t.Errorf("got payloads %s, want %s", got, c.want)
			}
			if text := fmt.Sprint(err); (err == nil) != (c.wantErr == "") || !strings.Contains(text, c.wantErr) || strings.Contains(text, "hidden") {
				t.Errorf("got error %v, want %q and no secret", err, c.wantErr)
			}
		})
	}
}

func TestStartStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	webhook := backend(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		hang(w, r)
	})
	if _, err := webhook.Start(ctx, match); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
