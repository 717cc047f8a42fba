package main

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/testkit/programtest"
	"github.com/foyer/foyer/internal/testkit/redistest"
)

func TestMain(m *testing.M) { programtest.Main(m, main) }

func expectOK(t *testing.T, url, key string) {
	t.Helper()
	programtest.Get(t, url, key, http.StatusOK)
}

func TestDevPlaysMatchesAndPrintsAKeyThatWorks(t *testing.T) {
	t.Parallel()
	gateway := programtest.Start(t, "--dev", "--listen", proc.AnyPort, "--admin-listen", proc.AnyPort)
	admin, key := gateway.Find(`admin +(http://\S+)\n`), gateway.Find(`admin key +(\S+)\n`)
	expectOK(t, admin+"/readyz", "")
	expectOK(t, admin+"/v1/players/ann/ratings/2v2", key)
	public := gateway.Find(`play at +(http://\S+)/\n`)
	for url, want := range map[string]string{public + "/v1/rooms": "at --admin-listen", admin + "/v1/ws": "at --listen"} {
		if body := programtest.Get(t, url, key, http.StatusNotFound); !strings.Contains(body, want) {
			t.Errorf("%s does not name the other port: %s", url, body)
		}
	}
	gateway.Find(`match \S+ .*Bot vs .*Bot`)
	gateway.Stop(syscall.SIGINT)
}

func TestDevHonoursAConfigAndARedis(t *testing.T) {
	t.Parallel()
	const key = "a-test-admin-key-of-at-least-32-bytes"
	config := programtest.ConfigFile(t, "adminKey: "+key+"\nmodes: [{id: ranked}]")
	gateway := programtest.Start(t, "--dev", "--config", config, "--redis", redistest.Embedded(t), "--listen", proc.AnyPort, "--admin-listen", proc.AnyPort)
	expectOK(t, gateway.Find(`admin +(http://\S+)\n`)+"/v1/players/ann/ratings/ranked", key)
	gateway.Stop(syscall.SIGTERM)
	if out := gateway.Output(); strings.Contains(out, key) || strings.Contains(out, "embedded") {
		t.Errorf("the output shows the config's key, or an embedded Redis:\n%s", out)
	}
}

func TestWhatStopsTheGatewayIsNamed(t *testing.T) {
	t.Parallel()
	redis := redistest.Embedded(t)
	taken := strings.TrimPrefix(redis, "redis://")
	for want, args := range map[string][]string{
		"no Redis is given":                {},
		"no way to sign in":                {"--redis", redis},
		"foyer.yaml:2: readyCheck must be": {"--config", programtest.ConfigFile(t, "\nreadyCheck: 15")},
		"another port with --listen":       {"--dev", "--listen", taken},
		"another port with --admin-listen": {"--dev", "--listen", proc.AnyPort, "--admin-listen", taken},
	} {
		programtest.Start(t, args...).ExpectExit(1, want)
	}
}
