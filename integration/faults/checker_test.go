package faults

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// history is all that the checker knows. None of it comes from inside Foyer.
type history struct {
	timeline
	now             time.Time
	players         []clientLog
	starts, cancels []rig.Event
	finishes        map[string]finish // by match
	reservations    []reservation
	quietPoints     []quietPoint
	complaints      []string // wrong answers to what was asked during a fault

	// These are the greedy players' doing.
	roomStarts  []rig.Event
	serversHeld int64
	granted     map[string]int // how many of their requests were accepted, by type
}

// timeline is what the checker is told of the schedule.
type timeline struct {
	playedFrom, playedUntil time.Time // when the bots wanted games
	failovers               []period  // writes may have gone to a master that lost them
	outages                 []period  // no game could start
	backendFaults           []period  // the start hook answered late, or not at all
}

// clientLog is what one client saw.
type clientLog struct {
	player, realm string
	plays         bool // the player wants one game after another
	observations  []observation
	anomalies     []anomaly
}

// playerState is the part of a player's state that the reliability promises are about.
type playerState struct {
	room, party, match, game, result, notice string // ids
	members, partySize, accepted             int
	queuedSince, locked                      int64
	roster                                   string // of the match or the game
	seat                                     rig.Seat
	reason                                   protocol.Reason
}

// observation is a playerState and the time at which the client first saw it.
type observation struct {
	playerState
	at, deadline time.Time
}

func (s observation) String() string {
	return fmt.Sprintf("\n\t%s room=%.8s/%d party=%.8s/%d queued=%d match=%.8s/%d game=%.8s result=%.8s notice=%s locked=%d",
		clock(s.at), s.room, s.members, s.party, s.partySize, s.queuedSince, s.match, s.accepted, s.game, s.result, s.reason, s.locked)
}

// anomaly is an answer or an error that a well-behaved player should never get.
type anomaly struct {
	asked time.Time
	text  string
}

// verdict is the checker's answer.
type verdict struct {
	broken   []string
	forgiven map[string]int // by kind, the losses that a failover explains
	lapses   int            // players requeued by a ready check that ran out
	// calledOff has the starts that a faulty backend left unanswered, and that no player saw begin.
	calledOff map[string]bool
	// unsettled has the other starts whose finish has not been acknowledged, and the called-off
	// ones whose cancel the backend has not heard. None may be left at the end.
	unsettled               []string
	ratings                 map[string][]game.Change // what each player's acknowledged results did, in order
	medianWait, longestWait time.Duration            // from one game to the next, outages aside
	greedyStarts            int
	agreed, disputed        int // games whose players' reports had the right effect
}

type checker struct {
	history
	verdict
	started map[string]rig.Event // the first call, by match
}

func check(h history) verdict {
	c := &checker{history: h, started: map[string]rig.Event{}}
	c.forgiven, c.calledOff = map[string]int{}, map[string]bool{}
	c.broken = slices.Clone(h.complaints)
	c.findCallOffs()
	c.checkStarts()
	c.checkResults()
	c.checkReports()
	c.checkReservations()
	c.checkService()
	c.checkGreed()
	c.checkPresence()
	for _, d := range h.players {
		c.checkClientLog(d)
		c.checkParty(d)
	}
	return c.verdict
}

func (c *checker) fail(format string, args ...any) {
	c.broken = append(c.broken, fmt.Sprintf(format, args...))
}

// forgives counts a loss of this kind and returns true, if the lost write may have been made
// during a failover, which may lose writes.
func (c *checker) forgives(kind, realm string, written ...time.Time) bool {
	excused := slices.ContainsFunc(written, func(at time.Time) bool {
		return slices.ContainsFunc(c.failovers, period{realm, at, at}.overlaps)
	})
	if excused {
		c.forgiven[kind]++
	}
	return excused
}

func seatName(team int, player string) string { return fmt.Sprintf("%d:%s ", team, player) }

func rosterOf(m game.Match) (roster string, players []string) {
	for team := range m.Teams {
		for _, p := range m.Teams[team].Players {
			roster, players = roster+seatName(team, p.ID), append(players, p.ID)
		}
	}
	return roster, players
}

// findCallOffs finds the starts that Foyer may call off: those of which the backend heard during
// one of its own faults, unless a player has seen the game.
func (c *checker) findCallOffs() {
	for _, call := range c.starts {
		if slices.ContainsFunc(c.backendFaults, period{call.Match.Realm, call.Heard, call.Heard}.overlaps) {
			c.calledOff[call.Match.ID] = true
		}
	}
	for _, d := range c.players {
		for _, o := range d.observations {
			delete(c.calledOff, o.game)
		}
	}
}

