package godot_test

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/gateway"
	"github.com/foyer/foyer/internal/testkit/promises"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

func TestUnderGodot(t *testing.T) {
	if _, err := exec.LookPath("godot3-server"); err != nil {
		testenv.Skip(t, "tests of the GDScript addon: Godot is not installed (Debian's godot3-server)")
	}
	// The addon is dropped into an empty project, as a game would have it.
	project := t.TempDir()
	for _, dir := range []string{"addons", "test", "../transcripts"} {
		rig.Must(t, os.CopyFS(filepath.Join(project, filepath.Base(dir)), os.DirFS(dir)))
	}
	trusted := writeCertificate(t, filepath.Join(project, "trusted.crt"))
	settings := "config_version=4\n[network]\nssl/certificates=\"res://trusted.crt\"\n"
	rig.Must(t, os.WriteFile(filepath.Join(project, "project.godot"), []byte(settings), 0o600))
	godot := func(t *testing.T, script string, env ...string) *testenv.Process {
		cmd := exec.Command("godot3-server", "--path", project, "--script", "res://test/"+script)
		home := t.TempDir()
		cmd.Env = append(os.Environ(), "HOME="+home, "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
		cmd.Env = append(cmd.Env, env...)
		return testenv.Start(t, cmd)
	}

	t.Run("the API only grows", func(t *testing.T) {
		t.Parallel()
		api := godot(t, "api.gd")
		expectPass(t, api)
		lines := regexp.MustCompile(`(?m)^(Client|Request)\..*$`).FindAllString(api.Output(), -1)
		promises.Check(t, "test/api.txt", strings.Join(lines, "\n"))
	})
	t.Run("transcripts", func(t *testing.T) {
		t.Parallel()
		expectPass(t, godot(t, "transcripts.gd"))
	})
	t.Run("client", func(t *testing.T) {
		t.Parallel()
		expectPass(t, godot(t, "client.gd"))
	})
	t.Run("real gateways", func(t *testing.T) {
		t.Parallel()
		s := rig.StartEngineStage(t)
		game := godot(t, "gateways.gd", "EAST="+s.East.SocketURL(), "WEST="+s.West.SocketURL(), "ANN="+s.Token("ann"), "BOB="+s.Token("bob"))
		s.FollowCues(game)
		expectPass(t, game)

		expectPass(t, godot(t, "sample.gd", "WEST="+s.West.SocketURL(), "ANN="+s.Token("cy"), "BOB="+s.Token("dee")))
		s.Audit()
	})
	t.Run("wss", func(t *testing.T) {
		t.Parallel()
		d := rig.Deploy(t, redistest.Real(t), rig.EngineRules)
		start := func(certificate string) (program *rig.Program, port string) {
			program = d.StartGateway("--https", "--tls-cert", certificate, "--tls-key", certificate)
			_, port, err := net.SplitHostPort(program.Listen())
			rig.Must(t, err)
			return program, port
		}
		east, eastPort := start(trusted)
		_, westPort := start(trusted)
		_, strangerPort := start(writeCertificate(t, filepath.Join(t.TempDir(), "stranger.crt")))

		game := godot(t, "secure.gd", "EAST="+eastPort, "WEST="+westPort, "STRANGER="+strangerPort, "ANN="+d.Token("ann"), "BOB="+d.Token("bob"))
		game.Find(`(kill) east`)
		east.Kill()
		expectPass(t, game)
	})
}

// writeCertificate writes a new certificate for localhost to a file. It returns another, which also has the key.
func writeCertificate(t *testing.T, path string) (withKey string) {
	made, err := gateway.SelfSigned()
	rig.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(made.Certificates[0].PrivateKey)
	rig.Must(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: made.Certificates[0].Certificate[0]})
	rig.Must(t, os.WriteFile(path, certificate, 0o600))
	withKey = filepath.Join(t.TempDir(), "pair.pem")
	rig.Must(t, os.WriteFile(withKey, append(certificate, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	return withKey
}

// expectPass also reads the output, since Godot carries on after an error in a script.
func expectPass(t *testing.T, godot *testenv.Process) {
	t.Helper()
	godot.ExpectExit(0, "all checks passed")
	if fault := regexp.MustCompile(`.*(SCRIPT ERROR|Error calling|leaked|still (exist|in use)).*`).FindString(godot.Output()); fault != "" {
		t.Error(fault)
	}
}
