package protocol

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// State is all that a player must not miss. [Welcome] carries the whole of it,
// and [Parts] replace pieces of it.
type State struct {
	Room        *Room   `json:"room"`
	Search      *Search `json:"search"`
	Queued      *Queued `json:"queued"`
	Match       *Match  `json:"match"`
	Game        *Game   `json:"game"`
	P2P         *P2P    `json:"p2p"`
	Result      *Result `json:"result"`
	LockedUntil int64   `json:"lockedUntil"` // the player cannot queue before this time
	Notice      *Notice `json:"notice"`
}

// With returns s with the given parts replaced. It changes nothing that s
// points to, so earlier states stay valid.
func (s State) With(parts Parts) (State, error) {
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		name := field.Tag.Get("json")
		part, ok := parts[name]
		if !ok {
			continue
		}
		value.SetZero()
		if err := json.Unmarshal(part, value.Addr().Interface()); err != nil {
			return State{}, fmt.Errorf("state part %s: %w", name, err)
		}
	}
	return s, nil
}

// WithAccepted returns s with one more player having accepted its match. Like
// [State.With], it changes nothing that s points to.
func (s State) WithAccepted(a Accepted) State {
	if s.Match != nil && s.Match.ID == a.MatchID && !slices.Contains(s.Match.Accepted, a.PlayerID) {
		match := *s.Match
		match.Accepted = append(slices.Clip(match.Accepted), a.PlayerID)
		s.Match = &match
	}
	return s
}

// PlayerData is what other players see of a player.
type PlayerData struct {
	Name string `json:"name"`
}

// Room is a room as its members see it.
type Room struct {
	ID         string          `json:"id"`
	Code       string          `json:"code"`
	Name       string          `json:"name"`
	Mode       string          `json:"mode"`
	Host       string          `json:"host"`
	MaxPlayers int             `json:"maxPlayers"`
	MinPlayers int             `json:"minPlayers"`
	Private    bool            `json:"private"`
	Open       bool            `json:"open"`
	Settings   json.RawMessage `json:"settings"`
	Stage      Stage           `json:"stage"`
	Members    []Member        `json:"members"` // in order of arrival

	JoinInProgress bool              `json:"joinInProgress,omitempty"`
	Meta           map[string]string `json:"meta,omitempty"`
	Offer          *Offer            `json:"offer,omitempty"`
	App            string            `json:"app"`
	Category       string            `json:"category,omitempty"`
	Criteria       *Criteria         `json:"criteria,omitempty"`
}

// Stage is what a room is doing.
type Stage string

// The stages of a room.
const (
	StageLobby     Stage = "lobby"
	StageQueued    Stage = "queued"    // in a queue, or in the ready check that follows
	StageSearching Stage = "searching" // for a server
	StageReady     Stage = "ready"     // it has found a server, or its own game is about to start
	StagePlaying   Stage = "playing"
)

// Member is a player in a room.
type Member struct {
	ID        string     `json:"id"`
	Data      PlayerData `json:"data"`
	Ready     bool       `json:"ready"`
	Connected bool       `json:"connected"`
	Team      int        `json:"team"`
}

// Queued is a player's ticket.
type Queued struct {
	Mode    string  `json:"mode"`
	Since   int64   `json:"since"`
	Waiting int     `json:"waiting"` // the other tickets in the queue, approximately
	Window  float64 `json:"window"`  // how far from its rating the ticket looks now
	// EstimateMs is how long similar tickets have lately waited in all, or 0 if
	// that is not known.
	EstimateMs int64 `json:"estimateMs,omitempty"`
}

// Match is a ready check. It stays, accepted by all, while the game starts.
type Match struct {
	ID       string   `json:"id"`
	Mode     string   `json:"mode"`
	Deadline int64    `json:"deadline"`
	Teams    []Team   `json:"teams"`
	Accepted []string `json:"accepted"`
	// GameID is set if the match offers seats in a game that is already running.
	GameID string `json:"gameId,omitempty"`
	Terms
}

