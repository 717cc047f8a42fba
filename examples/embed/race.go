package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// race stands for a game's backend. Each player of a duel gets a secret key,
// and the first to claim the match with it wins.
type race struct {
	out io.Writer

	mu   sync.Mutex
	keys map[string][]string // of each team, by match id
	wins map[string]int      // by player id
}

func newRace(out io.Writer) *race {
	return &race{out: out, keys: map[string][]string{}, wins: map[string]int{}}
}

func (r *race) hooks() lobby.Hooks {
	return lobby.Hooks{Admit: admit, RatingOf: r.rating, OnStart: r.start, OnCancel: r.cancel, OnFinish: r.finish}
}

// admit is where a game checks hello.Token with its own accounts.
func admit(_ context.Context, hello lobby.Hello) (lobby.Identity, error) {
	if hello.Name == "" {
		return lobby.Identity{}, protocol.Unauthorized.Errorf("give a name to play")
	}
	return lobby.Guest(), nil
}

func (r *race) rating(_ context.Context, playerID, _ string) (float64, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return 1000 + 20*float64(r.wins[playerID]), nil
}

// start may be called again for one match, and then gives the same keys.
func (r *race) start(_ context.Context, match game.Match) (game.Start, error) {
	if match.RoomID != "" {
		return game.Start{}, errors.New("a race is played through the queue, not in a room")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.keys[match.ID] == nil {
		r.keys[match.ID] = []string{rand.Text(), rand.Text()}
	}
	start := game.Start{
		Data:    fmt.Appendf(nil, `{"claim":"/matches/%s/claim"}`, match.ID),
		Players: map[string]json.RawMessage{},
	}
	for i, team := range match.Teams {
		start.Players[team.Players[0].ID] = fmt.Appendf(nil, `{"key":"%s"}`, r.keys[match.ID][i])
	}
	return start, nil
}

func (r *race) cancel(_ context.Context, match game.Match) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.keys, match.ID)
	return nil
}

// finish may be called again too, and counts a win once.
func (r *race) finish(_ context.Context, result game.Result) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if team := slices.Index(result.Ranks, 0); team >= 0 && r.keys[result.Match.ID] != nil {
		winner := result.Match.Teams[team].Players[0]
		r.wins[winner.ID]++
		fmt.Fprintf(r.out, "%s wins\n", winner.Data.Name)
	}
	delete(r.keys, result.Match.ID)
	return nil
}

// claim ends a match in favour of the player whose key is in the form.
func (r *race) claim(foyer *lobby.Lobby) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		id, key := request.PathValue("id"), request.PostFormValue("key")
		r.mu.Lock()
		team := slices.Index(r.keys[id], key)
		r.mu.Unlock()
		if team < 0 {
			http.Error(w, "no match is running with this key", http.StatusNotFound)
			return
		}
		ranks := []int{1, 1}
		ranks[team] = 0
		if _, err := foyer.Finish(request.Context(), id, game.Outcome{Ranks: ranks}); err != nil {
			refusal, status := protocol.AsError(err), http.StatusConflict
			if refusal.Code.Temporary() {
				status = http.StatusServiceUnavailable
			}
			http.Error(w, refusal.Message, status)
		}
	}
}
