package config

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"
)

// Network is a range of IP addresses, or a single one.
type Network struct{ netip.Prefix }

// UnmarshalText reads "10.0.0.0/8" or "10.1.2.3".
func (n *Network) UnmarshalText(text []byte) error {
	if addr, err := netip.ParseAddr(string(text)); err == nil {
		addr = addr.Unmap()
		n.Prefix = netip.PrefixFrom(addr, addr.BitLen())
		return nil
	}
	prefix, err := netip.ParsePrefix(string(text))
	if err != nil {
		return errors.New("must be an IP address or a range such as 10.0.0.0/8")
	}
	// Clients' IPv4 addresses are compared as IPv4, so a range such as ::ffff:10.0.0.0/104 must be too.
	const mappedBits = 96
	if prefix.Addr().Is4In6() && prefix.Bits() >= mappedBits {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
	}
	n.Prefix = prefix.Masked()
	return nil
}

// Origin is a pattern of web origins, in the lower-case form that browsers
// send. "*" stands for any subdomain, for any port or, alone, for any origin.
// "null" and "file://" are what pages that were loaded from a file send.
type Origin string

var originParts = regexp.MustCompile(`^([a-z][a-z0-9+.-]*)://((?:\*\.)?[a-z0-9_.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}|\*))?$`)

func isHostless(origin string) bool { return origin == "null" || origin == "file://" }

// UnmarshalText reads a pattern such as "https://*.game.example".
func (o *Origin) UnmarshalText(text []byte) error {
	pattern := strings.ToLower(string(text))
	if isHostless(pattern) {
		*o = Origin(pattern)
		return nil
	}
	pattern = strings.TrimSuffix(pattern, "/")
	if pattern != "*" && !originParts.MatchString(pattern) {
		return errors.New(`must be an origin without a path, such as https://game.example, https://*.game.example, http://localhost:*, "null", file:// or "*"`)
	}
	// Browsers leave out the port that the scheme implies.
	if strings.HasPrefix(pattern, "https://") {
		pattern = strings.TrimSuffix(pattern, ":443")
	} else if strings.HasPrefix(pattern, "http://") {
		pattern = strings.TrimSuffix(pattern, ":80")
	}
	*o = Origin(pattern)
	return nil
}

// Matches reports whether the pattern covers the value of an Origin header.
func (o Origin) Matches(origin string) bool {
	if o == "*" {
		return true
	}
	if isHostless(string(o)) {
		return strings.EqualFold(string(o), origin)
	}
	const scheme, host, port = 1, 2, 3
	want, got := originParts.FindStringSubmatch(string(o)), originParts.FindStringSubmatch(strings.ToLower(origin))
	if want == nil || got == nil || want[scheme] != got[scheme] || (want[port] != "*" && want[port] != got[port]) {
		return false
	}
	if domain, wild := strings.CutPrefix(want[host], "*"); wild {
		return strings.HasSuffix(got[host], domain)
	}
	return want[host] == got[host]
}
