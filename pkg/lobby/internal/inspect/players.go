package inspect

import (
	"context"
	"errors"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

// errEnough ends a scan early.
var errEnough = errors.New("the visitor wants no more")

// Connected passes the connected players to visit, in no order and perhaps twice, until it returns false.
func Connected(ctx context.Context, r *realm.Realm, visit func(id, name string) (more bool)) error {
	gateways, err := r.ReadGateways(ctx)
	if err != nil {
		return err
	}
	more := true
	visitPage := func(page []kv.Entry) error {
		err := r.VisitRecords(ctx, kv.MembersOf(page), func(rec txn.Record) {
			if p, isPlayer := rec.(*record.Player); isPlayer && more {
				more = visit(p.ID, p.Data().Name)
			}
		})
		if !more {
			return errEnough
		}
		return err
	}
	for _, g := range gateways {
		err := r.Store.Scan(ctx, record.PlayersIndex(g.ID), visitPage)
		if errors.Is(err, errEnough) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}
