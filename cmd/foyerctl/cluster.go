package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/program"
	"github.com/foyer/foyer/pkg/lobby"
)

// cluster is the flags of a command that acts on a live cluster's realms, and needs
// none of its secrets.
type cluster struct {
	program.Deployment
	Realm string `placeholder:"NAME" help:"Only this realm. By default all of the config's."`
}

// with calls use while it is connected to the chosen realms.
func (c cluster) with(ctx context.Context, use func([]lobby.Options) error) error {
	cfg, err := config.LoadRealms(c.Config)
	if err != nil {
		return err
	}
	if c.Realm != "" {
		if c.Config != "" && !slices.Contains(cfg.Realms, c.Realm) {
			return fmt.Errorf("there is no realm %q; the config has %s", c.Realm, strings.Join(cfg.Realms, ", "))
		}
		cfg.Realms = []string{c.Realm}
	}
	client, err := program.ConnectRedis(ctx, c.Redis)
	if err != nil {
		return err
	}
	defer client.Close()
	return use(program.Realms(cfg, client, nil, nil))
}
