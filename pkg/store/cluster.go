package store

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/pkg/internal/kv"
)

// slotMapAge is how old a slot map may get. A dead master sends no MOVED,
// so only a reload finds its successor.
const slotMapAge = 500 * time.Millisecond

func newClusterClient(o *redis.ClusterOptions) *redis.ClusterClient {
	o.ClusterStateReloadInterval = slotMapAge
	o.DisableRoutingPolicies = true // every request stays within one slot
	c := redis.NewClusterClient(o)
	c.AddHook(clusterHook{client: c, timeout: max(o.ReadTimeout, kv.Timeout)})
	return c
}

// clusterHook makes requests wait for a moving slot. It also gives all the
// attempts of a request one timeout, where go-redis gives each its own.
type clusterHook struct {
	client  *redis.ClusterClient
	timeout time.Duration
}

func (clusterHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (h clusterHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		ctx, cancel := context.WithTimeout(ctx, h.timeout)
		defer cancel()
		return kv.FollowSlot(ctx, h.client, func() error { return next(ctx, cmd) })
	}
}

func (h clusterHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		ctx, cancel := context.WithTimeout(ctx, h.timeout)
		defer cancel()
		return next(ctx, cmds)
	}
}
