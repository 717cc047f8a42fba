package program

import (
	"fmt"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/pkg/lobby"
)

// Realms returns the options of each realm in the config, without hooks.
func Realms(c config.Config, client redis.UniversalClient, logger *slog.Logger, metrics prometheus.Registerer) []lobby.Options {
	realms := make([]lobby.Options, len(c.Realms))
	for i, name := range c.Realms {
		realms[i] = lobby.Options{Redis: client, Realm: name, Config: c.Config, Logger: logger, Metrics: metrics}
	}
	return realms
}

// Matchers returns the tasks that run a matcher for each realm, and a function
// that returns nil while all of them are ready.
func Matchers(realms []lobby.Options) (tasks []Task, ready func() error, err error) {
	matchers := make([]*lobby.Matcher, len(realms))
	for i, realm := range realms {
		if matchers[i], err = lobby.NewMatcher(realm); err != nil {
			return nil, nil, fmt.Errorf("realm %s: %w", realm.Realm, err)
		}
		tasks = append(tasks, matchers[i].Run)
	}
	return tasks, func() error {
		for i, matcher := range matchers {
			if err := matcher.Ready(); err != nil {
				return fmt.Errorf("realm %s: %w", realms[i].Realm, err)
			}
		}
		return nil
	}, nil
}
