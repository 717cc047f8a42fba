package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// backend plays the games, and reports each until Foyer acknowledges it.
type backend struct {
	ctx          context.Context
	address, key string
	http         *http.Client
	keepResults  time.Duration // as in the config
	acknowledged atomic.Int64
	expired      atomic.Int64 // the answers that had to be read from the history
	running      sync.WaitGroup
	players      map[string]*bot // by id; fixed before play begins

	mu      sync.Mutex
	games   map[string]finish
	playing map[string]bool
}

// finish is the backend's report of one game.
type finish struct {
	sent    time.Time     // for the first time
	answers []game.Result // two if it was repeated on purpose
	refusal error         // the last, if no answer came after it
	reports *reports      // the players' own, which came first, or nil
}

// status is an answer other than 200.
type status int

func (s status) Error() string { return fmt.Sprint("HTTP ", int(s)) }

func newBackend(t *testing.T, address, key string, keepResults time.Duration) *backend {
	b := &backend{
		ctx: t.Context(), address: address, key: key, keepResults: keepResults,
		games: map[string]finish{}, playing: map[string]bool{}, players: map[string]*bot{},
		http: &http.Client{Timeout: 3 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 64}},
	}
	t.Cleanup(b.running.Wait)
	return b
}

func (b *backend) call(method, path, realm string, body, answer any) error {
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(b.ctx, method, "http://"+b.address+path+"?realm="+realm, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+b.key)
	response, err := b.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%w: %s", status(response.StatusCode), bytes.TrimSpace(text))
	}
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(text, answer)
}

// join records that a player has arrived at a game's server. The first arrival begins the
// game. A game whose finish Foyer did not recognize is played again if its players return,
// as they may after a failover.
func (b *backend) join(realm string, g *protocol.Game) {
	id := g.ID
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.playing[id] || b.games[id].answers != nil {
		return
	}
	b.playing[id] = true
	b.running.Go(func() {
		pause(b.ctx, 200*time.Millisecond+rand.N(400*time.Millisecond))
		b.note(id, func(f *finish) {
			if f.sent.IsZero() {
				f.sent = time.Now()
			}
		})
		if g.PlayerResults {
			b.hearPlayers(realm, g)
		}
		if b.report(realm, id, true) && rand.N(10) == 0 {
			b.report(realm, id, false)
		}
		b.note(id, func(*finish) { delete(b.playing, id) })
	})
}

// ranksOf returns how a game comes out.
func ranksOf(id string) []int {
	winner := int(id[0]) % 2
	return []int{winner, 1 - winner}
}

func (b *backend) report(realm, id string, first bool) (acknowledged bool) {
	for ; b.ctx.Err() == nil; pause(b.ctx, 200*time.Millisecond) {
		var result game.Result
		err := b.call("POST", "/v1/matches/"+id+"/finish", realm, game.Outcome{Ranks: ranksOf(id)}, &result)
		if b.mayHaveExpired(id, err) {
			if archived, found := b.expiredResult(realm, id); found {
				result, err = archived, nil
				b.expired.Add(1)
			}
		}
		if code, ok := errors.AsType[status](err); ok && code < 500 {
			b.note(id, func(f *finish) { f.refusal = err })
			return false
		}
		if err == nil {
			b.note(id, func(f *finish) { f.answers, f.refusal = append(slices.Clip(f.answers), result), nil })
			if first {
				b.acknowledged.Add(1)
			}
			return true
		}
	}
	return false
}

func (b *backend) note(id string, change func(*finish)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f := b.games[id]
	change(&f)
	b.games[id] = f
}

func (b *backend) idle() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.playing) == 0
}

func (b *backend) finishes() map[string]finish {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.games)
}

// pause waits for the length of a fault, a game or a bot's think time.
func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
