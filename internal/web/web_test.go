package web_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/web"
	"github.com/foyer/foyer/internal/web/texts"
)

func screenOf(t *testing.T, file string) (*web.Screen, error) {
	t.Helper()
	cfg, err := config.File{}.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return web.NewScreen(cfg, nil)
}

func get(t *testing.T, file, path string) *httptest.ResponseRecorder {
	t.Helper()
	screen, err := screenOf(t, file)
	if err != nil {
		t.Fatal(err)
	}
	router, answer := httpapi.NewRouter("public", func() error { return nil }), httptest.NewRecorder()
	screen.Mount(router)
	router.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	return answer
}

const on = "lobbyScreen: true\n"

func TestTheScreenIsServedOnlyWhenTurnedOn(t *testing.T) {
	for path, contentType := range map[string]string{
		"/": "text/html", "/screen/main.js": "text/javascript", "/screen/colors.css": "text/css", "/ui/dom.js": "text/javascript", "/client/index.js": "text/javascript",
	} {
		if off := get(t, "", path); off.Code != http.StatusNotFound {
			t.Errorf("by default, %s gets %d", path, off.Code)
		}
		served := get(t, on, path)
		policy := served.Header().Get("Content-Security-Policy")
		if served.Code != http.StatusOK || !strings.HasPrefix(served.Header().Get("Content-Type"), contentType) ||
			!strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s gets %d with %v", path, served.Code, served.Header())
		}
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, path := range []string{"/client/", "/screen/missing.js", "/screen/script", "/screen/../serve.go", "/client/../embed.go"} {
		if answer := get(t, on, path); answer.Code != http.StatusNotFound {
			t.Errorf("%s gets %d", path, answer.Code)
		}
	}
}

func TestThePageIsToldNoSecret(t *testing.T) {
	const secret = "0123456789abcdef0123456789abcdef"
	got := get(t, on+"adminKey: "+secret+"\nversions: [b, a]\nattributes: {trust: {type: number, default: 1}}\nmodes: [{id: m, rules: [{kind: distance, attribute: trust, max: 1}]}]", "/screen/settings.json").Body.String()
	if !strings.HasPrefix(got, `{"guests":false,"version":"b",`) || strings.Contains(got, secret) || strings.Contains(got, "trust") {
		t.Errorf("got %s", got)
	}
}

func TestEachSiteIsLetInOnlyForWhatItIsNamedFor(t *testing.T) {
	const file = on + `screen:
  logo: https://img.example/a.png
  script: https://JS.example:443/a.js
  pings: {eu: "https://eu.example:8443/ping?a=b; script-src *"}
  origins: [https://api.example]`
	const want = "default-src 'self' https://api.example; script-src 'self' https://api.example https://js.example; style-src 'self' https://api.example; " +
		"img-src 'self' https://api.example https://img.example; connect-src 'self' https://api.example https://eu.example:8443; object-src 'none'; base-uri 'none'"
	if got := get(t, file, "/").Header().Get("Content-Security-Policy"); !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestAFileThatCannotBeServedIsNamed(t *testing.T) {
	for setting, want := range map[string]string{
		"logo: missing.png":  "screen.logo: open missing.png",
		"script: missing.js": "screen.script: open missing.js",
		"logo: web_test.go":  "is not named as an image",
	} {
		if _, err := screenOf(t, on+"screen: {"+setting+"}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func TestAReplacedTextLosesItsEnglishPluralForms(t *testing.T) {
	all := texts.With(map[string]string{"room.free": "{count} wolnych", "room.free.few": "{count} wolne"})
	if _, kept := all["room.free.one"]; kept || all["room.free.few"] != "{count} wolne" || all["check.left.one"] == "" {
		t.Errorf("got %q, %q and %q", all["room.free.one"], all["room.free.few"], all["check.left.one"])
	}
}

func TestTheTextsAreThoseThatThePageUses(t *testing.T) {
	paths, _ := filepath.Glob("screen/*.js")
	var source strings.Builder
	for _, path := range append(paths, "page.html") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source.Write(content)
	}
	keys, groups := texts.Keys(), map[string]bool{}
	computed := regexp.MustCompile("`([a-z.]+\\.)\\$\\{").FindAllStringSubmatch(source.String(), -1)
	for _, key := range keys {
		groups[strings.Split(key, ".")[0]] = true
		named := regexp.MustCompile(`['"]` + regexp.QuoteMeta(strings.TrimSuffix(key, ".one")) + `['"]`).MatchString(source.String())
		if !named && !slices.ContainsFunc(computed, func(prefix []string) bool { return strings.HasPrefix(key, prefix[1]) }) {
			t.Errorf("the page never uses %s", key)
		}
	}
	for _, used := range regexp.MustCompile(`(h\()?'(([a-z]+)\.[a-zA-Z.]+)'`).FindAllStringSubmatch(source.String(), -1) {
		if used[1] == "" && groups[used[3]] && !slices.Contains(keys, used[2]) {
			t.Errorf("there is no text %s", used[2])
		}
	}
}

func TestEveryNoticeAndRefusalHasWords(t *testing.T) {
	listing, err := os.ReadFile("../../api.txt")
	if err != nil {
		t.Fatal(err)
	}
	handledByTheClient := []string{"error.unavailable", "error.resume-expired"}
	for prefix, kind := range map[string]string{"error.": "Code", "notice.": `\w*Reason`} {
		found := regexp.MustCompile(`protocol\.\w+ const `+kind+` = "(.+)"`).FindAllStringSubmatch(string(listing), -1)
		if found == nil {
			t.Fatalf("api.txt lists no %s", kind)
		}
		for _, name := range found {
			if key := prefix + name[1]; !slices.Contains(texts.Keys(), key) && !slices.Contains(handledByTheClient, key) {
				t.Errorf("there is no text %s", key)
			}
		}
	}
}
