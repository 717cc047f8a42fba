package manual

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/testkit/testenv"
)

// timeout bounds one block of commands, which may be a build on a loaded machine.
const timeout = 3 * time.Minute

var ctrlC = os.Interrupt

// shell stands for a reader's terminal. Each run is a new bash, which gives it an exit status
// and an output of its own. It reads what the run before it left in the files of state.
type shell struct {
	t     testing.TB
	env   []string
	state string // a directory with the files dir and definitions
}

func newShell(t testing.TB, dir string, env []string) shell {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		testenv.Skip(t, "following the manual: no bash on PATH")
	}
	s := shell{t: t, env: env, state: t.TempDir()}
	for name, text := range map[string]string{"dir": dir, "definitions": ""} {
		if err := os.WriteFile(filepath.Join(s.state, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// command prepares a bash in the reader's directory that stops at the first failure.
func (s shell) command(script string) *exec.Cmd {
	cmd := proc.Command("bash", "-e", "-o", "pipefail", "-c", `cd "$(cat "$MANUAL_STATE/dir")"`+"\n"+script)
	cmd.Env = append(append(cmd.Env, s.env...), "MANUAL_STATE="+s.state)
	return cmd
}

func (s shell) run(commands string) (string, error) {
	cmd := s.command(`. "$MANUAL_STATE/definitions"; set -a` + "\n" + commands + "\n" +
		`set +a; pwd >"$MANUAL_STATE/dir"; { export -p; declare -f; } >"$MANUAL_STATE/definitions"`)
	killChildren := ownGroup(cmd)
	process, err := proc.Start(cmd)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(s.t.Context(), timeout)
	defer cancel()
	if err := process.Wait(ctx); err != nil {
		killChildren()
		process.Kill()
		return "", fmt.Errorf("the commands\n%s\nfailed: %w\n%s", commands, err, process.Tail())
	}
	return strings.TrimSpace(process.Output()), nil
}

// open starts commands in a new terminal, which has the reader's directory but none of their
// variables. The last line replaces the shell, so that a signal reaches its program.
func (s shell) open(commands string) *testenv.Process {
	s.t.Helper()
	last := strings.LastIndex(strings.TrimSpace(commands), "\n") + 1
	return testenv.Start(s.t, s.command(commands[:last]+"exec "+commands[last:]))
}
