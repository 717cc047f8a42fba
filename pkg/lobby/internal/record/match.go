package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/rating"
)

var matchKind = txn.Register[Match](Schema, "match")

// Games holds every match that is past its ready check.
var Games = declareIndex("games")

// MaxGames returns the limit on a realm's [Games]. At that limit it refuses new tickets and starts.
func MaxGames(config *game.Config) int { return cmp.Or(config.MaxGames, defaults.MaxGames) }

// Phase is how far a match has come.
type Phase uint8

// The phases of a match, and what its timer means in each.
const (
	Checking Phase = iota + 1 // waiting for accepts, until the check lapses
	Starting                  // a gateway calls the start hook; the timer looks after that task
	Loading                   // a game that waits for its players to load, until it is called off
	Playing                   // a game, until it times out
)

// Match is a set of teams, from their ready check to the end of their game.
type Match struct {
	codec.Unknown
	ID    string `field:"1"`
	Mode  string `field:"2"`
	Phase Phase  `field:"3"`
	Teams int    `field:"4"`
	Seats []Seat `field:"5"`

	Terms Terms `field:"6"`
	// Replace says that a player who fails the check takes only their party out.
	Replace bool `field:"7"`

	// Until its game has loaded, a match from a queue keeps the tickets to put back.
	Tickets  []Ticket `field:"8"`
	Accepted []string `field:"9"`
	Deadline int64    `field:"10"` // of the check, once it has passed

	// Only a room's own game has these.
	Room     string `field:"11"`
	Settings []byte `field:"12"`
	Payer    Payer  `field:"35"` // for the host who started it
	Starter  string `field:"37"` // that host

	Task      Task `field:"13"`
	Reminders int  `field:"14"` // how often the task was found unfinished
	Timer     `field:"15"`

	Version string `field:"16"`
	Hooked  bool   `field:"17"` // the start hook was told of it
	Shared  []byte `field:"18"` // the payload of those who join later; read it with [Tx.Payload]

	// A game that wants players has openings, since Asked. A match with Into offers
	// some of that game's openings to one ticket, and never becomes a game itself.
	Open  []Opening `field:"19"`
	Asked int64     `field:"20"`
	Into  string    `field:"21"`

	// A match keeps to the settings that it was made under, whatever becomes of the
	// config, and on whichever gateway it is handled.
	LoadTimeout time.Duration `field:"22"`
	GameTimeout time.Duration `field:"23"`
	Rated       *Rated        `field:"24"` // nil if it is not

	Server      string `field:"25"` // of the registry, that it has taken whole or that its room has found
	ShowRatings bool   `field:"26"`
	P2P         *P2P   `field:"27"`

	Moved []string `field:"30"` // the digests of its [Payload] records

	Inquiry *Inquiry `field:"31"` // set once the deadline of the check or the loading has passed
	// Answered says that a starting match has its payloads, and waits only for the replicas.
	Answered bool `field:"32"`

	// Arranged says that the backend chose the teams. Its tickets were never in a queue.
	Arranged bool `field:"33"`
	// HostAsked says that a room's host has asked for the openings, and not the backend.
	HostAsked bool `field:"34"`
	// Barred are those whom the room has kicked, and the queue may not bring back.
	Barred []string `field:"36"`

	// Hidden says that the ready check shows each team only its own players.
	Hidden bool `field:"38"`
	// AutoFill says that the game asks for players for all its free seats by itself. It leaves out
	// the Closed teams, which a party with NoFill has to itself.
	AutoFill bool  `field:"39"`
	Closed   []int `field:"40"`

	Offered int64 `field:"41"` // when it was made
	Started int64 `field:"42"` // when it became a game

	// PlayerResults says that its players may report the result. The game ends as soon as its teams agree.
	PlayerResults bool `field:"43"`
}

// Adopt gives a new match the settings of its mode, which may be nil.
func (m *Match) Adopt(config *game.Config, mode *game.Mode) {
	m.LoadTimeout, m.GameTimeout = config.LoadTimeout, config.GameTimeout
	if mode == nil {
		return
	}
	m.ShowRatings, m.PlayerResults = config.ShowRatings, mode.PlayerResults
	m.Hidden, m.AutoFill = mode.HideOpponents && m.Room == "", mode.AutoBackfill && m.Room == "" && !m.Arranged
	var seats []int
	if len(mode.Sides) > 0 {
		seats = mode.TeamSizes()
	}
	for team := range seats {
		m.Terms.Sides = append(m.Terms.Sides, mode.SideOf(team).Name)
	}
	// A room has peers of its own, but strangers could not be among those.
	if mode.PlayerHosted && (m.Room == "" || mode.Coop) {
		m.P2P = &P2P{RelayOnly: config.RelayOnly}
	}
	m.LoadTimeout, m.GameTimeout = *cmp.Or(mode.LoadTimeout, &config.LoadTimeout), *cmp.Or(mode.GameTimeout, &config.GameTimeout)
	if m.Room == "" && mode.Rating.Algorithm != rating.Custom {
		m.Rated = &Rated{Pool: mode.Pool(), System: systemOf(mode.Rating.System), Seats: seats, Spare: mode.Rating.SpareLateJoiners}
	}
}

// Running reports whether the match has become a game. A nil match has not.
func (m *Match) Running() bool { return m != nil && m.Phase >= Loading }

