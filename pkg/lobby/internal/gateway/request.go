package gateway

import (
	"context"
	"errors"
	"time"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/lobby/internal/rules"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/player"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// answerTimeout bounds the wait for an answer. It leaves time to notice a dead
	// subscription and replace it.
	answerTimeout = 4 * time.Second
	// feedWait is how long requests wait for a feed that is down, which is enough to
	// subscribe again. After that they fail at once.
	feedWait = 500 * time.Millisecond
	// outageWait is the same for the requests that were under way when the feed went down.
	outageWait = 1500 * time.Millisecond
)

var (
	errNewFeed  = errors.New("the feed was replaced")
	errNoAnswer = errors.New("no answer in time")
)

// Greet commits a hello, and waits until the welcome has been sent. The rule signs the
// caller in, or resumes their session.
func (c *Conn) Greet(welcome protocol.Welcome, prefetch []string, rule func(*record.Tx, player.Caller) error) error {
	caller := player.Caller{Player: welcome.PlayerID, Conn: c.id, Greeted: c.gateway.Now()}
	c.mu.Lock()
	c.caller = caller
	c.mu.Unlock()
	return c.ask(realm.Job{Prefetch: prefetch}, func(tx *record.Tx, tag uint64) error {
		if player.Overtaken(tx, caller) {
			return nil
		}
		welcome.Now = tx.Now
		if err := rule(tx, caller); err != nil {
			return err
		}
		p := tx.Player(caller.Player)
		c.mu.Lock()
		c.version, c.place = p.Version, p.Place()
		c.mu.Unlock()
		tx.Send(relay.Item{Kind: relay.WelcomeItem, Name: caller.Player, Tag: tag, Body: relay.Frame(&welcome)}, caller.Route(tx))
		return nil
	})
}

// Command commits a request, and waits until its answer has been sent.
func (c *Conn) Command(command rules.Command) error {
	c.mu.Lock()
	command.Caller = c.caller
	job := realm.Job{Prefetch: command.Keys(c.gateway.Config(), c.place), Patient: rules.IsPatient(command.Request)}
	c.mu.Unlock()
	return c.gateway.WithInputs(record.Inputs{}, func(inputs record.Inputs) error {
		command.Inputs = inputs
		return c.ask(job, func(tx *record.Tx, tag uint64) error {
			err := command.Run(tx, tag)
			if p := tx.FindPlayer(command.Caller.Player); p != nil {
				c.mu.Lock()
				defer c.mu.Unlock()
				c.place = p.Place()
			}
			return err
		})
	})
}

// ask commits a rule as a job, and waits for the item that the rule sends under the tag it is
// given. If the feed is replaced meanwhile that item may be lost, so the rule, which is
// safe to repeat, is committed again.
func (c *Conn) ask(job realm.Job, rule func(tx *record.Tx, tag uint64) error) error {
	c.mu.Lock()
	c.lastTag++
	tag := c.lastTag
	c.awaiting = tag
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.awaiting = 0
		c.clearWake()
	}()

	timeout := time.NewTimer(answerTimeout)
	defer timeout.Stop()
	for !c.Closed() {
		downFor, err := c.gateway.feed.down()
		if err == nil {
			c.submit(tag, job, rule)
		} else {
			timeout.Reset(feedWait - downFor)
		}
		select {
		case err := <-c.wake:
			if !errors.Is(err, errNewFeed) {
				return err
			}
			timeout.Reset(answerTimeout)
		case <-timeout.C:
			// An answer that has just come wins, so that the client never gets two.
			c.mu.Lock()
			c.release(tag, errNoAnswer)
			c.mu.Unlock()
			return <-c.wake
		}
	}
	return ErrClosed
}

func (c *Conn) submit(tag uint64, job realm.Job, rule func(tx *record.Tx, tag uint64) error) {
	job.Rule = func(tx *record.Tx) error {
		// A rule that is no longer awaited must not overtake a later request, or undo
		// the drop of its connection.
		c.mu.Lock()
		awaited := c.awaiting == tag
		c.mu.Unlock()
		if !awaited {
			return nil
		}
		return rule(tx, tag)
	}
	job.Done = func(err error) {
		// After a lost lease comes a new feed, which has the request asked again.
		if err != nil && !errors.Is(err, kv.ErrFenced) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.release(tag, err)
		}
	}
	c.gateway.committer.Submit(&job)
}

// release ends the wait of the request with this tag, if it is still under way.
func (c *Conn) release(tag uint64, outcome error) {
	if tag == 0 || tag != c.awaiting {
		return
	}
	if !errors.Is(outcome, errNewFeed) {
		c.awaiting = 0
	}
	c.clearWake()
	c.wake <- outcome
}

func (c *Conn) clearWake() {
	select {
	case <-c.wake: //nolint:errcheck // an outcome that a later one replaces
	default:
	}
}

// askAgain repeats the request under way, whose answer may have been missed.
func (c *Conn) askAgain() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.release(c.awaiting, errNewFeed)
}

// failUnanswered ends the requests whose answers an outage has swallowed. Their clients' pings
// wait behind them, and a client that hears nothing for long gives up its socket.
func (g *Gateway) failUnanswered(context.Context) {
	if downFor, _ := g.feed.down(); downFor >= outageWait {
		for _, c := range g.connections() {
			c.askAgain()
		}
	}
}
