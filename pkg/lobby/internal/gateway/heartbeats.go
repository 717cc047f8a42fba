package gateway

import (
	"sync"

	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

// missedAfter is how many milliseconds after one heartbeat the next counts as missed.
var missedAfter = record.HeartbeatEvery.Milliseconds() * 3 / 2

// heartbeats is the gateway's latest unbroken run of heartbeats that Redis has confirmed.
type heartbeats struct {
	mu          sync.Mutex
	first, last int64
}

func (h *heartbeats) note(now int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if now-h.last > missedAfter {
		h.first = now
	}
	h.last = now
}

func (h *heartbeats) run() (first, last int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.first, h.last
}

func (h *heartbeats) missed(now int64) bool {
	_, last := h.run()
	return now-last > missedAfter
}
