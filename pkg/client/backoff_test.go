package client

import (
	"slices"
	"testing"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

func TestBackoffFillsARangeThatDoubles(t *testing.T) {
	c := &Client{opts: Options{MinBackoff: time.Second, MaxBackoff: 5 * time.Second}}
	for _, tc := range []struct {
		failures    int
		err         error
		least, most time.Duration
	}{
		{0, nil, 0, time.Second},
		{2, nil, 0, 4 * time.Second},
		{1000, nil, 0, 5 * time.Second},
		{0, protocol.Unavailable.Errorf("wait").RetryAfter(9 * time.Second), 9 * time.Second, 10 * time.Second},
	} {
		pauses := make([]time.Duration, 1000)
		for i := range pauses {
			pauses[i] = c.backoff(tc.failures, tc.err)
		}
		least, most, tenth := slices.Min(pauses), slices.Max(pauses), (tc.most-tc.least)/10
		if least < tc.least || least > tc.least+tenth || most >= tc.most || most < tc.most-tenth {
			t.Errorf("%+v: pauses run from %v to %v", tc, least, most)
		}
	}
}

func TestRetryPausesGrowLinearlyToTheirCap(t *testing.T) {
	for attempt, want := range map[int]time.Duration{1: 5 * time.Second, 3: 15 * time.Second, 7: 30 * time.Second} {
		if got := new(Retry).pause(attempt); got != want {
			t.Errorf("pause %d is %v, want %v", attempt, got, want)
		}
	}
}
