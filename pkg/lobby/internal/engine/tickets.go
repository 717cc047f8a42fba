package engine

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/store"
)

// explainAmong bounds the tickets that an explanation reads.
const explainAmong = 20_000

var errEnough = errors.New("enough has been read")

// readQueue returns a mode's tickets by key, stopping once it has enough of
// them. They come in no order, so that makes a fair sample.
func (r Realm) readQueue(ctx context.Context, mode string, enough int) (map[string]*state.Ticket, error) {
	tickets := map[string]*state.Ticket{}
	err := r.Store.Scan(ctx, state.QueueIndex(mode), func(page []store.Entry) error {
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

// Explain returns a player's ticket, and what parts it from the others.
func (g *Gateway) Explain(ctx context.Context, playerID string) (game.Explanation, error) {
	var mode *game.Mode
	var explained game.Explanation
	own, err := Query(ctx, g.Do, func(tx *state.Tx) (t *state.Ticket, err error) {
		p := tx.FindPlayer(playerID)
		if p == nil || p.Ticket == "" {
			return nil, protocol.NotFound.Errorf("the player is not in a queue")
		}
		t = tx.Ticket(p.Ticket)
		explained = game.Explanation{Mode: t.Mode, Since: t.Since, Searchable: t.Searchable()}
		for i, member := range tx.Players(t.PlayerIDs()) {
			e := t.Entrants[i]
			explained.Players = append(explained.Players, game.Player{ID: e.ID, Data: member.Data, Rating: e.Rating, Attributes: e.Attributes})
		}
		mode, err = queue.Mode(tx, t.Mode)
		return t, err
	})
	if err != nil {
		return game.Explanation{}, err
	}
	queued, err := g.readQueue(ctx, mode.ID, explainAmong)
	if err != nil {
		return game.Explanation{}, err
	}
	explained.Sampled = len(queued) == explainAmong
	delete(queued, own.Key())
	var others []matchmaker.Ticket
	for _, t := range queued {
		if t.Version == own.Version {
			others = append(others, t.ForSearch())
		}
	}
	if explained.Explanation, err = mode.Explain(own.ForSearch(), others, time.UnixMilli(g.Now())); err != nil {
		return game.Explanation{}, protocol.Conflict.Errorf("the ticket does not fit this gateway's config: %v", err)
	}
	return explained, nil
}

// WatchTickets passes each new ticket to each, until ctx ends or one may have
// been missed.
func (r Realm) WatchTickets(ctx context.Context, each func(mode string, t matchmaker.Ticket)) error {
	ctx, cancel := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	arrivals := make(chan state.Ticket)
	defer func() { cancel(); _ = group.Wait() }()
	for _, mode := range r.Config().Modes {
		sub, err := r.Store.Subscribe(ctx, state.QueueIndex(mode.ID))
		if err != nil {
			return err
		}
		group.Go(func() error {
			defer sub.Close()
			return listen(sub, func(message []byte) error {
				return state.ReadChanges(message, func(_ string, t *state.Ticket) {
					if t != nil && !t.Again {
						select {
						case arrivals <- *t:
						case <-ctx.Done():
						}
					}
				})
			})
		})
	}
	for {
		select {
		case t := <-arrivals:
			each(t.Mode, t.ForSearch())
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
