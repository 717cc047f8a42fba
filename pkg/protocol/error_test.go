package protocol_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	p "github.com/foyer/foyer/pkg/protocol"
)

func TestAsError(t *testing.T) {
	full := p.RoomFull.Errorf("all %d seats are taken", 4)
	got := p.AsError(fmt.Errorf("join: %w", full))
	if *got != *full || got == full {
		t.Errorf("got %v, want a copy of %v", got, full)
	}
	if got := p.AsError(fmt.Errorf("secret: %w", p.Locked)); got.Code != p.Locked || strings.Contains(got.Message, "secret") {
		t.Errorf("a bare code became %v", got)
	}
	if got := p.AsError(errors.New("secret")); got.Code != p.Unavailable || got.RetryAfterMs <= 0 || strings.Contains(got.Message, "secret") {
		t.Errorf("an internal error became %+v", *got)
	}
}

func TestRetryAfter(t *testing.T) {
	locked := p.Locked.Errorf("wait")
	for wait, want := range map[time.Duration]int64{-time.Second: 1, time.Microsecond: 1, 2 * time.Second: 2000} {
		if got := locked.RetryAfter(wait).RetryAfterMs; got != want || locked.RetryAfterMs != 0 {
			t.Errorf("%v: got %d, want %d; the original has %d", wait, got, want, locked.RetryAfterMs)
		}
	}
}

func TestTemporary(t *testing.T) {
	for code, want := range map[p.Code]bool{p.Unavailable: true, p.RateLimited: true, p.Locked: false, p.Busy: false, "new-code": false} {
		if code.Temporary() != want {
			t.Errorf("%s: want %v", code, want)
		}
	}
}

func TestReconnects(t *testing.T) {
	for code, want := range map[int]bool{1000: false, 1001: true, 1006: true, 4000: true, 4099: true, 4100: false, 4199: false, 4200: true} {
		if p.Reconnects(code) != want {
			t.Errorf("%d: want %v", code, want)
		}
	}
}
