package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

// History is the part of lobby.History that an [Archiver] uses. That type describes the methods.
type History interface {
	fmt.Stringer
	Position(ctx context.Context, journal string) (database, cursor string, err error)
	Earlier(ctx context.Context, journal string, steps int) (cursor string, err error)
	Append(ctx context.Context, journal, after string, events []game.Event) error
}

// upkeeper is a [History] that has work beside storing events, such as deleting old ones.
type upkeeper interface {
	// KeepUp does a bounded share of that work. It follows each Append that succeeds, with the new position.
	KeepUp(ctx context.Context, journal, after string) error
}

const (
	// ArchiveEvery is the pause between steps. Large batches cost the database much less.
	ArchiveEvery = time.Second
	maxBatch     = 10_000 // events
	// A step ends after stepFor even if it is behind, and so saves its progress.
	stepFor = 2 * time.Second
	// databaseTimeout bounds one call, and startTimeout the one that a gateway's start waits for.
	databaseTimeout, startTimeout = 15 * time.Second, 2 * time.Second
)

// Archiver copies the journal into the history.
//
// Each event is stored exactly once because the database stores the cursor with the events, and
// refuses a batch that does not follow it. Only one gateway at a time does the copying, but that is
// just to save work. One that fails gives the work up, in case another can reach the database.
type Archiver struct {
	realm   *realm.Realm
	history History
	commit  func(context.Context, realm.Rule) error // under the gateway's lease
	secret  func() []byte

	turn                   chan struct{} // holds a value throughout a step
	private                bool          // the history is this process's alone, so the reader's record is not used
	failing, upkeepFailing bool
	watched                int64 // when [Archiver.watchForCopy] last looked
	caughtUp               atomic.Int64
}

// NewArchiver returns an archiver that works at each [Archiver.Step].
func NewArchiver(r *realm.Realm, h History, commit func(context.Context, realm.Rule) error, secret func() []byte) *Archiver {
	return &Archiver{realm: r, history: h, commit: commit, secret: secret, turn: make(chan struct{}, 1)}
}

func (a *Archiver) reader(tx *record.Tx) *record.Reader {
	r := tx.EnsureReader(record.HistoryReader)
	r.Since, r.CaughtUp = cmp.Or(r.Since, tx.Now), cmp.Or(r.CaughtUp, tx.Now)
	return r
}

// Step stores the new events, unless another gateway is at work.
func (a *Archiver) Step(ctx context.Context) {
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	default:
		return
	}
	progress := record.Reader{Since: a.realm.Settings().Since}
	if !a.private {
		ours, err := a.claim(ctx, &progress)
		if err != nil {
			return // Redis is away, which the gateway reports. It says nothing about the database.
		}
		if !ours {
			a.watchForCopy(ctx, progress)
			return
		}
	}
	failure := a.catchUp(ctx, &progress)
	a.caughtUp.Store(max(a.caughtUp.Load(), progress.CaughtUp))
	if ctx.Err() == nil {
		a.report(failure)
	}
	if a.private {
		return
	}
	_ = a.commit(ctx, func(tx *record.Tx) error { // the next step saves as much
		if r := tx.FindReader(record.HistoryReader); r != nil && r.Gateway == tx.Gateway {
			r.Read, r.CaughtUp = progress.Read, max(r.CaughtUp, progress.CaughtUp)
			if failure != nil {
				r.Gateway = ""
			} else {
				r.Location = a.location()
			}
		}
		return nil
	})
}

// claim reads the reader's record into progress, and reports whether this gateway is at work.
func (a *Archiver) claim(ctx context.Context, progress *record.Reader) (bool, error) {
	var ours bool
	saved, err := realm.Query(ctx, a.commit, func(tx *record.Tx) (record.Reader, error) {
		r := a.reader(tx)
		ours = tx.Claim(&r.Gateway)
		return *r, nil
	})
	if err != nil {
		return false, err
	}
	*progress = saved
	a.caughtUp.Store(saved.CaughtUp)
	return ours, nil
}

