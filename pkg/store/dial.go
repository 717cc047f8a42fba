package store

import (
	"errors"
	"fmt"
	"net/url"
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
	const shape = "the Redis URL must look like redis://user:password@host:6379/0, with special characters in the password percent-encoded"
	// An unescaped "/", "?" or "#" in a password ends the host early. The rest
	// of the password would then be quoted in errors as a port or a path.
	u, err := url.Parse(rawURL)
	if err != nil || u.Opaque != "" || (u.User == nil && strings.Contains(rawURL, "@")) || strings.Contains(u.Path+u.Fragment, "@") {
		return nil, errors.New(shape)
	}
	options, err := redis.ParseURL(rawURL)
	if err != nil {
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