// checkStarts checks that an id names only one match, and that no player starts a game
// while in another. The second check also catches a match that started under two ids. Starts
// wait for the replica, so a failover excuses neither.
func (c *checker) checkStarts() {
	last := map[string]rig.Event{}
	for _, call := range c.starts {
		m := call.Match
		roster, players := rosterOf(m)
		if first, repeated := c.started[m.ID]; repeated {
			if was, _ := rosterOf(first.Match); was != roster {
				c.fail("two matches under one id: %s started with %s and with %s", m.ID, was, roster)
			}
			continue
		}
		c.started[m.ID] = call
		for _, p := range players {
			earlier, played := last[p]
			if over := c.finishes[earlier.Match.ID].sent; played && !c.calledOff[earlier.Match.ID] && (over.IsZero() || over.After(call.Heard)) {
				c.fail("two live matches: %s started %s while in %s", p, m.ID, earlier.Match.ID)
			}
			last[p] = call
		}
	}
	cancelled := map[string]bool{}
	for _, event := range c.cancels {
		cancelled[event.Match.ID] = true
	}
	for id := range c.started {
		if c.finishes[id].answers == nil && (!c.calledOff[id] || !cancelled[id]) {
			c.unsettled = append(c.unsettled, id)
		}
	}
}

// checkResults checks that each acknowledged result rates each of its players once,
// starting from the rating that the previous result left. Results wait for the replica, so
// a failover does not excuse a gap.
func (c *checker) checkResults() {
	c.ratings = map[string][]game.Change{}
	for id, f := range c.finishes {
		start := c.started[id]
		if f.answers == nil {
			if f.refusal != nil {
				c.fail("lost game: the finish of %s got %v", id, f.refusal)
			}
			continue
		}
		if first, again := f.answers[0], f.answers[len(f.answers)-1]; f.refusal != nil || !reflect.DeepEqual(first, again) {
			c.fail("not rated once: the finish of %s got %v, and then %v (%v)", id, first.Changes, again.Changes, f.refusal)
		}
		_, players := rosterOf(start.Match)
		for _, p := range players {
			c.ratings[p] = append(c.ratings[p], f.answers[0].Changes[p])
		}
	}
	for p, changes := range c.ratings {
		slices.SortFunc(changes, func(a, b game.Change) int { return a.Before.Games - b.Before.Games })
		for i, change := range changes {
			if change.After.Games != change.Before.Games+1 || i > 0 && change.Before.Games == changes[i-1].Before.Games ||
				i > 0 && change.Before.Games == changes[i-1].After.Games && change.Before != changes[i-1].After {
				c.fail("not rated once: %s has the results %+v", p, changes[max(0, i-1):i+1])
				break
			}
		}
	}
}

// checkClientLog checks that a player is in only one of a queue, a match and a game, and
// never loses progress. Bots never leave, decline or delay, so any other change is Foyer's
// fault.
func (c *checker) checkClientLog(d clientLog) {
	for _, m := range d.anomalies {
		if !c.forgives("wrong answers", d.realm, m.asked) {
			c.fail("wrong answer: %s at %s: %s", d.player, clock(m.asked), m.text)
		}
	}
	var was observation
	var built []time.Time // when the player saw the last state, and the earlier steps of its ready check
	for i, now := range d.observations {
		story := func(what string) string {
			return fmt.Sprintf("%s: %s saw%v", what, d.player, d.observations[max(0, i-3):i+1])
		}
		roster, _ := rosterOf(c.started[now.game].Match)
		switch {
		case now.match != "" && now.game != "" || now.queuedSince != 0 && now.match+now.game != "":
			c.fail("%s", story("two places at once"))
		case was.room != "" && (now.room != was.room || now.members < was.members):
			c.fail("%s", story("lost seat"))
		case now.locked != 0 && now.locked != was.locked:
			c.fail("%s", story("punished"))
		case now.game != "" && (now.roster != roster || now.seat != rig.Seat{Match: now.game, Player: d.player}):
			c.fail("%s", story("a game that the backend did not start"))
		}
		if loss := c.loss(was, now); loss == lostGame || loss != "" && !c.forgives(loss, d.realm, built...) {
			c.fail("%s", story(loss))
		}
		if now.match == "" || now.match != was.match {
			built = built[:0]
		}
		was, built = now, append(built, now.at)
	}
}

// lostGame is the loss of a match that the start hook or a player has heard start. Nothing
// excuses it.
const lostGame = "lost game"

// loss names what the player lost between two observations, if anything. A client that was
// disconnected may miss states, but not one that waits for that client's answer.
func (c *checker) loss(was, now observation) string {
	var notice protocol.Reason
	if now.notice != was.notice && now.notice != "" {
		notice = now.reason
	}
	requeued := now.queuedSince != 0 || now.match != ""
	current := cmp.Or(was.game, was.match)
	_, heard := c.started[current]
	left := current != "" && now.match != current && now.game != current && now.result != current
	switch {
	case left && (was.game != "" || heard && !c.calledOff[current]):
		return lostGame
	case notice == protocol.ReasonCheckLapsed && requeued && now.at.After(was.deadline):
		c.lapses++
	case notice == protocol.ReasonStartFailed && requeued && c.calledOff[current]:
	case notice == protocol.ReasonTicketLost:
		return "lost ticket, with a notice"
	case notice != "":
		return "called off (" + strings.ReplaceAll(string(notice), "-", " ") + ")"
	case was.queuedSince != 0 && now.queuedSince != was.queuedSince && now.match == "":
		return "lost ticket"
	case left:
		return "lost ready check"
	case was.match != "" && now.match == was.match && now.accepted < was.accepted:
		return "lost accept"
	case was.game != "" && now.match == was.game:
		return "repeated start"
	}
	return ""
}
