package server

import (
	"cmp"
	"context"
	"errors"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/program"
	"github.com/foyer/foyer/internal/web"
)

const description = `Serves Foyer's lobby to players over WebSockets, and its API to the game's backend.

Try it, with nothing else installed:

    gateway --dev

Run it alone on one server:

    gateway --config foyer.yaml --redis redis://localhost:6379 --matcher \
        --https --listen :443 --tls-cert cert.pem --tls-key key.pem

Run as many as you need on one Redis, beside a matcher:

    gateway --config foyer.yaml --redis redis://localhost:6379`

// command is the gateway's command line.
type command struct {
	program.Deployment
	Listen      string      `env:"FOYER_LISTEN" placeholder:":8080" help:"Address for players. With --dev the default is 127.0.0.1:8080."`
	Advertise   string      `env:"FOYER_ADVERTISE" placeholder:"HOST:PORT" help:"Where other gateways reach the port of --listen. By default, at this machine's address toward Redis."`
	AdminListen string      `env:"FOYER_ADMIN_LISTEN" default:"127.0.0.1:9090" help:"Address for health, metrics and the admin API."`
	Dev         bool        `help:"For development: add an embedded Redis (unless one is given), a matcher, the modes duel and 2v2, guests, bots, a history and a lobby screen."`
	Matcher     bool        `env:"FOYER_MATCHER" help:"Also run a matcher in this process."`
	HTTPS       bool        `name:"https" env:"FOYER_HTTPS" help:"Serve --listen over TLS, with --tls-cert and --tls-key."`
	Native      nativePorts `embed:""`
	program.Logging

	options    Options
	devHistory string   // the URL of the history that --dev has made, if the config has none
	devScreen  *web.Dev // nil without --dev
}

func (c *command) Run(ctx context.Context) error {
	if c.Dev && c.HTTPS {
		return errors.New("--https cannot be used with --dev, whose bots connect without TLS; use --matcher and a Redis instead")
	}
	file, cfg, err := program.OpenConfig(config.File{Path: c.Config})
	if err != nil {
		return err
	}
	if c.Dev {
		return c.runDev(ctx, file, cfg)
	}
	logger := c.Logger()
	client, err := program.ConnectRealms(ctx, c.Redis, cfg, logger)
	if err != nil {
		return err
	}
	defer client.Close()
	s, err := c.newServer(ctx, cfg, client, logger, cmp.Or(c.Listen, ":8080"))
	if err != nil {
		return err
	}
	defer s.close()
	if c.Matcher {
		if err := s.addMatchers(cfg, client, logger); err != nil {
			return err
		}
	}
	s.tasks = append(s.tasks, file.Watch(s.configure, s.metrics, logger))
	return s.run(ctx, func(context.Context) error {
		logger.Info("gateway started", "listen", s.public.Addr().String(), "admin", s.admin.Addr().String(),
			"https", c.HTTPS, "matcher", c.Matcher,
			"realms", cfg.Realms, "admin_api", cfg.HasAdminAPI())
		return nil
	})
}
