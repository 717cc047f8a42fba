package webhook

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
)

var keys = []string{"a-test-webhook-key-of-32-bytes!!", "the-key-that-came-before-that-one"}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
func drop(http.ResponseWriter, *http.Request)     { panic(http.ErrAbortHandler) }

// backend checks that each request is signed with both keys, and gives these answers in turn.
func backend(t *testing.T, answers ...http.HandlerFunc) *Client {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var want []string
		for _, key := range keys {
			mac := hmac.New(sha256.New, []byte(key))
			fmt.Fprintf(mac, "event_1.%s.%s", r.Header.Get("webhook-timestamp"), body)
			want = append(want, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		}
		if r.Header.Get("webhook-signature") != strings.Join(want, " ") || r.Header.Get("webhook-id") != "event_1" || string(body) != `["news"]` {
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
	var secrets []string
	for _, key := range keys {
		secrets = append(secrets, "whsec_"+base64.StdEncoding.EncodeToString([]byte(key)))
	}
	client, err := New(strings.Replace(server.URL, "//", "//hidden:hidden@", 1)+"/hidden?key=hidden", secrets, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func post(ctx context.Context, c *Client) ([]byte, error) {
	return c.Post(ctx, "event_1", []string{"news"})
}

func TestPost(t *testing.T) {
	t.Parallel()
	good := answer(200, "fine")
	for name, c := range map[string]struct {
		answers       []http.HandlerFunc
		want, wantErr string
		timeout       time.Duration // of one attempt, if the case waits for it
	}{
		"an answer":       {answers: []http.HandlerFunc{good}, want: "fine"},
		"empty":           {answers: []http.HandlerFunc{answer(204, "")}},
		"5xx is retried":  {answers: []http.HandlerFunc{answer(503, ""), answer(500, ""), good}, want: "fine"},
		"so is a timeout": {answers: []http.HandlerFunc{hang, good}, want: "fine", timeout: 3 * time.Second},
		"retries end":     {answers: []http.HandlerFunc{drop, drop, drop}, wantErr: "attempt 3 of 3"},
		"4xx is final":    {answers: []http.HandlerFunc{answer(409, "hidden")}, wantErr: "answered 409 Conflict"},
		"redirect":        {answers: []http.HandlerFunc{answer(307, "")}, wantErr: "redirects are not followed"},
		"too large":       {answers: []http.HandlerFunc{answer(200, strings.Repeat(" ", maxAnswerBytes+1))}, wantErr: "larger than"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := backend(t, c.answers...)
			if c.timeout > 0 {
				client.caller.client.Timeout = c.timeout
			}
			got, err := post(t.Context(), client)
			if string(got) != c.want {
				t.Errorf("got the answer %s, want %s", got, c.want)
			}
			if text := fmt.Sprint(err); (err == nil) != (c.wantErr == "") || !strings.Contains(text, c.wantErr) || strings.Contains(text, "hidden") {
				t.Errorf("got error %v, want %q and no secret", err, c.wantErr)
			}
		})
	}
}

func TestARefusalKeepsItsBody(t *testing.T) {
	_, err := post(t.Context(), backend(t, answer(403, "why")))
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Status != 403 || string(refusal.Body) != "why" {
		t.Errorf("got %#v", err)
	}
}

func TestPostStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client := backend(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		hang(w, r)
	})
	if _, err := post(ctx, client); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
