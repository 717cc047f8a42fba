package config

import (
	"strings"
	"testing"
)

func TestAKeyThatIsHandedOutIsNoWebhooksSecret(t *testing.T) {
	const (
		secret = "whsec_MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIzNDU2Nzg5MDE="
		hook   = "{webhook: https://game.example/, secret: " + secret
	)
	for _, section := range []string{
		"start: " + hook + "}",
		"events: " + hook + "}",
		"auth: {admit: " + hook + "}}",
		"permit: " + hook + ", requests: room/chat}",
	} {
		for _, key := range []string{
			"serverKey: " + secret,
			"ice: {turn: {urls: ['turn:turn.example'], secret: " + secret + "}}",
			"adminKeys: [{name: support, scopes: [read], key: " + secret + "}]",
		} {
			if _, err := (File{}).Parse([]byte(section + "\n" + key)); err == nil || !strings.Contains(err.Error(), "must differ from every other") {
				t.Errorf("%s with %s: got %v", section, key, err)
			}
		}
	}
}

func TestIPv4ProxiesMayBeWrittenAsIPv6(t *testing.T) {
	for text, want := range map[string]string{"::ffff:10.1.2.3": "10.1.2.3/32", "::ffff:10.1.2.3/104": "10.0.0.0/8", "fd00::1/8": "fd00::/8"} {
		var network Network
		if err := network.UnmarshalText([]byte(text)); err != nil || network.String() != want {
			t.Errorf("%s: got %s, %v, want %s", text, network, err, want)
		}
	}
}

func TestTheSummaryHasEveryLimitOnAnAddress(t *testing.T) {
	for text, want := range map[string]string{
		"connectsPerMinute: 0":                           "; no limit per address",
		"connectsPerMinute: 0\nconnectionsPerAddress: 4": "; 4 at once per address",
		"connectionsPerAddress: 4":                       "; 4 at once and 600 connects a minute per address",
	} {
		c, err := File{}.Parse([]byte(text))
		if err != nil || !strings.Contains(c.Summary(), want) {
			t.Errorf("%q: got %v and\n%s", text, err, c.Summary())
		}
	}
}
