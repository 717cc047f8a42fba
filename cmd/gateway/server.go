package main

import (
	"context"
	"log/slog"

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
	public, admin program.Port
	tasks         []program.Task
}

func newServer(cfg config.Config, client redis.UniversalClient, logger *slog.Logger, listen, adminListen string) (*server, error) {
	s := &server{}
	for _, options := range program.Realms(cfg, client, logger) {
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
	api := admin.New(admin.Options{Ready: sockets.Ready, Realms: s.realms, Keys: cfg.AdminKey, Logger: logger})
	s.tasks = append(s.tasks, sockets.Run, s.public.Serve(sockets, logger), s.admin.Serve(api, logger))
	return s, nil
}

// run runs the server's tasks, and calls then once every realm can serve.
func (s *server) run(ctx context.Context, then program.Task) error {
	return program.Run(ctx, append(s.tasks, func(ctx context.Context) error {
		for _, realm := range s.realms {
			select {
			case <-realm.Lobby.Started():
			case <-ctx.Done():
				return nil
			}
		}
		return then(ctx)
	})...)
}
