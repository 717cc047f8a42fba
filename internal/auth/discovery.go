package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// discover returns the URL of the issuer's keys, from its OpenID Connect discovery document.
func (j *jwks) discover(ctx context.Context) (string, error) {
	body, err := j.get(ctx, strings.TrimSuffix(j.issuer, "/")+"/.well-known/openid-configuration")
	if err != nil {
		return "", fmt.Errorf("discovery: %w", err)
	}
	var document struct {
		Issuer  string `json:"issuer"`
		JWKSURI string `json:"jwks_uri"`
	}
	err = json.Unmarshal(body, &document)
	switch {
	case err != nil || document.JWKSURI == "":
		return "", settingError{errors.New("discovery: the answer is not a JSON object with a jwks_uri")}
	case document.Issuer != j.issuer:
		return "", settingError{fmt.Errorf("discovery: the provider calls itself %.200q, which auth.issuer must match exactly", document.Issuer)}
	case isHTTPS(j.issuer) && !isHTTPS(document.JWKSURI):
		return "", settingError{errors.New("discovery: the issuer uses https, but its jwks_uri does not")}
	}
	return document.JWKSURI, nil
}

func isHTTPS(url string) bool { return strings.HasPrefix(strings.ToLower(url), "https://") }
