package gateway

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// openTimeout is how long a connection with a place has to become a stream.
	openTimeout = 10 * time.Second
	// Telling a client why it has no place takes a handshake, and is outside all
	// limits. So a listener tells only so many at once, and gives each little time.
	maxRefusals    = 256
	refusalTimeout = 2 * time.Second
)

// caller is a connection that a listener has accepted.
type caller interface {
	RemoteAddr() net.Addr
	// open returns the stream that frames travel on.
	open(ctx context.Context) (net.Conn, error)
	// hangUp ends the connection at once.
	hangUp()
}

// door admits one listener's callers, under the limits of the whole gateway.
type door struct {
	*Gateway
	refusals *semaphore.Weighted
	callers  sync.WaitGroup // counts those that have not ended
}

func (g *Gateway) newDoor() *door {
	return &door{Gateway: g, refusals: semaphore.NewWeighted(maxRefusals)}
}

// answer serves a caller or turns it away, and returns at once.
func (d *door) answer(ctx context.Context, c caller) {
	peer, _ := netip.ParseAddrPort(c.RemoteAddr().String())
	address := peer.Addr().Unmap()
	err := d.countConnect(address)
	if err == nil {
		err = d.takePlace(address)
	}
	switch {
	case err == nil:
		d.callers.Go(func() { d.letIn(ctx, c, address) })
	case d.refusals.TryAcquire(1):
		d.callers.Go(func() {
			defer d.refusals.Release(1)
			turnAway(ctx, c, err)
		})
	default:
		c.hangUp()
	}
}

func (d *door) letIn(ctx context.Context, c caller, address netip.Addr) {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	conn, err := c.open(ctx)
	if err != nil {
		c.hangUp()
		d.freePlace(address, nil)
		return
	}
	s := newStream(conn, d.realms, address)
	d.callers.Add(1)
	d.serve(s, d.realms[0], address, func() {
		d.freePlace(address, s)
		d.callers.Done()
	})
}

func turnAway(ctx context.Context, c caller, why error) {
	ctx, cancel := context.WithTimeout(ctx, refusalTimeout)
	defer cancel() // which hangs up
	context.AfterFunc(ctx, c.hangUp)
	conn, err := c.open(ctx)
	if err != nil {
		return
	}
	code := protocol.CloseOverloaded
	if errors.Is(why, errDraining) {
		code = protocol.CloseDraining
	}
	s := newStream(conn, nil, netip.Addr{})
	_ = s.refuse(code, protocol.AsError(why))
	s.linger()
}
