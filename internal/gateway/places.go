package gateway

import (
	"net/netip"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

var errDraining = protocol.Unavailable.Errorf("the gateway is shutting down").RetryAfter(time.Second)

func (g *Gateway) takePlace(address netip.Addr) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.draining {
		return errDraining
	}
	limits, who := g.settings.Load(), subscriber(address)
	if g.places >= limits.MaxConnections {
		return protocol.Unavailable.Errorf("the gateway is full").RetryAfter(5 * time.Second)
	}
	if most := limits.ConnectionsPerAddress; most > 0 && g.placesOf[who] >= most {
		return protocol.RateLimited.Errorf("this address already has %d connections", g.placesOf[who]).RetryAfter(5 * time.Second)
	}
	g.placesOf[who]++
	g.places++
	g.open.Add(1)
	return nil
}

func (g *Gateway) track(s *socket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sockets[s] = struct{}{}
	if g.draining {
		s.drain()
	}
}

func (g *Gateway) freePlace(address netip.Addr, s *socket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.sockets, s)
	if who := subscriber(address); g.placesOf[who] > 1 {
		g.placesOf[who]--
	} else {
		delete(g.placesOf, who)
	}
	g.places--
	g.open.Done()
}

func (g *Gateway) eachSocket(do func(*socket)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for s := range g.sockets {
		do(s)
	}
}

func (g *Gateway) refuseSockets() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.draining = true
}
