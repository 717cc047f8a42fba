// Package rating turns the result of a game into new ratings. It reads no clock
// and does no I/O.
package rating

// Rating is a player's standing. A zero Deviation or Volatility stands for the
// default of the [System].
type Rating struct {
	Rating     float64 `json:"rating"`
	Deviation  float64 `json:"deviation,omitempty"`
	Volatility float64 `json:"volatility,omitempty"`
	Games      int     `json:"games"`
}

// System is an algorithm and its settings.
type System struct {
	// Algorithm is openskill, elo, glicko2, trueskill or custom.
	Algorithm string `yaml:"algorithm"`
	// Initial is the rating of a player who has none.
	Initial float64 `yaml:"initial"`
}

// Custom is the algorithm that never changes a rating.
const Custom = "custom"
