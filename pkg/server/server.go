package server

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/admin"
	"github.com/foyer/foyer/internal/auth"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/gateway"
	"github.com/foyer/foyer/internal/history"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/program"
	"github.com/foyer/foyer/internal/web"
)

// server is a lobby for each realm behind the bound ports, and the tasks that
// run them.
type server struct {
	options       Options
	realms        []*realm
	matchers      program.Matchers // empty without --matcher or --dev
	bound         []io.Closer      // every port
	metrics       *prometheus.Registry
	public, admin program.Port
	tasks         []program.Task
	logger        *slog.Logger
	sockets       *gateway.Gateway
	api           program.Handler
	dev           *web.Dev          // nil without --dev
	history       *history.Database // nil without one
	drain         atomic.Pointer[config.Drain]
}

func (c *command) newServer(ctx context.Context, cfg config.Config, client redis.UniversalClient, logger *slog.Logger, listen string) (_ *server, err error) {
	s := &server{options: c.options, dev: c.devScreen, metrics: prometheus.NewRegistry(), logger: logger}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	secure, err := c.certificate(logger)
	if err != nil {
		return nil, err
	}
	screen, err := web.NewScreen(cfg, s.dev)
	if err != nil {
		return nil, err
	}
	// Only discovery is checked at the start. A jwksUrl may be served by the studio's own
	// backend, which can answer 404 while it is being deployed at the same time.
	if cfg.Auth.Discovery {
		if err := auth.CheckProvider(cfg.Auth, logger); err != nil {
			return nil, err
		}
	}
	s.public, err = program.Listen("--listen", listen)
	if err != nil {
		return nil, err
	}
	s.bound = append(s.bound, s.public)
	address, err := c.advertised(s.public)
	if c.HTTPS {
		address = gateway.SecurePeer + address
	}
	if err == nil {
		s.history, err = openHistory(ctx, cfg.History, logger)
	}
	if err == nil {
		err = s.addRealms(cfg, client, address, c.devHistory != "")
	}
	if err == nil {
		s.admin, err = program.Listen("--admin-listen", c.AdminListen)
	}
	if err != nil {
		return nil, err
	}
	s.bound = append(s.bound, s.admin)
	s.sockets = gateway.New(gateway.Options{Realms: s.served(cfg)})
	s.configurePorts(cfg, screen)
	if c.HTTPS {
		s.public.Listener = s.sockets.SecureListener(s.public.Listener, secure)
	}
	s.tasks = append(s.tasks, s.sockets.Run, s.public.Serve(s.sockets, quietHandshakes(logger)), s.admin.Serve(&s.api, logger))
	return s, s.listenNative(c.Native, secure, c.Dev)
}

// close is for a server that has not run, or has ended.
func (s *server) close() {
	for _, port := range s.bound {
		_ = port.Close() // its task may have closed it
	}
	if s.history != nil {
		_ = s.history.Close() // all that it has taken is committed
	}
}

// addMatchers adds a matcher for each realm, which follows the config as the lobbies do.
func (s *server) addMatchers(cfg config.Config, client redis.UniversalClient, logger *slog.Logger) (err error) {
	s.matchers, err = program.NewMatchers(program.Realms(cfg, client, logger, s.metrics))
	if err != nil {
		return err
	}
	s.tasks = append(s.tasks, s.matchers.Run)
	return nil
}

func (s *server) addRealms(cfg config.Config, client redis.UniversalClient, address string, privateHistory bool) error {
	for _, options := range program.Realms(cfg, client, s.logger, s.metrics) {
		options.Address, options.AskPeer = address, gateway.AskPeer
		var past *history.Realm
		if s.history != nil {
			past = s.history.Realm(options.Realm)
			past.Private = privateHistory
		}
		realm, err := newRealm(cfg, options, past, s.options.Hooks)
		if err != nil {
			return err
		}
		s.realms, s.tasks = append(s.realms, realm), append(s.tasks, realm.lobby.Run)
	}
	return nil
}

