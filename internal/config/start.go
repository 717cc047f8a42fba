package config

import (
	"cmp"
	"fmt"
	"net/url"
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

// Start is a start hook of one kind, or none. Each kind has a key here, a case in
// describe, and a case in the handoff package's newStarter.
type Start struct {
	// Webhook is the URL that is asked for a game server.
	Webhook string `yaml:"webhook"`
	// Secret signs the webhook, in the form of Standard Webhooks.
	Secret   Secrets   `yaml:"secret"`
	Agones   *Agones   `yaml:"agones"`
	Registry *Registry `yaml:"registry"`
	// AttemptTimeout bounds one request. The config's StartTimeout bounds all
	// attempts together.
	AttemptTimeout time.Duration `yaml:"attemptTimeout"`
}

// Registry gives each match an empty server in its region, from those that send heartbeats.
type Registry struct {
	// App is that of the servers. The default is the realm's name.
	App string `yaml:"app"`
}

func defaultStart() Start { return Start{AttemptTimeout: defaultAttemptTimeout} }

func (s *Start) validate(path string) error {
	return cmp.Or(
		require(s.Webhook == "" || s.Agones == nil, path, "must have either webhook or agones, not both"),
		require(s.Registry == nil || s.Webhook == "" && s.Agones == nil, path, "must not have webhook or agones beside registry"),
		validateWebhook(path, s.Webhook, s.Secret),
		s.Agones.validate(path+".agones"),
		require(s.AttemptTimeout > 0, path+".attemptTimeout", "must be more than 0s, not %v", s.AttemptTimeout),
	)
}

func (s *Start) describe() string {
	switch {
	case s.Webhook != "":
		return serverOf(s.Webhook)
	case s.Agones != nil:
		return s.Agones.describe()
	case s.Registry != nil:
		return "the registry's servers of " + cmp.Or(s.Registry.App, "each realm")
	default:
		return "none"
	}
}

// serverOf returns a URL's scheme and host, since the rest may be secret.
func serverOf(rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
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
