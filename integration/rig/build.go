package rig

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/foyer/foyer/internal/testkit/proc"
)

// binDir holds the programs for the length of [Main].
var binDir string

// builds has a function for each program, which compiles it the first time that a test needs it.
var builds = map[string]func() error{
	"gateway":    buildOnce("./cmd/gateway"),
	"matcher":    buildOnce("./cmd/matcher"),
	"foyerctl":   buildOnce("./cmd/foyerctl"),
	"gameserver": buildOnce("./examples/gameserver"),
}

func buildOnce(pkg string) func() error {
	return sync.OnceValue(func() error {
		if binDir == "" {
			return errors.New("TestMain must call rig.Main")
		}
		return proc.BuildCached(binDir, pkg)
	})
}

// Edits are changes to source files: by path, and then each text with its replacement. A file
// that does not exist counts as empty, so replacing "" creates it.
type Edits map[string]map[string]string

// Patch has the deployment start, from now on, gateways and matchers that are built with
// the edits. The files themselves stay as they are.
func (d *Deployment) Patch(edits Edits) {
	d.t.Helper()
	root, err := proc.ModuleRoot()
	Must(d.t, err)
	dir, copies := d.t.TempDir(), map[string]string{}
	for file, replacements := range edits {
		original := filepath.Join(root, file)
		source, _ := os.ReadFile(original)
		for from, to := range replacements {
			if !bytes.Contains(source, []byte(from)) {
				d.t.Fatalf("%s no longer has %q", file, from)
			}
			source = bytes.ReplaceAll(source, []byte(from), []byte(to))
		}
		copies[original] = filepath.Join(dir, strconv.Itoa(len(copies)))
		Must(d.t, os.WriteFile(copies[original], source, 0o600))
	}
	listing, err := json.Marshal(map[string]any{"Replace": copies})
	Must(d.t, err)
	overlay := filepath.Join(dir, "overlay.json")
	Must(d.t, os.WriteFile(overlay, listing, 0o600))
	Must(d.t, proc.Build(dir, "-overlay", overlay, "-ldflags=-w", "./cmd/gateway", "./cmd/matcher"))
	d.patched = map[string]string{"gateway": filepath.Join(dir, "gateway"), "matcher": filepath.Join(dir, "matcher")}
}

// command prepares a run of one of the programs in [builds].
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	build := builds[program]
	if build == nil {
		t.Fatalf("there is no program %q", program)
	}
	Must(t, build())
	return proc.Command(filepath.Join(binDir, program), args...)
}
