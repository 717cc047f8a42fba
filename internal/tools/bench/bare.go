package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"sync"

	"github.com/google/uuid"
	"github.com/gorilla/websocket"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/program"
	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/pkg/store"
)

// bare is what the servers that Foyer is measured beside have in common: plain gorilla/websocket,
// and a Redis client.
type bare struct {
	Redis string `arg:""`

	redis redis.UniversalClient
}

// request has the fields of any that the load sends.
type request struct{ Type, ID, Code, Text, Data, To, Mode string }

// member is a connection.
type member struct {
	id    string // as long as a guest's
	room  string
	table *table

	mu sync.Mutex
	ws *websocket.Conn
}

func (m *member) send(frame string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = m.ws.WriteMessage(websocket.TextMessage, []byte(frame)) // The connection's reader gets the same error.
}

func (b *bare) connect() (err error) {
	b.redis, err = store.Dial(b.Redis)
	return err
}

// serve adds sockets and metrics to routes, and runs them beside the tasks on one port.
func (b *bare) serve(ctx context.Context, routes *http.ServeMux, handle func(context.Context, *member, request), tasks ...program.Task) error {
	port, err := program.Listen("the port", proc.AnyPort)
	if err != nil {
		return err
	}
	routes.Handle("/metrics", promhttp.Handler())
	routes.HandleFunc("/v1/ws", func(w http.ResponseWriter, r *http.Request) {
		ws, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer ws.Close()
		m := &member{id: "guest:" + uuid.NewString(), ws: ws}
		for {
			var r request
			_, frame, err := ws.ReadMessage()
			if err != nil {
				return
			}
			_ = json.Unmarshal(frame, &r) // A hello's data is no text, and is not needed.
			switch r.Type {
			case "bye":
				return
			case "hello":
				m.send(fmt.Sprintf(`{"type":"welcome","playerId":%q,"modes":[{"id":"instant","teams":2,"teamSize":1},{"id":"teams","teams":2,"teamSize":5}]}`, m.id))
				m.send(`{"type":"ok"}`)
			default:
				handle(ctx, m, r)
			}
		}
	})
	fmt.Printf("\"gateway started\" listen=%s admin=%[1]s\n", port.Addr())
	return program.Run(ctx, append(tasks, port.Serve(routes, slog.Default()))...)
}
