package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/foyer/foyer/internal/history/waits"
	"github.com/foyer/foyer/internal/signing"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// Realm is a lobby under the name that requests know it by.
type Realm struct {
	Name  string
	Lobby *lobby.Lobby
	// History is nil if the realm has none.
	History History
	Keys    signing.Ring
}

// History is what the admin API reads of a realm's past.
type History interface {
	Player(ctx context.Context, player, cursor string, limit int, types ...game.EventType) (game.Page[game.Event], error)
	Standings(ctx context.Context, player string) ([]game.FinalStanding, error)
	Match(ctx context.Context, matchID string) ([]game.Event, error)
	Seats(ctx context.Context, cursor string, visit func(p game.Player, at int64) (more bool)) (next string, err error)
	waits.Source
}

// Realms are the realms that a gateway serves. The first is the default.
type Realms []Realm

// Pick returns the realm that the request's ?realm= names.
func (realms Realms) Pick(r *http.Request) (Realm, error) {
	// URL.Query drops what it cannot parse, which would pick the default realm.
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return Realm{}, protocol.BadRequest.Errorf("the query is malformed: %v", err)
	}
	return realms.Named(query.Get("realm"))
}

// Named returns the realm of this name, or the default for none.
func (realms Realms) Named(name string) (Realm, error) {
	name = cmp.Or(name, realms[0].Name)
	for _, realm := range realms {
		if realm.Name == name {
			return realm, nil
		}
	}
	return Realm{}, protocol.NotFound.Errorf("there is no realm %.64q", name)
}

// Ready returns nil once every realm has started, and for as long as at least one of them
// is ready. If one lost shard made every gateway unready, the realms on the other shards
// would go down too.
func (realms Realms) Ready() (err error) {
	serving := false
	for _, realm := range realms {
		down := realm.Lobby.Ready()
		if down == nil {
			serving = true
			continue
		}
		err = fmt.Errorf("realm %s: %w", realm.Name, down)
		select {
		case <-realm.Lobby.Started():
		default:
			return err
		}
	}
	if serving {
		return nil
	}
	return err
}
