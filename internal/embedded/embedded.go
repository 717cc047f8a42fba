// Package embedded runs a Redis stand-in inside the process, so that Foyer can
// be tried and tested with nothing but Go installed. It keeps no data on disk.
package embedded

import (
	"context"
	"fmt"
	"time"

	"github.com/alicebob/miniredis/v2"
)

// expireEvery is how late a key may expire. Miniredis can also follow the
// clock by itself, but then it walks every TTL on every command.
const expireEvery = 100 * time.Millisecond

// Server is an in-memory Redis. It listens on loopback only, because it has no
// password and its Lua can read files.
type Server struct {
	redis *miniredis.Miniredis
	url   string
	stop  context.CancelFunc
	done  chan struct{}
}

// Start returns an empty server on a free port.
func Start() (*Server, error) {
	redis := miniredis.NewMiniRedis()
	if err := redis.StartAddr("127.0.0.1:0"); err != nil {
		return nil, fmt.Errorf("start embedded Redis: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{redis: redis, url: "redis://" + redis.Addr(), stop: stop, done: make(chan struct{})}
	go s.run(ctx, time.Now())
	return s, nil
}

// URL is the server's redis:// address.
func (s *Server) URL() string { return s.url }

// Close drops every connection and returns once the server has stopped. It is
// safe to repeat.
func (s *Server) Close() {
	s.stop()
	<-s.done
}

func (s *Server) run(ctx context.Context, last time.Time) {
	defer close(s.done)
	defer s.redis.Close()
	ticker := time.NewTicker(expireEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			// A busy process misses ticks, so time is measured and not counted.
			now := time.Now()
			s.redis.FastForward(now.Sub(last))
			last = now
		}
	}
}
