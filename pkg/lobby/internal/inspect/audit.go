// Package inspect answers an operator's questions about a realm: its status, an audit of
// its invariants, why a ticket waits, pages of its records, and its ratings. It needs no
// gateway, and reads in pages that do not stall Redis.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/format1"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

// Audit checks every invariant of a realm, changing nothing, and returns what is
// wrong. It can run beside a live cluster: it reads in pages, and reports only
// what it has seen in records that did not change meanwhile.
func Audit(ctx context.Context, r *realm.Realm) ([]string, error) {
	format, err := r.ReadFormat(ctx)
	if err != nil {
		return nil, err
	}
	all, err := r.Store.List(ctx)
	if err != nil {
		return nil, err
	}
	slices.Sort(all.Bodies)
	suspects, err := suspectsIn(ctx, r, all)
	if err != nil {
		return nil, err
	}
	var problems []string
	for _, key := range all.Records {
		if !record.Schema.Knows(key) && !declared(format, key) {
			problems = append(problems, fmt.Sprintf("%q: it is of an unknown kind", key))
		}
	}
	for keys := range slices.Chunk(slices.Collect(maps.Keys(suspects)), txn.MaxRound) {
		// A record that changes again and again while it is checked is passed over.
		for try := 0; try < txn.MaxConflicts && len(keys) > 0; try++ {
			var found []string
			found, keys, err = auditPage(ctx, r, keys, suspects, all.Bodies)
			if err != nil {
				return nil, err
			}
			problems = append(problems, found...)
		}
	}
	slices.Sort(problems)
	return slices.Compact(problems), nil
}

// declared reports whether a key is of a kind that another version of Foyer has used here.
func declared(format *record.Format, key string) bool {
	return format != nil && (slices.Contains(format.Kinds, txn.KindOf(key)) || !format.Current() && format1.IsReport(key))
}

// suspectsIn returns the keys to check, each with the indexes that it was seen in. Whatever
// an index, a lease or a channel points to is among them, even if it is absent. Kinds and
// indexes that only another version knows are not.
func suspectsIn(ctx context.Context, r *realm.Realm, all kv.Contents) (map[string][]string, error) {
	suspects := map[string][]string{}
	for _, key := range slices.Concat(all.Records, all.Bodies, all.Leases, all.Channels) {
		suspects[key] = nil
	}
	for _, index := range all.Indexes {
		if !record.KnowsIndex(index) {
			continue
		}
		err := r.Store.Scan(ctx, index, func(page []kv.Entry) error {
			for _, entry := range page {
				suspects[entry.Member] = append(suspects[entry.Member], index)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(suspects, func(key string, _ []string) bool { return !record.Schema.Knows(key) })
	return suspects, nil
}

// auditPage checks records, given the indexes they were seen in and the sorted names of
// the bodies that were seen. It also returns the keys of the records that changed under it.
func auditPage(ctx context.Context, r *realm.Realm, keys []string, seenIn map[string][]string, bodies []string) (problems, changed []string, err error) {
	before, err := r.Store.Read(ctx, keys...)
	if err != nil {
		return nil, nil, err
	}
	strays, err := strays(ctx, r, keys, before, seenIn, bodies)
	if err != nil {
		return nil, nil, err
	}
	found, moved := make([][]string, len(keys)), make([]bool, len(keys))
	jobs := make([]*realm.Job, len(keys))
	for i, key := range keys {
		jobs[i] = &realm.Job{Rule: func(tx *record.Tx) error {
			moved[i] = tx.Version(key) != before[i].Version
			found[i] = record.Violations(tx, key)
			return errReadOnly
		}}
	}
	outcomes, err := r.Runner.Round(ctx, txn.Fence{}, jobs)
	for i, outcome := range outcomes {
		switch {
		case outcome.Conflict || moved[i]:
			changed = append(changed, keys[i])
		case !errors.Is(outcome.Err, errReadOnly):
			problems = append(problems, fmt.Sprintf("%q: %v", keys[i], outcome.Err))
		default:
			problems = slices.Concat(problems, found[i], strays[i])
		}
	}
	return problems, changed, err
}

var errReadOnly = errors.New("an audit changes nothing")

// strays compares each record with what must and must not exist beside it.
func strays(ctx context.Context, r *realm.Realm, keys []string, stored []kv.Record, seenIn map[string][]string, bodies []string) ([][]string, error) {
	type claim struct {
		of     int
		wanted bool
		what   string
	}
	var claims []claim
	var probes []kv.Probe
	for i, key := range keys {
		rec, err := realm.Schema.Decode(key, stored[i].Data)
		if err != nil {
			continue
		}
		wanted := map[string]bool{}
		for _, index := range seenIn[key] {
			wanted[index] = false
		}
		for _, entry := range record.Entries(rec) {
			// Format 1 had no index of bans or ratings, which get their entries when they are migrated.
			if _, isRating := rec.(*record.Rating); isRating && !r.Migrated() {
				delete(wanted, entry.Index)
			} else if entry.Index != record.Bans || !format1.IsOld(stored[i].Data) {
				wanted[entry.Index] = true
			}
		}
		for index, want := range wanted {
			claims, probes = append(claims, claim{i, want, "its entry in index " + index}), append(probes, kv.Probe{Index: index, Member: key})
		}
		if _, seen := slices.BinarySearch(bodies, key); seen && !stored[i].Version.HasBody() {
			claims, probes = append(claims, claim{i, false, "its body"}), append(probes, kv.Probe{Body: key})
		}
		if gateway, _ := rec.(*record.Gateway); strings.HasPrefix(key, record.GatewayKey("")) {
			claims, probes = append(claims, claim{i, gateway != nil && !gateway.Revoked, "its lease"}), append(probes, kv.Probe{Lease: key})
			if gateway == nil {
				claims, probes = append(claims, claim{i, false, "its channel"}), append(probes, kv.Probe{Channel: key})
			}
		}
	}
	exists, err := r.Store.Exist(ctx, probes...)
	problems := make([][]string, len(keys))
	for j, there := range exists {
		if c := claims[j]; there && !c.wanted {
			problems[c.of] = append(problems[c.of], fmt.Sprintf("%q: %s is left over", keys[c.of], c.what))
		} else if !there && c.wanted {
			problems[c.of] = append(problems[c.of], fmt.Sprintf("%q: %s is missing", keys[c.of], c.what))
		}
	}
	return problems, err
}
