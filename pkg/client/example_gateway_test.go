package client_test

import (
	"context"
	"net/http/httptest"
	"sync"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/embedded"
	"github.com/foyer/foyer/internal/gateway"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/store"
)

// startGateway runs a whole deployment for the example, which has no test to hold a rig.
func startGateway() (url string, stop func()) {
	server := must(embedded.Start())
	options := lobby.Options{Redis: must(store.Dial(server.URL())), Config: game.DefaultConfig()}
	options.Config.Modes = []game.Mode{game.NewMode("solo", 1, 1)}
	options.Hooks.Admit = func(context.Context, lobby.Hello) (lobby.Identity, error) { return lobby.Guest(), nil }
	foyer, matcher := must(lobby.New(options)), must(lobby.NewMatcher(options))
	sockets := gateway.New(gateway.Options{Realms: httpapi.Realms{{Name: "main", Lobby: foyer}}, Access: config.Default().Access})

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, run := range []func(context.Context) error{foyer.Run, matcher.Run, sockets.Run} {
		running.Go(func() { _ = run(ctx) })
	}
	<-foyer.Started()
	port := httptest.NewServer(sockets)
	return "ws://" + port.Listener.Addr().String() + "/v1/ws", func() {
		cancel()
		running.Wait()
		port.Close()
		_ = options.Redis.Close()
		server.Close()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
