package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
)

// ratingTimeout bounds the calls of the rating hook for one request.
const ratingTimeout = 5 * time.Second

func (g *Gateway) askRatings(need *state.NeedRatings) (map[string]float64, error) {
	ctx, cancel := context.WithTimeout(context.Background(), ratingTimeout)
	defer cancel()
	ratings, ask := map[string]float64{}, g.hooks().RatingOf
	for _, id := range need.Players {
		rating, err := Call(ctx, func() (float64, error) { return ask(ctx, id, need.Mode) })
		if err == nil && (math.IsNaN(rating) || math.IsInf(rating, 0)) {
			err = fmt.Errorf("%v is not a rating", rating)
		}
		if err != nil {
			g.Log.Warn("the rating hook failed", "player_id", id, "mode", need.Mode, "error", err)
			return nil, err
		}
		ratings[id] = rating
	}
	return ratings, nil
}

// ExportRatings passes every stored rating to each, in the order of their keys.
func (r Realm) ExportRatings(ctx context.Context, each func(game.PlayerRating) error) error {
	keys, err := r.Store.Names(ctx, state.Ratings)
	if err != nil {
		return err
	}
	for page := range slices.Chunk(keys, maxRound) {
		stored, err := r.Store.Read(ctx, page...)
		if err != nil {
			return err
		}
		for i, key := range page {
			record, err := state.Decode(key, stored[i].Data)
			if rating, ok := record.(*state.Rating); ok {
				err = each(game.PlayerRating{Player: rating.Player, Mode: rating.Pool, Rating: rating.Value()})
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// ImportRatings stores checked ratings, in batches that do not stall Redis.
func (r Realm) ImportRatings(ctx context.Context, all []game.PlayerRating) error {
	byMode := map[*game.Mode][]game.PlayerRating{}
	for _, one := range all {
		mode := r.Config().RatedBy(one.Mode)
		byMode[mode] = append(byMode[mode], one)
	}
	for mode, ratings := range byMode {
		for batch := range slices.Chunk(ratings, maxRound) {
			ids := make([]string, len(batch))
			for i, one := range batch {
				ids[i] = one.Player
			}
			if err := r.durable().once(ctx, func(tx *state.Tx) error {
				tx.Ratings(mode, ids...) // in one round trip
				for _, one := range batch {
					tx.SetRating(mode, one.Player, one.Rating)
				}
				return state.CheckFormat(tx)
			}); err != nil {
				return err
			}
		}
	}
	return nil
}
