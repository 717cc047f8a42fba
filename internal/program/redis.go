package program

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/pkg/store"
)

// redisPatience lets a Redis that is started at the same moment come up.
const redisPatience = 2 * time.Second

// ConnectRedis returns a client whose server has answered. Its errors hold no
// password.
func ConnectRedis(ctx context.Context, rawURL string) (redis.UniversalClient, error) {
	if rawURL == "" {
		return nil, errors.New("no Redis is given: pass --redis redis://HOST:6379 or set FOYER_REDIS (gateway --dev needs none)")
	}
	client, err := store.Dial(rawURL)
	if err != nil {
		return nil, err
	}
	if err := awaitRedis(ctx, client); err != nil {
		_ = client.Close()
		u, _ := url.Parse(rawURL) // Dial has parsed it
		return nil, fmt.Errorf("cannot use Redis at %s: %w; check that it is running, and --redis or FOYER_REDIS", u.Host, err)
	}
	return client, nil
}

func awaitRedis(ctx context.Context, client redis.UniversalClient) error {
	for deadline := time.Now().Add(redisPatience); ; {
		err := client.Ping(ctx).Err()
		if err == nil || redis.IsAuthError(err) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-time.After(redisPatience / 10):
		case <-ctx.Done():
			return err
		}
	}
}

// redisLog moves go-redis's own lines to the debug level. They repeat errors
// that Foyer reports itself.
type redisLog struct{}

func (redisLog) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, fmt.Sprintf(format, args...))
}
