package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/foyer/foyer/internal/config"
)

type addressKey struct{}

// clientAddress returns middleware that stores the client's address for [addressOf].
// It warns of the first header that it cannot read, since such clients share one rate limit.
func clientAddress(proxies []config.Network, logger *slog.Logger) func(http.Handler) http.Handler {
	var warned sync.Once
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			address, err := forwardedFor(r, proxies)
			if err != nil {
				warned.Do(func() {
					logger.Warn("a trusted proxy's X-Forwarded-For cannot be read, so its clients share the proxy's limits", "proxy", address, "error", err)
				})
			}
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), addressKey{}, address)))
		})
	}
}

// addressOf returns the address that [clientAddress] stored.
func addressOf(r *http.Request) netip.Addr {
	address, _ := r.Context().Value(addressKey{}).(netip.Addr)
	return address
}

// forwardedFor returns the client's address. Behind trusted proxies, that is the last one in
// X-Forwarded-For that is not itself such a proxy; the client may have written those before it.
// If the header names no client, it returns the peer, even with an error, so that such
// requests are limited too.
func forwardedFor(r *http.Request, proxies []config.Network) (netip.Addr, error) {
	peer := peerAddress(r.RemoteAddr)
	if !isProxy(peer, proxies) {
		return peer, nil
	}
	for rest := strings.Join(r.Header.Values("X-Forwarded-For"), ","); rest != ""; {
		comma := strings.LastIndexByte(rest, ',')
		entry := strings.TrimSpace(rest[comma+1:])
		rest = rest[:max(comma, 0)]
		if entry == "" {
			continue
		}
		address := parseHop(entry)
		if !address.IsValid() {
			return peer, fmt.Errorf("%.100q is not an IP address", entry)
		}
		if !isProxy(address, proxies) {
			return address, nil
		}
	}
	return peer, nil
}

func isProxy(address netip.Addr, proxies []config.Network) bool {
	return slices.ContainsFunc(proxies, func(proxy config.Network) bool { return proxy.Contains(address.WithZone("")) })
}

// parseHop reads an entry of X-Forwarded-For. Some proxies, such as Azure's Application
// Gateway, add the client's port to it.
func parseHop(entry string) netip.Addr {
	address, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(entry, "["), "]"))
	if err != nil {
		address = peerAddress(entry)
	}
	return address.Unmap().WithZone("")
}

// peerAddress returns the address of a host and port. An IPv4 address that is written as IPv6
// is turned back, or else all of IPv4 would count as one /64.
func peerAddress(hostPort string) netip.Addr {
	peer, _ := netip.ParseAddrPort(hostPort)
	return peer.Addr().Unmap()
}
