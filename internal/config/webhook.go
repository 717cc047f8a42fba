package config

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
)

// validateWebhook checks the keys "webhook" and "secret" of the section at path,
// which may have neither.
func validateWebhook(path, url string, secrets Secrets) error {
	if url == "" {
		return require(len(secrets) == 0, path+".webhook", "must be set when %s.secret is", path)
	}
	if len(secrets) == 0 {
		secrets = Secrets{""}
	}
	return cmp.Or(
		require(isWebURL(url), path+".webhook", "must be an http:// or https:// URL"),
		eachSecret(path+".secret", secrets, validateWebhookSecret),
	)
}

func validateWebhookSecret(path, secret string) error {
	encoded, prefixed := strings.CutPrefix(secret, "whsec_")
	key, err := base64.StdEncoding.DecodeString(encoded)
	return require(prefixed && err == nil && len(key) >= minWebhookKeyBytes, path,
		"must be \"whsec_\" and the base64 of at least %d random bytes; `echo whsec_$(openssl rand -base64 32)` makes one", minWebhookKeyBytes)
}

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}
