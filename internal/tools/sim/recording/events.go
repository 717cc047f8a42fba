package recording

import (
	"fmt"
	"slices"
	"time"

	"github.com/foyer/foyer/internal/tools/sim"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// maxTickets bounds the tickets from a history, which are all held in memory.
const maxTickets = 10_000_000

// givingUp are the endings of a ticket that no config would have changed.
var givingUp = []string{"cancelled", "disconnected", "signed-out", "roster-changed"}

// FromEvents is [Load] for a history. The function each must pass the history's events of one type to
// its callback, oldest first. FromEvents also returns the [sim.Options.Patience] of the tickets. As in a
// recording, it leaves out a ticket that carries on the wait of one that timed out, since the simulation
// decides who times out.
func FromEvents(each func(game.EventType, func(game.Event) error) error) (map[string][]matchmaker.Ticket, map[string]time.Duration, error) {
	tickets, count := map[string][]matchmaker.Ticket{}, 0
	waited, patience := map[string]int64{}, map[string]time.Duration{}
	err := each(game.EventTicketEnd, func(e game.Event) error {
		if slices.Contains(givingUp, e.Reason) && len(waited) < maxTickets {
			waited[e.TicketID] = e.WaitMs
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	err = each(game.EventTicketCreate, func(e game.Event) error {
		if e.Ticket == nil || e.Ticket.Since < e.At {
			return nil
		}
		count++
		if count > maxTickets {
			return fmt.Errorf("there are more tickets than the limit of %d; choose less time with --from and --to", maxTickets)
		}
		for _, queue := range e.Ticket.Queues {
			t := matchmaker.Ticket{Since: time.UnixMilli(e.At), NoFill: e.Ticket.NoFill, NoBackfill: e.Ticket.NoBackfill}
			for i, id := range e.Players {
				t.Players = append(t.Players, matchmaker.Player{ID: id, Rating: queue.Ratings[i], Attributes: e.Ticket.Attributes[id]})
			}
			tickets[queue.Mode] = append(tickets[queue.Mode], t)
			if ms, gaveUp := waited[e.TicketID]; gaveUp {
				patience[sim.Identity(t)] = time.Duration(ms) * time.Millisecond
			}
		}
		return nil
	})
	return tickets, patience, err
}
