package mirror

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

// rereadAfter is the age at which a queue's statistics are read again though its channel's
// head has not moved. After a failover the head may agree and stand for other changes.
const rereadAfter = time.Minute

// Stats are a realm's counts at one moment. They are never changed once read.
type Stats struct {
	At       int64
	Rooms    int
	Games    int
	Gateways int
	Queues   map[string]QueueStats // of every mode that the realm has had
}

// QueueStats are the statistics of one mode's queue.
type QueueStats struct {
	Tickets int
	Waits   *record.Waits // nil if the mode has made no match lately

	head   int64 // of the queue's channel, just before they were read
	readAt int64
}

// ReadStats reads the statistics, and on the way refreshes which modes are paused.
// Every change of a queue or of its waits moves the head of its channel, so the statistics of
// an idle mode are taken over from the last ones.
func ReadStats(ctx context.Context, r *realm.Realm, last *Stats) (*Stats, error) {
	if _, err := r.ReadFormat(ctx); err != nil {
		return nil, err
	}
	stats := &Stats{At: r.Now(), Queues: map[string]QueueStats{}}
	all := slices.Collect(maps.Keys(r.Paused()))
	heads, err := r.Store.Heads(ctx, record.QueueIndexes(all)...)
	if err != nil {
		return nil, err
	}
	var modes, keys []string // of those that have changed
	for i, mode := range all {
		queue, known := last.Queues[mode]
		if !known || queue.head != heads[i] || stats.At-queue.readAt >= rereadAfter.Milliseconds() {
			queue = QueueStats{head: heads[i], readAt: stats.At}
			modes, keys = append(modes, mode), append(keys, record.WaitsKey(mode))
		}
		stats.Queues[mode] = queue
	}
	indexes := record.QueueIndexes(modes)
	counts, err := r.Store.Count(ctx, append(indexes, record.Rooms, record.Games, record.Gateways)...)
	if err != nil {
		return nil, err
	}
	records, err := r.ReadRecords(ctx, keys)
	if err != nil {
		return nil, err
	}
	stats.Rooms, stats.Games, stats.Gateways = counts[len(indexes)], counts[len(indexes)+1], counts[len(indexes)+2]
	for i, mode := range modes {
		queue := stats.Queues[mode]
		queue.Tickets = counts[i]
		queue.Waits, _ = records[i].(*record.Waits)
		stats.Queues[mode] = queue
	}
	return stats, nil
}
