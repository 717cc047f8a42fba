package manual

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/testkit/testenv"
)

// Reader does what a page tells its reader to do. The package's comment says how it takes each block.
type Reader struct {
	t         testing.TB
	shell     shell
	adapt     func(string) string
	terminals map[string]*testenv.Process // by name
}

// NewReader returns a reader whose shell starts in dir, with env added to the test's variables.
// Every command, file and expected line passes through adapt, which can move ports and paths.
func NewReader(t testing.TB, dir string, adapt func(string) string, env ...string) *Reader {
	return &Reader{t: t, shell: newShell(t, dir, env), adapt: adapt, terminals: map[string]*testenv.Process{}}
}

// Run runs commands in the reader's shell, and returns what they print. If they succeed, later
// commands have their variables, functions and directory.
func (r *Reader) Run(commands string) (string, error) { return r.shell.run(r.adapt(commands)) }

// Must is [Reader.Run] that ends the test if the commands fail.
func (r *Reader) Must(commands string) string {
	r.t.Helper()
	printed, err := r.Run(commands)
	if err != nil {
		r.t.Fatal(err)
	}
	return printed
}

// Follow carries out the sections of a page that have these second-level headings, or with
// none the whole page. It returns what the last commands printed.
func (r *Reader) Follow(page string, headings ...string) (printed string) {
	r.t.Helper()
	blocks := slices.DeleteFunc(readBlocks(r.t, page), func(b block) bool {
		return b.has("untested") || (headings != nil && !slices.Contains(headings, b.heading))
	})
	for _, heading := range headings {
		if !slices.ContainsFunc(blocks, func(b block) bool { return b.heading == heading }) {
			r.t.Fatalf("%s has nothing to do under %q", page, heading)
		}
	}
	for len(blocks) > 0 {
		b, want := blocks[0], ""
		blocks = blocks[1:]
		if b.language == "sh" && len(blocks) > 0 && blocks[0].language == "text" && len(blocks[0].marks) == 0 {
			want, blocks = blocks[0].text, blocks[1:]
		}
		var err error
		printed, err = r.do(b, want)
		if err != nil {
			r.t.Fatalf("%s, under %q: %v", page, b.heading, err)
		}
	}
	return printed
}

// do carries out one block. If it has commands, they are to print the lines of want.
func (r *Reader) do(b block, want string) (printed string, err error) {
	r.t.Helper()
	switch {
	case b.has("file"):
		return r.Run(fmt.Sprintf("cat >%s <<'END_OF_FILE'\n%sEND_OF_FILE", b.marks["file"], b.text))
	case b.has("append"):
		return r.Run(fmt.Sprintf("cat >>%s <<'END_OF_FILE'\n%sEND_OF_FILE", b.marks["append"], b.text))
	case b.language == "sh" && b.has("terminal"):
		terminal := r.shell.open(r.adapt(b.text))
		r.terminals[b.marks["terminal"]] = terminal
		terminal.Match(r.pattern(want))
	case b.language == "sh" && b.has("repeat") && want != "":
		testenv.Eventually(r.t, timeout, func() error {
			printed, err = r.expect(b.text, want)
			return err
		})
	case b.language == "sh" && len(b.marks) == 0:
		return r.expect(b.text, want)
	case b.language == "text" && r.terminals[b.marks["terminal"]] != nil:
		r.terminals[b.marks["terminal"]].Match(r.pattern(b.text))
	case b.language == "text" && r.terminals[b.marks["stop"]] != nil:
		terminal := r.terminals[b.marks["stop"]]
		terminal.Stop(ctrlC)
		terminal.Match(r.pattern(b.text))
	default:
		err = fmt.Errorf("package manual has no step for this block:\n%s", b.text)
	}
	return printed, err
}

func (r *Reader) expect(commands, want string) (string, error) {
	printed, err := r.Run(commands)
	if err == nil && !r.pattern(want).MatchString(printed) {
		err = fmt.Errorf("the commands\n%sprinted\n%s\nbut the page shows\n%s", commands, printed, want)
	}
	return printed, err
}

// pattern matches output that has the wanted lines.
func (r *Reader) pattern(want string) *regexp.Regexp {
	var lines []string
	for line := range strings.Lines(r.adapt(want)) {
		if words := strings.Fields(regexp.QuoteMeta(line)); len(words) > 0 {
			lines = append(lines, `^[ \t]*`+strings.ReplaceAll(strings.Join(words, `[ \t]+`), "…", ".*")+`[ \t]*$`)
		}
	}
	return regexp.MustCompile("(?m)" + strings.Join(lines, `\n(?s:.*?)`))
}
