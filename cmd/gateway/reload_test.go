package main

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/testkit/programtest"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	withGuests = "auth: {guests: true}\n"
	oldKey     = "the-key-from-before-of-32-bytes-or-more"
	newKey     = "the-key-from-now-on-of-32-bytes-or-more"
)

// reloadable is a gateway whose config file a test changes.
type reloadable struct {
	programtest.Command
	t                   *testing.T
	ctx                 context.Context
	file, public, admin string
}

func startReloadable(t *testing.T, file string) reloadable {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	g := programtest.Start(t, "--config", file, "--redis", redistest.Embedded(t), "--listen", proc.AnyPort, "--admin-listen", proc.AnyPort)
	return reloadable{g, t, ctx, file, g.Find(`started.* listen=(\S+) `), "http://" + g.Find(`started.* admin=(\S+) `)}
}

func (g reloadable) ok(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatalf("%v\n%s", err, g.Output())
	}
}

func (g reloadable) apply(text string) {
	g.t.Helper()
	g.Reload(g.file, text, "config reloaded")
}

func (g reloadable) player(realm string, token func(context.Context) (string, error)) *client.Client {
	g.t.Helper()
	c, err := client.New(client.Options{URL: "ws://" + g.public + "/v1/ws?realm=" + realm, Token: token})
	g.ok(err)
	var running sync.WaitGroup
	running.Go(func() { _ = c.Run(g.t.Context()) }) // Wait reports a failure
	g.t.Cleanup(running.Wait)
	g.until(c, func(s client.State) bool { return s.Status == client.Connected })
	return c
}

func (g reloadable) until(c *client.Client, holds func(client.State) bool) {
	g.t.Helper()
	_, err := c.Wait(g.ctx, holds)
	g.ok(err)
}

func (g reloadable) expectReloads(successes, failures, last int) {
	g.t.Helper()
	metrics := programtest.Get(g.t, g.admin+"/metrics", "", http.StatusOK)
	for _, want := range []string{
		fmt.Sprintf(`foyer_config_reloads_total{result="success"} %d`, successes),
		fmt.Sprintf(`foyer_config_reloads_total{result="failure"} %d`, failures),
		fmt.Sprintf(`foyer_config_last_reload_successful %d`, last),
	} {
		if !strings.Contains(metrics, "\n"+want+"\n") {
			g.t.Errorf("the metrics lack %s\n%s", want, g.Output())
		}
	}
}

func hasModes(want string) func(client.State) bool {
	return func(s client.State) bool {
		var ids []string
		for _, mode := range s.Modes {
			ids = append(ids, mode.ID)
		}
		return strings.Join(ids, " ") == want
	}
}

func TestAnEditReachesThePlayersOfEveryRealm(t *testing.T) {
	t.Parallel()
	const base = withGuests + "realms: [eu, us]\n"
	g := startReloadable(t, programtest.ConfigFile(t, base+"modes: [{id: a}]"))
	ann, bob := g.player("eu", nil), g.player("us", nil)
	g.ok(ann.JoinQueue(g.ctx, "a"))

	programtest.Write(t, g.file, base+"modes: [{id: a, window: 50}, {id: b}]")
	g.until(ann, hasModes("a b"))
	g.until(bob, hasModes("a b"))
	g.ok(bob.JoinQueue(g.ctx, "b"))
	g.ok(ann.Ping(g.ctx))
	if ann.State().Queued == nil {
		t.Error("the ticket did not survive")
	}
}

func TestAKubernetesSwapTakesEffect(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	mount := func(version, text string) {
		must(os.Mkdir(in(version), 0o700))
		programtest.Write(t, in(version+"/foyer.yaml"), text)
		must(os.Symlink(version, in("..data_tmp")))
		must(os.Rename(in("..data_tmp"), in("..data")))
	}
	mount("..1", withGuests+"modes: [{id: a}]")
	must(os.Symlink("..data/foyer.yaml", in("foyer.yaml")))
	g := startReloadable(t, in("foyer.yaml"))
	ann := g.player("", nil)

	mount("..2", withGuests+"modes: [{id: b}]")
	must(os.RemoveAll(in("..1")))
	g.until(ann, hasModes("b"))
}

func TestABadFileIsRefusedAndTheOldConfigStays(t *testing.T) {
	t.Parallel()
	const good = withGuests + "adminKey: " + oldKey + "\nmodes: [{id: a}]"
	const rotated = "adminKey: " + newKey + "\nmodes: [{id: b}]\n"
	g := startReloadable(t, programtest.ConfigFile(t, good))
	g.expectReloads(0, 0, 1)
	bad := map[string]string{
		rotated + withGuests + "readyCheck: 15": "foyer.yaml:4: readyCheck must be",
		rotated + withGuests + "realms: [eu]":   "foyer.yaml:4: realms cannot change without a restart",
		rotated:                                 "no way to sign in",
		withGuests:                              "modes is missing",
		"":                                      "foyer.yaml:1: the file has no settings",
		"# A comment, then nothing":             "the file has no settings",
	}
	for text, want := range bad {
		g.Reload(g.file, text, want)
	}
	g.expectReloads(0, len(bad), 0)
	g.until(g.player("", nil), hasModes("a"))
	expectOK(t, g.admin+"/v1/players/ann/ratings/a", oldKey)

	g.apply(good)
	g.expectReloads(1, len(bad), 1)
}

