// Package ranking holds the rules that change ratings other than by a result: a backend's setting them,
// the close of a season, decay, and taking a result back.
package ranking

import (
	"cmp"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/rating"
)

// Set stores the rating that the backend gives a player.
func Set(tx *record.Tx, mode *game.Mode, player string, value game.Rating) {
	before := tx.Ratings(mode, player)[0]
	tx.SetRating(mode.Pool(), player, value).SetAt = tx.Now
	tx.JournalRating(mode.Pool(), player, "set", before, tx.Ratings(mode, player)[0])
}

// Import stores some ratings in a pool.
func Import(tx *record.Tx, pool string, ratings []game.PlayerRating) error {
	format, err := tx.OpenFormat()
	if err != nil {
		return err
	}
	format.NotePools(pool)
	ids := make([]string, len(ratings))
	for i, one := range ratings {
		ids[i] = one.Player
	}
	tx.FindRatings(pool, ids...) // in one round trip
	for _, one := range ratings {
		tx.ReplaceRating(pool, one.Player, one.Rating).SetAt = tx.Now
	}
	tx.Journal(record.Event{Type: game.EventRatingImport, Pool: pool, Season: tx.FindPool(pool).Season(), Count: len(ratings)})
	return nil
}

// CloseSeason closes a pool's current season, and does nothing for one that is closed.
func CloseSeason(tx *record.Tx, mode *game.Mode, season int) (game.Season, error) {
	pool := tx.EnsurePool(mode.Pool())
	if season < 1 || season > pool.Season() {
		return game.Season{}, protocol.BadRequest.Errorf("%s is in season %d, so season %d cannot be closed", pool.Name, pool.Season(), season)
	}
	if season == pool.Season() {
		settings := mode.Rating
		reset := record.Reset{At: tx.Now, Keep: *cmp.Or(settings.SeasonKeep, new(0.5)), Initial: settings.Initial, Deviation: settings.Complete(game.Rating{}).Deviation}
		if settings.Algorithm == rating.Custom {
			reset.Keep = 1
		}
		pool.Resets = append(pool.Resets, reset)
		tx.Journal(record.Event{Type: game.EventSeasonClose, Pool: pool.Name, Season: season})
	}
	return game.Season{Pool: pool.Name, Season: season, ClosedAt: pool.Resets[season-1].At}, nil
}

// Upkeep is what a pool's settings ask of its stored ratings at some time.
type Upkeep struct {
	Pool           string
	PlacementGames int
	// Step is the latest moment of decay, or 0 if there is no decay.
	Step          int64
	After         time.Duration
	Points, Floor float64
}

// UpkeepOf returns the upkeep that is due now.
func UpkeepOf(mode *game.Mode, now int64) Upkeep {
	u, decay := Upkeep{Pool: mode.Pool(), PlacementGames: mode.Rating.PlacementGames}, mode.Rating.Decay
	if decay.Points > 0 {
		u.Step = now - now%cmp.Or(decay.Every, 24*time.Hour).Milliseconds()
		u.After, u.Points, u.Floor = decay.After, decay.Points, *cmp.Or(decay.Floor, &mode.Rating.Initial)
	}
	return u
}

// Done reports whether a pool, which may be nil, has had the upkeep.
func (u Upkeep) Done(pool *record.Pool) bool {
	pool = cmp.Or(pool, &record.Pool{})
	return pool.PlacementGames == u.PlacementGames && pool.Decayed >= u.Step && (pool.DecaySince == 0) == (u.Step == 0)
}

// Begin has the committing gateway sweep the pool, and returns nil if another does.
func (u Upkeep) Begin(tx *record.Tx) *record.Pool {
	pool := tx.EnsurePool(u.Pool)
	if !tx.Claim(&pool.Sweeper) {
		return nil
	}
	if u.Step == 0 {
		pool.DecaySince = 0
	} else {
		pool.DecaySince = cmp.Or(pool.DecaySince, tx.Now)
	}
	return pool
}

// End notes that a sweep has been through all of the pool.
func (u Upkeep) End(tx *record.Tx) {
	pool := tx.EnsurePool(u.Pool)
	pool.Sweeper, pool.Decayed, pool.PlacementGames = "", max(pool.Decayed, u.Step), u.PlacementGames
}

// Concerns reports whether [Upkeep.Apply] would change a rating.
func (u Upkeep) Concerns(pool *record.Pool, r *record.Rating) bool {
	placed := *r
	placed.Place(u.PlacementGames)
	return r.Season() == pool.Season() && (placed.Unranked != r.Unranked || u.decays(pool, r))
}

// decays takes absence from the last game. Where that is not known, it counts from when the backend
// set the rating, or from when decay was turned on.
func (u Upkeep) decays(pool *record.Pool, r *record.Rating) bool {
	absentSince := cmp.Or(r.PlayedAt, max(r.SetAt, pool.DecaySince))
	return u.Step > pool.DecaySince && u.Step > r.DecayedAt && u.Step-absentSince >= u.After.Milliseconds() && !r.Unranked && r.Rating > u.Floor
}

// Apply brings the rating under key up to date. It is safe to repeat.
func (u Upkeep) Apply(tx *record.Tx, key string) {
	pool := tx.FindPool(u.Pool)
	r, stored := tx.Load(key).(*record.Rating)
	if !stored || pool == nil || !u.Concerns(pool, r) {
		return
	}
	r.Place(u.PlacementGames)
	if u.decays(pool, r) {
		before := pool.Current(r)
		r.Rating, r.DecayedAt = max(r.Rating-u.Points, u.Floor), u.Step
		tx.JournalRating(u.Pool, r.Player, "decay", before, pool.Current(r))
	}
}
