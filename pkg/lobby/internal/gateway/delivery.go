package gateway

import (
	"context"
	"slices"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/loop"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/player"
)

// deliver hands one message of the channel to its connections, in commit order.
func (g *Gateway) deliver(ctx context.Context, message []byte) error {
	var touched []*Conn
	err := relay.ReadAll(message, func(item *relay.Item) error {
		switch item.Kind {
		case relay.CopyItem:
			g.Runner.Cache.Put(item.Name, kv.Record{Version: kv.Version(item.Version), Data: item.Body})
			return nil
		case relay.TaskItem:
			g.startTask(ctx, item.Name)
			return nil
		case relay.MarkItem:
			loop.Signal(g.feed.marked)
			return nil
		case relay.BroadcastItem:
			g.broadcast(item.Body)
			return nil
		case relay.PassItem:
			item.Kind, item.Body = relay.FieldItem, g.joinTokenField(item.Pass)
		}
		if err := item.Decompress(); err != nil {
			return err
		}
		var shared *revision
		if item.Kind == relay.PartItem && len(item.Body) >= largePartBytes {
			shared = new(revision)
		}
		for _, id := range item.To {
			switch c := g.conn(id); {
			case c == nil && item.Kind == relay.WelcomeItem:
				// The hello was held up, and overtaken by its own drop.
				g.drop(player.Caller{Player: item.Name, Conn: id}, player.Drop)
			case c == nil:
			case item.Kind == relay.CloseItem:
				c.flush()
				c.shut(item.Code, item.Name)
			case c.receive(item, shared):
				touched = append(touched, c)
			}
		}
		return nil
	})
	for _, c := range touched {
		c.flush()
	}
	return err
}

// receive takes an item, and reports whether it has begun a state message. It skips a kind
// of item that only a newer version knows, and passes that version's parts on like any other.
// The revision of a part's body may be nil.
func (c *Conn) receive(item *relay.Item, shared *revision) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	named := func(p part) bool { return p.name == item.Name }
	switch item.Kind {
	case relay.PartItem:
		first, body := len(c.parts) == 0, item.Body
		switch item.Name {
		case record.QueuedPart:
			body = c.noteQueued(item)
		case record.MatchPart:
			c.checking = string(body) != "null"
		}
		p := part{name: item.Name, body: body, revision: shared}
		c.applyKept(&p, item.Keep)
		c.parts = withPart(c.parts, p)
		return first || c.behind
	case relay.ICEItem:
		item = &relay.Item{Name: item.Name, Body: c.gateway.iceField(c.caller.Player)}
		fallthrough
	case relay.FieldItem:
		if i := slices.IndexFunc(c.parts, named); i >= 0 && item.Body != nil {
			c.parts[i].addField(item.Body)
		}
		if item.Keep {
			c.kept = &keptField{part: item.Name, field: item.Body}
		}
	case relay.FrameItem:
		c.sendMessage(item)
	case relay.AnswerItem:
		if item.Tag == c.awaiting {
			c.heldAnswer = answer{item.Tag, item.Body}
			c.sendParts()
		}
	case relay.WelcomeItem:
		if item.Tag == c.awaiting {
			head := string(item.Body[:len(item.Body)-1])
			c.send(append(joinParts(head+`,"state":{`, c.parts), '}'))
			c.noteSent(c.parts)
			c.parts, c.welcomed = nil, true
			c.release(item.Tag, nil)
		}
	}
	return false
}

func (c *Conn) sendMessage(item *relay.Item) {
	if !c.welcomed {
		return
	}
	c.sendParts()
	if item.Name == "" {
		c.send(item.Body)
	} else if !c.behind { // or else the whole part is on its way
		c.send(item.Body)
		c.forgetSent(item.Name)
	}
}

// keptField is a large field that commits send only when it changes. See [relay.Item.Keep].
type keptField struct {
	part  string
	field []byte
}

// applyKept adds the kept field to a new value of its part, or else lets go of the field.
func (c *Conn) applyKept(p *part, keep bool) {
	switch {
	case c.kept == nil || c.kept.part != p.name:
	case keep:
		p.addField(c.kept.field)
	default:
		c.kept = nil
	}
}

func (c *Conn) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sendParts()
}

// sendParts sends the parts received so far as one message, and then the answer
// that follows them. Before the welcome, the parts wait for it.
func (c *Conn) sendParts() {
	c.behind = c.behind && !c.hasEveryPart()
	if c.behind {
		return
	}
	if c.welcomed && len(c.parts) > 0 {
		c.sendState(c.parts)
		c.parts = nil
	}
	if c.heldAnswer.tag != 0 && c.heldAnswer.tag == c.awaiting {
		c.send(c.heldAnswer.body)
		c.release(c.heldAnswer.tag, nil)
	}
	c.heldAnswer = answer{}
}

func (c *Conn) hasEveryPart() bool {
	return !slices.ContainsFunc(record.PartNames, func(name string) bool {
		return !slices.ContainsFunc(c.parts, func(p part) bool { return p.name == name })
	})
}
