package lobby

import (
	"github.com/google/uuid"

	"github.com/foyer/foyer/pkg/game"
)

// Hello is what a connection says of itself. Only Realm and Address can be trusted.
type Hello struct {
	Realm   string
	Address string // as given to [Lobby.Connect]
	Token   string
	Steam   string // a ticket, in hex
	Version string // of the game
	Name    string
}

// Identity is who a connection is.
type Identity struct {
	// ID is 1 to 128 bytes of UTF-8 without control characters.
	ID string
	// Name, if set, replaces the client's, and the client cannot change it.
	Name string
	// Guest marks an identity that costs nothing to get. Guests' ids, and no
	// others, start with "guest:".
	Guest bool
	// Attributes are trusted. Those that the config does not declare are ignored.
	Attributes game.Attributes
	// Ratings are by mode or pool. They count where the algorithm is custom and the
	// backend has stored none.
	Ratings map[string]float64
	// Token, if set, reaches the client in its welcome, to sign in with next time.
	Token string
}

const guestPrefix = "guest:"

// Guest returns a fresh identity.
func Guest() Identity { return Identity{ID: guestPrefix + uuid.NewString(), Guest: true} }
