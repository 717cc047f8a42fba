package store

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/redis/go-redis/v9"
)

// ioTimeout is how long a stalled Redis can hold a request.
const ioTimeout = 2 * time.Second

// Dial returns a client for a redis:// or rediss:// URL, set up to fail fast
// and never to resend a command by itself. It does no I/O, and its errors hold
// no password.
func Dial(rawURL string) (redis.UniversalClient, error) {
	if _, err := url.Parse(rawURL); err != nil {
		// The parser's own error quotes the URL.
		return nil, errors.New("the Redis URL is malformed; it looks like redis://user:password@host:6379/0, with special characters percent-encoded")
	}
	options, err := redis.ParseURL(rawURL)
	if err != nil {
		return nil, fmt.Errorf("the Redis URL looks like redis://host:6379/0: %w", err)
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
