package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/tokens"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// guard lets through an admin key that has the scope, and a request with no admin key for which
// checkOther returns nil. The journal then names the caller.
func (o Options) guard(scope config.Scope, checkOther func(*http.Request) error) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			actor := config.ActorGameServer
			if key, found := o.adminKey(r); found {
				if !slices.Contains(key.Scopes, scope) {
					httpapi.RefuseWith(w, http.StatusForbidden, protocol.Unauthorized.Errorf("the key %s lacks the scope %s", key.Name, scope))
					return
				}
				actor = key.Name
			} else if err := checkOther(r); err != nil {
				refuse(w, err)
				return
			}
			next.ServeHTTP(w, r.WithContext(lobby.WithActor(r.Context(), actor)))
		})
	}
}

// adminKey returns the admin key that a request carries.
func (o Options) adminKey(r *http.Request) (key config.NamedKey, found bool) {
	if hasBearerKey(r, o.Keys) {
		return config.NamedKey{Name: config.ActorAdmin, Scopes: config.Scopes()}, true
	}
	for _, named := range o.NamedKeys {
		if hasBearerKey(r, named.Key) {
			return named, true
		}
	}
	return config.NamedKey{}, false
}

// describeKey tells a tool what its key may do, so that it can offer only that.
func (o Options) describeKey(_ *lobby.Lobby, r *http.Request) (any, error) {
	key, _ := o.adminKey(r) // the guard has found it
	return struct {
		Name   string         `json:"name"`
		Scopes []config.Scope `json:"scopes"`
	}{key.Name, key.Scopes}, nil
}

// refuse answers with an error, and says how to sign in if that is what failed.
func refuse(w http.ResponseWriter, err error) {
	if errors.Is(err, protocol.Unauthorized) {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	httpapi.Refuse(w, err)
}

// refuseOthers is the check of the routes that take nothing but an admin key.
func (o Options) refuseOthers(*http.Request) error {
	if len(o.Keys)+len(o.NamedKeys) == 0 {
		return protocol.NotFound.Errorf("the admin API is off, because the config has no adminKey")
	}
	return protocol.Unauthorized.Errorf(`this route needs "Authorization: Bearer" with the config's adminKey, or one of its adminKeys`)
}

// checkServerCredential lets through a server key, or what looks like a server token. The route has
// the lobby check such a token, in the same commit as its effect.
func (o Options) checkServerCredential(r *http.Request) error {
	if !strings.HasPrefix(bearer(r), lobby.ServerTokenPrefix) && !o.speaksForAnyServer(r) {
		return protocol.Unauthorized.Errorf(
			`this route needs "Authorization: Bearer" with this server's token or the config's serverKey, or on the admin port its adminKey`)
	}
	return nil
}

// speaksForAnyServer reports whether the request has a key. The guard has checked an admin key's scope.
func (o Options) speaksForAnyServer(r *http.Request) bool {
	_, isAdmin := o.adminKey(r)
	return isAdmin || hasBearerKey(r, o.ServerKeys)
}

// hasBearerKey reports whether the request carries one of the keys. It compares hashes in
// constant time, which hides a key's length as well as its content.
func hasBearerKey(r *http.Request, keys []string) bool {
	given := bearer(r)
	got := sha256.Sum256([]byte(given))
	return given != "" && slices.ContainsFunc(keys, func(key string) bool {
		want := sha256.Sum256([]byte(key))
		return subtle.ConstantTimeCompare(got[:], want[:]) == 1
	})
}

func (o Options) checkMatchToken(r *http.Request) error {
	realm, err := o.realmWithKeys(r)
	if err != nil {
		return err
	}
	if tokens.CheckMatch(realm.Keys, realm.Name, httpapi.Param(r, "id"), bearer(r)) != nil {
		return protocol.Unauthorized.Errorf(
			`this route needs "Authorization: Bearer" with this match's token for realm %s, or on the admin port the config's adminKey`,
			realm.Name)
	}
	return nil
}

// realmWithKeys returns the request's realm, or a retryable error while the gateway has
// not loaded the realm's signing keys. Otherwise a game server would give up on a 401, or
// cache an empty key set.
func (o Options) realmWithKeys(r *http.Request) (httpapi.Realm, error) {
	realm, err := o.Realms.Pick(r)
	if err == nil && len(realm.Keys.For("match")) == 0 {
		err = protocol.Unavailable.Errorf("the realm is starting; try again").RetryAfter(time.Second)
	}
	return realm, err
}

func bearer(r *http.Request) string {
	scheme, credential, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(credential)
}