// FromBackend reports whether a player came on a ticket that the backend made. It
// knows only until the game has loaded.
func (m *Match) FromBackend(player string) bool {
	return slices.ContainsFunc(m.Tickets, func(t Ticket) bool { return t.FromBackend && slices.Contains(t.PlayerIDs(), player) })
}

// Inquiry holds a deadline open until it is known whose fault the silence was. A player's
// answer may have been sent in time to a gateway that is dead or held up. So each gateway
// concerned must vouch for itself, before the deadline is claimed a second time.
type Inquiry struct {
	codec.Unknown
	Due     int64    `field:"1"` // the deadline that it is about
	Waiting []string `field:"2"` // the gateways that have not vouched
}

// Key implements [Record].
func (m *Match) Key() string { return MatchKey(m.ID) }

// MatchKey is the key of the match with this id.
func MatchKey(id string) string { return matchKind.Key(id) }

// FindMatch returns a match, or nil.
func (tx *Tx) FindMatch(id string) *Match { return matchKind.Find(tx.Tx, id) }

// Match returns a match that another record points to.
func (tx *Tx) Match(id string) *Match { return matchKind.Get(tx.Tx, id) }

// DirectedBy returns a refusal if the room's host only watches its game, and did not start it. A
// spectator who walks in becomes the host when the players have closed the lobby's socket.
func (m *Match) DirectedBy(host *Player) error {
	if seat := m.Seat(host.ID); seat != nil && seat.Spectates() && m.Starter != host.ID {
		return protocol.NotHost.Errorf("a spectator can do that only in a game that they have started")
	}
	return nil
}

// StartKeys returns the keys that the start of a match reads, besides those of rooms.
func (m *Match) StartKeys() []string {
	return append(each(m.Seats, func(s Seat) string { return PlayerKey(s.ID) }), m.Key())
}

// PrefetchEnd fetches together what the end of a match reads.
func (tx *Tx) PrefetchEnd(m *Match) {
	keys := make([]string, 0, 2*len(m.Seats)+1)
	if m.Rated != nil {
		keys = append(keys, PoolKey(m.Rated.Pool))
	}
	for i := range m.Seats {
		keys = append(keys, PlayerKey(m.Seats[i].ID))
		if m.Rated != nil {
			keys = append(keys, RatingKey(m.Rated.Pool, m.Seats[i].ID))
		}
	}
	tx.Prefetch(keys...)
}

// PlayersOf returns the players who have not left the match.
func (tx *Tx) PlayersOf(m *Match) []*Player {
	return tx.Players(each(m.Present(), func(s *Seat) string { return s.ID }))
}

// RoomsOf returns the rooms that wait for the match, given its players.
func (tx *Tx) RoomsOf(m *Match, players []*Player) []*Room {
	return slices.DeleteFunc(tx.RoomsWith(players), func(r *Room) bool { return r.Match != m.ID })
}

// RoomsWith returns the rooms that the players are in, in one round trip.
func (tx *Tx) RoomsWith(players []*Player) []*Room {
	var ids []string
	for _, p := range players {
		if p.Room != "" && !slices.Contains(ids, p.Room) {
			ids = append(ids, p.Room)
		}
	}
	return roomKind.GetAll(tx.Tx, ids)
}

// settle keeps the host of a player-hosted game among its players, and the record small.
func (m *Match) settle(tx *Tx) {
	m.group().elect()
	m.settlePayloads(tx)
	if m.Inquiry != nil && m.Inquiry.Due != m.Due {
		m.Inquiry = nil
	}
}

func (m *Match) group() Group {
	if m.P2P == nil || !m.Running() {
		return Group{}
	}
	return Group{m.P2P, m.ID, each(m.Present(), func(s *Seat) Peer { return Peer{s.Contact, s.Address, s.Spectates()} })}
}

func (m *Match) entries(to []Entry) []Entry {
	if m.Phase != Checking {
		to = append(to, Entry{Index: Games})
	}
	if v := m.vacancy(); v != nil {
		to = append(to, Entry{Index: VacancyIndex(m.Mode), Value: v})
	}
	return to
}

func (m *Match) check(c *checker) {
	c.need(m.Due != 0, "it has no deadline")
	present := m.Present()
	for _, p := range c.roster(each(present, func(s *Seat) string { return s.ID })) {
		c.need(p.Match == m.ID, "its player %q is in match %q", p.ID, p.Match)
		c.need(p.Version == m.Version, "its player %q has another version", p.ID)
		c.need(p.Contact == m.Seat(p.ID).Contact, "its copy of player %q is out of date", p.ID)
	}
	switch m.Phase {
	case Checking:
		c.need((m.Replace || len(present) == len(m.Seats)) && len(m.Unanswered()) > 0, "its ready check should have ended")
	case Loading:
		c.need(slices.ContainsFunc(present, func(s *Seat) bool { return !s.Loaded }), "its loading should have ended")
	case Playing:
		c.need(len(m.Contestants())+len(m.Open) > 0, "all its players have left")
	}
	c.need(m.Room != "" && m.Rated == nil || len(m.Contestants()) == len(present), "it has spectators, and is rated or no room's own")
	c.need(!m.AutoFill || m.Phase != Playing || len(m.Contestants()) > 0, "it fills itself, and has nobody left")
	m.checkBackfill(c)
	m.checkPayloads(c)
	checkReports(c, m.Seats, m.Teams, m.PlayerResults && m.Phase == Playing)
	c.need(Agreed(m.Seats) == nil, "its teams have agreed on a result")
}
