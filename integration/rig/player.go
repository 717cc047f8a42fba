package rig

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/pkg/client"
)

// Player is a running client. It signs in once, so after a drop it either
// resumes or stays out, and a test cannot take a fresh sign-in for a resume.
type Player struct {
	*client.Client
	ID string

	t                  *testing.T
	gateway, preferred atomic.Pointer[Program]
	reconnectsBlocked  atomic.Bool
	token              string // to sign in with
	received           transcript
}

// Connect signs a player in at a gateway. If that gateway ends, the player's
// client finds another.
func (d *Deployment) Connect(id string, gateway *Program) *Player {
	d.t.Helper()
	p := &Player{ID: id, t: d.t}
	token := d.Token(id)
	p.token = token
	p.Prefer(gateway)
	d.mu.Lock()
	d.players = append(d.players, p)
	d.mu.Unlock()

	var admitted atomic.Bool
	signIn := func(context.Context) (string, error) {
		if admitted.Load() {
			return "", errors.New("the player had to sign in again, and not resume")
		}
		return token, nil
	}
	dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
		next := d.route(p.preferred.Load())
		if next == nil || p.reconnectsBlocked.Load() {
			return nil, errors.New("no gateway is in reach")
		}
		p.gateway.Store(next)
		conn, err := new(net.Dialer).DialContext(ctx, network, next.listen)
		if err != nil {
			return nil, err
		}
		return tapped{conn, &p.received}, nil
	}
	var err error
	p.Client, err = client.New(client.Options{
		URL:        gateway.SocketURL(),
		Name:       id,
		Token:      signIn,
		Dialer:     &websocket.Dialer{NetDialContext: dial},
		MinBackoff: 50 * time.Millisecond,
	})
	Must(d.t, err)

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = p.Run(d.t.Context()) // Its error is also that of every later wait and request.
	}()
	d.t.Cleanup(func() { <-ended })
	p.Await("a welcome", func(s client.State) bool { return s.Status == client.Connected })
	admitted.Store(true)
	return p
}

// Await returns the player's state once it satisfies ok. The description
// completes "waits for" in a failure.
func (p *Player) Await(description string, ok func(client.State) bool) client.State {
	p.t.Helper()
	state, err := p.Wait(Context(p.t), ok)
	if err != nil {
		shown, _ := json.Marshal(state)
		p.t.Fatalf("%s waits for %s: %v\nstate: %s", p.ID, description, err, shown)
	}
	return state
}

// Gateway returns the gateway that answers the player now. After a drop it
// waits for the resume.
func (p *Player) Gateway() *Program {
	p.t.Helper()
	Must(p.t, p.Ping(Context(p.t)))
	return p.gateway.Load()
}

// Prefer names the gateway for the player's next connection, while that gateway runs.
func (p *Player) Prefer(gateway *Program) { p.preferred.Store(gateway) }

// BlockReconnects keeps the player's current connection, but makes every later attempt to
// connect fail.
func (p *Player) BlockReconnects() { p.reconnectsBlocked.Store(true) }
