// Package lobbytest runs real lobbies for the tests of the code in front of them, such as
// sockets and the admin API.
package lobbytest

import (
	"context"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/store"
)

// Realms runs a lobby and a matcher for each name until cleanup. The lobbies
// take a hello's token for the player's id.
func Realms(t testing.TB, redisURL string, config game.Config, names ...string) httpapi.Realms {
	t.Helper()
	var realms httpapi.Realms
	for _, name := range names {
		realms = append(realms, Realm(t, redisURL, lobby.Options{Realm: name, Config: config}, func(*lobby.Lobby) {}))
	}
	return realms
}

// Realm is one of [Realms]. It calls prepare before the lobby runs.
func Realm(t testing.TB, redisURL string, options lobby.Options, prepare func(*lobby.Lobby)) httpapi.Realm {
	t.Helper()
	client, err := store.Dial(redisURL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	realm := httpapi.Realm{Name: options.Realm}
	options.Redis, options.Hooks.Admit = client, admit
	realm.Lobby, err = lobby.New(options)
	if err != nil {
		t.Fatal(err)
	}
	prepare(realm.Lobby)
	matcher, err := lobby.NewMatcher(options)
	if err != nil {
		t.Fatal(err)
	}
	Go(t, realm.Lobby.Run)
	Go(t, matcher.Run)
	select {
	case <-realm.Lobby.Started():
	case <-time.After(time.Minute):
		t.Fatalf("realm %s did not start: %v", realm.Name, realm.Lobby.Ready())
	}
	return realm
}

func admit(_ context.Context, hello lobby.Hello) (lobby.Identity, error) {
	return lobby.Identity{ID: hello.Token}, nil
}

// Go calls run until cleanup, or until stop is called, and then waits for it.
func Go(t testing.TB, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := run(ctx); err != nil {
			t.Errorf("run: %v", err)
		}
	}()
	stop = func() {
		cancel()
		<-done
	}
	t.Cleanup(stop)
	return stop
}
