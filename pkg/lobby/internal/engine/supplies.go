package engine

import (
	"errors"
	"maps"

	"github.com/foyer/foyer/pkg/lobby/internal/state"
)

// Supply calls commit again for as long as its rule asks for more supplies.
func (g *Gateway) Supply(supplies state.Supplies, commit func(state.Supplies) error) error {
	// A party can change while its supplies are fetched, but hardly again and again.
	for range 4 {
		err := commit(supplies)
		if need, ok := errors.AsType[*state.NeedServers](err); ok {
			supplies.Servers, err = g.registry.rank(need.Wish)
		} else if need, ok := errors.AsType[*state.NeedRatings](err); ok {
			known := supplies.Ratings
			if supplies.Ratings, err = g.askRatings(need); err == nil {
				maps.Copy(supplies.Ratings, known)
			}
		} else {
			return err
		}
		if err != nil {
			return err
		}
	}
	return errContended
}
