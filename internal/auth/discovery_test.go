package auth

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zitadel/oidc/v3/example/server/storage"
	"github.com/zitadel/oidc/v3/pkg/client/rp"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/testkit/manual"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

const redirectURI = "game://signed-in"

// openIDProvider runs zitadel/oidc on its example storage. That has one fixed key, so the
// keys come from other storages, which a test can replace.
type openIDProvider struct {
	*storage.Storage
	issuer string
	users  storage.UserStore
	keys   atomic.Pointer[[]*storage.Storage] // the first signs, and all are published
}

func (p *openIDProvider) SigningKey(ctx context.Context) (op.SigningKey, error) {
	return (*p.keys.Load())[0].SigningKey(ctx)
}

func (p *openIDProvider) KeySet(ctx context.Context) (set []op.Key, _ error) {
	for _, holder := range *p.keys.Load() {
		set = append(set, must(holder.KeySet(ctx))...)
	}
	return set, nil
}

// profileClient has the user's profile put in its ID tokens.
type profileClient struct{ op.Client }

func (profileClient) IDTokenUserinfoClaimsAssertion() bool { return true }

func (p *openIDProvider) GetClientByClientID(ctx context.Context, id string) (op.Client, error) {
	client, err := p.Storage.GetClientByClientID(ctx, id)
	return profileClient{client}, err
}

func startOpenIDProvider(t *testing.T) *openIDProvider {
	server := httptest.NewUnstartedServer(nil)
	p := &openIDProvider{issuer: "http://" + server.Listener.Addr().String()}
	p.users = storage.NewUserStore(p.issuer)
	p.Storage = storage.NewStorageWithClients(p.users, map[string]*storage.Client{
		"my-client-id": storage.NativeClient("my-client-id", redirectURI), "other-game": storage.NativeClient("other-game", redirectURI),
	})
	p.keys.Store(&[]*storage.Storage{p.Storage})
	server.Config.Handler = must(op.NewProvider(&op.Config{CryptoKey: [32]byte{1}, CryptoKeyId: "k", CodeMethodS256: true}, p, op.StaticIssuer(p.issuer), op.WithAllowInsecure()))
	server.Start()
	t.Cleanup(server.Close)
	return p
}

// logIn goes through the authorization code flow with PKCE, as a game does, and returns a hello with the ID token.
func (p *openIDProvider) logIn(t *testing.T, client string) lobby.Hello {
	t.Helper()
	redirect := func(from string) url.Values {
		response, err := http.DefaultTransport.RoundTrip(must(http.NewRequestWithContext(t.Context(), http.MethodGet, from, nil)))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return must(response.Location()).Query()
	}
	verifier, user := strings.Repeat("v", 43), p.users.GetUserByID("id1")
	game := must(rp.NewRelyingPartyOIDC(t.Context(), p.issuer, client, "", redirectURI, []string{oidc.ScopeOpenID, oidc.ScopeProfile}))
	request := redirect(rp.AuthURL("state", game, rp.WithCodeChallenge(oidc.NewSHACodeChallenge(verifier)))).Get("authRequestID")
	if err := p.CheckUsernamePassword(user.Username, user.Password, request); err != nil {
		t.Fatal(err)
	}
	code := redirect(p.issuer + "/authorize/callback?id=" + request).Get("code")
	return lobby.Hello{Token: must(rp.CodeExchange[*oidc.IDTokenClaims](t.Context(), code, game, rp.WithCodeVerifier(verifier))).IDToken}
}

func TestSignInThroughAnOpenIDProviderThatRotatesItsKey(t *testing.T) {
	t.Parallel()
	idp := startOpenIDProvider(t)
	c := loadAuth(t, strings.ReplaceAll(manual.Samples(t, providersPage, "yaml")[openIDRecipe], "https://id.game.example", idp.issuer))
	p := &provider{admitter: &admitter{T: t}}
	a := &authenticator{jwts: newJWTs(c, slog.New(slog.NewTextHandler(p, nil)))}
	p.admit, p.jwks = a.admit, a.jwts.jwks
	p.jwks.pause = 0
	player := lobby.Identity{ID: "id1", Name: idp.users.GetUserByID("id1").Username}

	before := idp.logIn(t, "my-client-id")
	p.admits(before, player)
	p.refuses(idp.logIn(t, "other-game"), protocol.Unauthorized, "another audience")

	next := storage.NewStorage(idp.users)
	idp.keys.Store(&[]*storage.Storage{next, idp.Storage})
	after := idp.logIn(t, "my-client-id")
	p.admits(after, player)
	p.admits(before, player)

	idp.keys.Store(&[]*storage.Storage{next})
	p.age(keysTTL)
	p.refuses(before, protocol.Unauthorized, "a key that")
	p.admits(after, player)

	c.Issuer += "/"
	newAdmitter(t, c).refuses(after, protocol.Unavailable, "auth.issuer must match exactly")
}

func TestAnAnswerThatIsNoDiscoveryDocument(t *testing.T) {
	t.Parallel()
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>") })
	d := newAdmitter(t, config.Auth{Discovery: true, Issuer: server.URL, Audience: []string{"foyer"}})
	d.refuses((&provider{admitter: d}).token(newEdKey(t), "k"), protocol.Unavailable, "with a jwks_uri")
}

func TestOnlyAProvidersClearAnswerShowsThatASettingIsWrong(t *testing.T) {
	t.Parallel()
	issuer := startOpenIDProvider(t).issuer
	answering := func(status int) string {
		return serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }).URL + "/keys?key=hush"
	}
	for _, c := range []struct {
		auth            config.Auth
		refusal, logged string
	}{
		{auth: config.Auth{Discovery: true, Issuer: issuer}},
		{auth: config.Auth{Discovery: true, Issuer: issuer + "/"}, refusal: "auth.issuer must match exactly"},
		{auth: config.Auth{Discovery: true, Issuer: issuer + "/typo"}, refusal: "auth.issuer leads to no keys"},
		{auth: config.Auth{JWKSURL: issuer + "/.well-known/openid-configuration"}, refusal: `a list of "keys"`},
		{auth: config.Auth{JWKSURL: answering(http.StatusNotFound)}, refusal: "auth.jwksUrl leads to no keys"},
		{auth: config.Auth{JWKSURL: answering(http.StatusForbidden)}, logged: "403"},
		{auth: config.Auth{JWKSURL: answering(http.StatusBadGateway)}, logged: "502"},
	} {
		var log strings.Builder
		err := CheckProvider(c.auth, slog.New(slog.NewTextHandler(&log, nil)))
		said := fmt.Sprint(err, log.String())
		if (err != nil) != (c.refusal != "") || (log.Len() > 0) != (c.logged != "") || !strings.Contains(said, c.refusal+c.logged) || strings.Contains(said, "hush") {
			t.Errorf("%s%s: got %s, want %q", c.auth.Issuer, c.auth.JWKSURL, said, c.refusal+c.logged)
		}
	}
}
