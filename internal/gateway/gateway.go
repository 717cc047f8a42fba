// Package gateway serves the players' ports: it decides who may open a socket, over
// WebSocket, TCP or QUIC, and carries messages between each socket and its lobby.
package gateway

import (
	"bufio"
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	socketPath = "/v1/ws"
	// shutdownGrace is how long clients have to read their close frame at shutdown.
	shutdownGrace = time.Second
)

// Options configure [New].
type Options struct {
	Realms httpapi.Realms
	Access config.Access
	// Mount, if set, adds routes beside the socket's.
	Mount func(chi.Router)
}

// Gateway is the handler of the public port.
type Gateway struct {
	realms     httpapi.Realms
	settings   atomic.Pointer[settings]
	upgrader   websocket.Upgrader
	connects   connectLimiter
	handshakes connectLimiter // of QUIC, which come before a connection is counted
	pingEvery  time.Duration

	mu                  sync.Mutex
	unready             bool               // set when a drain starts
	draining            bool               // set when the drain's delay is over; new sockets are then refused
	connections         int                // open sockets, and handshakes under way
	connectionsByClient map[netip.Addr]int // by [clientKey]; kept even without a limit, since a reload may set one
	sockets             map[*socket]struct{}
	open                sync.WaitGroup // counts the same as connections, for Run to wait on
}

// settings are what [Gateway.Configure] replaces.
type settings struct {
	config.Access
	router http.Handler
}

// New returns a gateway to these realms. Run their lobbies beside it.
func New(o Options) *Gateway {
	g := &Gateway{
		realms:              o.Realms,
		pingEvery:           15 * time.Second,
		connectionsByClient: map[netip.Addr]int{},
		sockets:             map[*socket]struct{}{},
		upgrader: websocket.Upgrader{
			HandshakeTimeout: 10 * time.Second,
			// With a write pool, a socket releases net/http's 4 KB buffer. The pool is never used,
			// because the send queue does the writing.
			WriteBufferPool: &sync.Pool{},
			CheckOrigin:     func(*http.Request) bool { return true }, // checkAccess has checked it
			Error: func(w http.ResponseWriter, _ *http.Request, status int, reason error) {
				w.Header().Set("Sec-WebSocket-Version", "13")
				httpapi.RefuseWith(w, status, protocol.BadRequest.Errorf("%v", reason))
			},
		},
	}
	g.Configure(o.Access, o.Mount)
	return g
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if isProbe(r) {
		g.answerProbe(w, r)
		return
	}
	g.settings.Load().router.ServeHTTP(w, r)
}

// Configure replaces the [Options] of the same names, for requests from now on. Open
// sockets stay, and each address's sockets and recent connects still count.
func (g *Gateway) Configure(access config.Access, mount func(chi.Router)) {
	router := httpapi.NewRouter("the public port, for players at /v1/ws, and the admin API and the dashboard are at --admin-listen", g.Ready)
	router.With(clientAddress(access.TrustedProxies, slog.Default()), g.checkAccess).Get(socketPath, g.connect)
	router.Get("/v1/gateways/{id}/link", g.answerPeer)
	if mount != nil {
		mount(router)
	}
	g.connects.setRate(access.ConnectsPerMinute)
	g.handshakes.setRate(handshakesPerConnect * access.ConnectsPerMinute)
	g.settings.Store(&settings{access, router})
}

// Ready returns nil while the gateway should be sent new players.
func (g *Gateway) Ready() error {
	g.mu.Lock()
	leaving := g.unready || g.draining
	g.mu.Unlock()
	if leaving {
		return errDraining
	}
	return g.realms.Ready()
}

// Drain turns the gateway unready, and moves its clients to others a few at a time.
// Until the load balancer has had time to notice, it serves those that it is sent.
func (g *Gateway) Drain(ctx context.Context, plan config.Drain) {
	g.mu.Lock()
	g.unready = true
	g.mu.Unlock()
	select {
	case <-time.After(plan.Delay):
	case <-ctx.Done():
	}
	g.refuseSockets()
	var realms sync.WaitGroup
	for _, realm := range g.realms {
		realms.Go(func() { realm.Lobby.Drain(ctx, plan.Timeout) })
	}
	realms.Wait()
}

// Run waits for ctx to end. Then it asks every client that is left to reconnect
// elsewhere, and returns when all sockets are closed.
func (g *Gateway) Run(ctx context.Context) error {
	<-ctx.Done()
	g.refuseSockets()
	g.eachSocket((*socket).drain)
	abortTimer := time.AfterFunc(shutdownGrace, func() { g.eachSocket((*socket).abort) })
	defer abortTimer.Stop()
	g.open.Wait()
	return nil
}

// connect upgrades a request to a WebSocket. It returns right after the upgrade, which
// frees the request and the buffers and stack that net/http keeps for it.
func (g *Gateway) connect(w http.ResponseWriter, r *http.Request) {
	address := addressOf(r)
	realm, err := g.realms.Pick(r)
	if err == nil {
		err = g.reserveConnection(address)
	}
	if err != nil {
		httpapi.Refuse(w, err)
		return
	}
	wire := &meter{}
	input := bufio.NewReaderSize(wire, readBufferBytes)
	ws, err := g.upgrader.Upgrade(meteredUpgrade{w, wire, input}, r, nil)
	if err != nil {
		g.releaseConnection(address, nil) // the upgrader has answered
		return
	}
	s := newWebSocket(ws, wire, input)
	g.serve(s, realm, address, func() { g.releaseConnection(address, s) })
}

// serve connects an admitted socket to a realm's lobby. It returns at once, and calls done
// when the socket has ended.
func (g *Gateway) serve(s *socket, realm httpapi.Realm, address netip.Addr, done func()) {
	s.pingEvery = g.pingEvery
	g.track(s)
	s.serve(realm.Lobby.Connect(s, address.String()), done)
}
