package inspect

import (
	"context"
	"errors"
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/ranking"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

// ExportRatings passes every stored rating to each, in the order of their keys.
func ExportRatings(ctx context.Context, r *realm.Realm, each func(game.PlayerRating) error) error {
	if _, err := r.ReadFormat(ctx); err != nil {
		return err
	}
	keys, err := r.Store.Names(ctx, record.Ratings)
	if err != nil {
		return err
	}
	pools := map[string]*record.Pool{}
	for page := range slices.Chunk(keys, txn.MaxRound) {
		stored, err := r.Store.Read(ctx, page...)
		if err != nil {
			return err
		}
		for i, key := range page {
			rec, err := realm.Schema.Decode(key, stored[i].Data)
			if rating, ok := rec.(*record.Rating); ok {
				err = export(ctx, r, pools, rating, each)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// export passes one rating to each. pools caches the pools, of which one is read again if a rating shows
// that its season has been closed meanwhile.
func export(ctx context.Context, r *realm.Realm, pools map[string]*record.Pool, rating *record.Rating, each func(game.PlayerRating) error) (err error) {
	pool, known := pools[rating.Pool]
	if !known || rating.Season() > pool.Season() {
		pool, err = realm.Find[*record.Pool](ctx, r, record.PoolKey(rating.Pool))
		if err != nil {
			return err
		}
		pools[rating.Pool] = pool
	}
	return each(game.PlayerRating{Player: rating.Player, Mode: rating.Pool, Rating: pool.Current(rating), Retired: !record.HasPool(r.Config(), rating.Pool)})
}

// ImportRatings stores checked ratings, in batches that do not stall Redis. The journal gets one event
// for each batch, since one for each rating would push all else out of it.
func ImportRatings(ctx context.Context, r *realm.Realm, all []game.PlayerRating) error {
	byPool, modes := map[string][]game.PlayerRating{}, r.Config().RatedByAll()
	for _, one := range all {
		if !one.Retired {
			one.Mode = modes[one.Mode].Pool()
		}
		byPool[one.Mode] = append(byPool[one.Mode], one)
	}
	for pool, ratings := range byPool {
		for batch := range slices.Chunk(ratings, txn.MaxRound) {
			if err := needSpace(ctx, r); err != nil {
				return err
			}
			if err := r.Durable.Once(ctx, realm.Acting(ctx, func(tx *record.Tx) error { return ranking.Import(tx, pool, batch) })); err != nil {
				return err
			}
		}
	}
	return nil
}

func needSpace(ctx context.Context, r *realm.Realm) error {
	status, err := redisStatus(ctx, r)
	if err == nil && status.Full {
		return errors.New("the realm's Redis is full: raise its maxmemory, and import the whole file again")
	}
	return err
}
