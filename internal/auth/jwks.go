package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/singleflight"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/webhook"
)

const (
	keysTTL      = 5 * time.Minute // how long a withdrawn key may still be trusted
	keysMaxStale = 24 * time.Hour  // the same, while the provider is down
	fetchPause   = 2 * time.Second // between fetches, however many unknown key ids come
	fetchTimeout = 3 * time.Second
)

// outageError means that a token could not be checked because the provider's keys are
// unavailable. The token itself may be valid.
type outageError struct{ error }

// settingError is an answer of the provider's which shows that the config names it wrongly.
type settingError struct{ error }

// noSuchURL are the statuses that waiting will not mend. A 403 may come from a firewall.
var noSuchURL = []int{http.StatusBadRequest, http.StatusNotFound, http.StatusGone}

// CheckProvider fetches the provider's keys once, and returns an error if its answer shows that a
// setting is wrong. A provider that is down is only logged, since players may have other ways in.
func CheckProvider(c config.Auth, log *slog.Logger) error {
	if !c.HasJWKS() {
		return nil
	}
	setting, url := "auth.jwksUrl", c.JWKSURL
	if c.Discovery {
		setting, url = "auth.issuer", c.Issuer
	}
	_, err := newJWKS(c.JWKSURL, c.Issuer, log).fetch()
	if wrong, ok := errors.AsType[settingError](err); ok {
		return fmt.Errorf("%s leads to no keys at %s: %w", setting, webhook.Server(url), wrong)
	}
	if err != nil {
		log.Warn("the sign-in provider could not be reached, so its setting is not checked", "setting", setting, "error", err)
	}
	return nil
}

// jwks caches a provider's public keys. It fetches them on demand, rather than with
// keyfunc's own client, which cannot tell a caller an outage from an unknown key.
type jwks struct {
	url     string // empty if discovery finds it
	issuer  string
	caller  *webhook.Caller
	log     *slog.Logger
	pause   time.Duration
	fetches singleflight.Group
	cache   atomic.Pointer[keyCache]
}

type keyCache struct {
	keys           keyfunc.Keyfunc
	fetched, tried time.Time
	failure        error // of the last try
}

func newJWKS(url, issuer string, log *slog.Logger) *jwks {
	j := &jwks{url: url, issuer: issuer, caller: webhook.NewCaller(attemptTimeout, nil), log: log, pause: fetchPause}
	j.cache.Store(&keyCache{})
	return j
}

func (j *jwks) keyFor(ctx context.Context, token *jwt.Token) (any, error) {
	cache := j.cache.Load()
	if key, err := cache.find(ctx, token); !errors.Is(err, jwkset.ErrKeyNotFound) {
		if time.Since(cache.fetched) < keysTTL {
			return key, err
		}
		if cache.failure != nil { // The provider is known to be down, so use the cached key and do not wait.
			j.refresh()
			return key, err
		}
	}

	select {
	case <-j.refresh():
	case <-ctx.Done():
		return nil, outageError{fmt.Errorf("wait for the JWKS: %w", ctx.Err())}
	}
	cache = j.cache.Load()
	key, err := cache.find(ctx, token)
	if cache.failure != nil && errors.Is(err, jwkset.ErrKeyNotFound) {
		return nil, outageError{cache.failure}
	}
	return key, err
}

func (c *keyCache) find(ctx context.Context, token *jwt.Token) (any, error) {
	if time.Since(c.fetched) > keysMaxStale {
		return nil, jwkset.ErrKeyNotFound
	}
	return c.keys.KeyfuncCtx(ctx)(token)
}

// refresh starts a fetch, or joins the one under way. A fetch that comes too soon after
// the last is delayed and not skipped. Otherwise a flood of made-up key ids could keep a
// provider's new key from being fetched.
func (j *jwks) refresh() <-chan singleflight.Result {
	return j.fetches.DoChan("", func() (any, error) {
		next := *j.cache.Load()
		time.Sleep(time.Until(next.tried.Add(j.pause)))
		keys, err := j.fetch()
		next.tried, next.failure = time.Now(), nil
		if err == nil {
			next.keys, next.fetched = keys, next.tried
		} else {
			next.failure = fmt.Errorf("fetch the JWKS at %s: %w", webhook.Server(cmp.Or(j.url, j.issuer)), err)
			j.log.Warn("the keys of players' tokens could not be refreshed", "error", next.failure)
		}
		j.cache.Store(&next)
		return nil, err
	})
}

// fetch downloads the keys. It has its own context, since many sign-ins wait for it.
func (j *jwks) fetch() (keyfunc.Keyfunc, error) {
	ctx, cancel := context.WithTimeout(context.Background(), fetchTimeout)
	defer cancel()
	url := j.url
	if url == "" {
		var err error
		url, err = j.discover(ctx)
		if err != nil {
			return nil, err
		}
	}
	body, err := j.get(ctx, url)
	if err != nil {
		return nil, err
	}
	var set jwkset.JWKSMarshal
	if err := json.Unmarshal(body, &set); err != nil || set.Keys == nil {
		return nil, settingError{errors.New(`the answer is not a JSON object with a list of "keys"`)}
	}
	var usable []jwkset.JWK
	for _, listed := range set.Keys {
		// RFC 7517 says to skip keys that are not understood. A key is trusted because of the URL
		// that it came from, so any certificates beside it are not validated.
		key, err := jwkset.NewJWKFromMarshal(listed, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{SkipAll: true})
		if err == nil && listed.USE != jwkset.UseEnc {
			usable = append(usable, key)
		}
	}
	storage := jwkset.NewMemoryStorage()
	if err := storage.KeyReplaceAll(ctx, usable); err != nil {
		return nil, err
	}
	return keyfunc.New(keyfunc.Options{Storage: storage})
}

func (j *jwks) get(ctx context.Context, url string) ([]byte, error) {
	body, err := j.caller.Do(ctx, func() (*http.Request, error) {
		return http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	}, nil)
	if refusal, ok := errors.AsType[*webhook.Refusal](err); ok && slices.Contains(noSuchURL, refusal.Status) {
		return nil, settingError{err}
	}
	return body, err
}
