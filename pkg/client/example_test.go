package client_test

import (
	"context"
	"fmt"
	"log"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

// A guest queues, accepts the match, and is in a game.
func Example() {
	url, stop := startGateway() // such as ws://127.0.0.1:8080/v1/ws
	defer stop()

	ctx := context.Background()
	var c *client.Client
	c, err := client.New(client.Options{
		URL:  url,
		Name: "Ann",
		On: client.Handlers{
			Found: func(m protocol.Match) {
				if err := c.Accept(ctx, m.ID); err != nil {
					log.Print(err)
				}
			},
			Error: func(err error) { log.Print(err) },
		},
	})
	if err != nil {
		panic(err)
	}
	go c.Run(ctx) //nolint:errcheck // the Error handler and the requests report why it stopped

	if err := c.JoinQueue(ctx, "solo"); err != nil {
		panic(err)
	}
	state, err := c.Wait(ctx, func(s client.State) bool { return s.Game != nil })
	if err != nil {
		panic(err)
	}
	fmt.Println("playing", state.Game.Mode, "as", state.Game.Teams[0].Players[0].Data.Name)
	if err := c.Bye(ctx); err != nil {
		panic(err)
	}
	// Output: playing solo as Ann
}
