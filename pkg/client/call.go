package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

// call is the request in flight. Its id is an idempotency key: the lobby answers a
// repeated id without applying the request again. Only one call is in flight at a
// time, so requests take effect in order and the lobby still remembers that id.
type call struct {
	id       string
	request  protocol.Request
	answered chan error
	ok       *protocol.OK // set under the client's mu, before answered gets nil
}

var errUnanswered = errors.New("no answer")

// do sends a request and returns the lobby's answer.
func (c *Client) do(ctx context.Context, request protocol.Request) error {
	switch request.(type) {
	case *protocol.QueueLeave, *protocol.MatchDecline, *protocol.RoomLeave, *protocol.PartyLeave, *protocol.PartyRecall:
		c.forgetTicket() // The player wants out, even if the lobby loses the ticket before it hears so.
	}
	epoch := c.currentEpoch()
	return c.withRequestLock(ctx, func() error { return c.send(ctx, request, epoch) })
}

// ask sends a request, and returns the field of its answer that read picks.
func ask[T any](ctx context.Context, c *Client, request protocol.Request, read func(*protocol.OK) *T) (value T, err error) {
	epoch := c.currentEpoch()
	err = c.withRequestLock(ctx, func() error {
		if err := c.send(ctx, request, epoch); err != nil {
			return err
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		value = *cmp.Or(read(c.call.ok), &value)
		return nil
	})
	return value, err
}

func (c *Client) currentEpoch() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.epoch
}

// withRequestLock runs f once no other request is in flight.
func (c *Client) withRequestLock(ctx context.Context, f func() error) error {
	select {
	case c.requestLock <- struct{}{}:
		defer func() { <-c.requestLock }()
		return f()
	case <-ctx.Done():
		return c.waitError(ctx)
	}
}

// send repeats a request under one id until the lobby accepts or refuses it. epoch
// is the one in which the request was made. The caller holds c.requestLock.
func (c *Client) send(ctx context.Context, request protocol.Request, epoch int) error {
	if watch, ok := request.(*protocol.PresenceWatch); ok {
		_, err := c.sendPresenceWatch(ctx, watch, epoch)
		return err
	}
	return c.exchange(ctx, c.nextID(), request, epoch, func(*connection) error { return nil })
}

// nextID returns a new request id. The caller holds c.requestLock.
func (c *Client) nextID() string {
	c.requestCount++
	return c.idPrefix + strconv.FormatUint(c.requestCount, 36)
}

// exchange does the work of send for one frame. It calls beforeWrite each time that the
// frame is about to go out, and gives up if that returns an error.
func (c *Client) exchange(ctx context.Context, id string, request protocol.Request, epoch int, beforeWrite func(*connection) error) error {
	frame, err := protocol.EncodeRequest(id, request)
	if err != nil {
		return protocol.BadRequest.Errorf("%v", err)
	}
	// Check the frame here. If the lobby could not read it, the refusal would have no
	// id, and the request would never get its answer.
	if _, _, err := protocol.DecodeRequest(frame); err != nil {
		return err
	}
	current := &call{id: id, request: request, answered: make(chan error, 1)}
	c.mu.Lock()
	c.call = current
	c.mu.Unlock()

	for failures := 0; ; {
		conn, err := c.awaitConnection(ctx, epoch)
		if err != nil {
			return err
		}
		if err := beforeWrite(conn); err != nil {
			return err
		}
		conn.write(frame)
		err = c.awaitAnswer(ctx, conn, current)
		switch {
		case errors.Is(err, errUnanswered):
		case shouldRepeat(request, err):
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

// shouldRepeat reports whether a refused request is sent again after a pause. A later piece of a
// list waits out a rate limit, since starting over would spend each new allowance on the first.
func shouldRepeat(request protocol.Request, refusal error) bool {
	watch, ok := request.(*protocol.PresenceWatch)
	return errors.Is(refusal, protocol.Unavailable) || (ok && watch.Add && errors.Is(refusal, protocol.RateLimited))
}

// awaitConnection waits until the client is connected. It returns [ErrStateLost] if
// the given epoch has ended by then.
func (c *Client) awaitConnection(ctx context.Context, epoch int) (conn *connection, err error) {
	if ctx.Err() != nil {
		return nil, c.waitError(ctx)
	}
	lost := false
	_, err = c.Wait(ctx, func(State) bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		conn, lost = c.conn, c.epoch != epoch
		return conn != nil && conn.alive()
	})
	switch {
	case lost:
		return nil, ErrStateLost
	case ctx.Err() != nil: // The welcome itself can call off a retry of the queue.
		return nil, c.waitError(ctx)
	}
	return conn, err
}

func (c *Client) awaitAnswer(ctx context.Context, conn *connection, current *call) error {
	timer := time.NewTimer(c.opts.Timeout)
	defer timer.Stop()
	select {
	case err := <-current.answered:
		return err
	case <-conn.broken:
	case <-timer.C:
	case <-ctx.Done():
	}
	select {
	case err := <-current.answered: // The answer arrived just before the wait ended.
		return err
	default:
		return errUnanswered
	}
}

// handleAnswer completes the call with this id, and ignores an answer to an earlier
// one. The caller holds c.mu.
func (c *Client) handleAnswer(id string, refusal error) {
	c.handlePresenceAnswer(id, refusal)
	if c.call == nil || c.call.id != id {
		return
	}
	if refusal == nil {
		switch request := c.call.request.(type) {
		case *protocol.QueueJoin:
			c.trackTicket(request)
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
	default: // A request that was sent twice may be answered twice.
	}
}
