package engine

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/protocol"
)

// crowd is how many tickets each queue held at the last pulse. The count is
// never committed: the gateway adds it to the queued part on the way out.
type crowd struct {
	mu      sync.Mutex
	at      int64
	tickets map[string]int
}

// others estimates how many tickets wait beside this one.
func (c *crowd) others(q *protocol.Queued) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if q.Since > c.at {
		return c.tickets[q.Mode]
	}
	return max(0, c.tickets[q.Mode]-1)
}

func (g *Gateway) recount(ctx context.Context) {
	indexes := make([]string, len(g.Config.Modes))
	for i, mode := range g.Config.Modes {
		indexes[i] = state.QueueIndex(mode.ID)
	}
	at := g.Now()
	counts, err := g.Store.Count(ctx, indexes...)
	if err != nil {
		return
	}
	tickets := map[string]int{}
	for i, mode := range g.Config.Modes {
		tickets[mode.ID] = counts[i]
	}
	g.crowd.mu.Lock()
	g.crowd.at, g.crowd.tickets = at, tickets
	g.crowd.mu.Unlock()
	for _, c := range g.connections() {
		c.refreshQueued()
	}
}

// noteQueued remembers a queued part and returns it with the count.
func (c *Conn) noteQueued(body []byte) []byte {
	c.queued = nil
	if json.Unmarshal(body, &c.queued) != nil || c.queued == nil {
		return body
	}
	return c.countedQueued()
}

func (c *Conn) countedQueued() []byte {
	c.queued.Waiting = c.gateway.crowd.others(c.queued)
	body, _ := json.Marshal(c.queued) // strings and integers cannot fail
	return body
}

// refreshQueued resends the queued part if its count is off by over a tenth.
func (c *Conn) refreshQueued() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queued == nil || len(c.parts) > 0 { // a commit's parts must not be split
		return
	}
	if off := c.gateway.crowd.others(c.queued) - c.queued.Waiting; 10*max(off, -off) > c.queued.Waiting {
		c.parts = []part{{name: state.QueuedPart, body: c.countedQueued()}}
		c.sendParts()
	}
}
