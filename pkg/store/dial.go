package store

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// ioTimeout is how long a stalled Redis can hold a request.
const ioTimeout = 2 * time.Second

// Dial returns a client for a redis:// or rediss:// URL, set up to fail fast
// and never to resend a command by itself. It does no I/O, and its errors hold
// no password.
func Dial(rawURL string) (redis.UniversalClient, error) {
	options, err := redis.ParseURL(rawURL)
	if err != nil {
		const shape = "the Redis URL must look like redis://[user:password@]host:6379[/0], with special characters percent-encoded"
		if strings.Contains(rawURL, "@") {
			return nil, errors.New(shape) // the parser's own error may quote the password
		}
		return nil, fmt.Errorf("%s: %w", shape, err)
	}
	options.MaxRetries = -1
	options.DialerRetries = 1
	options.ContextTimeoutEnabled = true
	for _, timeout := range []*time.Duration{&options.DialTimeout, &options.ReadTimeout, &options.WriteTimeout} {
		if *timeout == 0 {
			*timeout = ioTimeout
		}
	}
	return redis.NewClient(options), nil
}
