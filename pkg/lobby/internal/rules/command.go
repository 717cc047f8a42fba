// Package rules leads each request and each deadline to its rule. The rules
// themselves, in the packages below, are plain functions over a transaction.
//
// A rule refuses by returning an error, which undoes whatever it has changed.
package rules

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/player"
	"github.com/foyer/foyer/pkg/protocol"
)

// Command is a request from a signed-in connection.
type Command struct {
	Caller  player.Caller
	Address string // under which its client is counted
	ID      string
	Key     record.RequestKey
	Request protocol.Request
	Inputs  record.Inputs
	// PaidUpAt is until when the connection owes for its messages, or 0.
	PaidUpAt int64

	// OnlyRepeat has the command answered only if it has been before.
	OnlyRepeat bool
	// Veto, if set, is the permit hook's refusal. It is remembered like any other answer.
	Veto *protocol.Error
}

// ErrNew is what a command with [Command.OnlyRepeat] returns if it has not been answered before.
var ErrNew = errors.New("the request is no repeat")

// IsCommand reports whether a request is committed.
func IsCommand(request protocol.Request) bool { return commands[reflect.TypeOf(request)] != nil }

// Keys returns the keys that the command will likely read, given a guess at its player's place.
func (c Command) Keys(config *game.Config, at record.Place) []string {
	if row := commands[reflect.TypeOf(c.Request)]; row != nil {
		return row.keys(config, c.Caller.Player, at, c.Request)
	}
	return []string{record.PlayerKey(c.Caller.Player)}
}

// DemandOf returns the new work that a request would begin, or false if it begins none.
func DemandOf(request protocol.Request) (Demand, bool) {
	if row := commands[reflect.TypeOf(request)]; row != nil {
		return row.demandOf(request)
	}
	return Demand{}, false
}

// StoresMore reports whether a request would make Redis hold much more.
func StoresMore(request protocol.Request) bool {
	row := commands[reflect.TypeOf(request)]
	return row != nil && row.storesMore()
}

// IsPatient reports whether nobody minds if a request waits some milliseconds.
func IsPatient(request protocol.Request) bool {
	row := commands[reflect.TypeOf(request)]
	return row != nil && row.isPatient()
}

// Run carries the command out, unless that has been done, and sends its answer
// under tag. Its only errors are [ErrNew], and those that ask for [record.Inputs].
func (c Command) Run(tx *record.Tx, tag uint64) error {
	p := player.Attend(tx, c.Caller)
	if p == nil {
		return nil
	}
	refusal, answered := p.Answers.Recall(c.Key)
	if c.OnlyRepeat && !answered {
		return ErrNew
	}
	if answered {
		// The state that it caused may have been lost with its answer. That is rare, and a new
		// feed or connection brings the state anyway, so past the allowance the answer is enough.
		if tx.Spend(p, record.Resends) == nil {
			tx.Resend(p)
		}
	} else {
		tx.Inputs = c.Inputs
		tx.OnBehalfOf(p.ID, p.Guest, c.Address)
		err := affordInput(tx, p, c.apply(tx, p))
		refusal, _ = errors.AsType[*protocol.Error](err)
		if refusal == nil && err != nil {
			return err
		}
		if refusal != nil {
			tx.Undo()
			p = player.Attend(tx, c.Caller)
		}
		if _, guessed := errors.AsType[*record.WrongGuess](err); guessed {
			tx.Charge(p, record.WrongGuesses)
		}
		chargeInputs(tx, p)
		if !p.Gone() && (refusal == nil || !refusal.Code.Temporary()) {
			p.Answers.Remember(c.Key, refusal)
		}
	}
	p.Debts.Messages = max(p.Debts.Messages, c.PaidUpAt)
	p.Debts.ForgetPaid(tx.Now)
	tx.AfterCommit(func() { tx.Metrics.Answered(c.Request, refusal) })
	tx.Send(relay.Item{Kind: relay.AnswerItem, Tag: tag, Body: Answer(c.ID, refusal)}, c.Caller.Route(tx))
	if p.Gone() {
		tx.Close(c.Caller.Route(tx), protocol.CloseNormal, "bye")
	}
	return nil
}

// affordInput returns a rule's outcome, unless that asks for an input which the player cannot afford.
func affordInput(tx *record.Tx, p *record.Player, outcome error) error {
	if _, needed := errors.AsType[*record.NeedServers](outcome); needed {
		return cmp.Or(tx.Afford(p, record.Scans), outcome)
	}
	if _, needed := errors.AsType[*record.NeedRatings](outcome); needed {
		return cmp.Or(tx.Afford(p, record.RatingCalls), outcome)
	}
	return outcome
}

// chargeInputs counts the inputs that were fetched for a command, even if it was then refused.
func chargeInputs(tx *record.Tx, p *record.Player) {
	if tx.Inputs.Servers != nil {
		tx.Charge(p, record.Scans)
	}
	modes := map[string]bool{}
	for of := range tx.Inputs.Ratings {
		modes[of.Mode] = true
	}
	for range modes {
		tx.Charge(p, record.RatingCalls)
	}
}

// Answer returns the frame that answers a request, or nil if it gets none.
func Answer(id string, refusal *protocol.Error) []byte {
	switch {
	case refusal != nil:
		answer := *refusal
		answer.ID = id
		return relay.Frame(&answer)
	case id != "":
		return relay.Frame(&protocol.OK{ID: id})
	}
	return nil
}

func (c Command) apply(tx *record.Tx, p *record.Player) error {
	if c.Veto != nil {
		return c.Veto
	}
	if row := commands[reflect.TypeOf(c.Request)]; row != nil {
		return row.apply(tx, p, c.Request)
	}
	return protocol.BadRequest.Errorf("hello comes only once, as the first message")
}
