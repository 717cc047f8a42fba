package csharp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/promises"
	"github.com/foyer/foyer/internal/testkit/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

func TestUnderMono(t *testing.T) {
	for _, program := range []string{"mcs", "mono"} {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Skip(t, "tests of the C# client: Mono is not installed (Debian's mono-mcs)")
		}
	}
	// The library is compiled apart, so the tests reach only what a game can.
	dir := t.TempDir()
	library, tests := filepath.Join(dir, "Foyer.Client.dll"), filepath.Join(dir, "Tests.exe")
	compile(t, "Runtime/*.cs", "-target:library", "-out:"+library)
	compile(t, "Tests~/*.cs", "-reference:"+library, "-out:"+tests)
	mono := func(t *testing.T, args ...string) *testenv.Process {
		return testenv.Start(t, exec.Command("mono", append([]string{"--debug", tests}, args...)...))
	}

	t.Run("the API only grows", func(t *testing.T) {
		t.Parallel()
		api := mono(t, "api")
		api.ExpectExit(0, "")
		promises.Check(t, "Tests~/api.txt", api.Output())
	})
	t.Run("transcripts", func(t *testing.T) {
		t.Parallel()
		files(t, "../transcripts/*.json")
		mono(t, "transcripts", "../transcripts").ExpectExit(0, "")
	})
	t.Run("client", func(t *testing.T) {
		t.Parallel()
		mono(t, "client").ExpectExit(0, "")
	})
	t.Run("a match through a killed gateway", func(t *testing.T) {
		t.Parallel()
		s := rig.StartEngineStage(t)
		game := mono(t, "gateways", s.East.SocketURL(), s.West.SocketURL(), s.Token("ann"), s.Token("bob"))
		s.FollowCues(game)
		game.ExpectExit(0, "")
		s.Audit()
	})
}

func compile(t *testing.T, sources string, flags ...string) {
	t.Helper()
	flags = append(flags, "-langversion:6", "-codepage:utf8", "-debug", "-warnaserror")
	testenv.Start(t, exec.Command("mcs", append(flags, files(t, sources)...)...)).ExpectExit(0, "")
}

// files also shows them to Go's test cache, which watches only what this process looks at.
func files(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	rig.Must(t, err)
	for _, path := range paths {
		_, err := os.Stat(path)
		rig.Must(t, err)
	}
	return paths
}