// Terms are what the search settled for a match, besides its teams. A room's own
// game has none.
type Terms struct {
	// Quality is 1 for even teams, and 0.5 when their mean ratings are 200 apart.
	Quality    float64           `json:"quality,omitempty"`
	Region     string            `json:"region,omitempty"`
	Choices    map[string]string `json:"choices,omitempty"` // by rule, such as the map
	EmptySeats []Seat            `json:"emptySeats,omitempty"`
}

// Seat is a place on a team. Teams with nobody on them are numbered after the rest.
type Seat struct {
	Team int    `json:"team"`
	Role string `json:"role,omitempty"`
}

// Team is one side of a match or a game.
type Team struct {
	Players []Player `json:"players"`
}

// Player is a player on a team.
type Player struct {
	ID   string     `json:"id"`
	Data PlayerData `json:"data"`
	Role string     `json:"role,omitempty"`
	// Rating is what the player was matched by, if the lobby shows ratings.
	Rating *float64 `json:"rating,omitempty"`
}

// Game is a match that has started.
type Game struct {
	ID    string          `json:"id"` // the match's, or its GameID
	Mode  string          `json:"mode"`
	Teams []Team          `json:"teams"`
	Phase Phase           `json:"phase"`
	Data  json.RawMessage `json:"data"` // what the start hook gave this player
	// LoadBy is when a game that is still loading is called off.
	LoadBy int64 `json:"loadBy,omitempty"`
	// JoinToken proves the player's seat to the game server. It is short-lived, and
	// new each time that this part is sent.
	JoinToken string `json:"joinToken,omitempty"`
	Terms
}

// Result is how a player's last game was finished by the backend.
type Result struct {
	MatchID string `json:"matchId"`
	Mode    string `json:"mode"`
	Team    int    `json:"team"`
	Ranks   []int  `json:"ranks,omitempty"` // by team; lower is better
	Leaver  bool   `json:"leaver,omitempty"`
	// Rating is nil if the game was unrated.
	Rating *RatingChange `json:"rating,omitempty"`
	At     int64         `json:"at"`
}

// RatingChange is what a game did to a player's rating.
type RatingChange struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// Phase is how far a game has come.
type Phase string

// The phases of a game.
const (
	PhaseLoading Phase = "loading"
	PhasePlaying Phase = "playing"
)

// Notice tells a player why something happened to them.
type Notice struct {
	ID      string `json:"id"` // new for each notice
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	At      int64  `json:"at"`
}

// Reason is the cause of a [Notice].
type Reason string

// The reasons for a notice.
const (
	ReasonDeclined            Reason = "declined"             // a player declined or left the ready check
	ReasonCheckLapsed         Reason = "check-lapsed"         // a player did not accept in time
	ReasonStartFailed         Reason = "start-failed"         // the game could not be started
	ReasonQueueTimeout        Reason = "queue-timeout"        // no match was found in time
	ReasonInsufficientPlayers Reason = "insufficient-players" // likewise, with too few queued for any match
	ReasonReplacing           Reason = "replacing"            // the player's accept is kept while others are replaced
	ReasonGameTimeout         Reason = "game-timeout"         // the game ran past its time limit
	ReasonLoadFailed          Reason = "load-failed"          // a player did not load the game
	ReasonSeatGone            Reason = "seat-gone"            // the running game no longer has the seat that it offered
	ReasonGameEnded           Reason = "game-ended"           // the backend ended the game, or the player's part in it
	ReasonLeaver              Reason = "leaver"               // a result named the player as a leaver, which locks them out
	ReasonModeChanged         Reason = "mode-changed"         // the ticket's mode was removed, or no longer takes it
	ReasonRoomFilled          Reason = "room-filled"          // the last seat of an offered room was taken
	ReasonNoServer            Reason = "no-server"            // the search ran out of criteria to relax
	ReasonSearchExpired       Reason = "search-expired"       // nobody polled it, or its server was not used in time
	ReasonRoomClosed          Reason = "room-closed"          // the backend closed the room
	ReasonKicked              Reason = "kicked"               // the host removed the player
)
