package webhook

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// maxRetryAfter bounds how long a server can make a call wait for its next attempt.
const maxRetryAfter = 30 * time.Second

// busyError is the failure of a call whose last answer had a Retry-After header.
type busyError struct {
	error
	wait time.Duration
}

func (e busyError) Unwrap() error { return e.error }

// RetryAfter returns how long the server asked to be left alone.
func (e busyError) RetryAfter() time.Duration { return e.wait }

// retryAfter reads the Retry-After header, which is a number of seconds or a date.
// It returns 0 for one that is missing, unreadable or in the past.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(text, 10, 32)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	date, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	return max(0, time.Until(date))
}

// canWait reports whether a call would still be wanted after the wait that a server asked for.
func canWait(ctx context.Context, wait time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && wait > 0 && wait >= time.Until(deadline) {
		return false
	}
	return wait <= maxRetryAfter
}
