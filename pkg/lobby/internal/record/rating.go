package record

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

var ratingKind = txn.Register[Rating](Schema, "rating")

var boardIndexes = declareIndex("board/")

// BoardIndex is the leaderboard of a pool's season. Its scores are those of [ScoreOf].
func BoardIndex(pool string, season int) string {
	return boardIndexes + pool + "/" + strconv.Itoa(season)
}

// ScoreOf puts the best rating first. Ratings within a thousandth of a point may share a score.
func ScoreOf(rating float64) int64 {
	const exact = 1 << 52 // Redis holds a score as a float64
	return -int64(min(max(math.Round(rating*1000), -exact), exact))
}

// Rating is a player's standing in a pool. It is kept for good.
//
// The close of a season does not touch it. It stays as it was, and so on that season's leaderboard,
// until it is next written. Readers go through [Pool.Current], which applies the resets that it has missed.
type Rating struct {
	codec.Unknown
	Pool       string  `field:"1"`
	Player     string  `field:"2"`
	Rating     float64 `field:"3"`
	Deviation  float64 `field:"4"`
	Volatility float64 `field:"5"`
	Games      int     `field:"6"` // in all seasons
	PlayedAt   int64   `field:"7"`
	Name       string  `field:"8"` // in the player's last rated game

	Resets   int  `field:"9"`  // how many closes of a season it has been through
	Earlier  int  `field:"10"` // how many of its games were in those seasons
	Unranked bool `field:"11"` // it lacks placement games
	// Past has the earlier seasons in which it was ranked, oldest first.
	Past []Standing `field:"12"`

	SetAt     int64 `field:"13"` // when the backend last set it
	DecayedAt int64 `field:"14"` // the last step of decay that it has had
}

// Standing is a ranked player's rating in a season.
type Standing struct {
	codec.Unknown
	Season int     `field:"1"`
	Rating float64 `field:"2"`
	Games  int     `field:"3"`
}

// Ratings is what the key of every [Rating] starts with.
var Ratings = ratingKind.Key("")

// Key implements [Record].
func (r *Rating) Key() string { return RatingKey(r.Pool, r.Player) }

// RatingKey is the key of a player's rating in a pool.
func RatingKey(pool, player string) string { return Ratings + pool + "/" + player }

// RatingKeys returns what reading a player's rating in each of some pools takes. Without prefetching those,
// a rule would hold up its round for one trip to Redis a pool.
func RatingKeys(pools []string, player string) (keys []string) {
	for _, pool := range pools {
		keys = append(keys, RatingKey(pool, player), PoolKey(pool))
	}
	return keys
}

// PoolOfKey returns the pool that a [RatingKey] names.
func PoolOfKey(key string) string {
	pool, _, _ := strings.Cut(key[len(Ratings):], "/")
	return pool
}

// Season returns the season in which the rating was last written, counted from 1.
func (r *Rating) Season() int { return r.Resets + 1 }

// Standings returns the rating's place on each leaderboard that has it.
func (r *Rating) Standings() []Standing {
	if r.Unranked {
		return r.Past
	}
	return append(slices.Clip(r.Past), Standing{Season: r.Season(), Rating: r.Rating, Games: r.Games - r.Earlier})
}

// In returns the rating's place on a season's leaderboard, or nil. The rating may be nil.
func (r *Rating) In(season int) *Standing {
	if r == nil {
		return nil
	}
	all := r.Standings()
	if i := slices.IndexFunc(all, func(s Standing) bool { return s.Season == season }); i >= 0 {
		return &all[i]
	}
	return nil
}

// Place puts the rating on its season's leaderboard or takes it off, by its games.
func (r *Rating) Place(placementGames int) { r.Unranked = r.Games-r.Earlier < placementGames }

func (r *Rating) value() game.Rating {
	return game.Rating{Rating: r.Rating, Deviation: r.Deviation, Volatility: r.Volatility, Games: r.Games, PlayedAt: r.PlayedAt}
}

func (r *Rating) entries(to []Entry) []Entry {
	for _, s := range r.Standings() {
		to = append(to, Entry{Index: BoardIndex(r.Pool, s.Season), Score: ScoreOf(s.Rating)})
	}
	return to
}

func (r *Rating) check(c *checker) {
	c.need(r.Earlier <= r.Games, "it has more games in earlier seasons than in all")
	c.need(r.Resets == 0 || r.Season() <= c.FindPool(r.Pool).Season(), "it is in a season that has not begun")
}

// FindRatings returns the players' ratings in a pool as they are stored, or nil, and the pool.
func (tx *Tx) FindRatings(pool string, players ...string) ([]*Rating, *Pool) {
	keys := each(players, func(id string) string { return RatingKey(pool, id) })
	tx.Prefetch(append(keys, PoolKey(pool))...)
	return ratingKind.FindKeys(tx.Tx, keys), tx.FindPool(pool)
}

// Ratings returns the players' ratings, or else the mode's initial one.
func (tx *Tx) Ratings(mode *game.Mode, players ...string) []game.Rating {
	stored, pool := tx.FindRatings(mode.Pool(), players...)
	return each(stored, func(r *Rating) game.Rating {
		if r == nil {
			return game.Rating{Rating: mode.Rating.Initial}
		}
		return pool.Current(r)
	})
}

// JournalRating journals a change of a rating that no result has caused.
func (tx *Tx) JournalRating(pool, player, reason string, before, after game.Rating) {
	tx.Journal(Event{
		Type: game.EventRatingChange, Players: []string{player}, Reason: reason, Pool: pool, Season: tx.FindPool(pool).Season(),
		Changes: map[string]RatingChange{player: ChangeOf(before, after)},
	})
}

// SetRating stores a player's rating in the current season. If that is its first change since a
// close, the reset is journalled now, so that a player's changes add up to their rating.
func (tx *Tx) SetRating(pool, player string, value game.Rating) *Rating {
	if found, p := tx.FindRatings(pool, player); found[0] != nil && found[0].Season() < p.Season() {
		tx.JournalRating(pool, player, "season", found[0].value(), p.Current(found[0]))
	}
	return tx.ReplaceRating(pool, player, value)
}

// ReplaceRating is [Tx.SetRating] that journals nothing. A value with no PlayedAt keeps the stored one.
func (tx *Tx) ReplaceRating(pool, player string, value game.Rating) *Rating {
	found, p := tx.FindRatings(pool, player)
	r := found[0]
	if r == nil {
		r = &Rating{Pool: pool, Player: player}
		tx.Create(r)
	} else if r.Season() < p.Season() {
		r.Past, r.Earlier = r.Standings(), r.Games
	}
	r.Rating, r.Deviation, r.Volatility, r.Games = value.Rating, value.Deviation, value.Volatility, value.Games
	r.Resets, r.Earlier = p.Season()-1, min(r.Earlier, r.Games)
	if value.PlayedAt != 0 {
		r.PlayedAt = value.PlayedAt
	}
	r.Place(rankingOf(tx.Config, pool).PlacementGames)
	return r
}
