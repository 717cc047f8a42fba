package matchmaker

// Tightest holds the knobs of the tightest search. The zero value means its defaults.
type Tightest struct{}
