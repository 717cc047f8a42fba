package main

import (
	"context"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/admin"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/gateway"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/program"
)

// server is a lobby for each realm behind two bound ports, and the tasks that
// run them.
type server struct {
	realms        httpapi.Realms
	metrics       *prometheus.Registry
	public, admin program.Port
	tasks         []program.Task
	drain         func(context.Context)
}

func newServer(cfg config.Config, client redis.UniversalClient, logger *slog.Logger, listen, adminListen string) (*server, error) {
	s := &server{metrics: prometheus.NewRegistry()}
	for _, options := range program.Realms(cfg, client, logger, s.metrics) {
		realm, err := newRealm(cfg, options)
		if err != nil {
			return nil, err
		}
		s.realms, s.tasks = append(s.realms, realm), append(s.tasks, realm.Lobby.Run)
	}
	var err error
	if s.public, err = program.Listen("--listen", listen); err != nil {
		return nil, err
	}
	if s.admin, err = program.Listen("--admin-listen", adminListen); err != nil {
		_ = s.public.Close()
		return nil, err
	}
	sockets := gateway.New(gateway.Options{Realms: s.realms, Access: cfg.Access, Mount: admin.Public(s.realms, logger)})
	api := admin.New(admin.Options{Ready: sockets.Ready, Realms: s.realms, Keys: cfg.AdminKey, Metrics: s.metrics, Logger: logger})
	s.tasks = append(s.tasks, sockets.Run, s.public.Serve(sockets, logger), s.admin.Serve(api, logger))
	s.drain = func(ctx context.Context) {
		logger.Info("draining", "timeout", cfg.Drain.Delay+cfg.Drain.Timeout)
		sockets.Drain(ctx, cfg.Drain)
	}
	return s, nil
}

// run runs the server's tasks, and calls then once every realm can serve. When ctx
// ends, so does then; the tasks go on until the players have been moved off.
func (s *server) run(ctx context.Context, then program.Task) error {
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	return program.Run(serving, append(s.tasks, func(serving context.Context) error {
		defer stop()
		ctx, fail := context.WithCancel(ctx)
		defer fail()
		defer context.AfterFunc(serving, fail)()
		for _, realm := range s.realms {
			select {
			case <-realm.Lobby.Started():
			case <-ctx.Done():
				return nil
			}
		}
		if err := then(ctx); err != nil && ctx.Err() == nil {
			return err
		}
		<-ctx.Done()
		s.drain(serving)
		return nil
	})...)
}
