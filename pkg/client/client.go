// Package client is a player's connection to Foyer.
//
// [New] builds a [Client] and [Client.Run] keeps it connected, resuming after
// drops. Every request is a method that waits for the lobby's answer; a
// refusal is a [*protocol.Error], so errors.Is(err, protocol.RoomFull) works.
// The lobby's messages update one [State], and [Handlers] receive them as events.
package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/pkg/protocol"
)

var (
	// ErrClosed is what requests return once the client has stopped. It comes
	// wrapped together with the cause, if there is one.
	ErrClosed = errors.New("the client is closed")
	// ErrStateLost says that the client could not resume and has signed in
	// afresh. The player's room, ticket and match may be gone, but a guest
	// keeps their id for as long as the lobby keeps its signing key. Requests
	// made before then return it and are not sent again.
	ErrStateLost = errors.New("the client could not resume, and signed in afresh")
	// ErrKicked matches the [CloseError] of a player whom the game's backend has
	// removed. A new client may sign them in again.
	ErrKicked = errors.New("the player was kicked")
	// ErrEventsDropped says that the handlers fell so far behind that some
	// events were discarded. [Client.State] is still right.
	ErrEventsDropped = errors.New("events were dropped because the handlers fell behind")
)

// CloseError says that the lobby closed the connection.
type CloseError struct {
	Code   int // such as [protocol.CloseReplaced]
	Reason string
}

// Error returns the code and the reason.
func (e *CloseError) Error() string {
	text := fmt.Sprintf("the lobby closed the connection with %d %q", e.Code, e.Reason)
	switch e.Code {
	case protocol.CloseBanned:
		return "the player is banned: " + text
	case protocol.CloseKicked:
		return "the player was kicked: " + text
	}
	return text
}

// Is matches [ErrKicked], and [protocol.Banned] so that one test finds a ban both
// at sign-in and later.
func (e *CloseError) Is(target error) bool {
	return (e.Code == protocol.CloseBanned && target == protocol.Banned) || (e.Code == protocol.CloseKicked && target == ErrKicked)
}

// Options configure a [Client]. Only URL is required.
type Options struct {
	// URL is a gateway's socket, such as "wss://lobby.example/v1/ws?realm=eu".
	URL string
	// Token is called for each sign-in, so it can renew the token. A resume
	// needs none. Without it or SteamTicket, the player is a guest.
	Token func(context.Context) (string, error)
	// SteamTicket is an alternative to Token. It returns the bytes that Steam's
	// GetAuthTicketForWebApi gives.
	SteamTicket func(context.Context) ([]byte, error)
	// GuestToken signs in as the guest of an earlier visit. See [Handlers.GuestToken].
	GuestToken string
	// Name is the name that the player asks for, and Version is the game's.
	Name, Version string
	// Resume carries on where another client stopped. See [Client.Resume].
	Resume string
	// On receives the events.
	On Handlers
	// RetryQueue, if set, has the client queue again when a ticket that it made
	// times out.
	RetryQueue *Retry
	// NoRequeue keeps the client from queuing again by itself when the lobby has lost
	// a ticket that it made. See [protocol.ReasonTicketLost].
	NoRequeue bool

	// Dialer opens the sockets. The default has small buffers and follows the
	// proxy settings of the environment.
	Dialer *websocket.Dialer
	// Header is sent with each handshake.
	Header http.Header
	// PingEvery is the pause between pings. The default is 10 s.
	PingEvery time.Duration
	// Timeout bounds the wait for a welcome, a pong or an answer. After it the
	// client connects again or repeats the request. The default is 10 s.
	Timeout time.Duration
	// The pause before a retry is random, up to a limit that doubles from
	// MinBackoff to MaxBackoff. The defaults are 500 ms and 5 s.
	MinBackoff, MaxBackoff time.Duration
}

