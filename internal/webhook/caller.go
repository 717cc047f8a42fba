package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	"github.com/foyer/foyer/pkg/game"
)

const (
	attempts       = 3
	firstBackoff   = 250 * time.Millisecond // doubles after each attempt
	maxAnswerBytes = game.MaxStartBytes
)

// Refusal is a 4xx answer. It is final, except that a 408 or a 429 is tried again first.
type Refusal struct {
	Status int
	Body   []byte
}

// Error leaves the body out, which may hold anything.
func (r *Refusal) Error() string { return answered(r.Status) }

// Caller sends JSON requests to a studio's servers, and repeats those that fail.
type Caller struct{ client *http.Client }

// NewCaller returns a caller. With a nil trust it uses the system's certificates.
func NewCaller(attemptTimeout time.Duration, trust *tls.Config) *Caller {
	return &Caller{&http.Client{
		Timeout: attemptTimeout,
		// A redirect would carry the credentials to a server nobody chose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			TLSClientConfig:     trust,
			MaxIdleConnsPerHost: 64, // starts come in bursts, all to one host
			IdleConnTimeout:     time.Minute,
		},
	}}
}

// Do sends a fresh request from build until it gets a final answer, or runs out of
// attempts. It retries after a network error, a timeout, a 408, a 429 or a 5xx, and after a
// 2xx whose body the optional check rejects. It never retries sooner than a Retry-After
// header asks, and gives up at once if it cannot wait that long. The error then has a method
// RetryAfter, for a caller that tries again later.
func (c *Caller) Do(ctx context.Context, build func() (*http.Request, error), check func(answer []byte) error) ([]byte, error) {
	for attempt, backoff := 1, firstBackoff; ; attempt, backoff = attempt+1, 2*backoff {
		request, err := build()
		if err != nil {
			return nil, withoutURL(err)
		}
		answer, err := c.send(request)
		if err == nil && check != nil {
			err = check(answer)
			if err != nil {
				err = retryableError{error: err}
			}
		}
		failure, retryable := errors.AsType[retryableError](err)
		if !retryable {
			return answer, err
		}
		err = fmt.Errorf("attempt %d of %d: %w", attempt, attempts, failure.error)
		if failure.wait > 0 {
			err = busyError{err, failure.wait}
		}
		if attempt == attempts {
			return nil, err
		}
		if !canWait(ctx, failure.wait) {
			return nil, fmt.Errorf("%w, and its Retry-After of %s is too long to wait", err, failure.wait.Round(time.Second))
		}
		select {
		case <-time.After(failure.wait + backoff/2 + rand.N(backoff)):
		case <-ctx.Done():
			return nil, fmt.Errorf("%w after %w", ctx.Err(), err)
		}
	}
}

// retryableError marks a failure that another attempt may not have.
type retryableError struct {
	error
	wait time.Duration // what the server asked for, if anything
}

func (c *Caller) send(request *http.Request) ([]byte, error) {
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Foyer")
	response, err := c.client.Do(request)
	if err != nil {
		return nil, retryableError{error: withoutURL(err)}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError:
		return nil, retryableError{errors.New(answered(status)), retryAfter(response.Header)}
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return nil, retryableError{&Refusal{Status: status, Body: body}, retryAfter(response.Header)}
	case status >= http.StatusBadRequest:
		return nil, &Refusal{Status: status, Body: body}
	case status >= http.StatusMultipleChoices:
		return nil, fmt.Errorf("%s, and redirects are not followed", answered(status))
	case err != nil:
		return nil, retryableError{error: err}
	case len(body) > maxAnswerBytes:
		return nil, fmt.Errorf("the answer is larger than %d bytes", maxAnswerBytes)
	default:
		return body, nil
	}
}

func answered(status int) string {
	return fmt.Sprintf("answered %d %s", status, http.StatusText(status))
}

// Server returns a URL's scheme and host, which is all of it that may go into a log.
func Server(rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
}

// withoutURL drops the URL that net/http puts in its errors, since a path or a
// query may hold a key.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
