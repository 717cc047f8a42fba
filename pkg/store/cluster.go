package store

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// slotMapAge is how old a slot map may get. A dead master sends no MOVED,
	// so only a reload finds its successor.
	slotMapAge = 500 * time.Millisecond
	// slotPatience is how long a request waits for a slot that is on the move.
	slotPatience = time.Second
	slotPause    = 25 * time.Millisecond
)

func newClusterClient(o *redis.ClusterOptions) *redis.ClusterClient {
	o.ClusterStateReloadInterval = slotMapAge
	o.DisableRoutingPolicies = true // every request stays within one slot
	c := redis.NewClusterClient(o)
	c.AddHook(clusterHook{client: c, timeout: max(o.ReadTimeout, ioTimeout)})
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
		return followSlot(ctx, h.client, func() error { return next(ctx, cmd) })
	}
}

func (h clusterHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		ctx, cancel := context.WithTimeout(ctx, h.timeout)
		defer cancel()
		return next(ctx, cmds)
	}
}

// followSlot repeats a request while Redis Cluster turns it away because its
// slot is moving or has moved. Such a request has not run, so a repeat is safe.
func followSlot(ctx context.Context, client redis.UniversalClient, request func() error) error {
	cluster, ok := client.(*redis.ClusterClient)
	for deadline := time.Now().Add(slotPatience); ; {
		err := request()
		if !ok || !turnedAway(err) || time.Now().After(deadline) {
			return err
		}
		cluster.ReloadState(ctx)
		select {
		case <-time.After(slotPause):
		case <-ctx.Done():
			return err
		}
	}
}

func turnedAway(err error) bool {
	return redis.HasErrorPrefix(err, "MOVED ") || redis.HasErrorPrefix(err, "ASK ") || redis.HasErrorPrefix(err, "TRYAGAIN")
}
