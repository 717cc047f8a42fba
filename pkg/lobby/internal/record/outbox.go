package record

import (
	"slices"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/protocol"
)

// outgoing is an item in a transaction's outbox.
type outgoing struct {
	item relay.Item
	to   []relay.Route
}

// Send delivers an item after the state that the rule causes.
func (tx *Tx) Send(item relay.Item, to ...relay.Route) {
	tx.outbox = append(tx.outbox, outgoing{item, to})
}

// SendMessage delivers a message after the state that the rule causes.
func (tx *Tx) SendMessage(m protocol.Message, to ...relay.Route) {
	tx.Send(relay.Item{Kind: relay.FrameItem, Body: relay.Frame(m)}, to...)
}

// maxGateways is far more than a realm has.
const maxGateways = 10_000

// Broadcast delivers a message to every connected player of the realm.
func (tx *Tx) Broadcast(m protocol.Message) {
	var to []relay.Route
	for _, g := range gatewayKind.FindKeys(tx.Tx, tx.Members(kv.Span{Index: Gateways, Count: maxGateways})) {
		if g != nil && !g.Revoked {
			to = append(to, relay.Route{Gateway: g.ID})
		}
	}
	tx.Send(relay.Item{Kind: relay.BroadcastItem, Body: relay.Frame(m)}, to...)
}

// Close ends a connection after all else that the rule sends it.
func (tx *Tx) Close(to relay.Route, code int, reason string) {
	tx.Send(relay.Item{Kind: relay.CloseItem, Code: code, Name: reason}, to)
}

// Resend sends a player their whole state.
func (tx *Tx) Resend(p *Player) { tx.resends = append(tx.resends, p) }

// sendNow publishes an item once for each gateway that the routes lead to.
func (tx *Tx) sendNow(item relay.Item, to ...relay.Route) {
	var done []string
	for i, first := range to {
		if !first.Connected() || slices.Contains(done, first.Gateway) {
			continue
		}
		done = append(done, first.Gateway)
		item.To = item.To[:0]
		for _, route := range to[i:] {
			if route.Gateway == first.Gateway {
				item.To = append(item.To, route.Conn)
			}
		}
		tx.Publish(GatewayKey(first.Gateway), codec.Marshal(&item))
	}
}
