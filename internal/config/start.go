package config

import (
	"cmp"
	"time"

	"github.com/foyer/foyer/internal/webhook"
	"github.com/foyer/foyer/pkg/game"
)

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

// Warnings lists what is valid in the hook at path, but probably not meant.
func (s *Start) Warnings(path string) []*game.FieldError {
	return s.Agones.warnings(path + ".agones")
}

func (s *Start) describe() string {
	switch {
	case s.Webhook != "":
		return webhook.Server(s.Webhook)
	case s.Agones != nil:
		return s.Agones.describe()
	case s.Registry != nil:
		return "the registry's servers of " + cmp.Or(s.Registry.App, "each realm")
	default:
		return "none"
	}
}
