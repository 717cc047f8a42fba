package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/mirror"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/protocol"
)

// Most of the queued part is an estimate that changes by the second, so it is never
// committed. A commit only says which ticket a player has. The gateway adds the rest from
// the queue statistics, and sends the part again when it has drifted.

// shownTicket is a player's ticket, and what they were last told of it.
type shownTicket struct {
	*relay.Ticket
	told protocol.Queued
}

func (g *Gateway) refreshStats(ctx context.Context) {
	stats, err := mirror.ReadStats(ctx, g.Realm, g.stats.Load())
	if err != nil {
		return
	}
	g.stats.Store(stats)
	g.committer.SetSpacing(spacingAmong(stats.Gateways))
	for _, c := range g.connections() {
		c.refreshQueued()
	}
}

// queuedPart returns the queued part of a ticket as things stand.
func (g *Gateway) queuedPart(t *relay.Ticket) protocol.Queued {
	stats, now := g.stats.Load(), g.Now()
	q := protocol.Queued{Since: t.Since}
	for _, in := range t.Queues {
		queue := stats.Queues[in.Mode]
		q.Mode, q.Waiting = cmp.Or(q.Mode, in.Mode), max(q.Waiting, queue.Tickets)
		if estimate := queue.Waits.Estimate(record.Likeness{Size: in.Size, Band: in.Band, Role: in.Role, Region: in.Region}, now); estimate > 0 {
			q.EstimateMs = min(estimate, cmp.Or(q.EstimateMs, estimate))
		}
		if mode := g.Config().Mode(in.Mode); mode != nil {
			q.Window = max(q.Window, mode.WindowAfter((time.Duration(now-t.Since) * time.Millisecond).Truncate(time.Second)))
		}
		if len(t.Queues) > 1 {
			q.Modes = new(protocol.ModeIDs(append(q.Modes.All(), in.Mode)))
		}
	}
	if t.Since <= stats.At { // then the count includes this ticket
		q.Waiting = max(0, q.Waiting-1)
	}
	return q
}

// noteQueued remembers a player's ticket, and returns their queued part.
func (c *Conn) noteQueued(item *relay.Item) []byte {
	if item.Ticket == nil {
		c.ticket = nil
		return item.Body
	}
	c.ticket, c.lastTicket = &shownTicket{Ticket: item.Ticket}, item.Ticket.Number
	return c.tell(c.gateway.queuedPart(c.ticket.Ticket))
}

func (c *Conn) tell(q protocol.Queued) []byte {
	c.ticket.told = q
	body, _ := json.Marshal(q) // a validated window is finite
	return body
}

// refreshQueued sends the queued part again once a figure is off by over a tenth, or the
// window has reached its widest.
func (c *Conn) refreshQueued() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ticket == nil || c.behind || len(c.parts) > 0 { // a commit's parts must not be split
		return
	}
	now, told := c.gateway.queuedPart(c.ticket.Ticket), c.ticket.told
	widest := told.Window != now.Window && slices.ContainsFunc(c.ticket.Queues, func(in relay.Queue) bool {
		mode := c.gateway.Config().Mode(in.Mode)
		return mode != nil && now.Window == mode.MaxWindow
	})
	if widest || drifted(now.Waiting, told.Waiting) || drifted(now.Window, told.Window) || drifted(now.EstimateMs, told.EstimateMs) {
		c.parts = []part{{name: record.QueuedPart, body: c.tell(now)}}
		c.sendParts()
	}
}

func drifted[T int | int64 | float64](now, told T) bool {
	return 10*math.Abs(float64(now-told)) > float64(told)
}
