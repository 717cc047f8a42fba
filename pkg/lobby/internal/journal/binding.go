package journal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

// ErrOtherDatabase means that the realm's history is in another database than this gateway's.
var ErrOtherDatabase = errors.New("the realm's history is in another database")

const (
	// The realm's database is in use if it had every event less than inUseFor ago.
	inUseFor = 10 * time.Second
	// watchEvery is how often a gateway that does not store the events makes sure that it can see them.
	watchEvery = 30 * time.Second
)

// journalID tells a realm's journals apart. One that Redis has lost begins again with another secret, and
// numbers its events from 1.
func journalID(secret []byte) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(append([]byte("journal "), secret...)))
}

// Bind makes the database the realm's only one, or returns [ErrOtherDatabase]. It is for a gateway's
// start. If the database does not answer, the first step that reaches it does this.
func (a *Archiver) Bind(ctx context.Context) error {
	var saved record.Reader
	var secret []byte
	err := a.realm.Runner.Once(ctx, func(tx *record.Tx) error {
		if r := tx.FindReader(record.HistoryReader); r != nil {
			saved, secret = *r, tx.Format().Secret
		}
		return nil
	})
	if err != nil {
		return err
	}
	quick, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	database, cursor, failure := a.history.Position(quick, journalID(secret))
	switch {
	case failure != nil:
		return nil
	case database == "":
		a.private = true
		return nil
	case database == saved.Database:
		return a.refuseCopy(saved, cursor)
	case !a.inUse(saved) && strings.HasPrefix(saved.Location, a.history.String()+" on "):
		return nil // it has come back empty; each step says so, and players need not wait for an operator
	}
	return a.realm.Runner.Once(ctx, func(tx *record.Tx) error { return a.bind(a.reader(tx), database) })
}

func (a *Archiver) location() string { return fmt.Sprintf("%s on %s", a.history, a.realm.Process) }

func (a *Archiver) inUse(saved record.Reader) bool {
	return a.realm.Now()-saved.CaughtUp < inUseFor.Milliseconds()
}

func (a *Archiver) bind(r *record.Reader, database string) error {
	if r.Database == "" {
		r.Database, r.Location = database, a.location()
	}
	if r.Database != database {
		return a.otherThan(*r)
	}
	return nil
}

func (a *Archiver) otherThan(saved record.Reader) error {
	return fmt.Errorf("%w: realm %s writes to %s, and %s is not the same, so the history would be split. Gateways on several hosts need "+
		"PostgreSQL. To begin a new history, stop those with the old one and run: foyerctl history release", ErrOtherDatabase, a.realm.Name, saved.Location, a.location())
}

// refuseCopy returns [ErrOtherDatabase] if this gateway's database is a copy of the realm's. A copy has the same
// id, but lacks events that another gateway has stored. The cursor must have been read after saved was.
func (a *Archiver) refuseCopy(saved record.Reader, cursor string) error {
	if a.inUse(saved) && saved.Location != a.location() && timeOf(cursor) < timeOf(saved.Read) {
		return a.otherThan(saved)
	}
	return nil
}

// timeOf returns the time with which the id of an entry or an event begins, or 0 for none.
func timeOf(id string) int64 {
	digits, _, _ := strings.Cut(id, "-")
	at, _ := strconv.ParseInt(digits, 10, 64)
	return at
}

// watchForCopy repeats [Archiver.refuseCopy] now and then, and logs what it finds. A copy that was up to date
// when this gateway started shows only once the original has moved on.
func (a *Archiver) watchForCopy(ctx context.Context, saved record.Reader) {
	if a.realm.Now()-a.watched < watchEvery.Milliseconds() {
		return
	}
	a.watched = a.realm.Now()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if _, cursor, err := a.history.Position(ctx, journalID(a.secret())); err == nil {
		a.report(a.refuseCopy(saved, cursor))
	}
}
