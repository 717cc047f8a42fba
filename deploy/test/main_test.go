// Package test checks what Foyer ships: the archive, the guides, the Compose cluster and
// the Kubernetes manifests. All of it is built in a clone, outside the checkout.
package test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/testkit/testenv"
)

const (
	version     = "v0.0.0-test"
	archiveName = "foyer_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "foyer-deploy")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// clone commits the working tree to a new repository and clones that by its URL,
// so a file that git ignores is missing, as it would be for a user.
var clone = sync.OnceValues(func() (string, error) {
	_, err := output(command("../..", "sh", "-ec", `
		git init -q --bare "$1/origin"
		git --git-dir "$1/origin" --work-tree . add .
		git --git-dir "$1/origin" --work-tree . -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm Snapshot
		git clone -q "file://$1/origin" "$1/clone"`, "sh", scratch))
	return filepath.Join(scratch, "clone"), err
})

var unpack = sync.OnceValue(func() error {
	_, err := output(command(filepath.Join(scratch, "clone"), "sh", "-ec", `make dist VERSION="$1" PLATFORMS="$2"; tar -C .. -xzf "dist/$3.tar.gz"`,
		"sh", version, runtime.GOOS+"/"+runtime.GOARCH, archiveName))
	return err
})

func cloned(t *testing.T) string {
	t.Helper()
	need(t, "git", "make")
	dir, err := clone()
	must(t, err)
	return dir
}

// unpacked returns the directory of this platform's archive.
func unpacked(t *testing.T) string {
	t.Helper()
	cloned(t)
	must(t, unpack())
	return filepath.Join(scratch, archiveName)
}

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Skip(t, "deployment tests: no "+program+" on PATH")
		}
	}
}

// command leaves out the variables that may point at a developer's own cluster.
func command(dir, program string, args ...string) *exec.Cmd {
	cmd := proc.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "COMPOSE_") || strings.HasPrefix(v, "MAKEFLAGS=")
	})
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout)), nil
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	text, err := output(cmd)
	must(t, err)
	return text
}

// variables reads the lines of an env file.
func variables(text string) map[string]string {
	values := map[string]string{}
	for _, line := range strings.Fields(text) {
		name, value, _ := strings.Cut(line, "=")
		values[name] = value
	}
	return values
}

func freshSecrets(t *testing.T) map[string]string {
	t.Helper()
	return variables(run(t, command(".", "../secrets.sh")))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const stepTimeout = time.Minute

// step returns a context that ends if a step of a test hangs.
func step(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), stepTimeout)
	t.Cleanup(cancel)
	return ctx
}

// eventually is for conditions that give no signal, such as a probe's.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	testenv.Eventually(t, stepTimeout, check)
}
