//go:build unix

package manual

import (
	"os/exec"
	"syscall"
)

// ownGroup gives a command a process group. Once it has started, kill ends it with all that it started.
func ownGroup(cmd *exec.Cmd) (kill func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // It fails only if all are gone.
}