func TestTheServerKeyRotatesAndTheRegistryStartsGames(t *testing.T) {
	t.Parallel()
	const base = withGuests + "start: {registry: {}}\nserverKey: "
	g := startReloadable(t, programtest.ConfigFile(t, base+oldKey))
	beat := func(key string, want int) {
		request, err := http.NewRequestWithContext(g.ctx, http.MethodPut, "http://"+g.public+"/v1/servers/one", strings.NewReader(`{"maxPlayers":2}`))
		g.ok(err)
		request.Header.Set("Authorization", "Bearer "+key)
		response, err := http.DefaultClient.Do(request)
		g.ok(err)
		g.ok(response.Body.Close())
		if response.StatusCode != want {
			t.Fatalf("a heartbeat got %d, want %d", response.StatusCode, want)
		}
	}
	beat(oldKey, http.StatusOK)
	beat(newKey, http.StatusUnauthorized)
	g.apply(base + "[" + newKey + "]")
	beat(oldKey, http.StatusUnauthorized)
	beat(newKey, http.StatusOK)

	ann := g.player("", nil)
	g.ok(ann.CreateRoom(g.ctx, protocol.RoomCreate{Name: "den"}))
	g.ok(ann.SetReady(g.ctx, true))
	g.ok(ann.StartRoom(g.ctx))
	g.until(ann, func(s client.State) bool { return s.Game != nil && strings.Contains(string(s.Game.Data), `"id":"one"`) })
}

func TestKeysRotate(t *testing.T) {
	t.Parallel()
	const base = withGuests + "modes: [{id: a}]\n"
	g := startReloadable(t, programtest.ConfigFile(t, base+"adminKey: "+oldKey))
	rating, jwks := g.admin+"/v1/players/ann/ratings/a", "http://"+g.public+"/.well-known/jwks.json"
	programtest.Get(t, rating, newKey, http.StatusUnauthorized)
	before := programtest.Get(t, jwks, "", http.StatusOK)

	g.apply(base + "adminKey: [" + newKey + ", " + oldKey + "]")
	expectOK(t, rating, oldKey)
	expectOK(t, rating, newKey)

	g.apply(base + "adminKey: " + newKey + "\nsigningKey: signing-" + newKey)
	programtest.Get(t, rating, oldKey, http.StatusUnauthorized)
	expectOK(t, rating, newKey)
	if programtest.Get(t, jwks, "", http.StatusOK) == before {
		t.Error("the public port still lists the old signing key")
	}
	if strings.Contains(g.Output(), newKey) {
		t.Error("a key is in the log")
	}
}

func TestAProvidersKeysOutliveAReloadAndSignInFollowsOne(t *testing.T) {
	t.Parallel()
	public, private, _ := ed25519.GenerateKey(nil)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys": [{"kty": "OKP", "crv": "Ed25519", "kid": "k", "x": %q}]}`, base64.RawURLEncoding.EncodeToString(public))
	}))
	defer provider.Close()
	as := func(id string, method jwt.SigningMethod, key any) func(context.Context) (string, error) {
		token := jwt.NewWithClaims(method, jwt.MapClaims{"sub": id, "iss": "i", "aud": "a", "exp": time.Now().Add(time.Hour).Unix()})
		token.Header["kid"] = "k"
		return func(context.Context) (string, error) { return token.SignedString(key) }
	}
	auth := "auth: {issuer: i, audience: a, jwksUrl: '" + provider.URL + "'}\n"
	g := startReloadable(t, programtest.ConfigFile(t, auth))
	g.player("", as("ann", jwt.SigningMethodEdDSA, private))

	provider.Close()
	g.apply(auth + "modes: [{id: a}]")
	g.player("", as("bob", jwt.SigningMethodEdDSA, private))

	g.apply("auth: {issuer: i, audience: a, jwtSecret: " + newKey + "}\nmodes: []")
	g.player("", as("cy", jwt.SigningMethodHS256, []byte(newKey)))
}

func TestAWrongProviderStopsAReload(t *testing.T) {
	t.Parallel()
	provider := httptest.NewServer(http.NotFoundHandler())
	defer provider.Close()
	g := startReloadable(t, programtest.ConfigFile(t, withGuests))
	g.Reload(g.file, "auth: {issuer: i, audience: a, jwksUrl: '"+provider.URL+"'}", "auth.jwksUrl leads to no keys")
	g.player("", nil) // as a guest
}

func TestTheDrainFollowsAReload(t *testing.T) {
	t.Parallel()
	g := startReloadable(t, programtest.ConfigFile(t, withGuests))
	g.apply(withGuests + "drain: {timeout: 7s}")
	g.Stop(syscall.SIGTERM)
	g.Find(`draining timeout=7s`)
}

func TestDevKeepsItsAdditionsAndEndsARemovedModesTickets(t *testing.T) {
	t.Parallel()
	file := programtest.ConfigFile(t, "modes: [{id: a}]")
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	dev := programtest.Start(t, "--dev", "--config", file, "--listen", proc.AnyPort, "--admin-listen", proc.AnyPort)
	g := reloadable{dev, t, ctx, file, dev.Find(`ws://(\S+)/v1/ws`), dev.Find(`admin +(http://\S+)\n`)}
	ann := g.player("", nil)
	g.ok(ann.JoinQueue(ctx, "a"))

	g.apply("modes: [{id: b, teamSize: 1}]")
	g.until(ann, hasModes("b duel 2v2"))
	g.until(ann, func(s client.State) bool {
		return s.Queued == nil && s.Notice != nil && s.Notice.Reason == protocol.ReasonModeChanged
	})
	expectOK(t, g.admin+"/v1/players/ann/ratings/duel", dev.Find(`admin key +(\S+)\n`))
	g.ok(ann.JoinQueue(ctx, "b"))
	g.ok(g.player("", nil).JoinQueue(ctx, "b"))
	g.until(ann, func(s client.State) bool { return s.Match != nil })
}
