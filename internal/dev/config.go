// Package dev holds what `gateway --dev` adds to a gateway: modes to try, and
// bots to play them with.
package dev

import (
	"time"

	"github.com/foyer/foyer/pkg/game"
)

// The modes that the bots play.
const (
	duel    = "duel"
	doubles = "2v2"
)

// Config returns the default rules with the modes duel and 2v2, tuned so that
// someone trying things out never waits long.
func Config() game.Config {
	config := game.DefaultConfig()
	config.Profiles = map[string]map[string]int64{"RankMatch": {"rank": 5}, "RateAndPlay": {"rate": 1, "play": 1}}
	config.ShowRatings = true
	config.DeclineLock = []time.Duration{5 * time.Second}
	config.Modes = []game.Mode{game.NewMode(duel, 2, 1), game.NewMode(doubles, 2, 2)}
	for i := range config.Modes {
		// So few players must meet however far their ratings drift apart.
		config.Modes[i].WidenPerSecond = 500
		config.Modes[i].MaxWindow = 10_000
	}
	return config
}
