package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/foyer/foyer/pkg/game"
)

// NoClaim is the value of [Claims.Name] that takes no name from a token.
const NoClaim = "none"

// Claims says how to read a provider's tokens. Dots reach into an object, as in firebase.tenant.
type Claims struct {
	// ID is the claim that holds the player's id. The default is sub.
	ID string `yaml:"id"`
	// Name is the claim that holds the player's name, or none to let players choose. The default is name.
	Name string `yaml:"name"`
	// Require lists claims that a token must have, each with the values of which it must have one.
	Require map[string]game.OneOrMore[string] `yaml:"require"`
}

// IsSet reports whether any of the settings is given.
func (c *Claims) IsSet() bool { return c.ID != "" || c.Name != "" || len(c.Require) > 0 }

func (c *Claims) validate() error {
	err := require(c.ID != NoClaim, "auth.claims.id", "must name a claim, since every player needs an id")
	for _, name := range slices.Sorted(maps.Keys(c.Require)) {
		values := c.Require[name]
		err = cmp.Or(err,
			require(name != "", "auth.claims.require", "must not have a claim without a name"),
			require(len(values) > 0 && !slices.Contains(values, ""), "auth.claims.require."+name, "must be a value or a list of values, none of them empty"),
		)
	}
	return err
}

// describe quotes each value, which shows a list that was typed without its brackets.
func (c *Claims) describe() string {
	parts := []string{
		fmt.Sprintf("id from %q", cmp.Or(c.ID, "sub")),
		choose(c.Name == NoClaim, "no name", fmt.Sprintf("name from %q", cmp.Or(c.Name, "name"))),
	}
	for _, name := range slices.Sorted(maps.Keys(c.Require)) {
		parts = append(parts, fmt.Sprintf("%s among %q", name, []string(c.Require[name])))
	}
	return strings.Join(parts, "; ")
}
