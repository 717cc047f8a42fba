package auth

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/testkit/manual"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

const providersPage, openIDRecipe = "../../docs/providers.md", "Any OpenID provider"

// providerTokens has, for each recipe, a token of the shape that the provider issues, and
// changes to it that must be refused, each with the words of its refusal.
var providerTokens = map[string]struct {
	alg, payload string
	want         lobby.Identity
	refused      map[string]string
}{
	"Auth0": {
		"RS256", `{"iss":"https://my-tenant.us.auth0.com/","sub":"google-oauth2|1034","aud":"my-client-id","name":"Ann Smith","nickname":"ann.smith","sid":"s"}`,
		lobby.Identity{ID: "google-oauth2|1034"}, map[string]string{`{"aud":"other-client"}`: "another audience"},
	},
	"Firebase": {
		"RS256", `{"iss":"https://securetoken.google.com/my-project","aud":"my-project","auth_time":1,"user_id":"Xy7","sub":"Xy7","name":"Ann Smith",
			"firebase":{"identities":{"google.com":["1034"]},"sign_in_provider":"google.com"}}`,
		lobby.Identity{ID: "Xy7"}, map[string]string{`{"iss":"https://securetoken.google.com/other","aud":"other"}`: "another issuer"},
	},
	"Cognito": {
		"RS256", `{"iss":"https://cognito-idp.us-east-1.amazonaws.com/us-east-1_MyPool","sub":"aaaa-bbbb","client_id":"my-client-id","token_use":"access",
			"scope":"aws.cognito.signin.user.admin","username":"ann","cognito:groups":["beta"]}`,
		lobby.Identity{ID: "aaaa-bbbb"}, map[string]string{
			`{"client_id":"other-client"}`: "client_id is not one", `{"client_id":null}`: "no client_id claim",
			`{"client_id":null,"aud":"my-client-id","token_use":"id"}`: "has an aud claim",
		},
	},
	"Unity": {
		"RS256", `{"iss":"https://player-auth.services.api.unity.com","sub":"Uq3","project_id":"my-project-id","token_type":"authentication","nbf":1,
			"aud":["idd:1","envName:production","envId:2","upid:my-project-id"]}`,
		lobby.Identity{ID: "Uq3"}, map[string]string{
			`{"aud":["idd:3","envName:production","envId:4","upid:other"]}`:          "another audience",
			`{"aud":["idd:1","envName:development","envId:5","upid:my-project-id"]}`: "aud is not one",
		},
	},
	"Epic": {
		"RS256", `{"iss":"https://api.epicgames.dev/auth/v1/oauth","sub":"0002ab","aud":"my-client-id","pfpid":"p","pfsid":"s","pfdid":"my-deployment-id",
			"act":{"eat":"steam","eaid":"76561198000000001","pltfm":"other"}}`,
		lobby.Identity{ID: "0002ab"}, map[string]string{`{"pfdid":"staging"}`: "pfdid is not one", `{"aud":"other-client"}`: "another audience"},
	},
	"Supabase": {
		"ES256", `{"iss":"https://my-project.supabase.co/auth/v1","sub":"123e-4567","aud":"authenticated","role":"authenticated","aal":"aal1",
			"session_id":"s","email":"ann@example.com","is_anonymous":false,"app_metadata":{"provider":"email"},"user_metadata":{"name":"Ann Smith"}}`,
		lobby.Identity{ID: "123e-4567"}, map[string]string{`{"is_anonymous":true}`: "is_anonymous is not one", `{"aud":null,"sub":null,"role":"anon"}`: "no aud"},
	},
	"Nakama": {
		"HS256", `{"tid":"t","uid":"4c2a-e592","usn":"Annie","vrs":{"level":"99"}}`,
		lobby.Identity{ID: "4c2a-e592", Name: "Annie"}, map[string]string{`{"uid":null,"sub":"ann"}`: "no uid claim", `{"uid":"steam:1"}`: "uid cannot be a player"},
	},
}

