// Package player holds the rules of a player's connection: arriving, dropping,
// resuming and leaving.
package player

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"maps"
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/internal/text"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/protocol"
)

// Caller is a connection's claim to be a player.
type Caller struct {
	Player  string
	Conn    uint64
	Greeted int64 // when it said hello
}

// Route returns the route to the connection through the committing gateway.
func (c Caller) Route(tx *record.Tx) relay.Route {
	return relay.Route{Gateway: tx.Gateway, Conn: c.Conn}
}

// Profile is what a sign-in says of a player.
type Profile struct {
	Name       string
	NameFixed  bool
	Guest      bool
	Attributes game.Attributes    // checked
	Ratings    map[string]float64 // by pool
	Version    string
}

// Overtaken closes a connection whose hello was held up until a newer one had
// taken the player, and reports whether it did.
func Overtaken(tx *record.Tx, caller Caller) bool {
	p := tx.FindPlayer(caller.Player)
	// A time in the future is from another Redis's clock, and proves nothing.
	if p == nil || !p.Route.Connected() || p.Greeted <= caller.Greeted || p.Greeted > tx.Now {
		return false
	}
	tx.Close(caller.Route(tx), protocol.CloseReplaced, replaced)
	return true
}

// SignIn gives the player, with whatever seat they have, to a new connection.
// The secret replaces any earlier one.
func SignIn(tx *record.Tx, caller Caller, secret string, profile Profile) error {
	if ban := tx.FindBan(caller.Player); ban != nil {
		return ban.Refusal(tx.Now)
	}
	p := tx.EnsurePlayer(caller.Player)
	if err := tx.Spend(p, record.Hellos); err != nil {
		return err
	}
	if p.Version != profile.Version {
		leaveAll(tx, p) // they cannot play on with those of their old version
	}
	p.Version, p.Ratings = profile.Version, profile.Ratings
	if name := text.Clean(profile.Name, tx.Config.NameMax); name != "" {
		p.Name = name
	}
	// What only a sign-in may set must not outlast it.
	maps.DeleteFunc(p.Attributes, func(name string, _ any) bool { return !tx.Config.ClientMaySet(name) })
	p.Attributes = record.Overlay(p.Attributes, profile.Attributes)
	// The new client chooses its request ids knowing nothing of the old one's.
	p.Answers = record.Answers{}
	p.Secret, p.NameFixed, p.Guest = digest(secret), profile.NameFixed, profile.Guest
	p.MaybeMuted = tx.FindMute(p.ID) != nil
	greet(tx, p, caller)
	tx.CopyShown(p)
	return nil
}

// Resume gives the player to a new connection that knows their secret, unless it
// names another version.
func Resume(tx *record.Tx, caller Caller, secret, version string) error {
	p := tx.FindPlayer(caller.Player)
	if p == nil || subtle.ConstantTimeCompare(p.Secret, digest(secret)) != 1 || version != "" && version != p.Version {
		return ErrResumeExpired
	}
	if err := tx.Spend(p, record.Hellos); err != nil {
		return err
	}
	greet(tx, p, caller)
	return nil
}

// ErrResumeExpired refuses a resume secret that is not, or no longer, good.
var ErrResumeExpired = protocol.ResumeExpired.Errorf("that session has ended; sign in again")

// digest keeps a copy of Redis from being enough to pose as a player.
func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:16]
}

func greet(tx *record.Tx, p *record.Player, caller Caller) {
	if p.Route.Conn != caller.Conn {
		tx.Close(p.Route, protocol.CloseReplaced, replaced)
	}
	if p.LockedUntil <= tx.Now {
		p.LockedUntil = 0
	}
	p.Greeted = caller.Greeted
	attach(tx, p, caller)
}

const replaced = "replaced by a newer connection"

func attach(tx *record.Tx, p *record.Player, caller Caller) {
	tx.Prefetch(append(p.Place().Keys(), record.InboxKey(p.ID))...)
	if p.Match != "" {
		noteReturn(tx, tx.Match(p.Match), p)
	}
	p.Route, p.Timer, p.MissedEnd = caller.Route(tx), record.Timer{}, false
	copyContact(tx, p)
	tx.Resend(p)
}

// noteReturn decides whether a player who reconnects can be blamed for missing a ready check or a loading.
// They can if half of its time is left. With less, their last gateway is noted, and they are excused
// should it turn out to have died.
func noteReturn(tx *record.Tx, m *record.Match, p *record.Player) {
	seat := m.Seat(p.ID)
	if tx.Now <= (m.Set+m.Due)/2 {
		seat.Excused, seat.Earlier = false, ""
	} else if p.Route.Connected() && m.Phase != record.Playing {
		seat.Earlier = cmp.Or(seat.Earlier, p.Route.Gateway)
	}
}

// Attend returns the player that a connection stands for. If it no longer does,
// Attend closes it and returns nil. A player whose gateway was taken for dead
// is put back.
func Attend(tx *record.Tx, caller Caller) *record.Player {
	switch p := tx.FindPlayer(caller.Player); {
	case p != nil && p.Route.Conn == caller.Conn:
		if p.Route.Gateway != tx.Gateway {
			attach(tx, p, caller)
		}
		return p
	case p != nil && !p.Gone() && p.Greeted >= caller.Greeted:
		tx.Close(caller.Route(tx), protocol.CloseReplaced, replaced)
	default:
		tx.Close(caller.Route(tx), protocol.CloseStateLost, "the lobby no longer knows this connection")
	}
	return nil
}

// DropExcused starts the reconnect window of a player whose gateway is going or gone. That is
// not their doing, so a ready check or a loading that they miss does not lock them.
func DropExcused(tx *record.Tx, p *record.Player) {
	Drop(tx, p)
	if p.Match != "" {
		if m := tx.Match(p.Match); m.Phase != record.Playing {
			m.Seat(p.ID).Excused = true
		}
	}
}

// Drop starts the reconnect window.
func Drop(tx *record.Tx, p *record.Player) {
	p.Route.Gateway, p.Timer = "", tx.After(tx.Config.ReconnectWindow)
	copyContact(tx, p)
}

// copyContact brings all that follows from a player's contact up to date.
func copyContact(tx *record.Tx, p *record.Player) {
	tx.CopyContact(p)
	if p.Ticket != "" {
		queue.Recheck(tx, tx.Ticket(p.Ticket))
	}
}

// Update changes what a player may say of themselves.
func Update(tx *record.Tx, p *record.Player, req *protocol.PlayerUpdate) error {
	if err := p.Occupied(); err != nil {
		return err
	}
	changes, err := tx.Config.CheckAttributes(req.Attributes)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if !tx.Config.ClientMaySet(name) {
			return protocol.Unauthorized.Errorf("only the game's backend can set attribute %s", name)
		}
	}
	p.Attributes = record.Overlay(p.Attributes, changes)
	tx.CopyShown(p)
	if req.Data == nil {
		return nil
	}
	if p.NameFixed {
		return protocol.Unauthorized.Errorf("your name comes from your sign-in")
	}
	p.Name = text.Clean(req.Data.Name, tx.Config.NameMax)
	if p.Name == "" {
		return protocol.BadRequest.Errorf("data.name must not be empty")
	}
	copyContact(tx, p)
	return nil
}
