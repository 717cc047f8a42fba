package game

import (
	"cmp"
	"slices"
	"time"

	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/rating"
)

// Mode is something to queue for. Start from [NewMode].
type Mode struct {
	ID              string `yaml:"id"`
	matchmaker.Mode `yaml:",inline"`
	// Name is what players are shown in place of the id.
	Name string `yaml:"name"`
	// Coop lets players add to a running game. A room's host may ask this mode's queue for
	// strangers, and a player from the queue may invite a friend into an empty seat.
	Coop bool `yaml:"coop"`
	// HideOpponents keeps the other teams' players unknown until the game starts, so that
	// nobody can dodge them.
	HideOpponents bool `yaml:"hideOpponents"`
	// AutoBackfill has a game from the queue ask for players by itself, for its empty seats
	// and for those of players who leave.
	AutoBackfill bool `yaml:"autoBackfill"`
	// QueueTimeout ends a ticket that has found no match. Zero is never.
	QueueTimeout time.Duration `yaml:"queueTimeout"`
	// ReadyCheck, LoadTimeout and GameTimeout, if set, override those of the [Config].
	ReadyCheck  *time.Duration `yaml:"readyCheck"`
	LoadTimeout *time.Duration `yaml:"loadTimeout"`
	GameTimeout *time.Duration `yaml:"gameTimeout"`
	// ReplaceFailed is for large modes, where some player nearly always fails
	// the ready check. The check then goes on for the others, who return to the
	// queue with their accepts kept for [AcceptKept].
	ReplaceFailed bool `yaml:"replaceFailed"`
	// PlayerHosted makes the players of each game peers, with one of them as its host.
	PlayerHosted bool `yaml:"playerHosted"`
	// PlayerResults lets the players of a player-hosted game report its result, which counts
	// when the teams agree.
	PlayerResults bool         `yaml:"playerResults"`
	Rating        RatingConfig `yaml:"rating"`
}

// AcceptKept is how long an accept counts for a player's next match. See
// [Mode.ReplaceFailed].
const AcceptKept = time.Minute

// MaxReportingTeams is the most teams of a game with [Mode.PlayerResults], where each seat
// keeps a rank for every team.
const MaxReportingTeams = 16

// NewMode returns a mode of this shape with the default settings. For a mode with sides,
// give 0 and 0, and then set its Sides.
func NewMode(id string, teams, teamSize int) Mode {
	return Mode{
		ID:           id,
		Mode:         matchmaker.Mode{Teams: teams, TeamSize: teamSize, Window: 100, WidenPerSecond: 10, MaxWindow: 600},
		QueueTimeout: 2 * time.Minute,
		Rating:       RatingConfig{System: rating.System{Algorithm: "openskill", Initial: 1000}},
	}
}

// Describe returns the mode as players see it.
func (m *Mode) Describe() protocol.Mode {
	sizes := m.TeamSizes()
	view := protocol.Mode{
		ID: m.ID, Name: m.Name, Teams: len(sizes), TeamSize: slices.Max(sizes), AllowNoFill: m.AllowNoFill,
		Roles: m.Roles(), Coop: m.Coop, PartySizes: m.PartySizes,
	}
	for size := 1; m.SplitParties && len(m.PartySizes) == 0 && size <= m.Seats(); size++ {
		view.PartySizes = append(view.PartySizes, size)
	}
	team := 0
	for _, side := range m.Sides {
		view.Sides = append(view.Sides, protocol.Side{Name: side.Name, Size: side.Size, Count: max(side.Count, 1), Roles: m.RolesOf(team)})
		team += max(side.Count, 1)
	}
	return view
}

// Roles returns how many of each role every team has, or nil. For the roles of a side, see
// [matchmaker.Mode.RolesOf].
func (m *Mode) Roles() map[string]int {
	for _, rule := range m.Rules {
		if rule.Quota != nil {
			return rule.Quota
		}
	}
	return nil
}

// RatingConfig says how a mode rates its players.
type RatingConfig struct {
	rating.System `yaml:",inline"`
	// Pool names the ratings that the mode uses. Modes with one pool share them,
	// and must have the same settings. The default is the mode's id.
	Pool    string `yaml:"pool"`
	Ranking `yaml:",inline"`
	// SpareLateJoiners has a loss cost nothing to a player who came into the game by a backfill or
	// an invite, unless they left it. Modes with one pool may differ in this.
	SpareLateJoiners bool `yaml:"spareLateJoiners"`
}

// Pool returns the name under which the mode's ratings are kept.
func (m *Mode) Pool() string { return cmp.Or(m.Rating.Pool, m.ID) }

// RatedBy returns the mode with this id, or else one with this pool, or nil.
func (c *Config) RatedBy(name string) *Mode {
	if mode := c.Mode(name); mode != nil {
		return mode
	}
	for i := range c.Modes {
		if c.Modes[i].Pool() == name {
			return &c.Modes[i]
		}
	}
	return nil
}

// RatedByAll returns what [Config.RatedBy] gives for every id and pool. It is for a
// caller that looks up many names, since RatedBy goes through the modes for each.
func (c *Config) RatedByAll() map[string]*Mode {
	// Later entries replace earlier ones, so the first mode wins, and an id beats a pool.
	all := make(map[string]*Mode, len(c.Modes))
	for i := len(c.Modes) - 1; i >= 0; i-- {
		all[c.Modes[i].Pool()] = &c.Modes[i]
	}
	for i := len(c.Modes) - 1; i >= 0; i-- {
		all[c.Modes[i].ID] = &c.Modes[i]
	}
	return all
}
