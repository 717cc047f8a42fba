package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// Summary describes the config in a few lines, without its secrets.
func (c *Config) Summary() string {
	var b strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "  %-11s%s\n", label, fmt.Sprintf(format, args...))
	}
	row("realms", "%s", joined(c.Realms))
	row("sign-in", "%s", c.Auth.describe())
	if c.Auth.Claims.IsSet() {
		row("claims", "%s", c.Auth.Claims.describe())
	}
	row("admin API", "%s", c.describeAdminAPI())
	row("start hook", "%s", c.Start.describe())
	row("events", "%s", c.Events.describe())
	row("history", "%s", c.History.describe())
	if c.Permit.Webhook != "" {
		row("permit", "%s", c.Permit.describe())
	}
	row("sockets", "at most %d; %s per address", c.MaxConnections, c.describeAddressLimits())
	row("origins", "%s", joined(append([]Origin{"the gateway's own"}, c.AllowedOrigins...)))
	row("proxies", "%s", cmp.Or(joined(c.TrustedProxies), "none trusted"))
	row("rooms", "up to %d players; a dropped player has %v to return", c.MaxRoomPlayers, c.ReconnectWindow)
	if urls := slices.Concat(c.ICE.STUN, c.ICE.TURN.URLs); len(urls) > 0 {
		row("ICE", "%s", joined(urls))
	}
	if len(c.Attributes) > 0 {
		row("attributes", "%s", c.describeAttributes())
	}
	for i := range c.Modes {
		row("mode", "%s", describeMode(&c.Modes[i], c.ReadyCheck))
		if rules := c.Modes[i].AllRules(); len(rules) > 0 {
			row("", "rules: %s", describeRules(rules))
		}
		if start, own := c.ModeStarts[c.Modes[i].ID]; own {
			row("", "start hook: %s", start.describe())
		}
	}
	if len(c.Modes) == 0 {
		row("modes", "none (rooms only)")
	}
	return b.String()
}

func (c *Config) describeAddressLimits() string {
	var limits []string
	if c.ConnectionsPerAddress > 0 {
		limits = append(limits, fmt.Sprintf("%d at once", c.ConnectionsPerAddress))
	}
	if c.ConnectsPerMinute > 0 {
		limits = append(limits, fmt.Sprintf("%d connects a minute", c.ConnectsPerMinute))
	}
	return cmp.Or(strings.Join(limits, " and "), "no limit")
}

func describeMode(m *game.Mode, readyCheck time.Duration) string {
	shape := []string{fmt.Sprintf("%d × %d players", m.Teams, m.TeamSize)}
	if len(m.Sides) > 0 {
		shape = nil
	}
	for _, side := range m.Describe().Sides {
		shape = append(shape, fmt.Sprintf("%d × %d %s", side.Count, side.Size, side.Name))
	}
	window := choose(m.IgnoreRating || m.Window == openWindow, "no window", fmt.Sprintf("window %g to %g, +%g/s", m.Window, m.MaxWindow, m.WidenPerSecond))
	return fmt.Sprintf("%s: %s; %s; ready check %v; queue timeout %v; %s from %g",
		m.ID, joined(shape), window,
		*cmp.Or(m.ReadyCheck, &readyCheck), m.QueueTimeout, m.Rating.Algorithm, m.Rating.Initial)
}

func describeRules(rules []matchmaker.Rule) string {
	var words []string
	for _, rule := range rules {
		words = append(words, rule.Label()+choose(rule.Label() == rule.Kind, "", " ("+rule.Kind+")"))
	}
	return joined(words)
}

func (c *Config) describeAttributes() string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(c.Attributes)) {
		words = append(words, fmt.Sprintf("%s (%s%s)", name, c.Attributes[name].Type, choose(c.ClientMaySet(name), ", set by the client", "")))
	}
	return joined(words)
}

func joined[T any](values []T) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = fmt.Sprint(v)
	}
	return strings.Join(words, ", ")
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
