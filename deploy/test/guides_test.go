package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/testkit/manual"
	"github.com/foyer/foyer/internal/testkit/proc"
)

const (
	// startPage is what every guide begins with.
	startPage = "README.md"
	// boxGuide needs a server, so TestOneBox follows it.
	boxGuide = "godot.md"
)

// page returns the path of a page in the archive's own manual.
func page(t *testing.T, name string) string {
	return filepath.Join(unpacked(t), "docs", name)
}

// TestTheGuides follows each guide as the reader of a fresh clone, and as one who has only the archive.
func TestTheGuides(t *testing.T) {
	t.Parallel()
	need(t, "redis-server", "node", "curl", "jq", "openssl")
	if _, err := os.Stat("/usr/sbin/haproxy"); err != nil {
		need(t, "haproxy")
	}
	start := page(t, "guides/"+startPage)
	guides, err := filepath.Glob(page(t, "guides/*.md"))
	must(t, err)
	guides = slices.DeleteFunc(guides, func(guide string) bool { return guide == start || filepath.Base(guide) == boxGuide })
	downloads := t.TempDir()
	must(t, os.Symlink(filepath.Join(cloned(t), "dist", archiveName+".tar.gz"), filepath.Join(downloads, archiveName+".tar.gz")))
	env := []string{nodeWithWebSocket(t), "PATH=" + os.Getenv("PATH") + ":/usr/sbin", "no_proxy=127.0.0.1"}

	for source, dir := range map[string]string{"a clone": cloned(t), "an archive": downloads} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			getter := manual.NewReader(t, dir, relocate(t))
			getter.Follow(start, "Get Foyer from "+source)
			env := slices.Concat(env, []string{"FOYER=" + getter.Must(`echo "$FOYER"`)})
			for _, guide := range guides {
				t.Run(filepath.Base(guide), func(t *testing.T) {
					t.Parallel()
					reader := manual.NewReader(t, dir, relocate(t), env...)
					reader.Follow(start, "Make a working directory", "Start Redis", "Add scripted players")
					reader.Follow(guide)
				})
			}
		})
	}
}

var portInText = regexp.MustCompile(`(127\.0\.0\.1:|--port |listen\()(\d{4})\b`)

// relocate returns a function that gives a guide a home directory and free ports of its own.
func relocate(t *testing.T) func(string) string {
	home, ports := t.TempDir(), map[string]string{}
	return func(text string) string {
		text = portInText.ReplaceAllStringFunc(text, func(found string) string {
			parts := portInText.FindStringSubmatch(found)
			if ports[parts[2]] == "" {
				ports[parts[2]] = proc.StablePort()
			}
			return parts[1] + ports[parts[2]]
		})
		return strings.ReplaceAll(text, "~/", home+"/")
	}
}

// nodeWithWebSocket returns the variable with which this machine's Node has a WebSocket. That is
// the start page's flag, or for a Node that is too old for it, Debian's package node-ws.
func nodeWithWebSocket(t *testing.T) string {
	if command(".", "node", "--experimental-websocket", "-e", "WebSocket").Run() == nil {
		return "NODE_OPTIONS=--experimental-websocket"
	}
	preload := filepath.Join(t.TempDir(), "websocket.cjs")
	must(t, os.WriteFile(preload, []byte("globalThis.WebSocket = require('/usr/share/nodejs/ws');"), 0o600))
	return "NODE_OPTIONS=--require=" + preload
}
