package signing

import (
	"encoding/hex"
	"reflect"
	"testing"
)

// A change in the derivation would sign out every guest.
func TestKeysStayTheSameAcrossReleases(t *testing.T) {
	const want = "b437619b136ca2df04001d5b852f5cd89be29a4d496db45c2ad1031f7da876bc" // printf 'foyer guest' | openssl dgst -sha256 -hmac one
	if got := hex.EncodeToString(Ring{Configured: []string{"one"}}.For("guest")[0]); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEachSecretAndPurposeHasItsOwnKey(t *testing.T) {
	ring, seen := Ring{Configured: []string{"new", "old"}}, map[string]bool{}
	for _, key := range append(ring.For("guest"), ring.For("match")...) {
		seen[string(key)] = true
	}
	if len(seen) != 4 || !reflect.DeepEqual(ring.For("guest")[1:], Ring{Configured: []string{"old"}}.For("guest")) {
		t.Errorf("got %x and %x", ring.For("guest"), ring.For("match"))
	}
}

func TestTheSharedSecretCountsOnlyWhereNoneIsConfigured(t *testing.T) {
	var secret []byte
	ring := Ring{Shared: func() []byte { return secret }}
	if len(ring.For("guest"))+len(Ring{}.For("guest")) != 0 {
		t.Error("there are keys without a secret")
	}
	secret = []byte("shared")
	for _, want := range []string{"shared", "own"} {
		if got := ring.For("guest"); !reflect.DeepEqual(got, Ring{Configured: []string{want}}.For("guest")) {
			t.Errorf("got %x, want the key of %q alone", got, want)
		}
		ring.Configured = []string{"own"}
	}
}
