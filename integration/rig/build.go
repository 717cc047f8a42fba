package rig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// binDir holds the programs for the length of [Main].
var binDir string

// build compiles cmd/ and the example game server once a run, with the race detector if the tests have it.
var build = sync.OnceValue(func() error {
	if binDir == "" {
		return errors.New("TestMain must call rig.Main")
	}
	root, err := moduleRoot()
	if err != nil {
		return err
	}

	// go test caches a pass until something that the test opened changes. It
	// cannot see what the compiler reads, so the sources are listed here.
	for _, dir := range []string{"clients", "cmd", "examples", "internal", "pkg"} {
		if err := filepath.WalkDir(filepath.Join(root, dir), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	return compile(root, "-o", binDir, "./cmd/...", "./examples/gameserver")
})

func moduleRoot() (string, error) {
	modFile, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(modFile))), nil
}

func compile(root string, args ...string) error {
	info, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command("go", append([]string{"build", fmt.Sprintf("-race=%t", race)}, args...)...)
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build the programs: %w\n%s", err, output)
	}
	return nil
}

// Patch has the deployment start gateways and matchers that are built with some
// texts of one source file replaced. The file itself stays as it is.
func (d *Deployment) Patch(file string, replacements map[string]string) {
	d.t.Helper()
	root, err := moduleRoot()
	Must(d.t, err)
	original, dir := filepath.Join(root, file), d.t.TempDir()
	source, err := os.ReadFile(original)
	Must(d.t, err)
	for from, to := range replacements {
		if !bytes.Contains(source, []byte(from)) {
			d.t.Fatalf("%s no longer has %q", file, from)
		}
		source = bytes.ReplaceAll(source, []byte(from), []byte(to))
	}
	changed, overlay := filepath.Join(dir, "changed"), filepath.Join(dir, "overlay.json")
	Must(d.t, os.WriteFile(changed, source, 0o600))
	Must(d.t, os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, original, changed), 0o600))
	Must(d.t, compile(root, "-overlay", overlay, "-o", dir, "./cmd/gateway", "./cmd/matcher"))
	d.patched = map[string]string{"gateway": filepath.Join(dir, "gateway"), "matcher": filepath.Join(dir, "matcher")}
}

// command prepares a run of one of those programs. It leaves out the
// FOYER_ variables, which may point at a developer's own Redis.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	Must(t, build())
	cmd := exec.Command(filepath.Join(binDir, program), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FOYER_") })
	return cmd
}
