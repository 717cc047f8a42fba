package config

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// ICE names the servers that help players to connect to each other.
type ICE struct {
	// STUN are URLs such as stun:stun.example:3478.
	STUN []string `yaml:"stun"`
	TURN TURN     `yaml:"turn"`
}

// TURN names servers that share a secret with Foyer, as coturn does with use-auth-secret.
type TURN struct {
	// URLs are such as turn:turn.example:3478 or turns:turn.example:443?transport=tcp.
	URLs []string `yaml:"urls"`
	// Secret signs the players' credentials. Of a list, only the first is used.
	Secret Secrets `yaml:"secret"`
	// Lifetime is how long a credential can open new allocations.
	Lifetime time.Duration `yaml:"lifetime"`
}

// These are the URLs of RFC 7064 and RFC 7065. A browser throws on any other, and so
// loses the good servers too.
const hostAndPort = `(?:[A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:.]+\])(?::([1-9][0-9]*))?`

var (
	stunURL = regexp.MustCompile(`^stuns?:` + hostAndPort + `$`)
	turnURL = regexp.MustCompile(`^turns?:` + hostAndPort + `(?:\?transport=(?:udp|tcp))?$`)
)

func (c *ICE) validate() error {
	t := c.TURN
	return cmp.Or(
		validateICEURLs("ice.stun", c.STUN, stunURL, "stun:stun.example:3478"),
		validateICEURLs("ice.turn.urls", t.URLs, turnURL, "turn:turn.example:3478 or turns:turn.example:443?transport=tcp"),
		require(len(t.URLs) > 0 || len(t.Secret) == 0, "ice.turn.urls", "must be set when ice.turn.secret is"),
		require(len(t.Secret) > 0 || len(t.URLs) == 0, "ice.turn.secret", "must be set when ice.turn.urls is"),
		validateSecrets("ice.turn.secret", t.Secret),
		require(t.Lifetime >= time.Minute && t.Lifetime <= 24*time.Hour, "ice.turn.lifetime", "must be from 1m to 24h, not %v", t.Lifetime),
	)
}

func validateICEURLs(path string, urls []string, form *regexp.Regexp, example string) error {
	for i, url := range urls {
		at, parts := fmt.Sprintf("%s[%d]", path, i), form.FindStringSubmatch(url)
		if parts == nil {
			return require(false, at, "must be a URL without slashes or a user, such as %s", example)
		}
		if _, err := strconv.ParseUint(cmp.Or(parts[1], "3478"), 10, 16); err != nil {
			return require(false, at, "must have a port from 1 to 65535")
		}
	}
	return nil
}
