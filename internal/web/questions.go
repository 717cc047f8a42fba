package web

import (
	"maps"
	"math"
	"slices"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// A question tells the page how to get one attribute that the client sets.
type question struct {
	Attribute string `json:"attribute"`
	// Kind is the attribute's type, or else "roles" for a list in order of preference, or "ping" for a
	// table that the page measures.
	Kind string `json:"kind"`
	// Options are all that a text, an item of a list or a name in a table may be. Without them it is free.
	Options  []string `json:"options,omitempty"`
	Min      *float64 `json:"min,omitempty"`
	Max      *float64 `json:"max,omitempty"`
	Default  any      `json:"default,omitempty"`
	Required bool     `json:"required,omitempty"`
	// Limit is the highest ping with which a player can ever be matched.
	Limit *float64 `json:"limit,omitempty"`
}

// questionsOf returns a question for each attribute that the mode's rules read and that a client may set.
func questionsOf(cfg config.Config, mode *game.Mode) (questions []question) {
	for _, rule := range mode.AllRules() {
		for _, name := range rule.Attributes() {
			if !cfg.ClientMaySet(name) || rule.Kind == "avoid" { // nobody could type the ids of those to avoid
				continue
			}
			at := slices.IndexFunc(questions, func(q question) bool { return q.Attribute == name })
			if at < 0 {
				at, questions = len(questions), append(questions, declared(cfg, name))
			}
			questions[at].fit(rule, mode, cfg)
		}
	}
	return questions
}

// declared returns the question that an attribute's declaration alone gives.
func declared(cfg config.Config, name string) question {
	attribute := cfg.Attributes[name]
	q := question{Attribute: name, Kind: string(attribute.Type), Min: attribute.Min, Max: attribute.Max, Default: attribute.Default}
	if attribute.Values != nil {
		q.Options = *attribute.Values
	}
	return q
}

// fit adds what one rule says of the attribute.
func (q *question) fit(rule matchmaker.Rule, mode *game.Mode, cfg config.Config) {
	regions := slices.Sorted(maps.Keys(cfg.Screen.Pings))
	switch rule.Kind {
	case "roles":
		if q.Kind != "roles" {
			q.Kind, q.Options = "roles", nil
		}
		q.offer(slices.Sorted(maps.Keys(rule.Quota)), cfg) // each side may have roles of its own
	case "side":
		q.Options = nil
		for _, side := range mode.Sides {
			q.offer([]string{side.Name}, cfg)
		}
	case "region":
		if q.Options == nil {
			q.Options = regions
		}
	case "ping":
		if len(regions) > 0 {
			q.Kind = "ping"
		}
		if rule.Until == 0 && len(rule.Max) > 0 {
			q.Limit = new(rule.Max.At(math.MaxInt64))
		}
	}
	emptyMeansAny := slices.Contains([]string{"roles", "side", "overlap"}, rule.Kind)
	q.Required = q.Required || !rule.Optional && !emptyMeansAny && q.Default == nil
}

// offer adds the options that are new and that the attribute's declaration allows.
func (q *question) offer(options []string, cfg config.Config) {
	allowed := cfg.Attributes[q.Attribute].Values
	for _, option := range options {
		if !slices.Contains(q.Options, option) && (allowed == nil || slices.Contains(*allowed, option)) {
			q.Options = append(q.Options, option)
		}
	}
}

// personalQuestions returns those for the client's attributes that no rule reads. They are for other
// players to see, or for the game.
func personalQuestions(cfg config.Config) (questions []question) {
	read := map[string]bool{}
	for i := range cfg.Modes {
		for _, rule := range cfg.Modes[i].AllRules() {
			for _, name := range rule.Attributes() {
				read[name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Attributes)) {
		if cfg.ClientMaySet(name) && !read[name] {
			questions = append(questions, declared(cfg, name))
		}
	}
	return questions
}
