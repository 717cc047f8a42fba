package record

import (
	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

// A gateway caches its players, and the rooms, parties and games that they are in. Most of their
// commands then need no read.

// NewCache returns a process's cache for a realm.
func NewCache() *txn.Cache {
	return &txn.Cache{Send: func(gateway, key string, stored kv.Record) (string, []byte) {
		item := &relay.Item{Kind: relay.CopyItem, Name: key, Version: []byte(stored.Version), Body: stored.Data}
		return GatewayKey(gateway), codec.Marshal(item)
	}}
}

// Holders implements [txn.Held].
func (p *Player) Holders() []string { return []string{p.Route.Gateway} }

// Holders implements [txn.Held].
func (r *Roster) Holders() []string {
	return each(r.Members, func(m Member) string { return m.Route.Gateway })
}

// Holders implements [txn.Held]. Before its game a match changes too often to be worth a copy.
func (m *Match) Holders() []string {
	if m.Phase != Playing {
		return nil
	}
	return each(m.Seats, func(s Seat) string { return s.Route.Gateway })
}
