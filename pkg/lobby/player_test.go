package lobby_test

import (
	gocmp "cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// player is one connection, with the state that its messages add up to.
type player struct {
	c       *cluster
	name    string
	on      int
	session *lobby.Session

	mu     sync.Mutex
	log    []protocol.Message
	state  protocol.State
	parts  protocol.Parts // the state as it was sent
	bytes  int            // of all its messages
	rooms  []protocol.ListedRoom
	secret string
	closed int
	reason string

	onlyCounts bool   // it reads no message
	idPrefix   string // of the ids that ask gives its requests
}

var requestIDs atomic.Int64

func (c *cluster) connect(name string, on int) *player {
	p := &player{c: c, name: name, on: on % len(c.gateways)}
	p.session = c.gateways[p.on].Connect(p, "192.0.2.1")
	c.t.Cleanup(p.session.Disconnect)
	return p
}

func (c *cluster) signIn(name string, on int) *player {
	p := c.connect(name, on)
	p.do(`"hello","protocol":1,"token":%q,"data":{"name":%[1]q},"version":%[2]q,"patches":%t`, name, gocmp.Or(c.config.Versions...), c.patches)
	return p
}

func (c *cluster) crowd(n int) (players []*player) {
	for i := range n {
		players = append(players, c.signIn(fmt.Sprint("p", i), i))
	}
	return players
}

// resume returns the player's next connection, which may have been refused.
func (p *player) resume(on int) *player {
	next := p.c.connect(p.name, on)
	next.secret = p.secret
	next.ask(`"hello","protocol":1,"resume":%q,"patches":%t`, p.secret, p.c.patches)
	return next
}

// checkState proves that the messages added up to what is stored.
func (p *player) checkState() {
	p.c.t.Helper()
	had := p.view()
	stored := p.resume(p.on).view()
	if had.LockedUntil <= p.c.now() && stored.LockedUntil == 0 {
		had.LockedUntil = 0 // a hello clears a lock that is over
	}
	if diff := cmp.Diff(stored, had, cmpopts.IgnoreFields(protocol.Queued{}, "Waiting", "Window", "EstimateMs")); diff != "" {
		p.c.t.Errorf("%s's state (-stored +told):\n%s", p.name, diff)
	}
}

func (p *player) Send(frame []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bytes += len(frame)
	if p.onlyCounts {
		return
	}
	message, err := protocol.DecodeMessage(frame)
	if patch, ok := message.(*protocol.Patch); ok {
		changed, err := patch.Apply(p.parts)
		if err != nil || !p.c.patches {
			p.c.t.Errorf("%s got %s: %v", p.name, frame, err)
		}
		message = &changed
	}
	switch m := message.(type) {
	case *protocol.Welcome:
		var welcome struct{ State protocol.Parts }
		err = json.Unmarshal(frame, &welcome)
		p.state, p.parts, p.secret = m.State, welcome.State, m.Resume
	case *protocol.Parts:
		maps.Copy(p.parts, *m)
		p.state, err = p.state.With(*m)
	case *protocol.Accepted:
		p.state = p.state.WithAccepted(*m)
	case *protocol.Rooms:
		p.rooms = m.Rooms
	}
	if err != nil || message == nil || p.closed != 0 {
		p.c.t.Errorf("%s (closed: %d) got %s: %v", p.name, p.closed, frame, err)
	}
	p.log = append(p.log, message)
}

func (p *player) Close(code int, reason string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed, p.reason = code, reason
}

func (p *player) view() protocol.State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

func (p *player) closeCode() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed
}

func (p *player) listed() []protocol.ListedRoom {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.rooms
}

func received[M protocol.Message](p *player) (messages []M) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, message := range p.log {
		if m, ok := message.(M); ok {
			messages = append(messages, m)
		}
	}
	return messages
}

// ask sends a request, given as the JSON that follows "type":, and returns "ok",
// the error's code, or "closed".
func (p *player) ask(format string, args ...any) string {
	return p.askAs(fmt.Sprint(p.idPrefix, "r", requestIDs.Add(1)), format, args...)
}

// askUntilAnswered is ask, repeated under one id as a client does while a slow Redis makes it
// unavailable.
func (p *player) askUntilAnswered(format string, args ...any) (answer string) {
	id := fmt.Sprint("r", requestIDs.Add(1))
	for deadline := time.Now().Add(2 * patience); time.Now().Before(deadline); {
		answer = p.askAs(id, format, args...)
		if answer != string(protocol.Unavailable) {
			break
		}
	}
	return answer
}

func (p *player) askAs(id, format string, args ...any) string {
	p.mu.Lock()
	from := len(p.log)
	p.mu.Unlock()
	p.session.Handle(fmt.Appendf(nil, `{"id":%q,"type":%s}`, id, fmt.Sprintf(format, args...)))
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, message := range slices.Backward(p.log[from:]) {
		if ok, is := message.(*protocol.OK); is && ok.ID == id {
			return "ok"
		}
		if refusal, is := message.(*protocol.Error); is && refusal.ID == id {
			return string(refusal.Code)
		}
	}
	return "closed"
}

func (p *player) expect(want, format string, args ...any) {
	p.c.t.Helper()
	if got := p.ask(format, args...); got != want {
		p.c.t.Errorf("%s: %s answered %s, want %s", p.name, fmt.Sprintf(format, args...), got, want)
	}
}

func (p *player) do(format string, args ...any) {
	p.c.t.Helper()
	p.expect("ok", format, args...)
}

func (p *player) await(what string, holds func(protocol.State) bool) protocol.State {
	p.c.t.Helper()
	var s protocol.State
	p.c.until(p.name+": "+what, func() bool { s = p.view(); return holds(s) })
	return s
}

func (p *player) awaitMatch() *protocol.Match {
	p.c.t.Helper()
	return p.await("a match", func(s protocol.State) bool { return s.Match != nil }).Match
}

// gather puts the players in one room, hosted by the first.
func gather(players ...*player) {
	players[0].do(`"room/create","name":"room"`)
	for _, p := range players[1:] {
		p.do(`"room/join","code":%q`, players[0].view().Room.Code)
	}
}
