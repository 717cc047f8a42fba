package auth

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

const secret = "a-test-secret-of-at-least-32-bytes"

func admit(t *testing.T, c config.Auth, token string) (lobby.Identity, error) {
	t.Helper()
	a, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	return a.Admit(t.Context(), lobby.Hello{Token: token})
}

func TestTokens(t *testing.T) {
	sign := func(method jwt.SigningMethod, key any, claims jwt.MapClaims) string {
		token, err := jwt.NewWithClaims(method, claims).SignedString(key)
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
	signed := func(claims jwt.MapClaims) string { return sign(jwt.SigningMethodHS256, []byte(secret), claims) }
	later := time.Now().Add(time.Hour).Unix()
	good := jwt.MapClaims{"sub": "ann", "exp": later, "attributes": map[string]any{"level": 3}}
	both := config.Auth{JWTSecret: config.Secrets{secret}, Guests: true}

	if id, err := admit(t, both, signed(good)); err != nil || !reflect.DeepEqual(id, lobby.Identity{ID: "ann", Attributes: game.Attributes{"level": 3.0}}) {
		t.Errorf("a good token gave %+v, %v", id, err)
	}
	for _, c := range []struct {
		config      config.Auth
		token, want string
	}{
		{both, signed(jwt.MapClaims{"sub": "ann", "exp": time.Now().Unix() - 1}), "has expired"},
		{both, signed(jwt.MapClaims{"sub": "ann", "exp": later, "nbf": later}), "not valid yet"},
		{both, signed(jwt.MapClaims{"sub": "ann"}), "no exp"},
		{both, signed(jwt.MapClaims{"exp": later}), "no sub"},
		{both, signed(jwt.MapClaims{"sub": 7, "exp": later}), "a string for sub"},
		{both, "ann", "not a JWT"},
		{both, sign(jwt.SigningMethodHS256, []byte(secret+"!"), good), "not signed with HS256"},
		{both, sign(jwt.SigningMethodHS512, []byte(secret), good), "not signed with HS256"},
		{both, sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, good), "not signed with HS256"},
		{config.Auth{Guests: true}, signed(good), "guests only"},
		{config.Auth{JWTSecret: config.Secrets{secret}}, "", "needs a token"},
	} {
		if _, err := admit(t, c.config, c.token); !errors.Is(err, protocol.Unauthorized) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want unauthorized with %q", err, c.want)
		}
	}
}

func TestEachGuestIsNew(t *testing.T) {
	first, err1 := admit(t, config.Auth{Guests: true}, "")
	second, err2 := admit(t, config.Auth{Guests: true}, "")
	if err := errors.Join(err1, err2); err != nil || !first.Guest || first.ID == second.ID {
		t.Errorf("got %+v and %+v, %v", first, second, err)
	}
}

func TestThereMustBeAWayToSignIn(t *testing.T) {
	if _, err := New(config.Auth{}); err == nil || !strings.Contains(err.Error(), "auth.jwtSecret or auth.guests") {
		t.Errorf("got %v", err)
	}
}
