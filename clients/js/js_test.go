package js_test

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/auth"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/gateway"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/signing"
	"github.com/foyer/foyer/internal/testkit/lobbytest"
	"github.com/foyer/foyer/internal/testkit/promises"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/testenv"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/store"
)

func TestTranscripts(t *testing.T) {
	t.Parallel()
	runTests(t, "test/transcripts.test.js")
}

func TestClient(t *testing.T) {
	t.Parallel()
	runTests(t, "test/client.test.js")
}

func TestReleasedModulesStayImportable(t *testing.T) {
	t.Parallel()
	runTests(t, "test/modules.test.js")
}

func TestAgainstAGateway(t *testing.T) {
	t.Parallel()
	need(t, "ws", "the JavaScript client against a gateway")
	runTests(t, "test/gateway.test.js", "FOYER_URL="+startGateway(t))
}

func TestWrongAddressesAndOutages(t *testing.T) {
	t.Parallel()
	need(t, "ws", "the JavaScript client against a gateway")
	runTests(t, "test/address.test.js", "FOYER_URL="+startGateway(t))
}

func TestTheAPIOnlyGrows(t *testing.T) {
	t.Parallel()
	need(t, "typescript", "the listing of the JavaScript client's API")
	promises.Check(t, "test/api.txt", output(t, command(t, "node", "test/api.js")))
}

func TestErrorCodeNamesEveryCodeOfTheLobby(t *testing.T) {
	api, err := os.ReadFile("../../api.txt")
	check(t, err)
	source, err := os.ReadFile("src/protocol.gen.js")
	check(t, err)
	codes := regexp.MustCompile(`protocol\.\w+ const Code = "(.+)"`).FindAllStringSubmatch(string(api), -1)
	if codes == nil {
		t.Fatal("api.txt lists no codes")
	}
	for _, code := range codes {
		if !strings.Contains(string(source), "'"+code[1]+"'") {
			t.Errorf("ErrorCode lacks %s", code[1])
		}
	}
}

func TestThePackedClientInstallsAndLoads(t *testing.T) {
	t.Parallel()
	project := t.TempDir()
	offline := []string{"--offline", "--no-update-notifier", "--no-audit", "--silent", "--cache", t.TempDir()}
	archive := output(t, command(t, "npm", append(offline, "pack", "--pack-destination", project)...))
	output(t, command(t, "npm", append(offline, "install", "--prefix", project, filepath.Join(project, archive))...))
	load := command(t, "node", "--input-type=module", "--eval", "console.log(Object.keys(await import('foyer-client')).join())")
	load.Dir = project
	if got := output(t, load); got != "LobbyClient,LobbyError,overWebSocket" {
		t.Errorf("the package exports %s", got)
	}
	for _, file := range []string{"types/index.d.ts", "LICENSE", "README.md"} {
		_, err := os.Stat(filepath.Join(project, "node_modules", "foyer-client", file))
		check(t, err)
	}
}

// need skips the test unless Node finds the module.
func need(t *testing.T, module, skipped string) {
	t.Helper()
	if command(t, "node", "--eval", "require.resolve('"+module+"')").Run() != nil {
		testenv.Skip(t, skipped+": Node finds no "+module+" (Debian's node-"+module+")")
	}
}

func runTests(t *testing.T, file string, env ...string) {
	node := command(t, "node", file)
	node.Env = append(node.Env, env...)
	t.Log(output(t, node))
}

func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testenv.Skip(t, "tests of the JavaScript client: "+program+" is not installed")
	}
	// Go's test cache watches only the files that this process looks at.
	for _, pattern := range []string{"*", "src/*", "test/*", "types/*", "../transcripts/*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			_, _ = os.Stat(path)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "NODE_PATH="+os.Getenv("NODE_PATH")+string(os.PathListSeparator)+"/usr/share/nodejs")
	return cmd
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var complaints strings.Builder
	cmd.Stderr = &complaints
	text, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, text, &complaints)
	}
	return strings.TrimSpace(string(text))
}

// startGateway returns the socket of a lobby for guests, with one mode and one game server.
func startGateway(t *testing.T, origins ...config.Origin) string {
	redis, err := store.Dial(redistest.Embedded(t))
	check(t, err)
	t.Cleanup(func() { _ = redis.Close() })
	options := lobby.Options{Redis: redis, Config: game.DefaultConfig()}
	options.Config.RatePerSecond, options.Config.LoadTimeout = 10_000, time.Minute
	options.Config.Presence, options.Config.Strict = true, true
	options.Config.Modes = []game.Mode{game.NewMode("duel", 2, 1)}
	options.Config.Profiles = map[string]map[string]int64{"near": {"level": 10}}
	options.Hooks.OnStart = func(context.Context, game.Match) (game.Start, error) {
		return game.Start{Data: json.RawMessage(`{}`)}, nil
	}
	options.Hooks.Admit, err = auth.NewAdmit(config.Auth{Guests: true}, signing.Ring{Configured: []string{strings.Repeat("k", 32)}}, nil)
	check(t, err)
	matcher, err := lobby.NewMatcher(options)
	check(t, err)
	l, err := lobby.New(options)
	check(t, err)
	g := gateway.New(gateway.Options{Realms: httpapi.Realms{{Name: "main", Lobby: l}}, Access: config.Access{MaxConnections: 100, AllowedOrigins: origins}})
	server := httptest.NewServer(g)
	t.Cleanup(server.Close)

	for _, run := range []func(context.Context) error{matcher.Run, l.Run, g.Run} {
		lobbytest.Go(t, run)
	}
	select {
	case <-l.Started():
	case <-time.After(30 * time.Second):
		t.Fatal("the lobby did not start")
	}
	_, err = l.PutServer(t.Context(), protocol.Server{ID: "s1", App: "kart", Name: "One", Address: "127.0.0.1:7777", MaxPlayers: 8})
	check(t, err)
	return "ws" + strings.TrimPrefix(server.URL, "http") + "/v1/ws"
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
