package kv

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

// replicaTimeout is how long replicas get to confirm. It stays below Timeout.
const replicaTimeout = time.Second

var countWaitScript = newScript("return redis.call('HINCRBY', KEYS[1], 'waits', 1)")

// ApplyReplicated is [Store.Apply], but fails unless so many replicas then hold all
// that the commits wrote or checked. The commits may have applied all the same.
func (s *Store) ApplyReplicated(ctx context.Context, replicas int, fence Lease, commits ...*Commit) ([]bool, error) {
	return s.apply(fence, commits, func(keys []string, args []any) (failed []int64, err error) {
		keys, args = s.pack(keys, args)
		var write, wait *redis.Cmd
		err = FollowSlot(ctx, s.redis, func() error {
			node, err := s.master(ctx)
			if err != nil {
				return err
			}
			// WAIT vouches only for its own connection's writes. A commit that repeats an
			// earlier one writes nothing, so the pipeline makes a write of its own.
			pipe := node.Pipeline()
			answer := s.eval(ctx, pipe, "eval", commitScript.fallback.source, keys, args)
			countKeys, countArgs := s.pack([]string{s.keys.pulse()}, nil)
			write = s.eval(ctx, pipe, "eval", countWaitScript.fallback.source, countKeys, countArgs)
			wait = pipe.Do(ctx, "wait", replicas, replicaTimeout.Milliseconds())
			_, _ = pipe.Exec(ctx) // each reply has its own error
			failed, err = answer.Int64Slice()
			return err
		})
		if err != nil {
			return nil, err
		}
		if err := write.Err(); err != nil {
			return nil, fmt.Errorf("wait for replicas: %w", err)
		}
		if confirmed, err := wait.Int(); err != nil || confirmed < replicas {
			return nil, errors.Join(fmt.Errorf("%d of %d replicas confirmed the commit within %v", confirmed, replicas, replicaTimeout), err)
		}
		return failed, nil
	})
}
