package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

// keys builds every Redis key and channel of a realm. They share one hash tag,
// so that a commit stays atomic on Redis Cluster. The tag comes first, so no
// name can move a key to another slot.
type keys struct{ prefix string }

func keysOf(realm string) keys { return keys{prefix: "foyer:{" + realm + "}:"} }

func (k keys) record(name string) string  { return k.prefix + "r:" + name }
func (k keys) index(name string) string   { return k.prefix + "i:" + name }
func (k keys) lease(name string) string   { return k.prefix + "l:" + name }
func (k keys) channel(name string) string { return k.prefix + "c:" + name }

// heads is a hash of each channel's last message number.
func (k keys) heads() string { return k.prefix + "heads" }

// pulse is a hash of when deadlines were last claimed, and when the last
// silence ended.
func (k keys) pulse() string { return k.prefix + "pulse" }

// Contents names what a realm holds.
type Contents struct{ Records, Indexes, Leases, Channels []string }

// List walks the whole database in pages. It is for audits and exports, never
// for a request. A name may come twice.
func (s *Store) List(ctx context.Context) (Contents, error) {
	var node redis.Cmdable = s.redis
	if cluster, ok := s.redis.(*redis.ClusterClient); ok {
		master, err := cluster.MasterForKey(ctx, s.keys.prefix)
		if err != nil {
			return Contents{}, fmt.Errorf("find the realm's shard: %w", err)
		}
		node = master
	}
	var all Contents
	kinds := map[string]*[]string{s.keys.record(""): &all.Records, s.keys.index(""): &all.Indexes, s.keys.lease(""): &all.Leases}
	scan := node.Scan(ctx, 0, s.keys.prefix+"*", pageSize).Iterator()
	for scan.Next(ctx) {
		for prefix, names := range kinds {
			if name, ok := strings.CutPrefix(scan.Val(), prefix); ok {
				*names = append(*names, name)
			}
		}
	}
	if err := scan.Err(); err != nil {
		return Contents{}, fmt.Errorf("list keys: %w", err)
	}
	channels, err := s.redis.HKeys(ctx, s.keys.heads()).Result()
	if err != nil {
		return Contents{}, fmt.Errorf("list channels: %w", err)
	}
	for _, channel := range channels {
		all.Channels = append(all.Channels, strings.TrimPrefix(channel, s.keys.channel("")))
	}
	return all, nil
}
