package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

// pollEvery counts from the last answer, so that no poll comes too early for a pass.
const pollEvery = time.Second

// FindRoom joins the fullest room that is offered with such properties. If there is
// none, it offers find.Create, or without that returns [protocol.NotFound].
func (c *Client) FindRoom(ctx context.Context, find protocol.RoomFind) error {
	return c.do(ctx, &find)
}

// StartSearch looks for a server that meets the room's criteria. It is for the host.
// Every member's client then polls by itself until the search has a server or ends,
// and State.Search shows how far it is.
func (c *Client) StartSearch(ctx context.Context) error {
	return c.do(ctx, &protocol.SearchStart{})
}

// PickServer takes one of the search's candidates. It is for the host.
func (c *Client) PickServer(ctx context.Context, serverID string) error {
	return c.do(ctx, &protocol.SearchPick{ServerID: serverID})
}

// CancelSearch ends the search, and gives up its server. It is for the host.
func (c *Client) CancelSearch(ctx context.Context) error {
	return c.do(ctx, &protocol.SearchCancel{})
}

// followSearch polls for as long as the state calls for it. The caller holds c.mu.
func (c *Client) followSearch(s State) {
	switch open := s.Status == Connected && s.Search != nil && s.Search.Status != protocol.SearchAssigned; {
	case open && c.stopPolling == nil:
		ctx, cancel := context.WithCancel(context.Background())
		c.stopPolling = cancel
		c.workers.Go(func() { c.poll(ctx) })
	case !open && c.stopPolling != nil:
		c.stopPolling()
		c.stopPolling = nil
	}
}

func (c *Client) poll(ctx context.Context) {
	for {
		select {
		case <-time.After(pollEvery):
		case <-ctx.Done():
			return
		}
		// A refusal because the search is over follows the state that ends ctx.
		if err := c.do(ctx, &protocol.SearchPoll{}); err != nil && ctx.Err() == nil && !errors.Is(err, protocol.RateLimited) {
			c.mu.Lock()
			c.report(fmt.Errorf("poll the search: %w", err))
			c.mu.Unlock()
		}
	}
}
