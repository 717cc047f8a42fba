package config

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/foyer/foyer/pkg/game"
)

const maxAdminKeys = 100 // each request is compared with all of them

// Scope is a part of the admin API. Each route is in exactly one, and no scope implies another.
type Scope string

// The scopes. docs/http.md says which routes each has.
const (
	ScopeRead    Scope = "read"
	ScopeSupport Scope = "support"
	ScopeMatches Scope = "matches"
	ScopeOperate Scope = "operate"
)

// Scopes returns every scope.
func Scopes() []Scope { return []Scope{ScopeRead, ScopeSupport, ScopeMatches, ScopeOperate} }

// The journal's actors that are not named keys. No key may take one of these names.
const (
	ActorAdmin      = "admin"
	ActorGameServer = "game-server"
	ActorFoyerctl   = "foyerctl"
)

// NamedKey is a bearer key for a part of the admin API.
type NamedKey struct {
	// Name is the actor of the events that the key causes.
	Name string `yaml:"name"`
	// Key is the secret, or a list of them during a rotation.
	Key Secrets `yaml:"key"`
	// Scopes are the parts of the API that it may call. None implies another.
	Scopes []Scope `yaml:"scopes"`
}

// HasAdminAPI reports whether the config has any key for the admin API.
func (c *Config) HasAdminAPI() bool { return len(c.AdminKey)+len(c.AdminKeys) > 0 }

func (c *Config) validateAdminKeys() error {
	if len(c.AdminKeys) > maxAdminKeys {
		return require(false, "adminKeys", "must be at most %d, not %d", maxAdminKeys, len(c.AdminKeys))
	}
	// The holder of a key that is also another secret would have that secret's powers.
	secrets := slices.Concat(c.otherSecrets(), c.ServerKey, c.ICE.TURN.Secret)
	var names []string
	for i, key := range c.AdminKeys {
		path := fmt.Sprintf("adminKeys[%d]", i)
		if err := cmp.Or(
			key.validate(path),
			require(!slices.Contains(names, key.Name), path+".name", "must be unique, but %q comes twice; to rotate a key, make its key a list", key.Name),
			require(!overlap(key.Key, secrets), path+".key", "must differ from every other key and secret"),
		); err != nil {
			return err
		}
		names, secrets = append(names, key.Name), append(secrets, key.Key...)
	}
	return nil
}

func (k NamedKey) validate(path string) error {
	const scopes = "read, support, matches or operate"
	reserved := []string{ActorAdmin, ActorGameServer, ActorFoyerctl, game.ActorPlayers}
	errs := []error{
		game.ValidateName(path+".name", k.Name),
		require(!slices.Contains(reserved, k.Name), path+".name", "must not be %q, which the journal uses for another actor", k.Name),
		require(len(k.Key) > 0, path+".key", "is required"),
		validateSecrets(path+".key", k.Key),
		require(len(k.Scopes) > 0, path+".scopes", "must have at least one of %s", scopes),
	}
	for i, scope := range k.Scopes {
		errs = append(errs, require(slices.Contains(Scopes(), scope), fmt.Sprintf("%s.scopes[%d]", path, i), "must be %s, not %.40q", scopes, scope))
	}
	return cmp.Or(errs...)
}

func (c *Config) describeAdminAPI() string {
	if len(c.AdminKeys) == 0 {
		return choose(c.HasAdminAPI(), "on", "off (no adminKey)")
	}
	var keys []string
	if len(c.AdminKey) > 0 {
		keys = append(keys, "adminKey")
	}
	for _, key := range c.AdminKeys {
		keys = append(keys, fmt.Sprintf("%s %v", key.Name, key.Scopes))
	}
	return "on, for " + joined(keys)
}
