package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
)

// readRecords reads outside any transaction. A record that is absent is nil, and
// so is a damaged one, which must not hold up the rest.
func (r Realm) readRecords(ctx context.Context, keys []string) ([]state.Record, error) {
	stored, err := r.Store.Read(ctx, keys...)
	records := make([]state.Record, len(stored))
	for i := range stored {
		var damage error
		if records[i], damage = state.Decode(keys[i], stored[i].Data); damage != nil {
			r.Log.Error("skipping a damaged record", "error", damage)
		}
	}
	return records, err
}

func membersOf(page []kv.Entry) []string {
	members := make([]string, len(page))
	for i, entry := range page {
		members[i] = entry.Member
	}
	return members
}

// readGateways returns those that have not been taken for dead.
func (r Realm) readGateways(ctx context.Context) ([]*state.Gateway, error) {
	byID := map[string]*state.Gateway{}
	err := r.Store.Scan(ctx, state.Gateways, func(page []kv.Entry) error {
		records, err := r.readRecords(ctx, membersOf(page))
		for _, record := range records {
			if g, ok := record.(*state.Gateway); ok {
				byID[g.ID] = g
			}
		}
		return err
	})
	return slices.SortedFunc(maps.Values(byID), func(a, b *state.Gateway) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) }), err
}

var errEnough = errors.New("enough has been read")

// readQueue returns a mode's tickets by key, stopping once it has enough of
// them. They come in no order, so that makes a fair sample.
func (r Realm) readQueue(ctx context.Context, mode string, enough int) (map[string]*state.Ticket, error) {
	tickets := map[string]*state.Ticket{}
	err := r.Store.Scan(ctx, state.QueueIndex(mode), func(page []kv.Entry) error {
		records, err := r.readRecords(ctx, membersOf(page[:min(len(page), enough-len(tickets))]))
		for _, record := range records {
			if t, ok := record.(*state.Ticket); ok {
				tickets[t.Key()] = t
			}
		}
		if err == nil && len(tickets) >= enough {
			return errEnough
		}
		return err
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return tickets, err
}
