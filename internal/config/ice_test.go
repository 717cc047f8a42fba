package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestICEServersAreRead(t *testing.T) {
	want := Default()
	want.ICE = ICE{
		STUN: []string{"stun:a.example", "stun:[::1]:3478"},
		TURN: TURN{URLs: []string{"turns:a.example:443?transport=tcp"}, Secret: Secrets{secret}, Lifetime: 10 * time.Minute},
	}
	expect(t, "ice:\n  stun: [stun:a.example, 'stun:[::1]:3478']\n  turn:\n    urls:\n    - turns:a.example:443?transport=tcp\n    secret: ${SECRET}\n    lifetime: 10m", want)
}

func TestBadICEServersAreRefused(t *testing.T) {
	const turn = "ice:\n  turn:\n    urls: [turn:a]\n"
	for text, want := range map[string]string{
		"ice: {stun: ['stun://a']}":                         ":1: ice.stun[0] must be a URL without slashes",
		"ice: {stun: [stun:a]}":                             ":1: ice.stun[0] must be text, not a mapping of keys to values (inside { }, quote a URL)",
		"ice:\n  stun: [stun:a:1, turn:a]":                  ":2: ice.stun[1] must be a URL",
		"ice: {stun: ['stun:a:65536']}":                     ":1: ice.stun[0] must have a port from 1",
		"ice: {turn: {urls: ['turn:u:${SECRET}@a']}}":       ":1: ice.turn.urls[0] must be a URL",
		"ice: {turn: {secret: ${SECRET}}}":                  ":1: ice.turn.urls must be set",
		turn:                                                ":2: ice.turn.secret must be set",
		turn + "    secret: north":                          ":4: ice.turn.secret must be at least 32 bytes",
		turn + "    secret: ${SECRET}\n    lifetime: 0s":    ":5: ice.turn.lifetime must be from 1m to 24h",
		turn + "    secret: ${SECRET}\nadminKey: ${SECRET}": ":4: ice.turn.secret must differ",
	} {
		if _, err := readText(text); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestTheRulesNeedNoTURNSecret(t *testing.T) {
	path := filepath.Join(t.TempDir(), "foyer.yaml")
	if err := os.WriteFile(path, []byte("relayOnly: true\nice: {turn: {urls: ['turn:a'], secret: ${FOYER_TEST_UNSET}}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if rules, err := LoadRules(path); err != nil || !rules.RelayOnly {
		t.Errorf("got relayOnly %t, %v", rules.RelayOnly, err)
	}
}
