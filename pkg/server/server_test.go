package server_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/testkit/programtest"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/testenv"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/server"
)

// setup is the flags of a gateway that runs in this process.
type setup struct {
	file, address string
	args          []string
}

func newSetup(t *testing.T, config string) setup {
	s := setup{file: programtest.ConfigFile(t, config), address: "127.0.0.1:" + proc.StablePort()}
	s.args = []string{"--config", s.file, "--redis", redistest.Embedded(t), "--listen", s.address, "--admin-listen", proc.AnyPort, "--log-level", "error"}
	return s
}

// run runs the gateway until use returns.
func (s setup) run(t *testing.T, hooks func(server.Realm, *lobby.Hooks) error, use func(context.Context) error) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer stop()
	result := errors.New("the gateway never started")
	err := server.Run(ctx, s.args, server.Options{Hooks: hooks, Started: func(ctx context.Context, realm server.Realm) error {
		if realm.Name() == "main" {
			result = errors.Join(realm.Lobby().Ready(), use(ctx))
			stop()
		}
		return nil
	}})
	if err := errors.Join(err, result); err != nil {
		t.Fatal(err)
	}
}

// signIn returns a new player's state once it satisfies holds.
func (s setup) signIn(ctx context.Context, holds func(client.State) bool) (client.State, error) {
	c, err := client.New(client.Options{URL: "ws://" + s.address + "/v1/ws?realm=main"})
	if err != nil {
		return client.State{}, err
	}
	go func() { _ = c.Run(ctx) }() // Wait reports a failure
	return c.Wait(ctx, func(state client.State) bool { return state.Status == client.Connected && holds(state) })
}

func anyState(client.State) bool { return true }

func TestAProgramsOwnAdmitNeedsNoAuthInTheConfig(t *testing.T) {
	t.Parallel()
	s := newSetup(t, "modes: [{id: a}]")
	s.run(t, func(_ server.Realm, hooks *lobby.Hooks) error {
		hooks.Admit = func(context.Context, lobby.Hello) (lobby.Identity, error) { return lobby.Identity{ID: "ann"}, nil }
		return nil
	}, func(ctx context.Context) error {
		state, err := s.signIn(ctx, anyState)
		if state.PlayerID != "ann" {
			t.Errorf("signed in as %q", state.PlayerID)
		}
		return err
	})
}

func TestAWrappedHookRunsOnceAfterAReload(t *testing.T) {
	t.Parallel()
	s := newSetup(t, "{auth: {guests: true}, modes: [{id: a}]}")
	var calls atomic.Int32
	s.run(t, func(_ server.Realm, hooks *lobby.Hooks) error {
		admit := hooks.Admit
		hooks.Admit = func(ctx context.Context, hello lobby.Hello) (lobby.Identity, error) {
			calls.Add(1)
			return admit(ctx, hello)
		}
		return nil
	}, func(ctx context.Context) error {
		programtest.Write(t, s.file, "{auth: {guests: true}, modes: [{id: a}, {id: b}]}")
		_, first := s.signIn(ctx, func(state client.State) bool { return len(state.Modes) == 2 })
		_, second := s.signIn(ctx, anyState)
		return errors.Join(first, second)
	})
	if calls.Load() != 2 {
		t.Errorf("two sign-ins made %d calls", calls.Load())
	}
}

func TestHooksThatOneRealmRefusesLeaveAllAsTheyWere(t *testing.T) {
	t.Parallel()
	const base = "auth: {guests: true}\nrealms: [main, other]\n"
	s := newSetup(t, base+"modes: [{id: a}]")
	var loads atomic.Int32
	reloading, checked := make(chan struct{}), make(chan struct{})
	s.run(t, func(realm server.Realm, hooks *lobby.Hooks) error {
		if realm.Name() == "main" {
			return nil
		}
		switch loads.Add(1) {
		case 2:
			hooks.Events = &lobby.EventHook{} // which a lobby refuses
			programtest.Write(t, s.file, base+"modes: [{id: c}]")
		case 3: // The refused reload is over, and this one waits.
			close(reloading)
			<-checked
		}
		return nil
	}, func(ctx context.Context) error {
		defer close(checked)
		programtest.Write(t, s.file, base+"modes: [{id: b}]")
		select {
		case <-reloading:
		case <-ctx.Done():
			return ctx.Err()
		}
		state, err := s.signIn(ctx, anyState)
		if err == nil && state.Modes[0].ID != "a" {
			t.Errorf("the first realm has mode %s", state.Modes[0].ID)
		}
		return err
	})
}

func TestWhatStopsRunIsNamedAndFreesThePort(t *testing.T) {
	t.Parallel()
	s, expired := newSetup(t, "auth: {guests: true}"), filepath.Join(t.TempDir(), "expired.pem")
	testenv.WriteCertificate(t, expired, time.Now().Add(-time.Hour), time.Now().Add(-time.Minute))
	provider := httptest.NewServer(http.NotFoundHandler())
	defer provider.Close()
	wrongIssuer := programtest.ConfigFile(t, "auth: {discovery: true, audience: a, issuer: '"+provider.URL+"'}")
	for want, c := range map[string]struct {
		flags   string
		options server.Options
	}{
		"realm main: no database":      {options: server.Options{Hooks: func(server.Realm, *lobby.Hooks) error { return errors.New("no database") }}},
		"no backend":                   {options: server.Options{Started: func(context.Context, server.Realm) error { return errors.New("no backend") }}},
		"auth.issuer leads to no keys": {flags: "--config " + wrongIssuer},
		"unknown flag --typo":          {flags: "--typo"},
		"--https needs --tls-cert":     {flags: "--https"},
		"cannot be used with --dev":    {flags: "--https --dev"},
		"--udp-listen needs":           {flags: "--udp-listen " + proc.AnyPort},
		"failed to find any PEM data":  {flags: "--https --tls-cert " + s.file + " --tls-key " + s.file},
		"the certificate expired at":   {flags: "--https --tls-cert " + expired + " --tls-key " + expired},
	} {
		err := server.Run(t.Context(), slices.Concat(s.args, strings.Fields(c.flags)), c.options)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	s.run(t, nil, func(context.Context) error { return nil })
}
