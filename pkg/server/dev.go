package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/dev"
	"github.com/foyer/foyer/internal/embedded"
	"github.com/foyer/foyer/internal/program"
	"github.com/foyer/foyer/internal/web"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

const devBanner = `Foyer is running for development, with a matcher, bots and sample servers. Ctrl-C stops it.
  play at    http://%s/
  players    %s
  admin      http://%s
  admin key  %s
  dashboard  %s
  redis      %s
%s
`

// runDev runs a whole deployment in this process.
func (c *command) runDev(ctx context.Context, file *program.ConfigFile, cfg config.Config) error {
	var madeKey config.Secrets
	shownKey := "the config's adminKey"
	if len(cfg.AdminKey) == 0 {
		shownKey = "dev-" + rand.Text() + rand.Text()[:6]
		madeKey = config.Secrets{shownKey}
	}
	if cfg.History.URL == "" {
		folder, err := os.MkdirTemp("", "foyer-dev-")
		if err != nil {
			return fmt.Errorf("make a folder for the history: %w; or name a file as history.url", err)
		}
		defer os.RemoveAll(folder)
		c.devHistory = "sqlite:" + filepath.Join(folder, "history.db")
	}
	cfg = c.forDev(cfg, madeKey)
	redisURL, shownRedis := c.Redis, "the one given"
	if redisURL == "" {
		redis, err := embedded.Start()
		if err != nil {
			return err
		}
		defer redis.Close()
		redisURL, shownRedis = redis.URL(), "embedded; nothing outlives this process"
	}
	// The bots' matches get a line each, and a log line for every player too would push
	// the banner off the screen.
	quiet := c.Logging
	if quiet.LogLevel == slog.LevelInfo {
		quiet.LogLevel = slog.LevelWarn
	}
	matcherLogger, logger := quiet.Logger(), c.Logger()
	client, err := program.ConnectRealms(ctx, redisURL, cfg, logger)
	if err != nil {
		return err
	}
	defer client.Close()

	bots, programHooks := dev.NewBots(c.Config == ""), c.options.Hooks
	c.devScreen = &web.Dev{Friends: bots.Friends()}
	c.options.Hooks = func(realm Realm, hooks *lobby.Hooks) (err error) {
		if programHooks != nil {
			err = programHooks(realm, hooks)
		}
		bots.Admit(hooks)
		return err
	}
	s, err := c.newServer(ctx, cfg, client, logger, cmp.Or(c.Listen, "127.0.0.1:8080"))
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.addMatchers(cfg, client, matcherLogger); err != nil {
		return err
	}
	var handoff atomic.Pointer[config.Handoff]
	handoff.Store(&cfg.Handoff)
	hasBackend := func(mode string) bool { return s.realms[0].startsByHook.Load() || startsGames(handoff.Load(), mode) }
	s.tasks = append(s.tasks, file.Watch(func(next config.Config) error {
		next = c.forDev(next, madeKey)
		if err := s.configure(next); err != nil {
			return err
		}
		handoff.Store(&next.Handoff)
		return nil
	}, s.metrics, logger))
	return s.run(ctx, func(ctx context.Context) error {
		socket := "ws://" + s.public.Local() + "/v1/ws"
		fmt.Printf(devBanner, s.public.Local(), socket, s.admin.Local(), shownKey, dashboardLink(s.admin.Local(), madeKey), shownRedis, cfg.Summary())
		return dev.Run(ctx, dev.Options{Lobby: s.realms[0].lobby, Bots: bots, URL: socket, Out: os.Stdout, HasBackend: hasBackend})
	})
}

// startsGames reports whether a mode has a start hook.
func startsGames(handoff *config.Handoff, mode string) bool {
	start, own := handoff.ModeStarts[mode]
	if !own {
		start = handoff.Start
	}
	return start.Webhook != "" || start.Agones != nil || start.Registry != nil
}

// dashboardLink returns the dashboard's URL. It includes the admin key only if that was
// generated for this run, so the config's own key is never printed.
func dashboardLink(address string, madeKey config.Secrets) string {
	link := "http://" + address + "/dashboard/"
	if len(madeKey) > 0 {
		link += "#key=" + madeKey[0]
	}
	return link
}

// forDev adds to a config what the bots need, and lets in pages that a local
// web server serves.
func (c *command) forDev(cfg config.Config, adminKey config.Secrets) config.Config {
	if len(cfg.AdminKey) == 0 {
		cfg.AdminKey = adminKey
	}
	rules := dev.Config()
	if c.Config == "" {
		dev.Showcase(&cfg)
	}
	cfg.Screen.Title = cmp.Or(cfg.Screen.Title, "Foyer")
	for _, mode := range rules.Modes {
		if cfg.Mode(mode.ID) == nil {
			cfg.Modes = append(cfg.Modes, mode)
		}
	}
	maps.Copy(rules.Profiles, cfg.Profiles)
	cfg.Profiles = rules.Profiles
	if c.Redis == "" {
		cfg.Drain = config.Drain{} // there is no other gateway to move to
	}
	cfg.History.URL = cmp.Or(cfg.History.URL, c.devHistory)
	if cfg.PlayerQueries == nil {
		cfg.PlayerQueries = []string{game.QueryRating, game.QueryGames, game.QueryLeaderboard}
	}
	cfg.Auth.Guests, cfg.LobbyScreen, cfg.ShowRatings, cfg.Presence, cfg.Strict = true, true, true, true, true
	cfg.AllowedOrigins = append(cfg.AllowedOrigins, "http://localhost:*", "http://127.0.0.1:*")
	return cfg
}
