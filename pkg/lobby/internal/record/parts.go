package record

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/foyer/foyer/pkg/lobby/internal/relay"
)

// The names of the parts that other code than their row sends or reads.
const (
	roomPart    = "room"
	searchPart  = "search"
	QueuedPart  = "queued"
	MatchPart   = "match"
	gamePart    = "game"
	p2pPart     = "p2p"
	partyPart   = "party"
	invitesPart = "invites"
)

// part is one field of a protocol.State.
type part struct {
	name string

	// view returns the part as a player sees it, or nil.
	view func(*Tx, *Player) any
	// send stands in for view, for a part that the player's gateway completes.
	send func(tx *Tx, p *Player, to relay.Route)

	// changed reports whether a change of the player's own record calls for sending the
	// part. Leave it out for a part that is made from that record alone: its views are then
	// compared. A part that comes from another record is otherwise sent by that one's show.
	changed func(tx *Tx, was, now *Player) bool
}

// parts are the whole state of a player.
var parts = []part{
	{name: roomPart, view: roomOf, changed: leftRoom},
	{name: searchPart, view: searchOf, changed: changedSearch},
	{name: QueuedPart, send: sendTicket, changed: changedTicket},
	{name: MatchPart, view: checkOf, changed: leftMatch},
	{name: gamePart, send: sendGame, changed: leftMatch},
	{name: p2pPart, send: sendGroup, changed: never},
	{name: "result", view: func(_ *Tx, p *Player) any { return p.Result.View() }, changed: changedResult},
	{name: "lockedUntil", view: func(_ *Tx, p *Player) any { return p.lockView() }},
	{name: "notice", view: func(_ *Tx, p *Player) any { return p.Notice.view() }},
	{name: partyPart, view: partyOf, changed: leftParty},
	{name: invitesPart, view: invitesOf, changed: never},
}

func never(*Tx, *Player, *Player) bool { return false }

// PartNames are the names of the parts that this version knows.
var PartNames = each(parts, func(p part) string { return p.name })

// PatientParts are the parts that a gateway may hold back for a moment, and replace by their
// next value, when they change together with a large part.
var PatientParts = []string{searchPart, QueuedPart, p2pPart, partyPart}

func (pt *part) show(tx *Tx, p *Player, to relay.Route) {
	if pt.send != nil {
		pt.send(tx, p, to)
		return
	}
	tx.sendPart(pt.name, pt.view(tx, p), to)
}

func (tx *Tx) showAllParts(p *Player) {
	for i := range parts {
		parts[i].show(tx, p, p.Route)
	}
}

// showChangedParts sends what follows from a change of a player's own record.
func (tx *Tx) showChangedParts(was, now *Player) {
	to := now.Route
	if now.Gone() {
		to = was.Route // bye is answered with the state that it caused
	}
	if !to.Connected() {
		return
	}
	for i := range parts {
		if parts[i].differs(tx, was, now) {
			parts[i].show(tx, now, to)
		}
	}
}

func (pt *part) differs(tx *Tx, was, now *Player) bool {
	if pt.changed != nil {
		return pt.changed(tx, was, now)
	}
	return !reflect.DeepEqual(pt.view(tx, was), pt.view(tx, now))
}

// sendPart replaces a part of the state of those at the end of the routes.
func (tx *Tx) sendPart(name string, view any, to ...relay.Route) {
	tx.sendView(relay.Item{Kind: relay.PartItem, Name: name}, view, to)
}

// sendView sends an item with a view as its body.
func (tx *Tx) sendView(item relay.Item, view any, to []relay.Route) {
	if !slices.ContainsFunc(to, relay.Route.Connected) {
		return
	}
	body, err := json.Marshal(view)
	if err != nil {
		panic(err) // any JSON in a record was checked on its way in
	}
	item.Body = body
	item.Compress()
	tx.sendNow(item, to...)
}
