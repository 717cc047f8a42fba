package browser

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/redistest"
)

// hostile returns a text that would show as something else if a page took it for markup.
func hostile(word string) string { return `<img src=x onerror=x()>` + word }

// site is a gateway that serves the lobby screen, with a matcher and a browser to visit it.
type site struct {
	*rig.Deployment
	t       *testing.T
	browser context.Context
	gateway *rig.Program
	url     string
}

func newSite(t *testing.T, rules string) *site {
	t.Helper()
	t.Parallel()
	s := &site{t: t, browser: startBrowser(t)}
	s.Deployment = rig.Deploy(t, redistest.Real(t), "lobbyScreen: true\nstrict: true\nreadyCheck: 60s\n"+rules)
	s.gateway = s.StartGateway("--matcher")
	s.url = "http://" + s.gateway.Listen() + "/"
	return s
}

// visit signs a player in, in a tab of their own.
func (s *site) visit(id, name string, expected ...string) *page {
	s.t.Helper()
	p := open(s.browser, s.t, s.url+"#token="+s.Token(id), expected...)
	p.fill("name", name+"\r")
	p.see(".me", name)
	return p
}

// admin calls the admin API, as the game's backend would.
func (s *site) admin(method, path string, body any) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.gateway.Admin()+path, strings.NewReader(string(asJSON(body))))
	rig.Must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+s.AdminKey())
	answer, err := http.DefaultClient.Do(request)
	rig.Must(s.t, err)
	defer answer.Body.Close()
	if text, _ := io.ReadAll(answer.Body); answer.StatusCode >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %s", method, path, text)
	}
}

// finishLast ends the latest game as a win for the team of one player.
func (s *site) finishLast(winner string) {
	s.t.Helper()
	started := s.Backend.Started()
	match := started[len(started)-1]
	ranks := make([]int, len(match.Teams))
	for i, team := range match.Teams {
		ranks[i] = 1
		for _, player := range team.Players {
			if player.ID == winner {
				ranks[i] = 0
			}
		}
	}
	s.Finish(s.gateway, match.ID, ranks...)
}

// studioFile writes one of a studio's files, and returns its path as YAML.
func studioFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	rig.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return string(asJSON(path))
}

// seeOnlyText fails if any hostile text has become an element.
func (p *page) seeOnlyText() {
	p.t.Helper()
	p.seeNo("img[onerror]")
}

// tabTo presses Tab until the control with this label has the focus.
func (p *page) tabTo(label string) {
	p.t.Helper()
	for range 60 {
		if await[string](p, `(document.activeElement.ariaLabel ?? document.activeElement.textContent) + '.'`) == label+"." {
			return
		}
		p.do(chromedp.KeyEvent(kb.Tab))
	}
	p.t.Fatalf("Tab never reaches %q", label)
}
