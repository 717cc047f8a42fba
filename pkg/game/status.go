package game

import "github.com/foyer/foyer/pkg/protocol"

// Status is how a realm stands. Its figures are read one after another, so they
// need not add up exactly.
type Status struct {
	Realm string `json:"realm"`
	Shard string `json:"shard"` // the Redis that holds it
	Now   int64  `json:"now"`
	// Players counts those who are connected.
	Players  int             `json:"players"`
	Rooms    int             `json:"rooms"`
	Games    int             `json:"games"`
	Gateways []GatewayStatus `json:"gateways"`
	Matchers []Process       `json:"matchers"`
	Queues   []QueueStatus   `json:"queues"`
	Redis    RedisStatus     `json:"redis"`
	// History is nil for a realm that has none.
	History *HistoryStatus `json:"history,omitempty"`
	// EventsWaiting counts the journal's events that the backend has yet to take.
	EventsWaiting int `json:"eventsWaiting,omitempty"`
}

// HistoryStatus is how a realm's history stands.
type HistoryStatus struct {
	Database string `json:"database"` // where it is, without any secret
	// LagMs is the age of the last moment up to which it has every event.
	LagMs int64 `json:"lagMs"`
}

// RedisStatus is how the Redis of a realm stands. It may hold other realms too.
type RedisStatus struct {
	// UsedBytes is 0 if Redis does not say. MaxBytes is its maxmemory, and 0 for none.
	UsedBytes int64 `json:"usedBytes"`
	MaxBytes  int64 `json:"maxBytes"`
	// Full says that new work is turned away for want of memory.
	Full bool `json:"full"`
	// Refusal is what Redis answers to a write, if it refuses all of them.
	Refusal string `json:"refusal,omitempty"`
}

// Process is a gateway or a matcher.
type Process struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Config is a digest of its rules. Processes with one digest have the same rules.
	Config string `json:"config"`
}

// GatewayStatus is a gateway, as of its last renewal.
type GatewayStatus struct {
	Process
	Players  int   `json:"players"`
	Draining bool  `json:"draining"`
	Seen     int64 `json:"seen"`
}

// QueueStatus is a mode's queue.
type QueueStatus struct {
	Mode string `json:"mode"`
	// Leader is the id of a matcher, or empty while the mode has none.
	Leader string `json:"leader"`
	Paused bool   `json:"paused"`
	// Size counts the tickets that can be matched now.
	Size          int   `json:"size"`
	MeanWaitMs    int64 `json:"meanWaitMs"`
	LongestWaitMs int64 `json:"longestWaitMs"`
	// Ratings is nil for an empty queue.
	Ratings *RatingSpread `json:"ratings,omitempty"`
	// Sampled says that the mean wait and the ratings are those of a sample.
	Sampled bool `json:"sampled,omitempty"`
	// These three describe the matches made in about the last minute.
	MatchesPerMinute float64 `json:"matchesPerMinute"`
	MatchedWaitMs    int64   `json:"matchedWaitMs"`
	Quality          float64 `json:"quality"`
}

// RatingSpread is how the ratings of a queue's tickets lie.
type RatingSpread struct {
	Lowest  float64 `json:"lowest"`
	Median  float64 `json:"median"`
	Highest float64 `json:"highest"`
	// Histogram counts them in equal steps from Lowest to Highest.
	Histogram []int `json:"histogram"`
}

// Page is a part of a list. Next, unless empty, is where the rest begins.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty"`
}

// ServerStatus is a game server in the registry.
type ServerStatus struct {
	protocol.Server
	// Seen is the time of its latest heartbeat.
	Seen int64 `json:"seen"`
	// Reserved counts the slots that are held for players on their way.
	Reserved int `json:"reserved"`
	// MatchID is set while a match has the whole server.
	MatchID string `json:"matchId,omitempty"`
	// MatchIDs are the server's games, oldest first: those of the rooms that have found it, and
	// last the match that has all of it.
	MatchIDs []string `json:"matchIds,omitempty"`
}
