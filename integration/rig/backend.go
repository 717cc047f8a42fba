package rig

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/foyer/foyer/pkg/game"
)

// Seat is what the [Backend] gives each player as their game's data.
type Seat struct {
	Match  string `json:"match"`
	Player string `json:"player"`
}

// Backend is a studio's end of the start webhook. A call that is not signed
// with its secret fails the test.
type Backend struct {
	url, secret string

	mu      sync.Mutex
	started []game.Match
}

func startBackend(t *testing.T) *Backend {
	t.Helper()
	b := &Backend{secret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text()))}
	webhook, err := standardwebhooks.NewWebhook(b.secret)
	Must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // The gateway died as it called.
		}
		var call struct {
			Type  string     `json:"type"`
			Match game.Match `json:"match"`
		}
		if err = webhook.Verify(body, r.Header); err == nil {
			err = json.Unmarshal(body, &call)
		}
		if err != nil {
			t.Errorf("the backend refuses %s: %v", body, err)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		if call.Type == "match.start" {
			_ = json.NewEncoder(w).Encode(map[string]any{"players": b.start(call.Match)})
		}
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	return b
}

func (b *Backend) start(match game.Match) map[string]Seat {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.started = append(b.started, match)
	seats := map[string]Seat{}
	for _, team := range match.Teams {
		for _, player := range team.Players {
			seats[player.ID] = Seat{Match: match.ID, Player: player.ID}
		}
	}
	return seats
}

// Started returns the match of every start call so far, repeats included.
func (b *Backend) Started() []game.Match {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.started)
}
