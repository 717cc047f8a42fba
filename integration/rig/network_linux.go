package rig

import (
	"os"
	"path/filepath"
	"syscall"
)

// HoldNetwork waits until no other package's tests hold the machine's network, and
// holds it until this process ends. Chromium aborts its requests whenever a network
// interface comes or goes, as one does with each container that publishes a port.
func HoldNetwork() {
	lock, err := syscall.Open(filepath.Join(os.TempDir(), "foyer-test-network.lock"), syscall.O_CREAT|syscall.O_RDONLY|syscall.O_CLOEXEC, 0o644)
	if err == nil {
		_ = syscall.Flock(lock, syscall.LOCK_EX) // without it the tests still run
	}
}
