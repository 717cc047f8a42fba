package client_test

import (
	"context"
	"fmt"
	"log"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

// Against `gateway --dev`, a guest queues for a duel and accepts the match.
func Example() {
	ctx := context.Background()
	var c *client.Client
	c, err := client.New(client.Options{
		URL:  "ws://127.0.0.1:8080/v1/ws",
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
		log.Fatal(err)
	}
	go c.Run(ctx) //nolint:errcheck // the Error handler and the requests report why it stopped

	if err := c.JoinQueue(ctx, "duel"); err != nil {
		log.Fatal(err)
	}
	state, err := c.Wait(ctx, func(s client.State) bool { return s.Game != nil })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("playing", state.Game.ID)
	if err := c.Bye(ctx); err != nil {
		log.Fatal(err)
	}
}
