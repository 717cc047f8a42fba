package match

import (
	"time"

	"github.com/google/uuid"

	"github.com/foyer/foyer/pkg/lobby/internal/state"
)

// A report is tried for about an hour.
const (
	maxReportTries = 20
	maxReportPause = 5 * time.Minute
)

func report(tx *state.Tx, r *state.Report) {
	r.ID = uuid.NewString()
	tx.Create(r)
	tx.Assign(r, &r.Task, tx.Gateway)
}

// ReportFailed schedules another try, and reports false if there is none left.
func ReportFailed(tx *state.Tx, r *state.Report) bool {
	if r.Task.Tries >= maxReportTries {
		tx.Delete(r)
		return false
	}
	r.Task.Gateway, r.Timer = "", tx.After(backoff(r.Task.Tries, maxReportPause))
	return true
}