// Client is one player. Its methods may be called from any goroutine,
// handlers included. Requests go out one at a time.
type Client struct {
	opts         Options
	idPrefix     string        // keeps request ids apart from those of the player's earlier clients
	requestLock  chan struct{} // full while a request is in flight; unlike a mutex, a wait for it can be canceled
	requestCount uint64        // guarded by requestLock
	done         chan struct{} // closed with the client
	workers      sync.WaitGroup

	mu      sync.Mutex
	state   State
	changed chan struct{} // closed at the next change; nil while nobody waits
	events  eventQueue
	seen    struct{ match, game, result, notice string } // the ids for which events were last emitted
	clock   clock
	conn    *connection // nil unless Connected
	resume  string
	token   string // the latest guest token
	// epoch grows each time that the client signs in afresh because it could not resume.
	// The lobby then forgets the ids it has answered, so older requests are not repeated.
	epoch   int
	call    *call
	watch   *protocol.RoomsWatch // sent again on each new connection
	retry   queueRetry
	leaving bool               // after Bye, the client never signs in afresh
	cancel  context.CancelFunc // ends Run; nil before it
	failure error              // why the client is not connected

	// stateLost says that the last welcomed connection ended with [protocol.CloseStateLost].
	stateLost bool

	presence presenceWatch

	stopPolling context.CancelFunc // nil unless a search is being polled
}

var defaultDialer = &websocket.Dialer{
	Proxy:           http.ProxyFromEnvironment,
	ReadBufferSize:  1024,
	WriteBufferPool: new(sync.Pool),
}

// New returns a client that connects once [Client.Run] is called.
func New(opts Options) (*Client, error) {
	if !isSocketURL(opts.URL) {
		return nil, errors.New("client: URL must have the form ws://host/v1/ws or wss://host/v1/ws")
	}
	if min(opts.PingEvery, opts.Timeout, opts.MinBackoff, opts.MaxBackoff) < 0 {
		return nil, errors.New("client: PingEvery, Timeout, MinBackoff and MaxBackoff must not be negative")
	}
	if opts.Token != nil && opts.SteamTicket != nil {
		return nil, errors.New("client: set Token or SteamTicket, not both")
	}
	opts.Dialer = cmp.Or(opts.Dialer, defaultDialer)
	opts.PingEvery = cmp.Or(opts.PingEvery, 10*time.Second)
	opts.Timeout = cmp.Or(opts.Timeout, 10*time.Second)
	opts.MinBackoff = cmp.Or(opts.MinBackoff, 500*time.Millisecond)
	opts.MaxBackoff = cmp.Or(opts.MaxBackoff, max(opts.MinBackoff, 5*time.Second))
	return &Client{
		opts:        opts,
		idPrefix:    rand.Text()[:12] + "-",
		requestLock: make(chan struct{}, 1),
		done:        make(chan struct{}),
		state:       State{Status: Connecting},
		resume:      opts.Resume,
		token:       opts.GuestToken,
	}, nil
}

func isSocketURL(text string) bool {
	u, err := url.Parse(text)
	if err != nil {
		return false
	}
	_, err = strconv.ParseUint(cmp.Or(u.Port(), "0"), 10, 16)
	return err == nil && (u.Scheme == "ws" || u.Scheme == "wss") && u.Host != "" && u.User == nil
}

// Run keeps the client connected. It returns nil when ctx ends or after
// [Client.Bye], and an error if the lobby turns the player away for good: a
// [*protocol.Error] for a refused hello or a ban, or a [*CloseError]. It also
// gives up if an HTTP status such as 404 shows, before the first welcome, that the URL
// will never work. By then the last handler has returned. A client runs once.
//
// Ending ctx only drops the connection, so the player keeps their place for
// the reconnect window.
func (c *Client) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.mu.Lock()
	used := c.cancel != nil || c.state.Status == Closed
	if !used {
		c.cancel = cancel
	}
	c.mu.Unlock()
	if used {
		return errors.New("client: Run may be called once, and not after Bye")
	}

	err := c.stayConnected(ctx)
	c.close(err)
	c.workers.Wait()
	if errors.Is(err, errLeft) {
		return nil
	}
	return err
}

// Resume returns the secret with which another client, such as that of a
// restarted game, can take this one's place. See [Options.Resume].
func (c *Client) Resume() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.resume
}

// GuestToken returns the latest secret that signs this guest in, or "" if there is
// none. See [Options.GuestToken].
func (c *Client) GuestToken() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.token
}

// close stops the client for good. Only the first call counts.
func (c *Client) close(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.state.Status == Closed {
		return
	}
	next := c.state
	next.Status = Closed
	if c.leaving {
		next.State, next.Rooms, next.Presence = protocol.State{}, nil, nil
	}
	c.failure, c.conn = ErrClosed, nil
	if cause != nil {
		c.failure = fmt.Errorf("%w: %w", ErrClosed, cause)
		if !errors.Is(cause, errLeft) {
			c.emitError(c.failure)
		}
	}
	c.publish(next)
	close(c.done)
	if c.cancel != nil {
		c.cancel()
	}
}
