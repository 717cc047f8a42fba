package load

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/foyer/foyer/pkg/game"
)

// stage is how far a party's ticket has come. It completes the sentence "the run ended with it …".
type stage string

const (
	stageFree     stage = "" // there is no ticket
	stageSent     stage = "unanswered"
	stageQueued   stage = "in the queue"
	stageChecking stage = "in a ready check"
	stagePlaying  stage = "in a game"
)

// withdrawal is the id of the request that takes a ticket back at the end of a run.
const withdrawal = "withdraw"

// party is one or more players who queue again and again. It follows its ticket through the
// state of its leader, the first member, and counts each ticket once, by how it ends.
type party struct {
	queue      *queue
	members    []*player
	attributes []game.Attributes // by member

	mu                        sync.Mutex
	isOpen                    bool          // it has a ticket that is yet to be counted
	due                       time.Duration // of that ticket
	queued, checking, playing bool          // which parts the leader's state has
	withdrawing               bool
}

func (p *party) open(due time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isOpen, p.due = true, due
}

func (p *party) stage() stage {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stageLocked()
}

func (p *party) stageLocked() stage {
	switch {
	case !p.isOpen:
		return stageFree
	case p.playing:
		return stagePlaying
	case p.checking:
		return stageChecking
	case p.queued:
		return stageQueued
	}
	return stageSent
}

// end counts the open ticket, if there is one, and frees the party. A ticket that was refused as
// unavailable may be in the queue all the same. It is played, and not counted again.
func (p *party) end(count func()) {
	if p.isOpen {
		p.isOpen, p.withdrawing = false, false
		count()
		p.queue.free <- p
	}
}

func (p *party) fail(why string) { p.end(func() { p.queue.fail(why) }) }

// withdraw takes back a ticket that is in the queue.
func (p *party) withdraw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stageLocked() == stageQueued {
		p.withdrawing = true
		p.members[0].send([]byte(`{"type":"queue/leave","id":"` + withdrawal + `"}`))
	}
}

func (p *party) isWithdrawing() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.withdrawing
}

// abandon counts a ticket that has not ended by the end of the run.
func (p *party) abandon() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fail("the run ended with it " + string(p.stageLocked()))
}

// listen has every member play whichever match they are given.
func (p *party) listen() {
	for i, member := range p.members {
		var offer, playing string // the ids of the member's latest match and game
		member.listenUncounted(func(frame []byte) {
			if !is(frame, "state") {
				if i == 0 {
					p.onAnswer(frame)
				}
				return
			}
			state := partsOf(frame)
			if i == 0 {
				p.onState(state)
			}
			part := state.match
			if state.game.IsObject() {
				part = state.game
			}
			id := part.Get("id").Str
			if id != "" && id != offer {
				offer = id
				p.accept(member, id, part, state.match.IsObject())
			}
			if state.game.IsObject() && id != playing {
				playing = id
				if part.Get("phase").Str == "loading" {
					member.send(fmt.Appendf(nil, `{"type":"game/loaded","matchId":%q}`, id))
				}
				p.queue.started(member, id, part)
			}
		})
	}
}

func (p *party) accept(member *player, id string, part gjson.Result, hasCheck bool) {
	p.mu.Lock()
	due := p.due
	p.mu.Unlock()
	for _, accepting := range p.queue.offered(member, due, id, part) {
		if !hasCheck {
			continue
		}
		send := func() { accepting.send(fmt.Appendf(nil, `{"type":"match/accept","matchId":%q}`, id)) }
		if within := p.queue.AcceptWithin; within > 0 {
			time.AfterFunc(rand.N(within), send)
		} else {
			send()
		}
	}
}

// stateParts are the parts of a state message that concern a ticket.
type stateParts struct{ queued, match, game, result, notice gjson.Result }

func partsOf(frame []byte) (s stateParts) {
	gjson.ParseBytes(frame).ForEach(func(name, value gjson.Result) bool {
		switch name.Str {
		case "queued":
			s.queued = value
		case "match":
			s.match = value
		case "game":
			s.game = value
		case "result":
			s.result = value
		case "notice":
			s.notice = value
		}
		return true
	})
	return s
}

// onState ends the ticket when the leader is no longer queued, in a ready check or in a game.
func (p *party) onState(s stateParts) {
	p.mu.Lock()
	defer p.mu.Unlock()
	was := p.stageLocked()
	follow := func(has *bool, part gjson.Result) { *has = part.IsObject() || *has && !part.Exists() }
	follow(&p.queued, s.queued)
	follow(&p.checking, s.match)
	follow(&p.playing, s.game)
	switch q := p.queue; {
	case was == stageSent || p.stageLocked() != stageSent:
	case s.result.IsObject():
		p.end(func() {
			q.observe(UntilResult, q.now()-p.due)
			q.done.Add(1)
		})
	case p.withdrawing && !s.notice.IsObject():
		p.end(func() { q.unmatched.Add(1) })
	default:
		p.fail(cmp.Or(s.notice.Get("reason").Str, "it ended with no notice"))
	}
}

// onAnswer ends a ticket that was refused, or that the cluster turns out not to have.
func (p *party) onAnswer(frame []byte) {
	if !is(frame, "error") {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	code := string(textAfter(frame, `"code":"`))
	switch isWithdrawal := string(textAfter(frame, `"id":"`)) == withdrawal; {
	case isWithdrawal && code == "not-found" && p.stageLocked() == stageQueued:
		p.fail("the cluster lost it")
	case isWithdrawal: // it has just been matched, and may yet be played
	case p.stageLocked() == stageSent:
		p.queue.observe(UntilRefusal, p.queue.now()-p.due)
		p.fail(code)
	}
}
