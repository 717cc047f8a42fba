package kv

import (
	"context"
	_ "embed" // the script
	"errors"
	"fmt"
	"slices"
)

//go:embed commit.lua
var commitSource string

var commitScript = newScript(commitSource)

// ErrFenced means that a lease is no longer held, so nothing more is changed under it.
var ErrFenced = errors.New("the lease was lost")

// Apply applies the commits whose checks hold, in order, and reports which those were. One that
// checks a record which an earlier one writes does not apply.
//
// Unless fence is the zero Lease, it must still be held, or the error is [ErrFenced] and nothing
// has applied since it was lost. After any error it is unknown which of the commits applied.
func (s *Store) Apply(ctx context.Context, fence Lease, commits ...*Commit) ([]bool, error) {
	return s.apply(fence, commits, func(keys []string, args []any) ([]int64, error) {
		return s.run(ctx, commitScript, keys, args...).Int64Slice()
	})
}

// trip calls commit.lua, and returns the numbers of the checks that failed.
type trip func(keys []string, args []any) ([]int64, error)

// apply merges the commits into as few batches as hold them, which is mostly one. That spares Redis most
// of the work of telling them apart. If a check of such a batch fails, its other commits are sent again,
// each as a batch of its own. So no commit is sent more than twice, however busy its neighbours' records are.
func (s *Store) apply(fence Lease, commits []*Commit, send trip) ([]bool, error) {
	if fence == (Lease{}) {
		fence = sharedLease(commits)
	}
	a := &application{store: s, fence: fence, send: send, stale: map[check]bool{}, applied: make(map[*Commit]bool, len(commits))}
	for rest := commits; len(rest) > 0; {
		merged := newBatch(s.keys, fence, rest)
		for ; len(rest) > 0 && merged.hasRoomFor(rest[0]); rest = rest[1:] {
			merged.add(rest[0], a.stale)
		}
		if err := a.try(merged); err != nil {
			return nil, err
		}
		if len(merged.commits) < 2 || a.applied[merged.commits[0]] {
			continue
		}
		apart := make([]*batch, len(merged.commits))
		for i, c := range merged.commits {
			apart[i] = newBatch(s.keys, fence, merged.commits[i:i+1])
			apart[i].add(c, a.stale)
		}
		if err := a.try(apart...); err != nil {
			return nil, err
		}
	}
	applied := make([]bool, len(commits))
	for i, c := range commits {
		applied[i] = a.applied[c]
	}
	return applied, nil
}

// application is a call of [Store.Apply] under way.
type application struct {
	store   *Store
	fence   Lease
	send    trip
	stale   map[check]bool // the checks that have failed
	applied map[*Commit]bool
}

// try sends batches in as few trips as hold them, and notes what came of them.
func (a *application) try(batches ...*batch) error {
	publish, _ := a.store.pubsub()
	k := a.store.keys
	for batches = slices.DeleteFunc(batches, func(b *batch) bool { return b.commits == nil }); len(batches) > 0; {
		keys, args := []string{k.heads(), k.journal(), k.pulse()}, []any{publish}
		var checks []check
		var unchecked []string
		n := 0
		for ; n < len(batches) && (n == 0 || len(checks)+len(unchecked)+len(args)+batches[n].words()+spareWords <= MaxArgs); n++ {
			checks = append(checks, batches[n].checks...)
			unchecked, args = batches[n].appendTo(unchecked, args)
		}
		keys = slices.Grow(keys, len(checks)+len(unchecked))
		for _, c := range checks {
			keys = append(keys, c.key)
		}
		failed, err := a.send(append(keys, unchecked...), args)
		if err != nil {
			return fmt.Errorf("commit: %w", err)
		}
		for _, number := range failed {
			a.stale[checks[number-1]] = true
		}
		if a.fence != (Lease{}) && a.stale[a.fence.check(k)] {
			return fmt.Errorf("commit under %s: %w", a.fence.name, ErrFenced)
		}
		last := int64(0) // the number of the last check of the batches so far
		for _, b := range batches[:n] {
			first := last + 1
			last += int64(len(b.checks))
			holds := !slices.ContainsFunc(failed, func(number int64) bool { return first <= number && number <= last })
			for _, c := range b.commits {
				a.applied[c] = holds
			}
		}
		batches = batches[n:]
	}
	return nil
}
