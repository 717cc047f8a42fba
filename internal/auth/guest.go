package auth

import (
	"errors"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/foyer/foyer/internal/signing"
	"github.com/foyer/foyer/pkg/lobby"
)

const (
	// guestTokenPrefix tells a guest's token from a studio's before either is read.
	guestTokenPrefix = "guest."
	// guestLifetime counts from the last sign-in, so only an absent guest loses their id.
	guestLifetime = 365 * 24 * time.Hour
)

var guestParser = jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired())

// guests keeps each guest's id in a token that they hold, so it stores nothing.
type guests struct{ keys signing.Ring }

// signIn returns the token's guest, or a new one for no token, with a fresh token.
func (g *guests) signIn(token string) (signIn, error) {
	keys := g.keys.For("guest")
	if len(keys) == 0 {
		return signIn{}, errors.New("the realm's signing key is not known yet")
	}
	who := lobby.Guest()
	if token != "" {
		var claims jwt.RegisteredClaims
		_, err := guestParser.ParseWithClaims(strings.TrimPrefix(token, guestTokenPrefix), &claims,
			func(*jwt.Token) (any, error) { return anyOf(keys), nil })
		switch {
		case errors.Is(err, jwt.ErrTokenExpired):
			return refuse("the guest token has expired; say hello without it to be a new guest")
		case err != nil:
			return refuse("the guest token is not signed with this lobby's key; say hello without it to be a new guest")
		}
		who.ID = claims.Subject
	}
	claims := jwt.RegisteredClaims{Subject: who.ID, ExpiresAt: jwt.NewNumericDate(time.Now().Add(guestLifetime))}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(keys[0])
	who.Token = guestTokenPrefix + signed
	return signIn{Identity: who, method: byGuest}, err
}
