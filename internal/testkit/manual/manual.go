// Package manual runs the pages in docs, so that what is tested is what readers copy.
//
// [Samples] hands a test the code of a reference page. A [Reader] follows a guide from top to
// bottom. What it does with a fenced block depends on the words after the opening backticks,
// of which a rendered page shows only the first, as the block's language:
//
//	sh                  Run these commands. They must succeed.
//	sh repeat           Run them until they print what the next block shows. For what may lag.
//	sh terminal=NAME    Start them in a new terminal, and leave the last line running.
//	text                The block before has printed these lines.
//	text terminal=NAME  That terminal prints these lines.
//	text stop=NAME      Press Ctrl-C in that terminal. It prints these lines and ends well.
//	yaml file=PATH      Save this file. Any language will do.
//	yaml append=PATH    Add this to the end of a file.
//	sh untested         Leave this out, since a test cannot do it.
//
// Any other block fails the test, so nothing in a guide goes unchecked by accident. Expected
// lines must come whole and in order, but others may come between them. In a line, "…" stands
// for any text, and a run of spaces for any other.
package manual

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// block is a fenced block of a page.
type block struct {
	heading  string // the second-level one that it stands under
	language string
	marks    map[string]string // the words after the language, each NAME or NAME=VALUE
	text     string
}

var headingOrBlock = regexp.MustCompile("(?m)^## (.+)$|^```(.*)\n((?s:.*?))^```$")

func readBlocks(t testing.TB, path string) (blocks []block) {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	heading := ""
	for _, match := range headingOrBlock.FindAllStringSubmatch(string(page), -1) {
		if match[1] != "" {
			heading = match[1]
			continue
		}
		language, marks, _ := strings.Cut(match[2], " ")
		b := block{heading: heading, language: language, marks: map[string]string{}, text: match[3]}
		for mark := range strings.FieldsSeq(marks) {
			name, value, _ := strings.Cut(mark, "=")
			b.marks[name] = value
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func (b block) has(mark string) bool {
	_, found := b.marks[mark]
	return found
}

// Samples returns a page's first block of code in a language under each second-level heading, by heading.
func Samples(t testing.TB, path, language string) map[string]string {
	t.Helper()
	samples := map[string]string{}
	for _, b := range readBlocks(t, path) {
		if b.heading != "" && b.language == language && samples[b.heading] == "" {
			samples[b.heading] = b.text
		}
	}
	return samples
}
