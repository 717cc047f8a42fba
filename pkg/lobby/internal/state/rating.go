package state

import "github.com/foyer/foyer/pkg/game"

// Rating is a player's standing in a mode. It is kept for good.
type Rating struct {
	Mode       string  `cbor:"1,keyasint"`
	Player     string  `cbor:"2,keyasint"`
	Rating     float64 `cbor:"3,keyasint"`
	Deviation  float64 `cbor:"4,keyasint,omitempty"`
	Volatility float64 `cbor:"5,keyasint,omitempty"`
	Games      int     `cbor:"6,keyasint,omitempty"`
}

// Key implements [Record].
func (r *Rating) Key() string { return ratingPrefix(r.Mode) + r.Player }

func ratingPrefix(mode string) string { return ratingKind + mode + "/" }

// Rating returns a player's stored rating, or else the mode's initial one.
func (tx *Tx) Rating(mode *game.Mode, player string) game.Rating {
	r := find[*Rating](tx, ratingPrefix(mode.ID)+player)
	if r == nil {
		return game.Rating{Rating: mode.Rating.Initial}
	}
	return game.Rating{Rating: r.Rating, Deviation: r.Deviation, Volatility: r.Volatility, Games: r.Games}
}

// SetRating stores a player's rating.
func (tx *Tx) SetRating(mode *game.Mode, player string, r game.Rating) {
	tx.Put(&Rating{Mode: mode.ID, Player: player, Rating: r.Rating, Deviation: r.Deviation, Volatility: r.Volatility, Games: r.Games})
}

// NeedRatings stops a rule that needs the rating hook, since rules do no I/O.
// The caller asks the hook and runs the rule again with [Tx.Supplied] set.
type NeedRatings struct {
	Mode    string
	Players []string
}

func (*NeedRatings) Error() string { return "the rating hook must be asked first" }

// ratings returns the ratings by which the players are matched.
func (tx *Tx) ratings(mode *game.Mode, players []string) ([]float64, error) {
	if !tx.Hooks.Rating {
		tx.need(ratingPrefix(mode.ID), players)
		return each(players, func(id string) float64 { return tx.Rating(mode, id).Rating }), nil
	}
	ratings := make([]float64, len(players))
	for i, id := range players {
		var ok bool
		if ratings[i], ok = tx.Supplied[id]; !ok {
			return nil, &NeedRatings{Mode: mode.ID, Players: players}
		}
	}
	return ratings, nil
}
