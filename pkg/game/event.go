package game

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Event is something that has happened in a realm. Its type says which of the fields it has.
type Event struct {
	// ID is unique in the realm, and is the cursor for the events that follow.
	ID string `json:"id"`
	// Number counts the journal's events from 1, without gaps. After a failover that has lost
	// some, their numbers are used again.
	Number  int64     `json:"number"`
	At      int64     `json:"at"`
	Type    EventType `json:"type"`
	Realm   string    `json:"realm"`
	Players []string  `json:"players"` // all whom it is about
	// Actor is who asked for it, if that was the backend or an operator, or else [ActorPlayers] or nobody.
	Actor string `json:"actor,omitempty"`
	// Undone is set in the history for an event whose commit Redis has lost.
	Undone bool `json:"undone,omitempty"`

	Mode     string `json:"mode,omitempty"`
	MatchID  string `json:"matchId,omitempty"`
	TicketID string `json:"ticketId,omitempty"`
	RoomID   string `json:"roomId,omitempty"`
	ServerID string `json:"serverId,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Text     string `json:"text,omitempty"`  // of an announcement
	Until    int64  `json:"until,omitempty"` // the end of a lock, a ban or a mute, unless that is for good
	Count    int    `json:"count,omitempty"` // of the ratings in an import

	Region     string  `json:"region,omitempty"`
	Quality    float64 `json:"quality,omitempty"`
	WaitMs     int64   `json:"waitMs,omitempty"`
	DurationMs int64   `json:"durationMs,omitempty"` // of a game
	// Roles are those that the Players of a matched ticket got, in their order, if the mode has roles.
	Roles []string `json:"roles,omitempty"`

	Ticket  *TicketDetails `json:"ticket,omitempty"`
	Teams   [][]string     `json:"teams,omitempty"`
	Parties []MatchedParty `json:"parties,omitempty"`

	// Match, Ending, Outcome and Changes are as in a [Result], but without a room's settings.
	Match  *Match `json:"match,omitempty"`
	Ending Ending `json:"ending,omitempty"`
	Outcome
	Changes map[string]Change `json:"changes,omitempty"`
	// Replaced lost their seats in a game, and Backfilled came into it late.
	Replaced   []string `json:"replaced,omitempty"`
	Backfilled []string `json:"backfilled,omitempty"`
	// TeamSizes has the seats of each team of a rated game, if its mode has sides.
	TeamSizes []int `json:"teamSizes,omitempty"`
	// Pool and Season say which ratings have changed.
	Pool   string `json:"pool,omitempty"`
	Season int    `json:"season,omitempty"`
}

// TicketDetails is all by which a ticket is matched.
type TicketDetails struct {
	// Since is when its wait began, which is earlier than the event if it carries on an earlier ticket's.
	Since int64 `json:"since"`
	// Queues has the ticket as it is in each of its modes.
	Queues     []TicketQueue `json:"queues"`
	Version    string        `json:"version,omitempty"`
	NoFill     bool          `json:"noFill,omitempty"`
	NoBackfill bool          `json:"noBackfill,omitempty"`
	// Attributes are by player id.
	Attributes map[string]Attributes `json:"attributes,omitempty"`
}

// TicketQueue is a mode of a ticket, with the ratings of the event's players in it.
type TicketQueue struct {
	Mode    string    `json:"mode"`
	Ratings []float64 `json:"ratings"`
}

// MatchedParty is the players who came into a match on one ticket.
type MatchedParty struct {
	TicketID string   `json:"ticketId"`
	Players  []string `json:"players"`
	WaitMs   int64    `json:"waitMs"` // until the offer
}

// ActorPlayers is the actor of a result on which the players have agreed.
const ActorPlayers = "players"

// EventType says what has happened. docs/history.md has the fields of each.
type EventType string

// The types of event.
const (
	EventTicketCreate  EventType = "ticket.create"
	EventTicketEnd     EventType = "ticket.end"
	EventMatchOffer    EventType = "match.offer"
	EventMatchDecline  EventType = "match.decline"
	EventMatchLapse    EventType = "match.lapse"
	EventMatchAbort    EventType = "match.abort" // a ready check was called off
	EventMatchStart    EventType = "match.start"
	EventMatchCancel   EventType = "match.cancel" // a game was called off while starting or loading
	EventMatchBackfill EventType = "match.backfill"
	EventMatchLeave    EventType = "match.leave"
	EventMatchReport   EventType = "match.report" // a player has said how a game came out
	EventMatchFinish   EventType = "match.finish" // a game has ended, or has been given its outcome since
	EventMatchRevert   EventType = "match.revert"
	EventRatingChange  EventType = "rating.change" // other than by a result
	EventRatingImport  EventType = "rating.import"
	EventSeasonClose   EventType = "season.close"
	EventPlayerLock    EventType = "player.lock"
	EventPlayerUnlock  EventType = "player.unlock"
	EventPlayerKick    EventType = "player.kick"
	EventPlayerBan     EventType = "player.ban"
	EventPlayerUnban   EventType = "player.unban"
	EventPlayerMute    EventType = "player.mute"
	EventPlayerUnmute  EventType = "player.unmute"
	EventPlayerUpdate  EventType = "player.update" // the backend has set their attributes
	EventPlayerErase   EventType = "player.erase"
	EventRoomClose     EventType = "room.close"
	EventModePause     EventType = "mode.pause"
	EventModeResume    EventType = "mode.resume"
	EventServerGrant   EventType = "server.grant"
	EventServerRevoke  EventType = "server.revoke"
	EventAnnouncement  EventType = "realm.announce"
)

// EventTypes returns every type that this version makes.
func EventTypes() []EventType {
	return []EventType{
		EventTicketCreate, EventTicketEnd, EventMatchOffer, EventMatchDecline, EventMatchLapse, EventMatchAbort, EventMatchStart,
		EventMatchCancel, EventMatchBackfill, EventMatchLeave, EventMatchFinish, EventMatchRevert, EventRatingChange, EventRatingImport,
		EventSeasonClose, EventPlayerLock, EventPlayerUnlock, EventPlayerKick, EventPlayerBan, EventPlayerUnban, EventPlayerMute,
		EventPlayerUnmute, EventPlayerUpdate, EventPlayerErase, EventRoomClose, EventModePause, EventModeResume, EventServerGrant,
		EventServerRevoke, EventAnnouncement, EventMatchReport,
	}
}

// EventPage is a part of the journal.
type EventPage struct {
	Items []Event `json:"items"`
	// Next is always set, so a reader can wait for more.
	Next string `json:"next"`
	// Missed counts the events after the cursor that the journal no longer has.
	Missed int64 `json:"missed,omitempty"`
}

const aliasPrefix = "anonymous-"

// alias returns what stands for the player at a place in Players. It says nothing of who they are, and
// differs from one match to the next.
func (e Event) alias(place int) string {
	return fmt.Sprintf("%s%.6x", aliasPrefix, sha256.Sum256(fmt.Append(nil, cmp.Or(e.MatchID+e.TicketID, e.ID), " ", place)))
}

// IsAnonymous reports whether the player at a place in Players has an alias. An id that only looks like one does not count.
func (e Event) IsAnonymous(place int) bool {
	return strings.HasPrefix(e.Players[place], aliasPrefix) && e.Players[place] == e.alias(place)
}

// Anonymize returns a copy of the event in which some players have aliases, and no names or attributes.
func (e Event) Anonymize(hidden func(playerID string) bool) Event {
	a := aliases{}
	for i, id := range e.Players {
		if hidden(id) {
			a[id] = e.alias(i)
		}
	}
	if len(a) == 0 {
		return e
	}
	if len(a) == len(e.Players) && (e.Type == EventPlayerBan || e.Type == EventPlayerMute || e.Type == EventPlayerKick || e.Type == EventAnnouncement) {
		e.Reason, e.Text = "", "" // an operator wrote it about them
	}
	e.Players, e.Leavers, e.Replaced, e.Backfilled = a.ids(e.Players), a.ids(e.Leavers), a.ids(e.Replaced), a.ids(e.Backfilled)
	e.Teams = mapped(e.Teams, a.ids)
	e.Parties = mapped(e.Parties, func(p MatchedParty) MatchedParty {
		p.Players = a.ids(p.Players)
		return p
	})
	e.Changes = maps.Clone(e.Changes)
	for id, alias := range a {
		if change, rated := e.Changes[id]; rated {
			delete(e.Changes, id)
			e.Changes[alias] = change
		}
	}
	if e.Ticket != nil {
		e.Ticket = new(*e.Ticket)
		e.Ticket.Attributes = maps.Clone(e.Ticket.Attributes)
		maps.DeleteFunc(e.Ticket.Attributes, func(id string, _ Attributes) bool { return a[id] != "" })
	}
	if e.Match != nil {
		e.Match = new(*e.Match)
		e.Match.Spectators = mapped(e.Match.Spectators, a.player)
		e.Match.Teams = mapped(e.Match.Teams, func(t Team) Team { return Team{Players: mapped(t.Players, a.player), Side: t.Side} })
	}
	return e
}

// aliases are by player id.
type aliases map[string]string

func (a aliases) ids(ids []string) []string {
	return mapped(ids, func(id string) string { return a.player(Player{ID: id}).ID })
}

func (a aliases) player(p Player) Player {
	if alias, hidden := a[p.ID]; hidden {
		return Player{ID: alias, Rating: p.Rating, Role: p.Role}
	}
	return p
}

// mapped returns a converted copy of a list, which is nil if the list is.
func mapped[T any](items []T, convert func(T) T) []T {
	items = slices.Clone(items)
	for i := range items {
		items[i] = convert(items[i])
	}
	return items
}
