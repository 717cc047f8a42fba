package kv

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Contents names what a realm holds.
type Contents struct{ Records, Indexes, Leases, Channels []string }

// List walks the whole database in pages. It is for audits, never for a request.
// A name may come twice.
func (s *Store) List(ctx context.Context) (Contents, error) {
	var all Contents
	kinds := map[string]*[]string{s.keys.record(""): &all.Records, s.keys.index(""): &all.Indexes, s.keys.lease(""): &all.Leases}
	if err := s.walk(ctx, s.keys.prefix, func(key string) {
		for prefix, names := range kinds {
			if name, ok := strings.CutPrefix(key, prefix); ok {
				*names = append(*names, name)
			}
		}
	}); err != nil {
		return Contents{}, err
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

// Names returns the sorted names of the records that start with prefix, which has
// no wildcard in it. Like [Store.List], it walks the whole database.
func (s *Store) Names(ctx context.Context, prefix string) ([]string, error) {
	var names []string
	err := s.walk(ctx, s.keys.record(prefix), func(key string) { names = append(names, strings.TrimPrefix(key, s.keys.record(""))) })
	slices.Sort(names)
	return slices.Compact(names), err
}

func (s *Store) walk(ctx context.Context, prefix string, visit func(key string)) error {
	node, err := s.master(ctx)
	if err != nil {
		return err
	}
	scan := node.Scan(ctx, 0, prefix+"*", pageSize).Iterator()
	for key := range scan.Vals(ctx) {
		visit(key)
	}
	if err := scan.Err(); err != nil {
		return fmt.Errorf("list keys: %w", err)
	}
	return nil
}

// Probe names one thing: a member of an index, a lease, or a channel's numbering.
type Probe struct{ Index, Member, Lease, Channel string }

// Exist reports whether each thing exists.
func (s *Store) Exist(ctx context.Context, probes ...Probe) ([]bool, error) {
	pipe := s.redis.Pipeline()
	for _, p := range probes {
		switch {
		case p.Lease != "":
			pipe.Get(ctx, s.keys.lease(p.Lease))
		case p.Channel != "":
			pipe.HGet(ctx, s.keys.heads(), s.keys.channel(p.Channel))
		default:
			pipe.ZScore(ctx, s.keys.index(p.Index), p.Member)
		}
	}
	replies, _ := pipe.Exec(ctx) // each reply has its own error
	exist := make([]bool, len(replies))
	for i, reply := range replies {
		if exist[i] = reply.Err() == nil; !exist[i] && !errors.Is(reply.Err(), redis.Nil) {
			return nil, fmt.Errorf("probe: %w", reply.Err())
		}
	}
	return exist, nil
}
