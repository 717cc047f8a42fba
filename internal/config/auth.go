package config

// Auth says how players sign in.
type Auth struct {
	// Guests gives a fresh identity to a hello without a token.
	Guests bool `yaml:"guests"`
	// JWTSecret verifies HS256 tokens.
	JWTSecret Secrets `yaml:"jwtSecret"`
}

func (a *Auth) validate() error { return validateSecrets("auth.jwtSecret", a.JWTSecret) }

func (a *Auth) describe() string {
	if len(a.JWTSecret) > 0 {
		return choose(a.Guests, "JWT or as a guest", "JWT")
	}
	return choose(a.Guests, "as a guest", "none: a gateway will not start without auth.jwtSecret or auth.guests")
}
