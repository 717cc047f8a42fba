package record

import (
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

var poolKind = txn.Register[Pool](Schema, "pool")

// Pool holds the seasons of a pool's ratings, and how far they have been kept up. A nil Pool is
// in its first season. Every commit that writes a rating checks it, so a close is one small write
// that takes effect at one moment.
type Pool struct {
	codec.Unknown
	Name   string  `field:"1"`
	Resets []Reset `field:"2"` // one for each closed season

	// Sweeper is the gateway that is going through the ratings. The last sweep that ended applied
	// the decay of the moment Decayed, and placed players by PlacementGames.
	Sweeper        string `field:"3"`
	Decayed        int64  `field:"4"`
	PlacementGames int    `field:"5"`
	DecaySince     int64  `field:"6"` // when decay was turned on; 0 while it is off
}

// Reset is what the close of a season does to a rating, under the settings of that time.
type Reset struct {
	codec.Unknown
	At   int64   `field:"1"`
	Keep float64 `field:"2"`
	// Initial and Deviation are a new player's.
	Initial   float64 `field:"3"`
	Deviation float64 `field:"4"`
}

// Key implements [Record].
func (p *Pool) Key() string { return PoolKey(p.Name) }

// PoolKey is the key of the pool with this name.
func PoolKey(name string) string { return poolKind.Key(name) }

// FindPool returns a pool, or nil.
func (tx *Tx) FindPool(name string) *Pool { return poolKind.Find(tx.Tx, name) }

// EnsurePool returns a pool that can be changed.
func (tx *Tx) EnsurePool(name string) *Pool {
	p := tx.FindPool(name)
	if p == nil {
		p = &Pool{Name: name}
		tx.Create(p)
	}
	return p
}

// Season returns the current season, counted from 1.
func (p *Pool) Season() int {
	if p == nil {
		return 1
	}
	return len(p.Resets) + 1
}

// Current returns a stored rating as it counts now.
func (p *Pool) Current(r *Rating) game.Rating {
	value := r.value()
	for season := r.Season(); season < p.Season(); season++ {
		reset := p.Resets[season-1]
		value.Rating = reset.Keep*value.Rating + (1-reset.Keep)*reset.Initial
		if value.Deviation != 0 { // which stands for a new player's
			value.Deviation = max(value.Deviation, reset.Keep*value.Deviation+(1-reset.Keep)*reset.Deviation)
		}
	}
	return value
}

// KeptSince returns the share of a change in some season that the resets since have kept. The pool may be nil.
func (p *Pool) KeptSince(season int) float64 {
	kept := 1.0
	for ; season < p.Season(); season++ {
		kept *= p.Resets[season-1].Keep
	}
	return kept
}

// SeasonBegan returns when the last season was closed, or 0. The pool may be nil.
func (p *Pool) SeasonBegan() int64 {
	if p.Season() == 1 {
		return 0
	}
	return p.Resets[len(p.Resets)-1].At
}

// HasPool reports whether any mode of a config keeps its ratings under a name.
func HasPool(config *game.Config, name string) bool {
	mode := config.RatedBy(name)
	return mode != nil && mode.Pool() == name
}

// rankingOf returns the settings of a pool, which are zero if no mode uses it any more.
func rankingOf(config *game.Config, pool string) game.Ranking {
	if HasPool(config, pool) {
		return config.RatedBy(pool).Rating.Ranking
	}
	return game.Ranking{}
}

// PoolsOf returns the pools that a config's modes use, sorted.
func PoolsOf(config *game.Config) []string {
	pools := make([]string, len(config.Modes))
	for i := range pools {
		pools[i] = config.Modes[i].Pool()
	}
	return slices.Compact(slices.Sorted(slices.Values(pools)))
}

// AllPools returns every pool in which a player may have a rating.
func (tx *Tx) AllPools() []string {
	return union(tx.Format().Pools, PoolsOf(tx.Config))
}
