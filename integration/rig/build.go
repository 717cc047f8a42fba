package rig

import (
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
	modFile, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("find the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(modFile)))

	// go test caches a pass until something that the test opened changes. It
	// cannot see what the compiler reads, so the sources are listed here.
	for _, dir := range []string{"cmd", "examples", "internal", "pkg"} {
		if err := filepath.WalkDir(filepath.Join(root, dir), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}

	info, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command("go", "build", fmt.Sprintf("-race=%t", race), "-o", binDir, "./cmd/...", "./examples/gameserver")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build the programs: %w\n%s", err, output)
	}
	return nil
})

// command prepares a run of one of those programs. It leaves out the
// FOYER_ variables, which may point at a developer's own Redis.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	Must(t, build())
	cmd := exec.Command(filepath.Join(binDir, program), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FOYER_") })
	return cmd
}
