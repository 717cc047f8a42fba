package gateway

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules"
	"github.com/foyer/foyer/pkg/protocol"
)

// Capacity returns a refusal if there is no room for new work. Those who are already in a
// room, a queue or a match demand none, and are always served.
func (g *Gateway) Capacity(demand rules.Demand) error {
	stats, config := g.stats.Load(), g.Config()
	switch {
	case g.Full():
		return g.Space()
	case demand.Room && stats.Rooms >= config.MaxRooms:
		return shed("the lobby has its most rooms, %d", config.MaxRooms)
	// A paused queue does not drain, so waiting would not help. Its rule refuses instead.
	case slices.ContainsFunc(demand.Queues, func(mode string) bool { return stats.Queues[mode].Tickets >= config.MaxTickets && !g.Paused()[mode] }):
		return shed("the queue has its most tickets, %d", config.MaxTickets)
	case (demand.Game || len(demand.Queues) > 0) && stats.Games >= record.MaxGames(config):
		return shed("the lobby has its most games, %d", record.MaxGames(config))
	case g.committer.Overloaded():
		return shed("the gateway is overloaded")
	}
	return nil
}

// Space returns a refusal while Redis is full. It is for a request that would store more,
// whether or not it begins new work.
func (g *Gateway) Space() error {
	if g.Full() {
		return shed("the lobby's Redis is full")
	}
	return nil
}

// shed returns a refusal with a random time to retry after, so that those it turns away do not return together.
func shed(format string, args ...any) error {
	return protocol.Unavailable.Errorf(format, args...).RetryAfter(2*time.Second + rand.N(3*time.Second))
}
