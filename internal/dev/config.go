// Package dev holds what `gateway --dev` adds to a gateway: modes to try, bots to play
// them with, a stand-in backend that finishes the games, and sample servers.
package dev

import (
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// The modes that the bots play.
const (
	duel    = "duel"
	doubles = "2v2"
	hunt    = "hunt" // only in the showcase
)

// byRank is the profile under which bots offer rooms.
const byRank = "RankMatch"

// anyRating is a rating window wide enough for any two players. With so few players, they
// must match at once however far their ratings drift apart.
const anyRating = 100_000

// Config returns the default rules with the modes duel and 2v2, tuned so that
// someone trying things out never waits long.
func Config() game.Config {
	rules := game.DefaultConfig()
	rules.Profiles = map[string]map[string]int64{byRank: {"rank": 5}, "RateAndPlay": {"rate": 1, "play": 1}}
	rules.ShowRatings = true
	rules.DeclineLock = []time.Duration{5 * time.Second}
	rules.Modes = []game.Mode{quickMode(duel, 2, 1), quickMode(doubles, 2, 2)}
	return rules
}

func quickMode(id string, teams, teamSize int) game.Mode {
	mode := game.NewMode(id, teams, teamSize)
	mode.Window, mode.MaxWindow = anyRating, anyRating
	mode.Rating.Tiers = &game.Tiers{"Bronze": 0, "Silver": 950, "Gold": 1100, "Master": 1300}
	return mode
}

// Showcase sets the rules for a gateway that has no config file: those of [Config], and a mode that
// asks its players for a side and a role.
func Showcase(cfg *config.Config) {
	cfg.Config = Config()
	cfg.Attributes = map[string]game.Attribute{
		"side": {Type: matchmaker.List, SetBy: "client"},
		"role": {Type: matchmaker.List, SetBy: "client"},
	}
	mode := quickMode(hunt, 0, 0)
	mode.Rules = []matchmaker.Rule{{Kind: "side"}}
	mode.Sides = []matchmaker.Side{
		{Name: "monster", Size: 1},
		{Name: "hunters", Size: 3, Rules: []matchmaker.Rule{{Kind: "roles", Attribute: "role", Quota: map[string]int{"gunner": 1, "medic": 1, "trapper": 1}}}},
	}
	cfg.Modes = append(cfg.Modes, mode)
}
