package rig

import (
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/golang-jwt/jwt/v5"
)

// transcript is every byte that a player was sent. A server's frames are neither
// masked nor compressed, so their text can be searched as it is.
type transcript struct {
	mu    sync.Mutex
	bytes []byte
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.bytes)
}

type tapped struct {
	net.Conn
	into *transcript
}

func (c tapped) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b)
	c.into.mu.Lock()
	defer c.into.mu.Unlock()
	c.into.bytes = append(c.into.bytes, b[:n]...)
	return n, err
}

var anyJWT = regexp.MustCompile(`eyJ[\w-]+\.[\w-]+\.[\w-]+`)

// CheckSecrets fails the test if a secret is in a program's output, or in the frames
// of a player whose own it is not.
func (d *Deployment) CheckSecrets() {
	d.t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	type secret struct{ name, value, owner string }
	secrets := []secret{
		{name: "the JWT secret", value: d.jwtSecret},
		{name: "the admin key", value: d.adminKey},
		{name: "the webhook secret", value: strings.TrimPrefix(d.Backend.secret, "whsec_")},
	}
	for _, start := range d.Backend.Events("match.start") {
		secrets = append(secrets, secret{name: "a match token", value: start.MatchToken})
	}
	for _, p := range d.players {
		secrets = append(secrets, secret{p.ID + "'s sign-in token", p.token, p.ID}, secret{p.ID + "'s resume secret", p.Resume(), p.ID})
		if !strings.Contains(p.received.String(), p.Resume()) {
			d.t.Errorf("%s's transcript lacks their welcome, so it proves nothing", p.ID)
		}
		for _, token := range anyJWT.FindAllString(p.received.String(), -1) {
			var claims jwt.RegisteredClaims
			_, _, err := jwt.NewParser().ParseUnverified(token, &claims)
			Must(d.t, err)
			secrets = append(secrets, secret{claims.Subject + "'s join token", token, claims.Subject})
		}
	}
	for _, s := range secrets {
		for _, program := range slices.Concat(d.gateways, d.matchers, d.gameServers) {
			if strings.Contains(program.Output(), s.value) {
				d.t.Errorf("%s is in a log", s.name)
			}
		}
		for _, p := range d.players {
			if p.ID != s.owner && strings.Contains(p.received.String(), s.value) {
				d.t.Errorf("%s was sent %s", p.ID, s.name)
			}
		}
	}
}
