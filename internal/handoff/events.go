package handoff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/webhook"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

// installEvents sets the hooks of the events that the backend wants. An event is retried
// until its hook succeeds, possibly by another gateway, so its webhook-id is derived from
// the event alone.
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
			// A game that timed out can still be finished later, and that is a separate event.
			_, err := client.Post(ctx, "finish_"+result.Match.ID+"_"+string(result.Ending), struct {
				Type string `json:"type"`
				game.Result
			}{config.EventFinish, result})
			return err
		}
	}
	others := &lobby.EventHook{Handle: func(ctx context.Context, event game.Event) error {
		_, err := client.Post(ctx, "event_"+strings.ReplaceAll(event.Realm, ".", "%2E")+"_"+event.ID, event) // an id may have no dot
		return err
	}}
	for _, name := range c.Types {
		if name != config.EventCancel && name != config.EventFinish {
			others.Types = append(others.Types, game.EventType(name))
		}
	}
	if len(others.Types) > 0 {
		hooks.Events = others
	}
	return nil
}
