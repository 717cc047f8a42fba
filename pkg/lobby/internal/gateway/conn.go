package gateway

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/player"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
)

// ErrClosed means that the connection has ended, so nobody needs an answer.
var ErrClosed = errors.New("the connection is closed")

// Transport carries frames to one client. Neither method blocks.
type Transport interface {
	Send(frame []byte)
	Close(code int, reason string)
}

// Conn is one client's connection. It has one request under way at a time, so a client's
// requests apply in order.
type Conn struct {
	gateway   *Gateway
	transport Transport
	id        uint64     // random, and never 0
	wake      chan error // ends the wait of the request under way

	unstoredDebt    atomic.Int64 // not 0 while [Conn.StoreDebt] has a commit under way
	watchesPresence atomic.Bool  // it has sent a presence/watch at some time

	mu       sync.Mutex
	caller   player.Caller // set by the hello
	place    record.Place  // the player's, as of their last command; only a hint for prefetching
	version  string        // of the player's game
	welcomed bool
	closed   bool
	patches  bool   // the client understands them
	checking bool   // the player's match part is set
	lastTag  uint64 // requests are numbered, so that a late answer is not taken for the next one's
	awaiting uint64 // the tag of the request under way, or 0
	parts    []part // of the state message that is being put together
	ticket   *shownTicket
	kept     *keptField
	large    *largeParts // nil unless the client has one

	lastTicket int // the number of the latest ticket that the player was shown

	// A change laid over a state with a gap in it could show a player both queued and in a
	// match. So after a gap in the feed, parts and the answer are held back until every
	// part has come.
	behind     bool
	heldAnswer answer
}

// answer is the message that ends the request with this tag. No request has the tag 0.
type answer struct {
	tag  uint64
	body []byte
}

// Send sends a message that needs no commit.
func (c *Conn) Send(frame []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.send(frame)
}

// send sends a message, after any state that is held.
func (c *Conn) send(frame []byte) {
	c.sendHeld()
	if !c.closed && len(frame) > 0 {
		c.transport.Send(frame)
	}
}

// Welcomed reports whether the connection stands for a player.
func (c *Conn) Welcomed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.welcomed
}

// Player returns the id of the player that the connection has said hello as.
func (c *Conn) Player() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.caller.Player
}

// Closed reports whether the connection has ended.
func (c *Conn) Closed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed
}

// Close ends the connection, tells the client why unless code is 0, and starts the
// player's reconnect window.
func (c *Conn) Close(code int, reason string) {
	caller := c.shut(code, reason)
	if caller.Player != "" {
		c.gateway.drop(caller, player.Drop)
	}
}

// shut ends the connection, and commits nothing. Only the first call returns its caller.
func (c *Conn) shut(code int, reason string) player.Caller {
	c.mu.Lock()
	if c.closed {
		c.mu.Unlock()
		return player.Caller{}
	}
	c.sendHeld()
	c.closed = true
	if code != 0 {
		c.transport.Close(code, reason)
	}
	c.release(c.awaiting, ErrClosed)
	caller := c.caller
	c.mu.Unlock()
	c.gateway.forget(c)
	return caller
}

// resync makes up for whatever the connection missed while the feed was down.
func (c *Conn) resync() {
	caller, welcomed := c.fallBehind()
	if !welcomed {
		return
	}
	ticket := c.awaitedTicket()
	c.gateway.commitEventually(func(tx *record.Tx) error {
		if c.Closed() || !c.isBehind() && ticket == 0 { // the resync of an earlier gap may have done it
			return nil
		}
		if p := player.Attend(tx, caller); p != nil {
			queue.NoteLost(tx, p, ticket)
			tx.Resend(p)
		}
		return nil
	})
}

// awaitedTicket returns the number of the ticket from which the player expects a game, or 0.
func (c *Conn) awaitedTicket() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ticket == nil && !c.checking {
		return 0
	}
	return c.lastTicket
}

func (c *Conn) isBehind() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.behind
}

// fallBehind notes a gap. Before the welcome none matters, since that brings every part.
func (c *Conn) fallBehind() (caller player.Caller, welcomed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.welcomed {
		c.behind, c.parts, c.heldAnswer = true, nil, answer{}
	}
	return c.caller, c.welcomed
}
