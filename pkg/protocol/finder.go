package protocol

// Offer makes a room findable by [RoomFind].
type Offer struct {
	Profile string           `json:"profile"`
	Props   map[string]int64 `json:"props"`
	// TTLSeconds ends the offer. Without it, the offer lasts as long as the room.
	TTLSeconds int `json:"ttlSeconds,omitempty"`
	// UniqueID makes the offer replace the same player's earlier one with that id.
	UniqueID string `json:"uniqueId,omitempty"`
}

// RoomFind joins the fullest room that is offered in the same buckets, under the
// first of the profiles that has one.
type RoomFind struct {
	Profiles []string         `json:"profiles"`
	Props    map[string]int64 `json:"props"`
	// Create is the room to offer if there is none. Its offer defaults to the first
	// profile and these properties.
	Create *RoomCreate `json:"create,omitempty"`
}

// Server is a game server: its id and its latest heartbeat.
type Server struct {
	ID         string   `json:"id"`
	App        string   `json:"app"`
	Name       string   `json:"name"`
	Address    string   `json:"address"`
	Region     string   `json:"region"`
	Country    string   `json:"country"`
	Category   string   `json:"category"`
	Tags       []string `json:"tags"`
	Players    int      `json:"players"`
	MaxPlayers int      `json:"maxPlayers"`
	Official   bool     `json:"official"`
	Password   bool     `json:"password"`
	Map        string   `json:"map"`
	GameMode   string   `json:"gameMode"`
}

// Criteria say which server a room wants. An empty list takes any. The fields that
// are pointers default to true.
type Criteria struct {
	Regions      []string `json:"regions,omitempty"`
	CountryIDs   []string `json:"countryIds,omitempty"`
	CategoryIDs  []string `json:"categoryIds,omitempty"` // by default the room's category
	Tags         []string `json:"tags,omitempty"`        // a server needs all
	Keyword      string   `json:"keyword,omitempty"`     // part of its name
	MinSlots     int      `json:"minSlots,omitempty"`    // never less than the party
	MaxPlayers   int      `json:"maxPlayers,omitempty"`  // on it now; 0 is no cap
	EmptyOnly    bool     `json:"emptyOnly,omitempty"`
	OfficialOnly bool     `json:"officialOnly,omitempty"`
	NoPassword   *bool    `json:"noPassword,omitempty"`
	FreshOnly    *bool    `json:"freshOnly,omitempty"`

	// These rank servers, and exclude none.
	PreferEmpty *bool  `json:"preferEmpty,omitempty"`
	MapName     string `json:"mapName,omitempty"`
	GameMode    string `json:"gameMode,omitempty"`

	// AutoAssign takes the best server. Without it the host sends [SearchPick].
	AutoAssign *bool `json:"autoAssign,omitempty"`
}

// Search is a room's search for a server.
type Search struct {
	Status    SearchStatus `json:"status"`
	StartedAt int64        `json:"startedAt"`
	Pass      int          `json:"pass"`
	// Relaxed names the criteria that no longer count, in the order of their passes.
	Relaxed    []string `json:"relaxed"`
	Candidates []Server `json:"candidates"` // best first
	Server     *Server  `json:"server"`
	Warnings   []string `json:"warnings"`
	// ReservedUntil is when an assigned server is given up.
	ReservedUntil int64 `json:"reservedUntil,omitempty"`
}

// SearchStatus is how far a [Search] has come. Clients poll until it is assigned.
type SearchStatus string

// The statuses of a search.
const (
	SearchRunning  SearchStatus = "searching"
	SearchChoosing SearchStatus = "choosing" // the host is to pick a candidate
	SearchAssigned SearchStatus = "assigned"
)

// SearchStart begins a search with the room's criteria. Only the host may send it.
type SearchStart struct{}

// SearchPoll runs the search's next pass, if a second has gone by since the last.
type SearchPoll struct{}

// SearchPick takes one of the candidates. Only the host may send it.
type SearchPick struct {
	ServerID string `json:"serverId"`
}

// SearchCancel ends the search, and gives up its server. Only the host may send it.
type SearchCancel struct{}

func (*RoomFind) request()     {}
func (*SearchStart) request()  {}
func (*SearchPoll) request()   {}
func (*SearchPick) request()   {}
func (*SearchCancel) request() {}
