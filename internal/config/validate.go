package config

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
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
	return cmp.Or(
		validateRealms(c.Realms),
		validateSecret("auth.jwtSecret", c.Auth.JWTSecret),
		validateSecret("adminKey", c.AdminKey),
		require(c.AdminKey == "" || c.AdminKey != c.Auth.JWTSecret, "adminKey", "must differ from auth.jwtSecret"),
		require(c.ConnectsPerMinute >= 0, "connectsPerMinute", "must be 0 (no limit) or more, not %d", c.ConnectsPerMinute),
		require(c.MaxConnections >= 1, "maxConnections", "must be 1 or more, not %d", c.MaxConnections),
		c.Start.validate(),
		c.Config.Validate(),
	)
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

func validateSecret(path, secret string) error {
	if secret == "" {
		return nil
	}
	const advice = "`openssl rand -hex 32` makes a good one"
	distinct := len(slices.Compact(slices.Sorted(slices.Values([]byte(secret)))))
	return cmp.Or(
		require(len(secret) >= minSecretBytes, path, "must be at least %d bytes long, not %d; %s", minSecretBytes, len(secret), advice),
		require(distinct >= minDistinctBytes, path, "must have at least %d different characters; %s", minDistinctBytes, advice),
		require(secret == strings.TrimSpace(secret), path, "must not begin or end with a space or a line break"),
	)
}

func (s *Start) validate() error {
	if s.Webhook == "" {
		return require(s.Secret == "", "start.webhook", "must be set when start.secret is")
	}
	u, err := url.Parse(s.Webhook)
	isURL := err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
	encoded, prefixed := strings.CutPrefix(s.Secret, "whsec_")
	key, err := base64.StdEncoding.DecodeString(encoded)
	return cmp.Or(
		require(isURL, "start.webhook", "must be an http:// or https:// URL"),
		require(prefixed && err == nil && len(key) >= minWebhookKeyBytes, "start.secret",
			"must be \"whsec_\" and the base64 of at least %d random bytes; `echo whsec_$(openssl rand -base64 32)` makes one", minWebhookKeyBytes),
		require(s.AttemptTimeout > 0, "start.attemptTimeout", "must be more than 0s, not %v", s.AttemptTimeout),
	)
}

func require(holds bool, path, format string, args ...any) error {
	if holds {
		return nil
	}
	return &game.FieldError{Path: path, Problem: fmt.Sprintf(format, args...)}
}
