//go:build !unix

package matchmaker_test

import "time"

var started = time.Now()

// processorClock falls back on the wall clock.
func processorClock() time.Duration { return time.Since(started) }
