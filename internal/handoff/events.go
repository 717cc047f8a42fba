package handoff

import (
	"context"
	"fmt"
	"slices"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/webhook"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

// installEvents sets the hooks of the events that the backend wants. The lobby keeps
// an event until its hook succeeds, and any gateway may send it, so a webhook-id
// follows from the event alone.
func installEvents(hooks *lobby.Hooks, c config.Events) error {
	if c.Webhook == "" {
		return nil
	}
	client, err := webhook.New(c.Webhook, c.Secret, c.AttemptTimeout)
	if err != nil {
		return fmt.Errorf("events: %w", err)
	}
	if slices.Contains(c.Types, config.EventCancel) {
		hooks.OnCancel = func(ctx context.Context, match game.Match) error {
			_, err := client.Post(ctx, "cancel_"+match.ID, struct {
				Type  string     `json:"type"`
				Match game.Match `json:"match"`
			}{config.EventCancel, match})
			return err
		}
	}
	if slices.Contains(c.Types, config.EventFinish) {
		hooks.OnFinish = func(ctx context.Context, result game.Result) error {
			// A game that timed out can still be finished, which is news of its own.
			_, err := client.Post(ctx, "finish_"+result.Match.ID+"_"+string(result.Ending), struct {
				Type string `json:"type"`
				game.Result
			}{config.EventFinish, result})
			return err
		}
	}
	return nil
}