func loadAuth(t *testing.T, text string) config.Auth {
	t.Helper()
	path := filepath.Join(t.TempDir(), "foyer.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return c.Auth
}

func TestEachRecipeOfTheManual(t *testing.T) {
	t.Parallel()
	recipes := manual.Samples(t, providersPage, "yaml")
	delete(recipes, openIDRecipe) // has a test of its own
	if listed, tested := slices.Sorted(maps.Keys(recipes)), slices.Sorted(maps.Keys(providerTokens)); !slices.Equal(listed, tested) {
		t.Fatalf("the manual has %v, and the tests %v", listed, tested)
	}
	rs, es := must(rsa.GenerateKey(rand.Reader, 2048)), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	keys := map[string]any{"RS256": rs, "ES256": es, "HS256": []byte(secret)}
	var published jwkset.JWKSMarshal
	for kid, key := range map[string]any{"RS256": rs.Public(), "ES256": es.Public()} {
		published.Keys = append(published.Keys, must(jwkset.NewJWKFromKey(key, jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: kid}})).Marshal())
	}
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(must(json.Marshal(published))) })

	for name, tc := range providerTokens {
		t.Run(name, func(t *testing.T) {
			c := loadAuth(t, strings.ReplaceAll(recipes[name], "${NAKAMA_SESSION_KEY}", secret))
			if c.JWKSURL != "" {
				c.JWKSURL = server.URL
			}
			hello := func(change string) lobby.Hello {
				payload := jwt.MapClaims{"iat": in(0), "exp": in(time.Hour)}
				for _, layer := range []string{tc.payload, change} {
					if err := json.Unmarshal([]byte(layer), &payload); err != nil {
						t.Fatal(err)
					}
				}
				maps.DeleteFunc(payload, func(_ string, value any) bool { return value == nil })
				return sign(t, jwt.GetSigningMethod(tc.alg), keys[tc.alg], tc.alg, payload)
			}
			d := newAdmitter(t, c)
			d.admits(hello("{}"), tc.want)
			for change, want := range tc.refused {
				d.refuses(hello(change), protocol.Unauthorized, want)
			}
		})
	}
}

func TestClaimSettings(t *testing.T) {
	c := loadAuth(t, `
auth:
  jwtSecret: `+secret+`
  audience: foyer
  claims:
    id: user.id
    name: https://game.example/profile.nick
    require: {aud: live, tenant: [9007199254740993, eu], verified: True, guest: no}
`)
	hello := func(changes ...any) lobby.Hello {
		return hs256(t, secret, append([]any{
			"sub", 7, "name", 7, "user", map[string]any{"id": "ann"}, "aud", []string{"foyer", "live"}, "tenant", 9007199254740993,
			"verified", true, "guest", false,
		}, changes...)...)
	}
	d, annie := newAdmitter(t, c), lobby.Identity{ID: "ann", Name: "Annie"}
	d.admits(hello(), ann)
	d.admits(hello("tenant", []string{"us", "eu"}, "https://game.example/profile", map[string]any{"nick": "Annie"}), annie)
	d.admits(lobby.Hello{Token: must(Mint(c, annie, time.Minute))}, annie)
	d.refuses(hello("tenant", 9007199254740992), protocol.Unauthorized, "tenant is not one")
	d.refuses(hello("tenant", map[string]any{"eu": true}), protocol.Unauthorized, "tenant is not one")
	d.refuses(hello("verified", false), protocol.Unauthorized, "verified is not one")
	d.refuses(hello("user", "ann"), protocol.Unauthorized, "no user.id claim")
	d.refuses(hello("user", map[string]any{"id": 7}), protocol.Unauthorized, "user.id must be a string")

	c.Claims.Name = config.NoClaim
	if _, err := Mint(c, annie, time.Minute); err == nil || !strings.Contains(err.Error(), "auth.claims.name") {
		t.Errorf("a name that would be ignored: %v", err)
	}
}
