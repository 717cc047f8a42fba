package config

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

func TestDurationsTakeDays(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"30d": 30 * day, "1d12h": 36 * time.Hour, "2d30m15s": 2*day + 30*time.Minute + 15*time.Second,
		"0d": 0, "-1d12h": -36 * time.Hour, "90m": 90 * time.Minute, "1h0m30s": time.Hour + 30*time.Second,
	} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%s is read as %v, %v; want %v", text, got, err, want)
		}
		if got, err := ParseDuration(FormatDuration(want)); got != want || err != nil {
			t.Errorf("%v is written as %s, which is read as %v, %v", want, FormatDuration(want), got, err)
		}
	}
	for _, text := range []string{"d", "30", "1.5d", "30 days", "1w", "12h1d", "1d12", "1d-1h", "999999d"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%s is read as %v", text, got)
		}
	}
}

func TestDaysWorkInEveryShapeOfSetting(t *testing.T) {
	file := filepath.Join(t.TempDir(), "foyer.yaml")
	text := "keepEvents: 30d\ndeclineLock: [5m, 1d12h]\nmodes: [{id: slow, gameTimeout: 3d, queueTimeout: 2d, minPlayers: {0s: 10, 1d: 2}}]"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Load(file)
	if err != nil {
		t.Fatal(err)
	}
	mode := c.Modes[0]
	if c.KeepEvents != 30*day || c.DeclineLock[1] != 36*time.Hour || *mode.GameTimeout != 3*day || mode.MinPlayers[day] != 2 {
		t.Errorf("got %v, %v, %v and %v", c.KeepEvents, c.DeclineLock, *mode.GameTimeout, mode.MinPlayers)
	}
	for _, written := range []string{"30d", "1d12h"} {
		if !regexp.MustCompile(durationPattern).MatchString(written) {
			t.Errorf("the schema refuses %s", written)
		}
	}
}
