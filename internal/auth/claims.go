package auth

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// clockSkew is how far an issuer's clock may be ahead.
const clockSkew = time.Minute

// claims is the payload of a player's token.
type claims struct {
	jwt.RegisteredClaims
	// Sub and Name take any type, since the config may put other claims in their place.
	Sub        any             `json:"sub"`
	Name       any             `json:"name"`
	Attributes game.Attributes `json:"attributes"`
	Ratings    ratings         `json:"ratings"`

	all map[string]any // every claim, with numbers as they were written
}

// UnmarshalJSON fills the fields, and keeps every claim for the config to name.
func (c *claims) UnmarshalJSON(payload []byte) error {
	type fields claims // lacks this method
	if err := json.Unmarshal(payload, (*fields)(c)); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.UseNumber()
	return decoder.Decode(&c.all)
}

// GetNotBefore allows for skew, since a token is often used the moment that it is
// made. The parser's own leeway would also put off the expiry.
func (c *claims) GetNotBefore() (*jwt.NumericDate, error) {
	if c.NotBefore == nil {
		return c.RegisteredClaims.GetNotBefore()
	}
	return jwt.NewNumericDate(c.NotBefore.Add(-clockSkew)), nil
}

// signIn reads the player from a token whose signature holds.
func (c *claims) signIn(settings config.Claims) (signIn, error) {
	for _, name := range slices.Sorted(maps.Keys(settings.Require)) {
		switch value := findClaim(c.all, name); {
		case value == nil:
			return refuse("the token has no %s claim", name)
		case !hasOneOf(value, settings.Require[name]):
			return refuse("the token's %s is not one that this lobby requires", name)
		}
	}

	idClaim, nameClaim := cmp.Or(settings.ID, "sub"), cmp.Or(settings.Name, "name")
	rawID, rawName := c.Sub, c.Name
	if settings.ID != "" {
		rawID = findClaim(c.all, settings.ID)
	}
	if settings.Name == config.NoClaim {
		rawName = nil
	} else if settings.Name != "" {
		rawName = findClaim(c.all, settings.Name)
	}
	id, idIsText := rawID.(string)
	name, nameIsText := rawName.(string)
	switch {
	case rawID != nil && !idIsText:
		return refuse("the token's %s must be a string", idClaim)
	case rawName != nil && !nameIsText:
		return refuse("the token's %s must be a string", nameClaim)
	case id == "":
		return refuse("the token has no %s claim to name the player", idClaim)
	}
	if err := checkStudioID(id); err != nil {
		return refuse("the token's %s cannot be a player: %s", idClaim, protocol.AsError(err).Message)
	}
	return signIn{method: byJWT, Identity: lobby.Identity{ID: id, Name: name, Attributes: c.Attributes, Ratings: c.Ratings}}, nil
}

// findClaim returns a claim, or nil. Some providers name claims by URL, so a dot reaches
// into an object only where no claim has the whole name.
func findClaim(object map[string]any, name string) any {
	if value, found := object[name]; found {
		return value
	}
	for dot := strings.LastIndex(name, "."); dot > 0; dot = strings.LastIndex(name[:dot], ".") {
		if inner, isObject := object[name[:dot]].(map[string]any); isObject {
			return findClaim(inner, name[dot+1:])
		}
	}
	return nil
}

// hasOneOf reports whether a claim, or an entry of a claim that is a list, reads as one of the values.
func hasOneOf(claim any, values []string) bool {
	switch claim := claim.(type) {
	case []any:
		return slices.ContainsFunc(claim, func(entry any) bool { return hasOneOf(entry, values) })
	case bool:
		return slices.ContainsFunc(values, func(text string) bool {
			value, ok := config.ParseBool(text)
			return ok && value == claim
		})
	case string, json.Number:
		return slices.Contains(values, fmt.Sprint(claim))
	}
	return false
}
