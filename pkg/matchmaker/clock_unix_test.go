//go:build unix

package matchmaker_test

import (
	"syscall"
	"time"
)

// processorClock does not count what else a machine is doing.
func processorClock() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