// configure applies a config with the same realms to all of them, or else changes
// nothing. Calls must not overlap.
func (s *server) configure(cfg config.Config) (err error) {
	if was, next := s.realms[0].running.Auth, cfg.Auth; next.JWKSURL != was.JWKSURL || next.Discovery != was.Discovery || next.Issuer != was.Issuer {
		if err := auth.CheckProvider(next, s.logger); err != nil {
			return err
		}
	}
	screen, err := web.NewScreen(cfg, s.dev)
	if err != nil {
		return err
	}
	hooks := make([]hookSet, len(s.realms))
	for i, realm := range s.realms {
		hooks[i], err = realm.hooks(cfg)
		if err != nil {
			return err
		}
	}
	for i, realm := range s.realms {
		if err := realm.lobby.Configure(cfg.Config, hooks[i].Hooks); err != nil {
			// A program's hooks can differ by realm, so earlier realms may have accepted theirs.
			for _, changed := range s.realms[:i] {
				err = errors.Join(err, changed.lobby.Configure(changed.running.Config, changed.installed.Hooks))
			}
			return err
		}
	}
	for i, realm := range s.realms {
		realm.adopt(cfg, hooks[i])
	}
	s.configurePorts(cfg, screen)
	return s.matchers.Configure(cfg.Config) // they accept all rules that a lobby does
}

func (s *server) configurePorts(cfg config.Config, screen *web.Screen) {
	realms := s.served(cfg)
	s.sockets.Configure(cfg.Access, func(router chi.Router) {
		admin.Public(admin.Options{Realms: realms, ServerKeys: cfg.ServerKey, Strict: cfg.Strict, Logger: s.logger})(router)
		screen.Mount(router)
	})
	s.api.Set(admin.New(admin.Options{
		Ready: s.sockets.Ready, Realms: realms, Keys: cfg.AdminKey, NamedKeys: cfg.AdminKeys, ServerKeys: cfg.ServerKey,
		Strict: cfg.Strict, Metrics: s.metrics, Logger: s.logger,
	}))
	s.drain.Store(&cfg.Drain)
	if s.history != nil {
		s.history.Keep(cfg.History.Keep)
	}
}

// served returns the realms as requests see them under a config.
func (s *server) served(cfg config.Config) httpapi.Realms {
	realms := make(httpapi.Realms, len(s.realms))
	for i, realm := range s.realms {
		realms[i] = httpapi.Realm{Name: realm.name, Lobby: realm.lobby, Keys: realm.keys(cfg), History: realm.history}
	}
	return realms
}

// programTasks returns a call of [Options.Started] for each realm.
func (s *server) programTasks() (tasks []program.Task) {
	if s.options.Started == nil {
		return nil
	}
	for _, realm := range s.realms {
		tasks = append(tasks, func(ctx context.Context) error { return s.options.Started(ctx, Realm{realm}) })
	}
	return tasks
}

// run runs the server's tasks, and calls onStarted once every realm can serve. When ctx
// ends, the context of onStarted ends too, but the tasks go on until the players have been
// drained.
func (s *server) run(ctx context.Context, onStarted program.Task) error {
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	return program.Run(serving, append(s.tasks, func(serving context.Context) error {
		defer stop()
		ctx, fail := context.WithCancel(ctx)
		defer fail()
		defer context.AfterFunc(serving, fail)()
		for _, realm := range s.realms {
			select {
			case <-realm.lobby.Started():
			case <-ctx.Done():
				return nil
			}
		}
		if err := program.Run(ctx, append(s.programTasks(), onStarted)...); err != nil && ctx.Err() == nil {
			return err
		}
		<-ctx.Done()
		plan := *s.drain.Load()
		s.logger.Info("draining", "timeout", plan.Delay+plan.Timeout)
		s.sockets.Drain(serving, plan)
		return nil
	})...)
}
