package kv

import (
	"context"
	_ "embed" // the script
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

//go:embed lease.lua
var leaseSource string

var leaseScript = newScript(leaseSource)

// Lease is one term of holding a name. Commits that are fenced by it stop
// applying when the term ends, whether or not the holder has noticed.
type Lease struct{ name, token string }

// NewLease returns a term that begins when [Store.Hold] first wins it.
func NewLease(name string) Lease { return Lease{name: name, token: string(appendVersion(nil))} }

// check holds while the term lasts. A token is as long as a version.
func (l Lease) check(k keys) check { return check{k.lease(l.name), l.token} }

// Grant starts a term of a lease when the commit applies. It ends any earlier
// term, and lasts until it is revoked.
func (c *Commit) Grant(name string) Lease {
	lease := NewLease(name)
	c.set(c.keys.lease(name), []byte(lease.token))
	return lease
}

// Revoke ends a lease, whoever holds it.
func (c *Commit) Revoke(name string) { c.set(c.keys.lease(name), nil) }

// acquireScript is a script so that it works on a full Redis.
var acquireScript = newScript("return redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2], 'NX')")

// Acquire takes a free lease for ttl. It reports false if someone holds it.
func (s *Store) Acquire(ctx context.Context, name string, ttl time.Duration) (Lease, bool, error) {
	lease := NewLease(name)
	err := s.run(ctx, acquireScript, []string{s.keys.lease(name)}, lease.token, ttl.Milliseconds()).Err()
	if errors.Is(err, redis.Nil) {
		return Lease{}, false, nil
	}
	if err != nil {
		return Lease{}, false, fmt.Errorf("acquire lease %s: %w", name, err)
	}
	return lease, true, nil
}

// Renew makes a lease last ttl from now, or returns [ErrFenced].
func (s *Store) Renew(ctx context.Context, lease Lease, ttl time.Duration) error {
	c := s.NewCommit()
	c.commands = [][]any{{"PEXPIRE", s.keys.lease(lease.name), ttl.Milliseconds()}}
	_, err := s.Apply(ctx, lease, c)
	return err
}

// Release ends a lease early, or returns [ErrFenced].
func (s *Store) Release(ctx context.Context, lease Lease) error {
	c := s.NewCommit()
	c.Revoke(lease.name)
	_, err := s.Apply(ctx, lease, c)
	return err
}

// CheckLease makes the commit depend on a lease being held. So one call of [Store.Apply] can
// carry the commits of many leases, with one lease for each commit. If they all have the
// same, it is checked once, as the call's fence.
func (c *Commit) CheckLease(lease Lease) { c.lease = lease }

// sharedLease returns the lease that every commit checks, or else the zero Lease.
func sharedLease(commits []*Commit) Lease {
	if len(commits) == 0 || slices.ContainsFunc(commits, func(c *Commit) bool { return c.lease != commits[0].lease }) {
		return Lease{}
	}
	return commits[0].lease
}

// Hold ends the leases in release, and then makes those in hold last ttl from now. It reports
// which of those are held: all but the ones whose name another term has. So a term that has run
// out goes on if nobody has taken its place, and a call is safe to repeat. It takes one round
// trip for each thousand leases.
func (s *Store) Hold(ctx context.Context, ttl time.Duration, hold, release []Lease) (held []bool, err error) {
	toEnd := len(release)
	for page := range slices.Chunk(slices.Concat(release, hold), pageSize) {
		ending := min(toEnd, len(page))
		toEnd -= ending
		keys, args := make([]string, len(page)), []any{ttl.Milliseconds(), ending}
		for i, lease := range page {
			keys[i], args = s.keys.lease(lease.name), append(args, lease.token)
		}
		answers, err := s.run(ctx, leaseScript, keys, args...).Text()
		if err != nil {
			return nil, fmt.Errorf("hold leases: %w", err)
		}
		for _, answer := range answers {
			held = append(held, answer == 'y')
		}
	}
	return held, nil
}
