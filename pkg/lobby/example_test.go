package lobby_test

import (
	"context"
	"fmt"
	"sync"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// printer stands for a socket. It shows the answers, and leaves out the state.
type printer struct{}

func (printer) Send(frame []byte) {
	switch message, _ := protocol.DecodeMessage(frame); m := message.(type) {
	case *protocol.Welcome:
		fmt.Println("welcome,", m.PlayerID)
	case *protocol.OK, *protocol.Error:
		fmt.Println(string(frame))
	}
}

func (printer) Close(int, string) {}

func Example() {
	server, _ := miniredis.Run() // a deployment has a real Redis, from store.Dial
	defer server.Close()
	client := redis.NewClient(&redis.Options{Addr: server.Addr()})
	defer client.Close()

	foyer, err := lobby.New(lobby.Options{Redis: client, Config: game.DefaultConfig(), Hooks: lobby.Hooks{
		Admit: func(_ context.Context, hello lobby.Hello) (lobby.Identity, error) {
			return lobby.Identity{ID: hello.Name}, nil // a game checks hello.Token here
		},
	}})
	if err != nil {
		panic(err)
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	running.Go(func() { _ = foyer.Run(ctx) })
	<-foyer.Started()

	session := foyer.Connect(printer{}, "192.0.2.1")
	defer session.Disconnect()
	session.Handle([]byte(`{"type":"hello","protocol":1,"data":{"name":"ann"}}`))
	session.Handle([]byte(`{"type":"room/create","id":"1","name":"Den"}`))
	session.Handle([]byte(`{"type":"room/start","id":"2"}`))
	// Output:
	// welcome, ann
	// {"type":"ok","id":"1"}
	// {"type":"error","id":"2","code":"not-ready","message":"not every member is ready"}
}
