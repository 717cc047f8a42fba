package server

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/history"
)

// migrateTimeout is how long a start waits for the history's migrations. Past it they are tried again
// when the history is next written.
const migrateTimeout = 5 * time.Second

// openHistory returns the config's history with its schema up to date, or nil if it has none. Players do not
// wait for a database that is down, so only what waiting cannot mend is an error.
func openHistory(ctx context.Context, c config.History, logger *slog.Logger) (*history.Database, error) {
	if c.URL == "" {
		return nil, nil
	}
	db, err := history.Open(c.URL)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, migrateTimeout)
	defer cancel()
	err = db.Migrate(ctx)
	if errors.Is(err, history.ErrUnreachable) {
		logger.Warn("starting without the history, which will catch up", "error", err)
	} else if err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}
