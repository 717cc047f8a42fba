package proc

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// ModuleRoot returns the directory of the Go module that holds the working directory.
func ModuleRoot() (string, error) {
	modFile, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(modFile))), nil
}

// Build compiles Foyer's programs into dir, with the race detector if the calling
// program has it. The args are flags of go build, and then packages such as "./cmd/...".
func Build(dir string, args ...string) error {
	return compile("build", append([]string{"-o", dir}, args...)...)
}

// BuildCached is [Build] for one package, without debugging information. Linking a program
// takes seconds, and go build does it anew for each folder. Only go run keeps the result in
// Go's cache, so this has go run hand its program to cp. Then all packages' tests share one link.
func BuildCached(dir, pkg string) error {
	if _, err := exec.LookPath("cp"); err != nil {
		return Build(dir, pkg)
	}
	return compile("run", "-exec", "cp", pkg, dir)
}

// compile runs go build or go run in the module's root.
func compile(verb string, args ...string) error {
	root, err := ModuleRoot()
	if err != nil {
		return err
	}
	if err := listSources(root); err != nil {
		return fmt.Errorf("list the programs' sources: %w", err)
	}
	info, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command("go", append([]string{verb, fmt.Sprintf("-race=%t", race)}, args...)...)
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build the programs: %w\n%s", err, output)
	}
	return nil
}

// listSources makes go test run a test again when the programs' sources change. It
// caches a pass until a file that the test opened changes, and cannot see what the
// compiler opens.
func listSources(root string) error {
	for _, dir := range []string{"clients", "cmd", "examples", "internal", "pkg"} {
		if err := filepath.WalkDir(filepath.Join(root, dir), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	return nil
}
