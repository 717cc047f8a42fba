package kv

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// once is a command that no client resends after a lost reply, whatever its
// options. A cluster client still follows MOVED and ASK for it.
type once struct{ *redis.Cmd }

func (once) NoRetry() bool { return true }

// sender is a client or a pipeline.
type sender interface {
	Process(context.Context, redis.Cmder) error
}

// sendOnce sends a command whose first key is args[key].
func sendOnce(ctx context.Context, to sender, key int8, args ...any) *redis.Cmd {
	cmd := redis.NewCmd(ctx, args...)
	cmd.SetFirstKeyPos(key)
	_ = to.Process(ctx, once{cmd}) // cmd holds the error
	return cmd
}

// script is Lua source and its hash.
type script struct{ source, hash string }

func newScript(source string) script { return script{source, redis.NewScript(source).Hash()} }

// run runs a script at most once. A new master knows no scripts, and gets the source.
func (s *Store) run(ctx context.Context, lua script, keys []string, args ...any) *redis.Cmd {
	reply := s.eval(ctx, s.redis, "evalsha", lua.hash, keys, args)
	if redis.HasErrorPrefix(reply.Err(), "NOSCRIPT") {
		return s.eval(ctx, s.redis, "eval", lua.source, keys, args)
	}
	return reply
}

func (s *Store) eval(ctx context.Context, to sender, command, body string, keys []string, args []any) *redis.Cmd {
	all := append(make([]any, 0, 4+len(keys)+len(args)), command, body, nil)
	for _, key := range keys {
		all = append(all, key)
	}
	if s.sharded() {
		// In a migrating slot Redis aborts a script that touches a key it has just
		// deleted, and keeps the writes so far. With one key that is always absent,
		// it refuses the script before its start instead.
		all = append(all, s.keys.absent())
	}
	all[2] = len(all) - 3
	return sendOnce(ctx, to, 3, append(all, args...)...)
}
