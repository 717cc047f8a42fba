package tokens

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/foyer/foyer/internal/testkit/manual"
	"github.com/foyer/foyer/internal/testkit/testenv"
	"github.com/foyer/foyer/pkg/game"
)

const enginePage = "../../docs/engine-servers.md"

func TestTheManualsClassUnderMono(t *testing.T) {
	t.Parallel()
	dir := checkEngine(t, "Mono (Debian's mono-mcs)", []string{rs256},
		map[string]string{"JoinTokens.cs": manual.Samples(t, enginePage, "csharp")["Unity and .NET"], "Main.cs": read(t, "testdata/Main.cs")},
		[]string{"mcs", "-langversion:6", "-warnaserror", "-out:Main.exe", "Main.cs", "JoinTokens.cs"},
		[]string{"mono", "Main.exe"})
	if got := strings.Fields(read(t, filepath.Join(dir, "ecdsa.txt"))); !slices.Equal(got, slices.Repeat([]string{"NotImplementedException"}, 3)) {
		t.Errorf("the manual says that Mono has no ECDSA, but asking for it gave %v", got)
	}
}

func TestTheManualsArithmeticUnderGodot(t *testing.T) {
	t.Parallel()
	dir := checkGodot(t, []string{rs256}, map[string]string{"join_tokens.gd": manual.Samples(t, enginePage, "gdscript")["Godot 3.2"]})
	if got := strings.Fields(read(t, filepath.Join(dir, "crypto.txt"))); slices.Contains(got, "verify") || !slices.Contains(got, "generate_rsa") {
		t.Errorf("the manual says that this Godot lacks Crypto.verify, but its methods are %v", got)
	}
}

// Godot 3.2 has no Crypto.verify, so the script for later versions gets one that asks Go.
func TestTheManualsUseOfCryptoUnderGodot(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call cryptoCall
		err := json.NewDecoder(r.Body).Decode(&call)
		if err != nil {
			t.Error(err)
		}
		holds, err := call.verify()
		if err != nil {
			t.Errorf("Crypto.verify was given %+v: %v", call, err)
		}
		if !holds {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer server.Close()
	script := strings.NewReplacer(
		"JSON.parse_string", "parse_json", "PackedByteArray", "PoolByteArray", // as the manual says for Godot 3.5
		"Crypto.new()", fmt.Sprintf(`preload("crypto.gd").new(%d)`, netip.MustParseAddrPort(server.Listener.Addr().String()).Port()),
		"CryptoKey.new()", `preload("crypto.gd").Key.new()`,
	).Replace(manual.Samples(t, enginePage, "gdscript")["Godot 4"])
	checkGodot(t, []string{rs256, es256}, map[string]string{"join_tokens.gd": script, "crypto.gd": read(t, "testdata/crypto.gd")})
}

// cryptoCall has the arguments of Godot's Crypto.verify.
type cryptoCall struct {
	Key       string `json:"key"`
	Digest    []byte `json:"digest"`
	Signature []byte `json:"signature"`
}

// verify reports whether the signature holds. It fails if the key or the signature is not strict DER.
func (c cryptoCall) verify() (bool, error) {
	block, _ := pem.Decode([]byte(c.Key))
	if block == nil || block.Type != "PUBLIC KEY" {
		return false, errors.New("the key is not a public one in PEM")
	}
	key, err := x509.ParsePKIXPublicKey(block.Bytes)
	switch key := key.(type) {
	case *rsa.PublicKey:
		return rsa.VerifyPKCS1v15(key, crypto.SHA256, c.Digest, c.Signature) == nil, nil
	case *ecdsa.PublicKey:
		_, err = asn1.Unmarshal(c.Signature, &struct{ R, S *big.Int }{})
		return ecdsa.VerifyASN1(key, c.Digest, c.Signature), err
	default:
		return false, fmt.Errorf("the key is a %T: %w", key, err)
	}
}

func checkGodot(t *testing.T, algorithms []string, files map[string]string) (dir string) {
	files["main.gd"], files["project.godot"] = read(t, "testdata/main.gd"), "config_version=4\n"
	return checkEngine(t, "Godot (Debian's godot3-server)", algorithms, files, []string{"godot3-server", "--script", "main.gd"})
}

// checkEngine runs commands that judge each line of tokens.txt by jwks.json, and checks their verdicts.txt.
// It returns the directory that they ran in.
func checkEngine(t *testing.T, engine string, algorithms []string, files map[string]string, commands ...[]string) string {
	for _, command := range commands {
		if _, err := exec.LookPath(command[0]); err != nil {
			testenv.Skip(t, "the manual's check of join tokens: "+engine+" is not installed")
		}
	}
	set, err := JWKS(ringOf([]string{edDSA, rs256, es256}, "new", "old"))
	if err != nil {
		t.Fatal(err)
	}
	document, _ := json.Marshal(set)
	tokens, want := engineCases(t, algorithms)
	files["jwks.json"], files["tokens.txt"] = string(document), strings.Join(tokens, "\n")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range commands {
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir)
		output, err := cmd.CombinedOutput()
		if err != nil || strings.Contains(string(output), "SCRIPT ERROR") {
			t.Fatalf("%s: %v\n%s", command[0], err, output)
		}
	}
	got := strings.Split(strings.TrimSpace(read(t, filepath.Join(dir, "verdicts.txt"))), "\n")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("verdicts (-want +got):\n%s", diff)
	}
	return dir
}

// engineCases returns tokens, and what a server of the match m1 that knows the algorithms must make of each.
func engineCases(t *testing.T, algorithms []string) (tokens, verdicts []string) {
	now := time.Now()
	sign := func(algorithm, secret, match, player string, at time.Time) string {
		joins := &Joins{Keys: ringOf([]string{algorithm}, secret), Lifetime: time.Hour}
		token, err := joins.Sign(game.Pass{Match: match, Player: player, Team: 1}, at)
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
	expect := func(verdict string, these ...string) {
		for _, token := range these {
			tokens, verdicts = append(tokens, token), append(verdicts, verdict)
		}
	}
	for _, algorithm := range []string{rs256, es256, edDSA} {
		if !slices.Contains(algorithms, algorithm) {
			expect("refused", sign(algorithm, "new", "m1", "ann", now))
			continue
		}
		for i := range 6 { // Both keys of a rotation, and payloads that need each amount of base64 padding.
			player := "zoë?>" + strings.Repeat("~", i)
			expect(player+" 1", sign(algorithm, []string{"new", "old"}[i%2], "m1", player, now))
		}
		ann, bob := strings.Split(sign(algorithm, "new", "m1", "ann", now), "."), strings.Split(sign(algorithm, "new", "m1", "bob", now), ".")
		signed, length := ann[0]+"."+ann[1]+".", len(ann[2])
		expect("refused",
			sign(algorithm, "new", "m2", "ann", now),
			sign(algorithm, "new", "m1", "ann", now.Add(-time.Hour)),
			sign(algorithm, "retired", "m1", "ann", now),
			ann[0]+"."+bob[1]+"."+ann[2],
			signed, signed+ann[2][1:], signed+strings.Repeat("A", length), signed+strings.Repeat("_", length-1)+"w", signed+strings.Repeat("!", length))
	}
	if slices.Contains(algorithms, es256) {
		// DER drops a number's leading zero, which one signature in 512 has before a byte below 128.
		for {
			token := sign(es256, "new", "m1", "ann", now)
			signature, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[2])
			if signature[0] == 0 && signature[1] < 128 {
				expect("ann 1", token)
				break
			}
		}
	}
	expect("refused", "", "not a token")
	return tokens, verdicts
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
