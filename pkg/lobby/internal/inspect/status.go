package inspect

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/format1"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

const (
	// statusSample bounds the tickets that a status reads from one queue.
	statusSample = 2000
	// statusTickets bounds those of all queues, which get equal shares of it.
	statusTickets = 20_000
	histogramBars = 20
)

// Status reads how the realm stands, changing nothing.
func Status(ctx context.Context, r *realm.Realm) (game.Status, error) {
	status := game.Status{Realm: r.Name, Gateways: []game.GatewayStatus{}, Matchers: []game.Process{}, Queues: []game.QueueStatus{}}
	err := r.Store.SyncClock(ctx)
	status.Now = r.Now()
	if err != nil {
		return status, err
	}
	format, err := r.ReadFormat(ctx)
	if err != nil {
		return status, err
	}
	status.Shard, err = r.Store.Shard(ctx)
	if err != nil {
		return status, err
	}
	status.Redis, err = redisStatus(ctx, r)
	if err != nil {
		return status, err
	}
	readers, err := r.ReadRecords(ctx, []string{record.ReaderKey(record.HistoryReader), record.ReaderKey(record.HookReader)})
	if err != nil {
		return status, err
	}
	if hooks, found := readers[1].(*record.Reader); found {
		status.EventsWaiting = hooks.Count
	}
	if history, found := readers[0].(*record.Reader); found {
		status.History = &game.HistoryStatus{Database: history.Location, LagMs: max(0, status.Now-history.CaughtUp)}
	}
	gateways, err := r.ReadGateways(ctx)
	if err != nil {
		return status, err
	}
	indexes, modes := []string{record.Rooms, record.Games}, r.Settings().ModeIDs()
	for _, g := range gateways {
		indexes = append(indexes, record.PlayersIndex(g.ID))
		modes = append(modes, slices.DeleteFunc(g.Modes, func(mode string) bool { return slices.Contains(modes, mode) })...)
	}
	counts, err := r.Store.Count(ctx, indexes...)
	if err != nil {
		return status, err
	}
	status.Rooms, status.Games = counts[0], counts[1]
	for i, g := range gateways {
		status.Players += counts[2+i]
		status.Gateways = append(status.Gateways, game.GatewayStatus{
			Process: game.Process{ID: g.ID, Name: g.Name, Config: g.Config}, Players: counts[2+i], Draining: g.Draining, Seen: g.Set,
		})
	}
	matchers, err := liveMatchers(ctx, r, format)
	if err != nil {
		return status, err
	}
	for _, m := range matchers {
		status.Matchers = append(status.Matchers, game.Process{ID: m.ID, Name: m.Name, Config: m.Config})
	}
	share := realm.ShareModes(r.Name, matchers)
	for _, mode := range modes {
		status.Queues = append(status.Queues, game.QueueStatus{Mode: mode, Leader: share[mode], Paused: r.Paused()[mode]})
	}
	err = measure(ctx, r, status.Queues, status.Now)
	return status, err
}

func redisStatus(ctx context.Context, r *realm.Realm) (status game.RedisStatus, err error) {
	err = r.Store.ProbeWrites(ctx)
	if kv.Refused(err) {
		status.Refusal = err.Error()
	} else if err != nil {
		return status, err
	}
	memory, err := r.ReadMemory(ctx)
	status.UsedBytes, status.MaxBytes, status.Full = memory.Used, memory.Limit, r.Full()
	return status, err
}

func liveMatchers(ctx context.Context, r *realm.Realm, format *record.Format) (live []*record.Matcher, err error) {
	if format == nil || format.Version == record.FormatVersion {
		live, _, err = r.ReadMatchers(ctx)
		return live, err
	}
	err = format1.ScanMatchers(ctx, r.Store, func(m *record.Matcher, due int64) {
		if due >= r.Store.Now() {
			live = append(live, m)
		}
	})
	return live, err
}

// measure fills in the figures of the queues, which share their trips to Redis.
func measure(ctx context.Context, r *realm.Realm, queues []game.QueueStatus, now int64) error {
	var indexes, keys []string
	var leases []kv.Probe
	for _, q := range queues {
		indexes, keys = append(indexes, record.QueueIndex(q.Mode)), append(keys, record.WaitsKey(q.Mode))
		leases = append(leases, kv.Probe{Lease: record.LeaderLease(q.Mode)})
	}
	led, ledErr := r.Store.Exist(ctx, leases...)
	sizes, sizesErr := r.Store.Count(ctx, indexes...)
	oldest, oldestErr := r.Store.Lowest(ctx, indexes...)
	records, waitsErr := r.ReadRecords(ctx, keys)
	if err := cmp.Or(ledErr, sizesErr, oldestErr, waitsErr); err != nil {
		return err
	}
	for i := range queues {
		q := &queues[i]
		if !led[i] {
			q.Leader = ""
		}
		waits, _ := records[i].(*record.Waits)
		made := waits.LastMinute(now)
		q.MatchesPerMinute = float64(made.Matches) * 60_000 / float64(now-made.From)
		q.MatchedWaitMs, q.Quality = made.Wait/max(1, made.Tickets), made.Quality/float64(max(1, made.Matches))
		q.Size = sizes[i]
		if oldest[i] != 0 {
			q.LongestWaitMs = max(0, now-oldest[i])
		}
	}
	return sample(ctx, r, queues, now)
}

// sample fills in the figures that need the queues' tickets.
func sample(ctx context.Context, r *realm.Realm, queues []game.QueueStatus, now int64) error {
	busy, ratings := map[string]*game.QueueStatus{}, map[string][]float64{}
	for i, q := range queues {
		if q.Size > 0 {
			busy[q.Mode] = &queues[i]
		}
	}
	limit := min(statusSample, max(1, statusTickets/max(1, len(busy))))
	err := r.SampleQueues(ctx, slices.Collect(maps.Keys(busy)), limit, func(t *record.Ticket) {
		q, mode, wait := busy[t.Mode], cmp.Or(r.Config().Mode(t.Mode), &game.Mode{}), max(0, now-t.Since)
		if q != nil {
			ratings[t.Mode] = append(ratings[t.Mode], mode.RatingOf(t.ForSearch()))
			q.MeanWaitMs, q.LongestWaitMs = q.MeanWaitMs+wait, max(q.LongestWaitMs, wait)
		}
	})
	for mode, sampled := range ratings {
		q := busy[mode]
		q.MeanWaitMs, q.Sampled, q.Ratings = q.MeanWaitMs/int64(len(sampled)), len(sampled) == limit, spreadOf(sampled)
	}
	return err
}

// spreadOf halves before it adds or subtracts, so that no finite rating overflows.
func spreadOf(ratings []float64) *game.RatingSpread {
	slices.Sort(ratings)
	n := len(ratings)
	spread := &game.RatingSpread{Lowest: ratings[0], Median: ratings[(n-1)/2]/2 + ratings[n/2]/2, Highest: ratings[n-1], Histogram: make([]int, histogramBars)}
	for _, rating := range ratings {
		bar := 0
		if width := spread.Highest/2 - spread.Lowest/2; width > 0 {
			bar = min(int((rating/2-spread.Lowest/2)/width*histogramBars), histogramBars-1)
		}
		spread.Histogram[bar]++
	}
	return spread
}
