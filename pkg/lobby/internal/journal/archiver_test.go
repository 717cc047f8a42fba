package journal

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
)

// readableHistory tells its position, as a database does that is too full to be written.
type readableHistory struct{ History }

func (readableHistory) String() string { return "a database" }

func (readableHistory) Position(context.Context, string) (database, cursor string, err error) {
	return "id", "", nil
}

func TestAnOutageOfRedisDoesNotEndOneOfTheHistory(t *testing.T) {
	var log strings.Builder
	r := &realm.Realm{Name: "eu", Log: slog.New(slog.NewTextHandler(&log, nil)), Now: time.Now().UnixMilli}
	if err := r.Open(game.DefaultConfig(), prometheus.NewRegistry()); err != nil {
		t.Fatal(err)
	}
	noRedis := func(context.Context, realm.Rule) error { return errors.New("no link") }
	a := NewArchiver(r, readableHistory{}, noRedis, func() []byte { return nil })
	a.report(errors.New("the disk is full"))
	a.Step(t.Context())
	if !strings.Contains(log.String(), "falling behind") || strings.Contains(log.String(), "catching up") {
		t.Errorf("the log has:\n%s", &log)
	}
}
