package config

import (
	"cmp"
	"fmt"
	"time"

	"github.com/foyer/foyer/pkg/game"
)

const defaultAttemptTimeout = 5 * time.Second

// Handoff says how games are handed to the studio's servers, and what those are told.
type Handoff struct {
	Start Start `yaml:"start"`
	// ModeStarts replace Start, by mode id. A file writes each inside its mode.
	ModeStarts map[string]Start `yaml:"-"`
	Events     Events           `yaml:"events"`
	// JoinTokenLifetime is how long a player has to show a join token.
	JoinTokenLifetime time.Duration `yaml:"joinTokenLifetime"`
}

func defaultHandoff() Handoff {
	return Handoff{Start: defaultStart(), Events: defaultEvents(), JoinTokenLifetime: 5 * time.Minute}
}

func (h *Handoff) validateHandoff(modes []game.Mode) error {
	err := cmp.Or(
		h.Start.validate("start"),
		h.Events.validate(),
		require(h.JoinTokenLifetime >= time.Second, "joinTokenLifetime", "must be 1s or more, not %v", h.JoinTokenLifetime),
	)
	for i := range modes {
		if start, own := h.ModeStarts[modes[i].ID]; own {
			err = cmp.Or(err, start.validate(fmt.Sprintf("modes[%d].start", i)))
		}
	}
	return err
}

// modeSection is a mode as a file has it: the lobby's rules, and beside them the
// keys that only the gateway reads.
type modeSection struct {
	Rules game.Mode `yaml:",inline"`
	// Start replaces the config's start hook for this mode.
	Start *Start `yaml:"start"`
}

// UnmarshalYAML reads the file, and takes each mode's start hook out of its rules.
func (c *Config) UnmarshalYAML(unmarshal func(any) error) error {
	type plain Config
	file := struct {
		Rest  plain         `yaml:",inline"`
		Modes []modeSection `yaml:"modes"` // hides the one in Rest
	}{Rest: plain(*c)}
	if err := unmarshal(&file); err != nil {
		return err
	}
	*c = Config(file.Rest)
	if file.Modes != nil {
		c.Modes = make([]game.Mode, len(file.Modes))
	}
	for i, mode := range file.Modes {
		c.Modes[i] = mode.Rules
		if mode.Start == nil {
			continue
		}
		if c.ModeStarts == nil {
			c.ModeStarts = map[string]Start{}
		}
		c.ModeStarts[mode.Rules.ID] = *mode.Start
	}
	return nil
}
