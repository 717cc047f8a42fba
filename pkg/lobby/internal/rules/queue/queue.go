// Package queue holds the rules of tickets: joining a queue, leaving it, and
// returning to it from a match that fell through.
package queue

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/roster"
	"github.com/foyer/foyer/pkg/protocol"
)

// waitKept is how long after a ticket's timeout a new one carries on its wait, and
// so its widened window.
const waitKept = 45 * time.Second

// Join makes one ticket of a player, or of all in the room that they host, or else of the party
// that they lead.
func Join(tx *record.Tx, p *record.Player, req *protocol.QueueJoin) error {
	modes, err := OpenModes(tx, req.Mode, req.Modes.All())
	if err != nil {
		return err
	}
	ids, err := entrantsWith(tx, p, modes)
	if err != nil {
		return err
	}
	for _, member := range tx.Players(ids) {
		if err := tx.Afford(member, record.Quits); err != nil {
			return err
		}
	}
	if err := tx.Spend(p, record.Tickets); err != nil {
		return err
	}
	kept := keptWait(tx, Named(req.Mode, req.Modes.All()), tx.Players(ids))
	t := &record.Ticket{ID: uuid.NewString(), Room: p.Room, NoFill: req.NoFill, NoBackfill: req.NoBackfill, Version: p.Version, Since: tx.Now - kept, Again: kept > 0}
	if p.Room == "" {
		t.Party = p.Party
	}
	t.Entrants, err = tx.Entrants(modes[0], ids)
	if err != nil {
		return cmp.Or(Unlocked(tx, p, tx.Players(ids)), err) // a lock comes first, so that the rating hook is not called in vain
	}
	return Enter(tx, p, modes, t)
}

// JoinKeys returns what [Join] reads for a player who queues alone.
func JoinKeys(config *game.Config, player string, req *protocol.QueueJoin) (keys []string) {
	ids := Named(req.Mode, req.Modes.All())
	for _, id := range ids[:min(len(ids), protocol.MaxTicketModes)] {
		if mode := config.Mode(id); mode != nil {
			keys = append(keys, record.EntrantKeys(config, mode, player)...)
		}
	}
	return keys
}

// Enter queues a new ticket for players who are free, unless it could never match in one of the
// modes. Its entrants have their ratings in the first. The sender is nil if it is the backend.
func Enter(tx *record.Tx, sender *record.Player, modes []*game.Mode, t *record.Ticket) error {
	if err := Unlocked(tx, sender, tx.Players(t.PlayerIDs())); err != nil {
		return err
	}
	t.Mode = modes[0].ID
	for _, mode := range modes[1:] {
		ratings, err := tx.MatchedBy(mode, t.PlayerIDs())
		if err != nil {
			return err
		}
		t.Also = append(t.Also, record.Alternative{Mode: mode.ID, Ratings: ratings})
	}
	for _, mode := range modes {
		err := mode.Check(t.In(mode.ID).ForSearch())
		if err != nil && len(modes) > 1 {
			return protocol.BadRequest.Errorf("mode %s: %v", mode.ID, err)
		} else if err != nil {
			return protocol.BadRequest.Errorf("%v", err)
		}
	}
	t.Hooked, t.Gateway = tx.Hooks.OnStart, tx.Gateway
	for _, p := range tx.Players(t.PlayerIDs()) {
		p.Tickets++
	}
	journalEntry(tx, t)
	enter(tx, t)
	return nil
}

// Unlocked returns a refusal if any of a party is locked out of the queue. The sender may be nil.
func Unlocked(tx *record.Tx, sender *record.Player, party []*record.Player) error {
	last := slices.MaxFunc(party, func(a, b *record.Player) int { return cmp.Compare(a.LockedUntil, b.LockedUntil) })
	if last.LockedUntil <= tx.Now {
		return nil
	}
	who := "a member of the party is"
	if sender != nil && sender.LockedUntil == last.LockedUntil {
		who = "you are"
	}
	return protocol.Locked.Errorf("%s locked out of the queue for failing a match", who).RetryAfter(time.Duration(last.LockedUntil-tx.Now) * time.Millisecond)
}

// keptWait returns the wait that all of a party bring from a recent timeout in the same modes.
func keptWait(tx *record.Tx, modes []string, party []*record.Player) int64 {
	kept := int64(math.MaxInt64)
	for _, p := range party {
		if t := p.Timeout; t == nil || t.Mode != modeSet(modes) || tx.Now-t.At > waitKept.Milliseconds() {
			return 0
		}
		kept = min(kept, p.Timeout.At-p.Timeout.Since)
	}
	return kept
}

// entrantsWith returns who would queue with p.
func entrantsWith(tx *record.Tx, p *record.Player, modes []*game.Mode) ([]string, error) {
	switch {
	case p.Room != "":
		return roomEntrants(tx, p, modes)
	case p.Party != "":
		return partyEntrants(tx, p, modes)
	}
	return []string{p.ID}, p.Occupied()
}

func partyEntrants(tx *record.Tx, p *record.Player, modes []*game.Mode) ([]string, error) {
	party, err := roster.Party.Hosted(tx, p)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(p.Occupied(), Fits(modes, "party", len(party.Members), "members")); err != nil {
		return nil, err
	}
	for _, member := range tx.Players(party.MemberIDs()) {
		if err := roster.Available(member); err != nil {
			return nil, err
		}
	}
	return party.MemberIDs(), nil
}

func roomEntrants(tx *record.Tx, p *record.Player, modes []*game.Mode) ([]string, error) {
	if _, err := roster.Room.Hosted(tx, p); err != nil {
		return nil, err
	}
	r := tx.Room(p.Room)
	if r.Spectators() > 0 {
		return nil, protocol.Conflict.Errorf("a room with spectators cannot queue")
	}
	return r.MemberIDs(), cmp.Or(r.Occupied(), keepsParty(tx, p, r), Fits(modes, "room", len(r.Members), "members"), r.AllReady())
}