func (a *Archiver) catchUp(ctx context.Context, progress *record.Reader) error {
	journal := journalID(a.secret())
	ctx, cancel := context.WithTimeout(ctx, stepFor+databaseTimeout)
	defer cancel()
	database, after, err := a.history.Position(ctx, journal)
	if err == nil && !a.private && database != progress.Database {
		err = a.commit(ctx, func(tx *record.Tx) error { return a.bind(a.reader(tx), database) })
	}
	if err != nil {
		return err
	}
	for began, atEnd := time.Now(), false; !atEnd && time.Since(began) < stepFor; {
		now := a.realm.Now()
		page, err := a.next(ctx, journal, after)
		if err != nil {
			return err
		}
		atEnd = page.atEnd
		if err := a.history.Append(ctx, journal, after, page.Items); err != nil {
			return err
		}
		if len(page.Items) > 0 {
			if first := page.Items[0]; after == "" && first.At > progress.Since+ArchiveEvery.Milliseconds() {
				page.Missed += first.Number - 1
			}
			after = page.Next
			progress.Read = after[:strings.LastIndexByte(after, '-')]
		}
		if !atEnd {
			now = page.Items[len(page.Items)-1].At
		}
		progress.CaughtUp = now
		a.count(page.EventPage)
		a.keepUp(ctx, journal, after)
	}
	return nil
}

// keepUp gives a history its turn for upkeep. A failure there holds no event back, so it is reported apart.
func (a *Archiver) keepUp(ctx context.Context, journal, after string) {
	history, needsUpkeep := a.history.(upkeeper)
	if !needsUpkeep {
		return
	}
	failure := history.KeepUp(ctx, journal, after)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return
	case failure != nil && !a.upkeepFailing:
		a.realm.Log.Error("the history's upkeep is failing; new events are still stored", "database", a.history.String(), "error", failure)
	case failure == nil && a.upkeepFailing:
		a.realm.Log.Info("the history's upkeep works again", "database", a.history.String())
	}
	a.upkeepFailing = failure != nil
	if a.upkeepFailing {
		a.realm.Metrics.HistoryFailures.Inc()
	}
}

func (a *Archiver) count(page game.EventPage) {
	a.realm.Metrics.HistoryStored.Add(float64(len(page.Items)))
	if page.Missed > 0 {
		a.realm.Metrics.HistoryLost.Add(float64(page.Missed))
		a.realm.Log.Error("events fell off the journal before the history had them; raise maxJournalBytes to outlast a longer outage", "events", page.Missed)
	}
}

// report logs the beginning and the end of a run of failures.
func (a *Archiver) report(failure error) {
	switch {
	case failure != nil && !a.failing:
		a.realm.Log.Error("the history is falling behind; play goes on, and events wait in the journal", "database", a.history.String(), "error", failure)
	case failure == nil && a.failing:
		a.realm.Log.Info("the history is catching up", "database", a.history.String())
	}
	a.failing = failure != nil
	if a.failing {
		a.realm.Metrics.HistoryFailures.Inc()
	}
}

// LagMs returns the age of the last moment up to which the history has every event, or 0 before that is known.
func (a *Archiver) LagMs() int64 {
	caughtUp := a.caughtUp.Load()
	if caughtUp == 0 {
		return 0
	}
	return max(0, a.realm.Now()-caughtUp)
}

// ReportLag sets the metric. It does no I/O, so it goes on while a step waits for the database.
func (a *Archiver) ReportLag(context.Context) {
	a.realm.Metrics.HistoryLag.Set(float64(a.LagMs()) / 1000)
}

// Behind reports whether the history is more than a few steps behind. The archiver may be nil.
func (a *Archiver) Behind() bool {
	return a != nil && a.realm.Now()-a.caughtUp.Load() > 3*ArchiveEvery.Milliseconds()
}

// Await returns once the history has every event that was committed before the call.
func (a *Archiver) Await(ctx context.Context) error {
	for now := a.realm.Now(); ; {
		a.Step(ctx)
		if a.caughtUp.Load() > now || a.realm.Now() == now && a.caughtUp.Load() == now { // a simulated clock stands still
			return nil
		}
		select {
		case <-time.After(ArchiveEvery / 10):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
