package promises_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/tools/sim/population"
)

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(root + "docs/*.md")
	guides, _ := filepath.Glob(root + "docs/guides/*.md")
	all := map[string]string{}
	for _, path := range slices.Concat(paths, guides, []string{root + "README.md", root + "CONTRIBUTING.md"}) {
		all[path] = read(t, path)
	}
	return all
}

// found returns the first group of each match, and fails if there is none.
func found(t *testing.T, pattern, text string) (groups []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	if groups == nil {
		t.Fatalf("nothing matches %s", pattern)
	}
	return groups
}

func TestEveryConfigSampleLoads(t *testing.T) {
	loaded := 0
	for path, text := range pages(t) {
		for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(text, -1) {
			for _, variable := range regexp.MustCompile(`\$\{(\w+)\}`).FindAllStringSubmatch(match[1], -1) {
				sum := sha256.Sum256([]byte(variable[1]))
				t.Setenv(variable[1], "whsec_"+base64.StdEncoding.EncodeToString(sum[:])) // suits any secret
			}
			file := filepath.Join(t.TempDir(), "sample.yaml")
			err := os.WriteFile(file, []byte(match[1]), 0o600)
			if filepath.Base(path) == "simulate.md" {
				err = cmp.Or(err, config.LoadInto(file, new(population.Default())))
			} else if err == nil {
				_, err = config.Load(file)
			}
			loaded++
			if err != nil {
				t.Errorf("%s: %v\n%s", path, err, match[1])
			}
		}
	}
	if loaded == 0 {
		t.Error("no sample was found")
	}
}

func TestTheProtocolPageNamesEverythingOnTheWire(t *testing.T) {
	page, api := read(t, root+"docs/protocol.md"), strings.Join(exported(t), "\n")
	for _, name := range slices.Concat(
		messageTypes(t),
		found(t, `protocol\.\w+ const (?:Code|Reason|Stage|Phase) = "(.+)"`, api),
		found(t, `protocol\.State\.\w+ \S+ .json:"(\w+)`, api),
	) {
		if !strings.Contains(page, "`"+name+"`") {
			t.Errorf("protocol.md lacks `%s`", name)
		}
	}
	for _, code := range found(t, `protocol\.Close\w+ const = (\d+)`, api) {
		if !strings.Contains(page, "| "+code+" |") {
			t.Errorf("protocol.md lacks the close code %s", code)
		}
	}
}

func TestEveryConfigKeyIsDocumented(t *testing.T) {
	code := strings.Join(found(t, "(`[^`\n]+`)", strings.Join(slices.Collect(maps.Values(pages(t))), "\n")), " ")
	for _, path := range configKeys(t) {
		if key := path[strings.LastIndex(path, ".")+1:]; !regexp.MustCompile(`\b` + key + `\b`).MatchString(code) {
			t.Errorf("no page names the config key %s", path)
		}
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	all := pages(t)
	notes, _ := filepath.Glob(root + "*/*/README.md") // for maintainers, beside the code
	for _, path := range notes {
		all[path] = read(t, path)
	}
	for path, text := range all {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if link[2] != "" && !slices.ContainsFunc(found(t, `(?m)^#+ (.+)`, read(t, target)), func(heading string) bool {
				return link[2] == strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
			}) {
				t.Errorf("%s: %s has no heading #%s", path, target, link[2])
			}
		}
	}
}
