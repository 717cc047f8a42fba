package record

import (
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/protocol"
)

// PlayerResult is how a player's last game went for them: the stored form of a [protocol.Result].
type PlayerResult struct {
	codec.Unknown
	MatchID string      `field:"1"`
	Mode    string      `field:"2"`
	Team    int         `field:"3"`
	Ranks   []int       `field:"4"`
	Leaver  bool        `field:"5"`
	Rating  *RatingMove `field:"6"` // nil if the game was not rated
	At      int64       `field:"7"`
}

// RatingMove is as much of a [RatingChange] as its player is shown.
type RatingMove struct {
	codec.Unknown
	Before float64 `field:"1"`
	After  float64 `field:"2"`
}

// View returns the result part. A nil result gives nil.
func (r *PlayerResult) View() *protocol.Result {
	if r == nil {
		return nil
	}
	view := &protocol.Result{MatchID: r.MatchID, Mode: r.Mode, Team: r.Team, Ranks: r.Ranks, Leaver: r.Leaver, At: r.At}
	if r.Rating != nil {
		view.Rating = &protocol.RatingChange{Before: r.Rating.Before, After: r.Rating.After}
	}
	return view
}

func changedResult(_ *Tx, was, now *Player) bool { return !codec.Equal(was.Result, now.Result) }
