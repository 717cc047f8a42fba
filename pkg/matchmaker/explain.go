package matchmaker

const windowLabel = "window"

// Explanation says what stands between a ticket and a match.
type Explanation struct {
	// Window is the ticket's own, now.
	Window float64 `yaml:"window" json:"window"`
	// Others counts the other tickets, and Candidates those that nothing removes.
	Others     int `yaml:"others" json:"others"`
	Candidates int `yaml:"candidates" json:"candidates"`
	// CandidatePlayers counts the candidates' players, and PlayersNeeded the
	// fewest that the ticket needs besides its own.
	CandidatePlayers int `yaml:"candidatePlayers" json:"candidatePlayers"`
	PlayersNeeded    int `yaml:"playersNeeded" json:"playersNeeded"`
	// Rules has "window" first, then the mode's rules.
	Rules []RuleEffect `yaml:"rules" json:"rules"`
	// Matchable says that the ticket can anchor a match now.
	Matchable bool `yaml:"matchable" json:"matchable"`
}

// RuleEffect is how many of the other tickets one rule alone removes.
type RuleEffect struct {
	Name    string `yaml:"name" json:"name"`
	Removes int    `yaml:"removes" json:"removes"`
}
