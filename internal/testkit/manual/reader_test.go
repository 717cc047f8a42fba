package manual

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/testkit/testenv"
)

func newTestReader(t *testing.T) *Reader {
	testenv.NeedSignals(t)
	return NewReader(t, t.TempDir(), strings.NewReplacer("PORT", "81").Replace)
}

func TestAReaderKeepsFilesVariablesAndFunctions(t *testing.T) {
	page := filepath.Join(t.TempDir(), "guide.md")
	text := strings.ReplaceAll(`## One
~~~sh
mkdir game && cd game
who=ann
greet() { echo "$who" $(cat note); }
~~~
~~~yaml file=note
port: PORT
~~~
~~~yaml append=note
key: ${KEY}
~~~
~~~sh untested
false
~~~
## Two
~~~sh
greet
~~~
`, "~~~", "```")
	if err := os.WriteFile(page, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, want := newTestReader(t).Follow(page), "ann port: 81 key: ${KEY}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAReaderNoticesAWrongPage(t *testing.T) {
	r := newTestReader(t)
	const commands = `printf 'rank   1\nnoise\nport 81 (open)\n'`
	for want, right := range map[string]bool{
		"rank 1\nport PORT (…)": true,
		"rank 2":                false,
		"rank":                  false,
		"noise\nrank 1":         false,
		"noise\nnoise":          false,
	} {
		if _, err := r.do(block{language: "sh", text: commands}, want); (err == nil) != right {
			t.Errorf("expecting %q gives %v", want, err)
		}
	}
	for _, b := range []block{{language: "sh", text: "false | cat\ntrue"}, {language: "js", text: "play()"}, {language: "text", text: "stray"}} {
		if _, err := r.do(b, ""); err == nil {
			t.Errorf("%+v passes", b)
		}
	}
}
