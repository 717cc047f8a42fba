package kv

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// slotPatience is how long a request waits for a slot that is on the move.
	slotPatience = time.Second
	slotPause    = 25 * time.Millisecond
)

// Shard returns the address of the master that holds the realm, once it has
// answered. After a failover or a moved slot it may lag by a second.
func (s *Store) Shard(ctx context.Context) (string, error) {
	node, err := s.master(ctx)
	if err != nil {
		return "", err
	}
	if err := node.Ping(ctx).Err(); err != nil {
		return "", fmt.Errorf("reach the realm's shard: %w", err)
	}
	return addressOf(node), nil
}

// master returns a client of the one node that holds the realm.
func (s *Store) master(ctx context.Context) (redis.UniversalClient, error) {
	cluster, ok := s.redis.(*redis.ClusterClient)
	if !ok {
		return s.redis, nil
	}
	master, err := cluster.MasterForKey(ctx, s.keys.prefix)
	if err != nil {
		return nil, fmt.Errorf("find the realm's shard: %w", err)
	}
	return master, nil
}

func addressOf(node redis.UniversalClient) string {
	switch node := node.(type) {
	case interface{ MasterAddress() string }:
		return node.MasterAddress()
	case *redis.Client:
		return node.Options().Addr
	}
	return ""
}

// sharded reports whether the realm is on Redis Cluster.
func (s *Store) sharded() bool {
	_, ok := s.redis.(*redis.ClusterClient)
	return ok
}

// pubsub returns the commands that send and hear a channel's messages. The
// sharded ones keep a realm's traffic off the other shards.
func (s *Store) pubsub() (publish, subscribe string) {
	if s.sharded() {
		return "SPUBLISH", "SSUBSCRIBE"
	}
	return "PUBLISH", "SUBSCRIBE"
}

// FollowSlot repeats a request while Redis Cluster turns it away because its
// slot is moving or has moved. Such a request has not run, so a repeat is safe.
func FollowSlot(ctx context.Context, client redis.UniversalClient, request func() error) error {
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
