package record

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
	"github.com/foyer/foyer/pkg/matchmaker"
)

const (
	// waitsFor is how long a wait counts as recent.
	waitsFor = 10 * time.Minute
	// maxWaits bounds the record, however far ratings spread, and whatever regions players name.
	maxWaits = 512
	// maxEvictions is how many groups one update of a full record may push out.
	maxEvictions = 16
	// waitWeight is the share of the latest wait in a running mean.
	waitWeight = 0.2
)

var waitsKind = txn.Register[Waits](Schema, "waits")

// Waits is how long a mode's tickets have lately waited for their matches. The
// mode's leader writes it about once a second, and the timer ends it.
type Waits struct {
	codec.Unknown
	Mode  string          `field:"1"`
	Means map[string]Wait `field:"2"` // by group of similar tickets
	Timer `field:"3"`
	// Tallies cover the last minute or so, oldest first.
	Tallies []Tally `field:"4"`
}

// Tally sums the matches that were made since the time From.
type Tally struct {
	codec.Unknown
	From    int64   `field:"1"`
	Matches int64   `field:"2"`
	Tickets int64   `field:"3"`
	Wait    int64   `field:"4"`
	Quality float64 `field:"5"`
}

const tallyMs, minuteMs = 5_000, 60_000

// Add adds the sums of other.
func (s *Tally) Add(other Tally) {
	s.Matches, s.Tickets, s.Wait, s.Quality = s.Matches+other.Matches, s.Tickets+other.Tickets, s.Wait+other.Wait, s.Quality+other.Quality
}

// LastMinute sums the tallies of about the last minute, from the time that it gives.
// The Waits may be nil.
func (w *Waits) LastMinute(now int64) Tally {
	sum := Tally{From: (now - minuteMs) / tallyMs * tallyMs}
	for _, tally := range cmp.Or(w, &Waits{}).Tallies {
		if tally.From >= sum.From {
			sum.Add(tally)
		}
	}
	return sum
}

// Wait is a running mean, in milliseconds, and when it last moved.
type Wait struct {
	codec.Unknown
	Mean float64 `field:"1"`
	At   int64   `field:"2"`
}

// Likeness is what makes tickets similar.
type Likeness struct {
	Size         int     // of the party
	Band         float64 // of ratings
	Role, Region string  // as in [matchmaker.Mode.Profile]
}

// LikenessOf puts a ticket in a band as wide as a window, so that the bands suit
// any scale of ratings.
func LikenessOf(mode matchmaker.Mode, t matchmaker.Ticket) Likeness {
	like := Likeness{Size: len(t.Players)}
	like.Role, like.Region = mode.Profile(t)
	if band := math.Floor(mode.RatingOf(t) / min(cmp.Or(mode.Window, mode.MaxWindow), widestBand)); math.Abs(band) < 1e6 && !mode.IgnoreRating { // also false for NaN
		like.Band = band
	}
	return like
}

// widestBand keeps ratings apart in a mode whose window is open.
const widestBand = 500

// groups returns the groups that a ticket is in, the most similar first.
// A role or a region says more of a wait than a rating does.
func (l Likeness) groups() (groups []string) {
	size := strconv.Itoa(l.Size)
	band := size + "@" + strconv.Itoa(int(l.Band))
	role, region := "\n"+l.Role, "\n\n"+l.Region // no attribute has a line break
	if l.Role != "" && l.Region != "" {
		groups = append(groups, band+role+region, size+role+region)
	}
	if l.Role != "" {
		groups = append(groups, band+role, size+role)
	}
	if l.Region != "" {
		groups = append(groups, band+region, size+region, region)
	}
	return append(groups, band, size, "")
}

// Key implements [Record].
func (w *Waits) Key() string { return WaitsKey(w.Mode) }

// WaitsKey is the key of a mode's waits.
func WaitsKey(mode string) string { return waitsKind.Key(mode) }

// Expire implements [Expirer].
func (w *Waits) Expire(tx *Tx) { tx.Delete(w) }

// Waited is one ticket's wait for its match.
type Waited struct {
	Likeness
	For time.Duration
}

// NoteWaits adds to a mode's recent waits.
func (tx *Tx) NoteWaits(mode string, samples []Waited, made Tally) {
	w := waitsKind.Find(tx.Tx, mode)
	if w == nil {
		w = &Waits{Mode: mode}
		tx.Create(w)
	}
	if w.Means == nil {
		w.Means = map[string]Wait{}
	}
	w.Timer = tx.After(waitsFor)
	// An empty message moves the channel's head, which has the gateways read the waits again.
	tx.Publish(QueueIndex(mode), []byte{})
	w.Tallies = slices.DeleteFunc(w.Tallies, func(s Tally) bool { return s.From < tx.Now-minuteMs-tallyMs })
	made.From = tx.Now / tallyMs * tallyMs
	if len(w.Tallies) == 0 || w.Tallies[len(w.Tallies)-1].From != made.From {
		w.Tallies = append(w.Tallies, Tally{From: made.From})
	}
	w.Tallies[len(w.Tallies)-1].Add(made)
	maps.DeleteFunc(w.Means, func(_ string, wait Wait) bool { return !wait.recent(tx.Now) })
	evictions := 0
	for _, sample := range samples {
		for _, group := range slices.Backward(sample.groups()) { // so that the widest get in first
			mean := float64(max(0, sample.For.Milliseconds()))
			wait, known := w.Means[group]
			switch {
			case known:
				mean = wait.Mean + waitWeight*(mean-wait.Mean)
			case len(w.Means) >= maxWaits && evictions == maxEvictions:
				continue
			case len(w.Means) >= maxWaits:
				delete(w.Means, w.stalest())
				evictions++
			}
			wait.Mean, wait.At = mean, tx.Now
			w.Means[group] = wait
		}
	}
}

// stalest returns the group whose mean has not moved for longest, and of several the narrowest.
func (w *Waits) stalest() (stalest string) {
	at := int64(math.MaxInt64)
	for group, wait := range w.Means {
		if cmp.Or(cmp.Compare(wait.At, at), len(stalest)-len(group), cmp.Compare(group, stalest)) < 0 {
			stalest, at = group, wait.At
		}
	}
	return stalest
}

func (w Wait) recent(now int64) bool { return now-w.At < waitsFor.Milliseconds() }

// Estimate returns the recent wait of the most similar tickets, or 0 if there
// were none. The Waits may be nil.
func (w *Waits) Estimate(like Likeness, now int64) int64 {
	if w == nil {
		return 0
	}
	for _, group := range like.groups() {
		if wait, known := w.Means[group]; known && wait.recent(now) {
			return max(1, int64(wait.Mean))
		}
	}
	return 0
}
