package program

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// minHeadroom is the least garbage that may pile up between two collections. Each
	// collection scans the stack of every connection, so the frequent collections of a small
	// heap are expensive.
	minHeadroom = 96 << 20
	// A heap that is far smaller than that is cheap to collect, and gains nothing from more than maxPercent.
	maxPercent = 800
	// A process that allocates less than quietBytes a second, for quietFor seconds, is quiet.
	quietBytes = 1 << 20
	quietFor   = 3
)

// tendMemory tunes the garbage collector once a second. It keeps the collections of a busy
// process minHeadroom apart. Once the process is quiet it returns free memory to the
// system, which the runtime would take minutes to do. It does nothing if GOGC is set.
func tendMemory(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	var allocated, returnedAt uint64
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for quiet := 0; ; {
		// The first second keeps the runtime's own pace. The percentage that suits an empty
		// heap would let the heap grow 25-fold while the program reads its files.
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		metrics.Read(samples)
		total, inUse := samples[0].Value.Uint64(), max(samples[1].Value.Uint64()+samples[2].Value.Uint64(), 4<<20)
		debug.SetGCPercent(int(min(max(100, 100*minHeadroom/inUse), maxPercent)))
		quiet++
		if total-allocated >= quietBytes {
			quiet = 0
		}
		allocated = total
		if quiet >= quietFor && total-returnedAt >= minHeadroom/8 {
			runtime.GC() // each collection halves the stacks that a busy time has grown
			runtime.GC()
			debug.FreeOSMemory()
			returnedAt = total
		}
	}
}
