package record

import (
	"cmp"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
)

// Event is the stored form of a [game.Event], as the journal keeps it.
type Event struct {
	codec.Unknown
	Type game.EventType `field:"1"`
	At   int64          `field:"2"`
	// ForHook says that the gateway which made the event has a finish or cancel hook for it. So a
	// hook that is added later is not told of the past.
	ForHook bool `field:"3"`
	// Match and Ticket stand in for the other fields that they have.
	Match  *Summary `field:"4"`
	Ticket *Ticket  `field:"5"`

	Players []string `field:"6"`
	// Erased are those of the players who have been erased since their match was offered.
	Erased []string `field:"7"`
	Actor  string   `field:"8"`

	Mode     string `field:"9"`
	MatchID  string `field:"10"`
	TicketID string `field:"11"`
	Room     string `field:"12"`
	Server   string `field:"13"`
	Reason   string `field:"14"`
	Text     string `field:"15"`
	Until    int64  `field:"16"`
	Count    int    `field:"17"`

	Region  string         `field:"18"`
	Quality float64        `field:"19"`
	Wait    int64          `field:"20"`
	Teams   [][]string     `field:"21"`
	Parties []MatchedParty `field:"22"`

	Changes   map[string]RatingChange `field:"23"`
	Pool      string                  `field:"24"`
	Season    int                     `field:"25"`
	TeamSizes []int                   `field:"26"`
	Ranks     []int                   `field:"27"` // of a report
	Roles     []string                `field:"28"` // of the Players of a matched ticket
}

// MatchedParty is the stored form of a [game.MatchedParty].
type MatchedParty struct {
	codec.Unknown
	Ticket  string   `field:"1"`
	Players []string `field:"2"`
	Wait    int64    `field:"3"`
}

// JournalLimit returns how many bytes of events the journal holds.
func JournalLimit(config *game.Config) int {
	return cmp.Or(config.MaxJournalBytes, defaults.MaxJournalBytes)
}

// KeepEvents returns how long the journal holds an event that its readers are done with.
func KeepEvents(config *game.Config) time.Duration {
	return cmp.Or(config.KeepEvents, defaults.KeepEvents)
}

// Journal appends an event to the realm's journal, as part of the commit.
func (tx *Tx) Journal(event Event) {
	event.At, event.Actor = tx.Now, tx.Actor
	encoded, limit := codec.Marshal(&event), JournalLimit(tx.Config)
	tx.Also(func(c *kv.Commit) { c.Append(encoded, limit) })
}

// JournalPlayer is [Tx.Journal] for an event that has only its type and its player.
func (tx *Tx) JournalPlayer(eventType game.EventType, player string) {
	tx.Journal(Event{Type: eventType, Players: []string{player}})
}

// JournalSince is [Tx.Journal] for an event of a match that was offered at some time. The match
// may still name a player who has been erased since.
func (tx *Tx) JournalSince(offered int64, event Event) {
	for _, p := range tx.FindPlayers(event.players()) {
		if p.ErasedSince(offered) {
			event.Erased = append(event.Erased, p.ID)
		}
	}
	tx.Journal(event)
}

func (e *Event) players() []string {
	switch {
	case e.Match != nil:
		return e.Match.PlayerIDs()
	case e.Ticket != nil:
		return e.Ticket.PlayerIDs()
	}
	return e.Players
}
