package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func busy(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func TestABusyBackendIsAskedAgainWhenItSays(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status int
		header string
		wait   time.Duration
	}{
		{429, "1", time.Second},
		{503, "1", time.Second},
		{408, "", 0},
		{429, "soon", 0},
		{429, "-5", 0},
		{429, "Sun, 06 Nov 1994 08:49:37 GMT", 0},
	} {
		t.Run(fmt.Sprint(c.status, " ", c.header), func(t *testing.T) {
			t.Parallel()
			began := time.Now()
			got, err := post(t.Context(), backend(t, busy(c.status, c.header), answer(200, "fine")))
			if took := time.Since(began); string(got) != "fine" || took < c.wait {
				t.Errorf("got %q, %v after %s; want an answer after %s or more", got, err, took, c.wait)
			}
		})
	}
}

func TestAWaitThatIsTooLongEndsTheCallAtOnce(t *testing.T) {
	t.Parallel()
	for header, timeout := range map[string]time.Duration{
		"25":                   20 * time.Second,
		"31":                   time.Hour,
		"99999999999999999999": time.Hour,
		time.Now().Add(time.Minute).UTC().Format(http.TimeFormat): time.Hour,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		_, err := post(ctx, backend(t, busy(429, header)))
		cancel()
		if !strings.Contains(fmt.Sprint(err), "429 Too Many Requests, and its Retry-After of") {
			t.Errorf("%s: got %v", header, err)
		}
	}
}

func TestTheLastAttemptsRetryAfterIsPassedOn(t *testing.T) {
	t.Parallel()
	_, err := post(t.Context(), backend(t, busy(429, ""), busy(429, ""), busy(429, "7")))
	asked, _ := errors.AsType[busyError](err)
	if _, refused := errors.AsType[*Refusal](err); !refused || asked.RetryAfter() != 7*time.Second {
		t.Errorf("got %v with a wait of %v, want a refusal and 7s", err, asked.RetryAfter())
	}
}
