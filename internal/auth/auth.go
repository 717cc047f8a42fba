// Package auth decides who a player is from their hello.
package auth

import (
	"cmp"
	"context"
	"errors"

	"github.com/golang-jwt/jwt/v5"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// Authenticator admits players by JWT, and as guests where that is on.
type Authenticator struct {
	guests bool
	secret []byte
	parser *jwt.Parser
}

// New returns an error if the config gives players no way to sign in.
func New(c config.Auth) (*Authenticator, error) {
	if !c.Guests && len(c.JWTSecret) == 0 {
		return nil, errors.New("players have no way to sign in: set auth.jwtSecret or auth.guests in the file that --config names, or try Foyer with --dev")
	}
	return &Authenticator{
		guests: c.Guests,
		secret: []byte(cmp.Or(c.JWTSecret...)),
		parser: jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired()),
	}, nil
}

// Admit is the lobby's hook of that name. A bad token is refused even where
// guests are on, since its owner would otherwise play as a stranger.
func (a *Authenticator) Admit(_ context.Context, hello lobby.Hello) (lobby.Identity, error) {
	switch {
	case hello.Token == "" && a.guests:
		return lobby.Guest(), nil
	case hello.Token == "":
		return refuse("hello needs a token, because guests are off")
	case len(a.secret) == 0:
		return refuse("this lobby takes guests only; say hello without a token")
	}
	var claims struct {
		jwt.RegisteredClaims
		Attributes game.Attributes `json:"attributes"`
	}
	_, err := a.parser.ParseWithClaims(hello.Token, &claims, func(*jwt.Token) (any, error) { return a.secret, nil })
	if err != nil {
		return refuse(explain(err))
	}
	if claims.Subject == "" {
		return refuse("the token has no sub claim to name the player")
	}
	return lobby.Identity{ID: claims.Subject, Attributes: claims.Attributes}, nil
}

func explain(err error) string {
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return "the token has expired"
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return "the token is not valid yet"
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return "the token has no exp claim"
	case errors.Is(err, jwt.ErrTokenMalformed):
		return "the token is not a JWT with a string for sub, a number for exp and, if any, an object for attributes"
	default:
		return "the token is not signed with HS256 and this lobby's secret"
	}
}

func refuse(reason string) (lobby.Identity, error) {
	return lobby.Identity{}, protocol.Unauthorized.Errorf("%s", reason)
}
