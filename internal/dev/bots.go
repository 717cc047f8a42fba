package dev

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/foyer/foyer/internal/web"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// Bots are the identities of the bots. They are made before the lobby, so that its first page can list
// them as friends.
type Bots struct {
	specs []botSpec
	// suffix ends each id, and keeps these bots apart from another gateway's on the same Redis.
	suffix string
	// secret begins each token, so that only this process can sign a bot in.
	secret string
}

// NewBots returns the bots for the modes of [Config], or for those of [Showcase].
func NewBots(showcase bool) *Bots {
	specs := botSpecs
	if showcase {
		specs = slices.Concat(specs, showcaseSpecs)
	}
	return &Bots{specs: specs, suffix: "-" + strings.ToLower(rand.Text()[:4]), secret: rand.Text()}
}

func (b *Bots) id(spec botSpec) string { return "bot-" + strings.ToLower(spec.name) + b.suffix }

func (b *Bots) isBot(playerID string) bool {
	return slices.ContainsFunc(b.specs, func(spec botSpec) bool { return b.id(spec) == playerID })
}

// Friends returns the bots that accept invites.
func (b *Bots) Friends() (friends []web.Friend) {
	for _, spec := range b.specs {
		if spec.friend {
			friends = append(friends, web.Friend{ID: b.id(spec), Name: spec.name + "Bot"})
		}
	}
	return friends
}

// Admit has a lobby's hooks sign the bots in, and everyone else as before.
func (b *Bots) Admit(hooks *lobby.Hooks) {
	others := hooks.Admit
	if others == nil {
		return // the gateway refuses such hooks, and says why
	}
	hooks.Admit = func(ctx context.Context, hello lobby.Hello) (lobby.Identity, error) {
		if id, ours := strings.CutPrefix(hello.Token, b.secret); ours {
			return lobby.Identity{ID: id}, nil
		}
		return others(ctx, hello)
	}
}

// createBots makes a client for each bot.
func (r *runner) createBots(ctx context.Context) (err error) {
	var host *bot
	for _, spec := range r.Bots.specs {
		b := &bot{runner: r, botSpec: spec}
		b.name += "Bot"
		if spec.room != nil {
			host = b
		} else if spec.follows {
			b.leader = host
		}
		b.client, err = client.New(client.Options{
			URL: r.URL, Name: b.name,
			Token: func(context.Context) (string, error) { return r.Bots.secret + r.Bots.id(spec), nil },
			On:    client.Handlers{Chat: func(said protocol.Chat) { b.reply(ctx, said) }},
		})
		if err != nil {
			return err
		}
		r.bots = append(r.bots, b)
	}
	return nil
}

func (r *runner) isPerson(playerID string) bool { return !r.Bots.isBot(playerID) }
