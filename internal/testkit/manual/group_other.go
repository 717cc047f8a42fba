//go:build !unix

package manual

import "os/exec"

// ownGroup can only end the command itself on a system without process groups.
func ownGroup(cmd *exec.Cmd) (kill func()) {
	return func() { _ = cmd.Process.Kill() } // It fails only if the process is gone.
}
