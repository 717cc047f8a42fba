package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// baseline is the least that a stateless gateway can do for the scenarios in rooms: for
// each message one SET and one PUBLISH, in pipelines that all connections share, and
// then the same deliveries as Foyer's. It checks nothing, and reads nothing back.
type baseline struct {
	bare

	posts chan post
	sub   *redis.PubSub // to a channel for each room that has a member here
	mu    sync.Mutex
	rooms map[string][]*member
}

// post is a frame for a room. Its sender gets the answer too.
type post struct{ room, sender, to, answer, frame string }

// A post is to one member's id, or to one of these.
const toAll, toOthers = "all", "others"

// roomState is as long as Foyer's for a room of four guests.
var roomState = `{"type":"state","filler":"` + strings.Repeat("x", 700) + `"}`

func (b *baseline) Run(ctx context.Context) error {
	if err := b.connect(); err != nil {
		return err
	}
	b.posts, b.rooms, b.sub = make(chan post, 4096), map[string][]*member{}, b.redis.Subscribe(ctx, "nothing")
	return b.serve(ctx, http.NewServeMux(), b.handle, b.publish, b.deliver)
}

func (b *baseline) handle(ctx context.Context, m *member, r request) {
	answer := `{"type":"ok","id":"` + r.ID + `"}`
	switch r.Type {
	case "room/chat":
		b.posts <- post{m.room, m.id, toAll, answer, fmt.Sprintf(`{"type":"chat","from":%q,"text":%q,"at":1800000000000}`, m.id, r.Text)}
	case "p2p/signal":
		b.posts <- post{m.room, m.id, r.To, answer, fmt.Sprintf(`{"type":"signal","from":%q,"data":%q}`, m.id, r.Data)}
	case "room/relay":
		b.posts <- post{m.room, m.id, toOthers, answer, fmt.Sprintf(`{"type":"relay","from":%q,"data":%q}`, m.id, r.Data)}
	case "room/ready":
		b.posts <- post{m.room, m.id, toAll, answer, roomState}
	case "room/create", "room/join":
		m.room = cmp.Or(r.Code, rand.Text())
		b.mu.Lock()
		b.rooms[m.room] = append(b.rooms[m.room], m)
		b.mu.Unlock()
		_ = b.sub.Subscribe(ctx, m.room) // deliver gets the same error
		m.send(`{"type":"state","room":{"code":"` + m.room + `"}}`)
		m.send(answer)
	default:
		m.send(answer)
	}
}

func (b *baseline) publish(ctx context.Context) error {
	for pipe := b.redis.Pipeline(); ; {
		select {
		case p := <-b.posts:
			pipe.Set(ctx, p.room, p.frame, 0)
			pipe.Publish(ctx, p.room, p.sender+" "+p.to+" "+p.answer+" "+p.frame)
		case <-ctx.Done():
			return nil
		}
		if len(b.posts) == 0 || pipe.Len() >= 512 {
			if _, err := pipe.Exec(ctx); err != nil {
				return err
			}
		}
	}
}

func (b *baseline) deliver(ctx context.Context) error {
	context.AfterFunc(ctx, func() { _ = b.sub.Close() })
	for {
		message, err := b.sub.ReceiveMessage(ctx)
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		fields := strings.SplitN(message.Payload, " ", 4)
		p := post{message.Channel, fields[0], fields[1], fields[2], fields[3]}
		b.mu.Lock()
		members := b.rooms[p.room]
		b.mu.Unlock()
		for _, m := range members {
			if p.to == toAll || p.to == m.id || p.to == toOthers && m.id != p.sender {
				m.send(p.frame)
			}
			if m.id == p.sender {
				m.send(p.answer)
			}
		}
	}
}
