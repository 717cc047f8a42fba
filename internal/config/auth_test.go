package config

import (
	"strings"
	"testing"
)

const (
	jwksKeys  = "jwksUrl: 'https://id.example/keys', issuer: studio, audience: foyer"
	hookKeys  = "webhook: 'https://api.example/hook', secret: whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	steamKeys = "appId: 480, identity: foyer"
)

func TestWaysToSignIn(t *testing.T) {
	for text, want := range map[string]string{
		"auth: {" + jwksKeys + ", jwtSecret: ${SECRET}, algorithms: [HS512, PS256]}":                       "JWT",
		"auth: {guests: true, steam: {" + steamKeys + ", key: [A1, B2]}}":                                  "Steam or as a guest",
		"auth: {admit: {" + hookKeys + ", checksTokens: true}}":                                            "a token that the backend checks, then the admit webhook",
		"auth: {guests: true, ratings: {" + hookKeys + "}}\nmodes: [{id: a, rating: {algorithm: custom}}]": "as a guest, with custom ratings by webhook",
	} {
		if c, err := readText(text); err != nil || c.Auth.describe() != want {
			t.Errorf("%s: got %q, %v", text, c.Auth.describe(), err)
		}
	}
}

func TestBadSignInSettings(t *testing.T) {
	for keys, want := range map[string]string{
		"jwksUrl: id.example":                                        "auth.jwksUrl must be an http",
		"jwksUrl: 'https://id.example', issuer: x":                   "auth.jwksUrl needs auth.issuer and auth.audience",
		"guests: true, issuer: x":                                    "auth.issuer needs",
		"guests: true, audience: x":                                  "auth.audience needs",
		"jwtSecret: ${SECRET}, audience: [a, '']":                    "auth.audience must not",
		"jwtSecret: [${SECRET}, short]":                              "auth.jwtSecret[1] must be at least",
		"jwtSecret: ${SECRET}, algorithms: none":                     "auth.algorithms must be among",
		jwksKeys + ", algorithms: [RS256, HS256]":                    "auth.algorithms has HS256, which needs auth.jwtSecret",
		jwksKeys + ", jwtSecret: ${SECRET}, algorithms: HS256":       "auth.algorithms must have one for auth.jwksUrl",
		"discovery: true, issuer: 'https://id.example'":              "auth.discovery needs auth.issuer and auth.audience",
		"discovery: true, issuer: studio, audience: a":               "auth.issuer must be an http",
		jwksKeys + ", discovery: true":                               "auth.discovery cannot be combined",
		"guests: true, claims: {id: uid}":                            "auth.claims needs",
		jwksKeys + ", claims: {id: none}":                            "auth.claims.id must name a claim",
		jwksKeys + ", claims: {require: {pfdid: ''}}":                "auth.claims.require.pfdid must be a value",
		jwksKeys + ", claims: {require: {pfdid: }}":                  "auth.claims.require.pfdid",
		"jwtSecret: ${SECRET}, claims: {require: {aud: a}}":          "auth.claims.require.aud needs auth.audience",
		"steam: {appId: [480, 0]}":                                   "auth.steam.appId must be the game's",
		"steam: {appId: [1, 2, 3, 4, 5, 6, 7, 8, 9]}":                "auth.steam.appId must have at most 8",
		"steam: {key: ${SECRET}}":                                    "auth.steam.appId must",
		"steam: {" + steamKeys + "}":                                 "auth.steam.key must",
		"steam: {" + steamKeys + ", key: ${TRICKY}}":                 "without spaces",
		"steam: {appId: 480, key: A1}":                               "auth.steam.identity must",
		"steam: {" + steamKeys + ", key: A1, url: steam}":            "auth.steam.url must",
		"admit: {webhook: 'https://api.example'}":                    "auth.admit.secret must",
		"admit: {checksTokens: true}":                                "needs auth.admit.webhook",
		jwksKeys + ", admit: {checksTokens: true, " + hookKeys + "}": "cannot be combined",
		"ratings: {" + hookKeys + "}":                                "needs a mode whose rating.algorithm is custom",
	} {
		if _, err := readText("auth: {" + keys + "}"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%s:\n got %v\nwant %s", keys, err, want)
		}
	}
}

func TestTheSummaryShowsHowClaimsWereRead(t *testing.T) {
	c, err := readText("auth:\n  jwtSecret: a-secret-that-has-32-bytes-or-more\n  claims:\n    name: none\n    require:\n      a: [eu, us]\n      b: eu, us\n")
	const want = `id from "sub"; no name; a among ["eu" "us"]; b among ["eu, us"]`
	if err != nil || !strings.Contains(c.Summary(), want) {
		t.Errorf("got %v and\n%s\nwant %s", err, c.Summary(), want)
	}
}