// keepsParty returns a refusal if queueing p's room would leave some of their party behind.
func keepsParty(tx *record.Tx, p *record.Player, r *record.Room) error {
	if p.Party == "" || !slices.ContainsFunc(tx.Party(p.Party).Members, func(m record.Member) bool { return r.Member(m.ID) == nil }) {
		return nil
	}
	_, err := roster.Party.Hosted(tx, p)
	return cmp.Or[error](err, protocol.Busy.Errorf("you are in a room without all of your party; leave it to queue the party"))
}

// Leave withdraws a player's ticket. Any member of a party may, just as any may
// stop being ready.
func Leave(tx *record.Tx, p *record.Player, _ *protocol.QueueLeave) error {
	switch {
	case p.Match != "":
		return protocol.Busy.Errorf("you already have a match")
	case p.Ticket == "":
		return protocol.NotFound.Errorf("you are not in a queue")
	}
	Withdraw(tx, p.Ticket, Cancelled)
	return nil
}

// Withdraw ends the ticket with this id, if the id is not empty.
func Withdraw(tx *record.Tx, id string, why Ending) {
	if id == "" {
		return
	}
	t := tx.Ticket(id)
	for _, p := range tx.Players(t.PlayerIDs()) {
		p.Ticket = ""
	}
	if t.Room != "" {
		tx.Room(t.Room).Reopen()
	}
	tx.Delete(t)
	tx.Journal(EndEvent(t, why, tx.Now))
}

// NoteLost tells a player if a failover has lost their ticket with this number. A ticket that has
// merely ended is still counted in [record.Player.Tickets], and a lost one is not.
func NoteLost(tx *record.Tx, p *record.Player, number int) {
	if p.Tickets < number && p.Ticket == "" {
		p.Tickets = number
		tx.Notify(p, protocol.ReasonTicketLost, "the lobby lost your place in the queue; queue again")
	}
}

// Return puts a ticket back at its old place with a fresh timeout. It cannot be
// matched until hold has passed.
func Return(tx *record.Tx, t record.Ticket, hold time.Duration) {
	t.Again = true
	enter(tx, &t)
	if hold > 0 {
		t.Held, t.Timer = true, tx.After(hold)
	}
}

func enter(tx *record.Tx, t *record.Ticket) {
	for _, p := range tx.Players(t.PlayerIDs()) {
		p.Ticket, p.Timeout = t.ID, nil
	}
	if t.Room != "" {
		r := tx.Room(t.Room)
		r.Stage, r.Ticket = protocol.StageQueued, t.ID
	}
	if t.Party != "" {
		tx.Party(t.Party).MaybeQueued = true
	}
	t.Timer = timeout(tx, t)
	tx.Create(t)
	Recheck(tx, t)
}

func timeout(tx *record.Tx, t *record.Ticket) record.Timer {
	if wait := longestWait(tx, t); wait > 0 {
		return tx.After(wait)
	}
	return record.Timer{}
}

// longestWait returns the longest queueTimeout of a ticket's modes, or 0 if one has none.
func longestWait(tx *record.Tx, t *record.Ticket) (longest time.Duration) {
	for _, id := range t.Modes() {
		// Other gateways may know a mode that this one does not.
		mode := cmp.Or(tx.Config.Mode(id), new(game.NewMode(id, 1, 1)))
		if mode.QueueTimeout == 0 {
			return 0
		}
		longest = max(longest, mode.QueueTimeout)
	}
	return longest
}

// maxFailures is how many starts may fail for a ticket that has no timeout.
const maxFailures = 20

// Hopeless reports whether a ticket whose start has just failed should end. Each return gives it a
// fresh timeout, so without this it could go from one ready check to the next for good.
func Hopeless(tx *record.Tx, t *record.Ticket) bool {
	wait := longestWait(tx, t)
	return t.Failures >= maxFailures || t.Failures > 1 && wait > 0 && tx.Now-t.Since >= wait.Milliseconds()
}

// Recheck pauses a ticket while any of its players is not connected.
func Recheck(tx *record.Tx, t *record.Ticket) {
	t.Paused = !t.FromBackend && slices.ContainsFunc(tx.Players(t.PlayerIDs()), func(p *record.Player) bool { return !p.Route.Connected() })
	t.Again = t.Again || t.Paused
}

// Expire ends a ticket's hold, or else the ticket.
func Expire(tx *record.Tx, t *record.Ticket) {
	if t.Held {
		t.Held, t.Timer = false, timeout(tx, t)
		return
	}
	hadEnough := func(id string) bool {
		queued, mode := tx.Inputs.Queued[id], tx.Config.Mode(id)
		if t.Paused {
			queued += len(t.Entrants)
		}
		return mode == nil || queued >= mode.LeastPlayers(time.Duration(tx.Now-t.Since)*time.Millisecond)
	}
	reason, message := protocol.ReasonQueueTimeout, "no match was found in time"
	if !slices.ContainsFunc(t.Modes(), hadEnough) {
		reason, message = protocol.ReasonInsufficientPlayers, "too few players were queued to make a match"
	}
	Withdraw(tx, t.ID, Ending(reason))
	for _, b := range tx.BackendTicketsOf(*t) {
		b.TimedOut = true
	}
	for _, p := range tx.Players(t.PlayerIDs()) {
		p.Timeout = &record.Timeout{Mode: modeSet(t.Modes()), Since: t.Since, At: tx.Now}
		tx.Notify(p, reason, message)
	}
}
