package main

import (
	"context"
	"math/rand/v2"

	"github.com/redis/go-redis/v9"
)

// filler stands for any record or event.
var filler = make([]byte, 1<<20)

// batch is what the floor writes in one pipeline, in as few commands as can hold it, and
// what it does afterwards.
type batch struct {
	sets           map[string]any
	deletes        []string
	adds           map[string][]redis.Z // by index
	removes        map[string][]any
	journalledSize int
	afterwards     []func()
}

func newBatch() *batch {
	return &batch{sets: map[string]any{}, adds: map[string][]redis.Z{}, removes: map[string][]any{}}
}

// set writes a record of some size, and lists it in the indexes.
func (b *batch) set(key string, size int, indexes ...string) {
	b.sets[key] = filler[:size]
	for _, index := range indexes {
		b.adds[index] = append(b.adds[index], redis.Z{Score: float64(rand.Int32()), Member: key})
	}
}

func (b *batch) remove(key string, indexes ...string) {
	b.deletes = append(b.deletes, key)
	for _, index := range indexes {
		b.removes[index] = append(b.removes[index], key)
	}
}

func (b *batch) journal(size int) { b.journalledSize += size }

func (b *batch) then(do func()) { b.afterwards = append(b.afterwards, do) }

func (b *batch) tell(frame string, to ...*member) {
	b.then(func() {
		for _, m := range to {
			m.send(frame)
		}
	})
}

func (b *batch) send(ctx context.Context, client redis.UniversalClient) error {
	if len(b.sets) == 0 {
		return nil
	}
	pipe := client.Pipeline()
	pipe.MSet(ctx, b.sets)
	for index, members := range b.adds {
		pipe.ZAdd(ctx, index, members...)
	}
	if b.deletes != nil {
		pipe.Del(ctx, b.deletes...)
	}
	for index, members := range b.removes {
		pipe.ZRem(ctx, index, members...)
	}
	if b.journalledSize > 0 {
		events := filler[:min(b.journalledSize, len(filler))]
		pipe.XAdd(ctx, &redis.XAddArgs{Stream: "journal", MaxLen: 5000, Approx: true, Values: []any{"events", events}})
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return err
	}
	for _, do := range b.afterwards {
		do()
	}
	return nil
}
