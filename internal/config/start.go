package config

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
	"time"
)

// Start says where matches are handed to the game's backend.
type Start struct {
	Webhook string `yaml:"webhook"`
	// Secret signs the webhook, in the form of Standard Webhooks.
	Secret string `yaml:"secret"`
	// AttemptTimeout bounds one request. The config's StartTimeout bounds all
	// attempts together.
	AttemptTimeout time.Duration `yaml:"attemptTimeout"`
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

// Server returns the webhook's scheme and host. The rest of a URL may be
// secret, so only this goes into logs and errors.
func (s *Start) Server() string {
	u, err := url.Parse(s.Webhook)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
}
