package store

import (
	"context"
	"net"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// sentinelClient remembers which master the sentinels named last, which
// go-redis keeps to itself.
type sentinelClient struct {
	*redis.Client
	master atomic.Value // a string
}

func newSentinelClient(o *redis.FailoverOptions) *sentinelClient {
	c := &sentinelClient{Client: redis.NewFailoverClient(o)}
	c.master.Store("")
	c.AddHook(masterNote{&c.master})
	return c
}

// MasterAddress is how a realm learns that it has a new master.
func (c *sentinelClient) MasterAddress() string {
	address, _ := c.master.Load().(string)
	return address
}

// masterNote stores the far end of each new connection. A failover closes the
// pooled connections, so the next command brings the note up to date.
type masterNote struct{ address *atomic.Value }

func (n masterNote) DialHook(next redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := next(ctx, network, address)
		if err == nil {
			n.address.Store(conn.RemoteAddr().String())
		}
		return conn, err
	}
}

func (masterNote) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (masterNote) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
