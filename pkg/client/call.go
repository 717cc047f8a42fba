package client

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

// call is the request under way. There is one at a time, so requests take
// effect in order, and the lobby still remembers the id of one that is repeated.
type call struct {
	id       string
	request  protocol.Request
	answered chan error
}

var errUnanswered = errors.New("no answer")

// do sends a request and returns the lobby's answer.
func (c *Client) do(ctx context.Context, request protocol.Request) error {
	losses := c.lossesSoFar()
	return c.inTurn(ctx, func() error { return c.send(ctx, request, losses) })
}

func (c *Client) lossesSoFar() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.losses
}

func (c *Client) inTurn(ctx context.Context, f func() error) error {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
		return f()
	case <-ctx.Done():
		return c.interrupted(ctx)
	}
}

// send repeats a request under one id until the lobby has decided on it. The
// caller has the turn.
func (c *Client) send(ctx context.Context, request protocol.Request, losses int) error {
	c.requests++
	id := c.idPrefix + strconv.FormatUint(c.requests, 36)
	frame, err := protocol.EncodeRequest(id, request)
	if err != nil {
		return protocol.BadRequest.Errorf("%v", err)
	}
	// The lobby cannot put an id on its refusal of a frame that it cannot read.
	if _, _, err := protocol.DecodeRequest(frame); err != nil {
		return err
	}
	current := &call{id: id, request: request, answered: make(chan error, 1)}
	c.mu.Lock()
	c.call = current
	c.mu.Unlock()

	for failures := 0; ; {
		l, err := c.awaitLink(ctx, losses)
		if err != nil {
			return err
		}
		l.write(frame)
		err = c.awaitAnswer(ctx, l, current)
		switch {
		case errors.Is(err, errUnanswered):
		case errors.Is(err, protocol.Unavailable) && ctx.Err() == nil:
			select {
			case <-time.After(c.backoff(failures, err)):
				failures++
			case <-c.done:
			case <-ctx.Done():
				return fmt.Errorf("%w: %w", ctx.Err(), err)
			}
		default:
			return err
		}
	}
}

// awaitLink returns the connection, unless the state on which a request was
// made has been lost.
func (c *Client) awaitLink(ctx context.Context, losses int) (l *link, err error) {
	if ctx.Err() != nil {
		return nil, c.interrupted(ctx)
	}
	lost := false
	_, err = c.Wait(ctx, func(State) bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		l, lost = c.link, c.losses != losses
		return l != nil && l.alive()
	})
	if lost {
		return nil, ErrStateLost
	}
	return l, err
}

func (c *Client) awaitAnswer(ctx context.Context, l *link, current *call) error {
	timer := time.NewTimer(c.opts.Timeout)
	defer timer.Stop()
	select {
	case err := <-current.answered:
		return err
	case <-l.broken:
	case <-timer.C:
	case <-ctx.Done():
	}
	select {
	case err := <-current.answered: // it came just before the end
		return err
	default:
		return errUnanswered
	}
}

// answer settles the request with this id, if it is the latest. The caller
// holds c.mu.
func (c *Client) answer(id string, refusal error) {
	if c.call == nil || c.call.id != id {
		return
	}
	if refusal == nil {
		switch request := c.call.request.(type) {
		case *protocol.QueueJoin:
			c.queued(request)
		case *protocol.RoomsWatch:
			c.watch = request
		case *protocol.RoomsUnwatch:
			next := c.state
			c.watch, next.Rooms = nil, nil
			c.publish(next)
		}
	}
	select {
	case c.call.answered <- refusal:
	default: // a request that was sent twice may be answered twice
	}
}

// watchAgain asks a new connection for the rooms that the last one watched.
// ctx ends with that connection.
func (c *Client) watchAgain(ctx context.Context) {
	for failures := 0; ; failures++ {
		err := c.inTurn(ctx, func() error {
			c.mu.Lock()
			watch, losses := c.watch, c.losses
			c.mu.Unlock()
			if watch == nil {
				return nil
			}
			return c.send(ctx, watch, losses)
		})
		if !errors.Is(err, protocol.RateLimited) {
			if err != nil && ctx.Err() == nil {
				c.mu.Lock()
				c.report(fmt.Errorf("watch rooms again: %w", err))
				c.mu.Unlock()
			}
			return
		}
		select {
		case <-time.After(c.backoff(failures, err)):
		case <-ctx.Done():
			return
		}
	}
}
