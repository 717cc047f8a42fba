// Package handoff hands matches to the game's servers, and tells the game's backend
// what became of them.
package handoff

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/signing"
	"github.com/foyer/foyer/internal/tokens"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

// starter is a kind of start hook. It finds a server for the match, gives it the
// match token, and returns what players need in order to join. It may be called
// again for the same match, also on another gateway.
type starter interface {
	start(ctx context.Context, match game.Match, matchToken string) (game.Start, error)
}

// newStarter returns nil for a config that has no hook.
func newStarter(c config.Start, take TakeServer, cas caFiles) (starter, error) {
	switch {
	case c.Webhook != "":
		return newWebhook(c)
	case c.Agones != nil:
		return newAgones(c, cas)
	case c.Registry != nil:
		return registry{take, c.Registry.App}, nil
	default:
		return nil, nil
	}
}

// Install sets the hooks that c asks for. It leaves the others unset, since the
// lobby does less work for a game when nobody has to be called.
func Install(hooks *lobby.Hooks, c config.Handoff, keys signing.Ring, take TakeServer) error {
	cas := caFiles{}
	usual, err := newStarter(c.Start, take, cas)
	if err != nil {
		return fmt.Errorf("the start hook: %w", err)
	}
	for _, warning := range c.Start.Warnings("start") {
		slog.Warn(warning.Error())
	}
	s, needed := starters{usual: usual, byMode: map[string]starter{}, keys: keys}, usual != nil
	for mode, own := range c.ModeStarts {
		s.byMode[mode], err = newStarter(own, take, cas)
		if err != nil {
			return fmt.Errorf("the start hook of mode %s: %w", mode, err)
		}
		for _, warning := range own.Warnings("start") {
			slog.Warn(warning.Error(), "mode", mode)
		}
		needed = needed || s.byMode[mode] != nil
	}
	if needed {
		hooks.OnStart = s.start
	}
	// An RSA key is slow to derive, so that is done now, where the secrets are known, and not while players wait.
	if _, err := tokens.JWKS(signing.Ring{Configured: keys.Configured, JoinAlgorithms: keys.JoinAlgorithms}); err != nil {
		return err
	}
	// A room that has found its own server needs these even without a start hook.
	joins := &tokens.Joins{Keys: keys, Lifetime: c.JoinTokenLifetime}
	hooks.JoinToken = func(pass game.Pass) string {
		// This fails only without keys, which a lobby has before it serves players.
		token, _ := joins.Sign(pass, time.Now())
		return token
	}
	return installEvents(hooks, c.Events)
}

// starters sends each match to the hook of its mode.
type starters struct {
	usual  starter
	byMode map[string]starter // nil where a mode has chosen to have none
	keys   signing.Ring
}

func (s starters) start(ctx context.Context, match game.Match) (game.Start, error) {
	hook, own := s.byMode[match.Mode]
	if !own {
		hook = s.usual
	}
	if hook == nil {
		return game.Start{}, nil
	}
	token, err := tokens.Match(s.keys, match.Realm, match.ID)
	if err != nil {
		return game.Start{}, err
	}
	return hook.start(ctx, match, token)
}
