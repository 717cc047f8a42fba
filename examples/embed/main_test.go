package main

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestTwoPlayersRace(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	address, printed := listener.Addr().String(), make(lines, 8)

	var running errgroup.Group
	t.Cleanup(func() { check(running.Wait()) })
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	running.Go(func() error { return run(ctx, listener, "", printed) })

	options := client.Options{URL: "ws://" + address + "/ws", MinBackoff: 10 * time.Millisecond}
	nameless, err := client.New(options)
	check(err)
	if err := nameless.Run(ctx); !errors.Is(err, protocol.Unauthorized) {
		t.Fatalf("a player without a name got %v", err)
	}

	var players []*client.Client
	for _, options.Name = range []string{"Ann", "Bob"} {
		player, err := client.New(options)
		check(err)
		running.Go(func() error { return player.Run(ctx) })
		check(player.JoinQueue(ctx, "duel"))
		players = append(players, player)
	}
	for _, player := range players {
		state, err := player.Wait(ctx, func(s client.State) bool { return s.Match != nil })
		check(err)
		check(player.Accept(ctx, state.Match.ID))
	}

	state, err := players[1].Wait(ctx, func(s client.State) bool { return s.Game != nil })
	check(err)
	var payload struct{ Claim, Key string }
	check(json.Unmarshal(state.Game.Data, &payload))
	for _, claim := range []struct {
		key    string
		status int
	}{{"guess", http.StatusNotFound}, {payload.Key, http.StatusOK}} {
		response, err := http.PostForm("http://"+address+payload.Claim, url.Values{"key": {claim.key}})
		check(err)
		check(response.Body.Close())
		if response.StatusCode != claim.status {
			t.Fatalf("the claim with key %q got %s", claim.key, response.Status)
		}
	}

	_, err = players[0].Wait(ctx, func(s client.State) bool { return s.Match == nil && s.Game == nil })
	check(err)
	for line := ""; line != "Bob wins\n"; {
		select {
		case line = <-printed:
		case <-ctx.Done():
			t.Fatalf("the finish hook did not name Bob; the last line was %q", line)
		}
	}
}
