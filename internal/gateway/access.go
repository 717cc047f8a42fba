package gateway

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/protocol"
)

// checkAccess refuses a request from a forbidden origin, or from an address that connects
// too often. It checks the origin first, so that a foreign page cannot use up its
// visitor's rate limit.
func (g *Gateway) checkAccess(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); !g.allowsOrigin(origin, r.Host) {
			refuseOrigin(w, origin)
			return
		}
		if err := g.countConnect(addressOf(r)); err != nil {
			httpapi.Refuse(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func refuseOrigin(w http.ResponseWriter, origin string) {
	httpapi.RefuseWith(w, http.StatusForbidden, protocol.Unauthorized.Errorf("the origin %.100q is not among the config's allowedOrigins", origin))
}

func (g *Gateway) countConnect(address netip.Addr) error {
	wait := g.connects.take(address, time.Now())
	if wait > 0 {
		return protocol.RateLimited.Errorf("too many connections from this address").RetryAfter(wait)
	}
	return nil
}

// allowsOrigin reports whether a page of this origin may connect. Clients that are not
// browsers send no origin or the gateway's own, and both are allowed.
func (g *Gateway) allowsOrigin(origin, host string) bool {
	if origin == "" {
		return true
	}
	if u, err := url.Parse(origin); err == nil && u.Host != "" && strings.EqualFold(u.Host, host) {
		return true
	}
	return slices.ContainsFunc(g.settings.Load().AllowedOrigins, func(o config.Origin) bool { return o.Matches(origin) })
}
