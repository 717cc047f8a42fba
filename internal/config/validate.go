package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/foyer/foyer/pkg/game"
)

const (
	minSecretBytes     = 32 // what RFC 7518 asks of an HS256 key
	minWebhookKeyBytes = 24 // what Standard Webhooks asks
	minDistinctBytes   = 8  // catches padding such as "aaaa…"; random hex has about 14
)

// Validate returns a [*game.FieldError] for the first bad setting. It never
// quotes a secret.
func (c *Config) Validate() error {
	if err := c.validateScale(); err != nil {
		return err
	}
	return cmp.Or(
		validateRealms(c.Realms),
		c.Auth.validate(c.Modes),
		validateSecrets("adminKey", c.AdminKey),
		validateSecrets("serverKey", c.ServerKey),
		validateSecrets("signingKey", c.SigningKey),
		require(!overlap(c.AdminKey, c.Auth.JWTSecret), "adminKey", "must differ from auth.jwtSecret"),
		require(!overlap(c.SigningKey, slices.Concat(c.AdminKey, c.Auth.JWTSecret)), "signingKey", "must differ from adminKey and auth.jwtSecret"),
		require(!overlap(c.ServerKey, c.otherSecrets()), "serverKey", "must differ from every other secret, since each game server has it"),
		c.validateAdminKeys(),
		c.ICE.validate(),
		require(!overlap(c.ICE.TURN.Secret, slices.Concat(c.otherSecrets(), c.ServerKey)), "ice.turn.secret", "must differ from every other secret, since each TURN server has it"),
		require(c.ConnectsPerMinute >= 0, "connectsPerMinute", "must be 0 (no limit) or more, not %d", c.ConnectsPerMinute),
		require(c.ConnectionsPerAddress >= 0, "connectionsPerAddress", "must be 0 (no limit) or more, not %d", c.ConnectionsPerAddress),
		require(c.Drain.Delay >= 0, "drain.delay", "must be 0s or more, not %v", c.Drain.Delay),
		require(c.Drain.Timeout >= 0, "drain.timeout", "must be 0s or more, not %v", c.Drain.Timeout),
		require(c.MaxConnections >= 1, "maxConnections", "must be 1 or more, not %d", c.MaxConnections),
		c.validateHandoff(c.Modes),
		c.Permit.validate(),
		c.History.validate(),
		c.Config.Validate(),
		c.Screen.validate(),
		c.validatePings(),
	)
}

// otherSecrets returns the secrets that must differ from the keys that are handed out
// to game servers and TURN servers.
func (c *Config) otherSecrets() Secrets {
	all := slices.Concat(c.AdminKey, c.SigningKey, c.Auth.JWTSecret, c.Auth.Steam.Key, c.Auth.Admit.Secret, c.Auth.Ratings.Secret, c.Start.Secret, c.Events.Secret, c.Permit.Secret)
	for _, start := range c.ModeStarts {
		all = append(all, start.Secret...)
	}
	return all
}

func validateRealms(realms []string) error {
	for i, realm := range realms {
		path := fmt.Sprintf("realms[%d]", i)
		if err := cmp.Or(
			game.ValidateName(path, realm),
			require(slices.Index(realms, realm) == i, path, "must be unique, but %q comes twice", realm),
		); err != nil {
			return err
		}
	}
	return require(len(realms) > 0, "realms", "must name at least one realm")
}

func overlap(a, b Secrets) bool {
	sorted := slices.Sorted(slices.Values(b))
	return slices.ContainsFunc(a, func(secret string) bool {
		_, found := slices.BinarySearch(sorted, secret)
		return found
	})
}

func validateSecrets(path string, secrets Secrets) error {
	return eachSecret(path, secrets, validateSecret)
}

// eachSecret returns the first error of check, which is given each secret's path.
func eachSecret(path string, secrets Secrets, check func(path, secret string) error) error {
	for i, secret := range secrets {
		at := path
		if len(secrets) > 1 {
			at = fmt.Sprintf("%s[%d]", path, i)
		}
		if err := check(at, secret); err != nil {
			return err
		}
	}
	return nil
}

func validateSecret(path, secret string) error {
	const advice = "`openssl rand -hex 32` makes a good one"
	distinct := len(slices.Compact(slices.Sorted(slices.Values([]byte(secret)))))
	return cmp.Or(
		require(len(secret) >= minSecretBytes, path, "must be at least %d bytes long, not %d; %s", minSecretBytes, len(secret), advice),
		require(distinct >= minDistinctBytes, path, "must have at least %d different characters; %s", minDistinctBytes, advice),
		require(secret == strings.TrimSpace(secret), path, "must not begin or end with a space or a line break"),
	)
}

func require(holds bool, path, format string, args ...any) error {
	if holds {
		return nil
	}
	return &game.FieldError{Path: path, Problem: fmt.Sprintf(format, args...)}
}
