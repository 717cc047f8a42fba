package browser

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/redistest"
)

const (
	markupName = `<img src=x onerror=alert(1)>`
	markupChat = `<b>hi</b> &amp; <script>x()</script>`
)

func addressOf(gateway *rig.Program) string {
	return gateway.AwaitOutput(`"gateway started" listen=(\S+) `)[1]
}

// balance returns the URL of a load balancer that uses its first gateway. If that is
// dead, it holds connections until failOver closes, and then uses the second.
func balance(t *testing.T, first, second string, failOver <-chan struct{}) string {
	var dialer net.Dialer
	server := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", first },
		Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			if conn, err := dialer.DialContext(ctx, network, first); err == nil {
				return conn, nil
			}
			select {
			case <-failOver:
			case <-t.Context().Done():
			}
			return dialer.DialContext(ctx, network, second)
		}},
	})
	t.Cleanup(server.Close)
	return server.URL
}

func TestTwoPlayersOnTwoGatewaysGoFromACodeToAResult(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	d := rig.Deploy(t, redistest.Real(t), "lobbyScreen: true\nshowRatings: true\nreadyCheck: 60s\nmodes: [{id: duel, teams: 2, teamSize: 1}]")
	east, west := d.StartGateway(), d.StartGateway()
	d.StartMatcher()
	failOver := make(chan struct{})
	annsURL, bobsURL := "http://"+addressOf(east), balance(t, addressOf(west), addressOf(east), failOver)

	t.Log("without guests, the page needs a good token, and takes it out of the address bar")
	ann := open(browser, t, annsURL)
	ann.see("h1", "Sign in first")
	ann.look("no-token")
	ann.followToken("wrong")
	ann.fill("name", "Ann\r")
	ann.see("[role=alert]", "Your sign-in was not accepted")
	ann.look("refused")
	ann.followToken(d.Token("ann"))
	ann.fill("name", "Ann\r")
	ann.see(".empty", "No open rooms")
	await[bool](ann, `location.hash === ''`)
	ann.fill("code", "ZZZZZZ\r")
	ann.see(".toasts .bad", "no such room")
	ann.look("empty")

	t.Log("a shared link leads into a private room, where markup is text")
	ann.click("Create a room")
	ann.click("Private: only a code or an invite opens it")
	ann.click("Create")
	bob := open(browser, t, bobsURL+"/#token="+d.Token("bob")+"&join="+ann.see(".code output", ""))
	bob.fill("name", markupName+"\r")
	bob.fill("text", markupChat+"\r")
	ann.see(".members", markupName)
	ann.see(".log", markupName+markupChat)
	ann.seeNo(".layout :is(img, b, script)")

	t.Log("what ann has half typed outlasts bob's changes")
	ann.fill("text", "good ")
	bob.click("Ready up")
	ann.see(".members .good", "Ready")
	ann.do(chromedp.KeyEvent("luck\r"))
	bob.see(".log", "Anngood luck")
	ann.look("markup")

	ann.click("Leave room")
	bob.click("Leave room")
	ann.click("Find match: Duel")
	ann.see(".queue", "Others waiting0")
	bob.click("Find match: Duel")

	t.Log("the ready check outlasts Escape, a reload and a gateway")
	ann.see("dialog", "0 of 2 accepted")
	ann.do(chromedp.KeyEvent("\x1b"))
	ann.click("Accept")
	bob.see("dialog[open]", "1 of 2 accepted")
	ann.do(chromedp.Reload())
	ann.see("dialog[open]", "1 of 2 accepted")
	west.Kill()
	bob.see("dialog .reconnecting", "Reconnecting")
	bob.look("reconnecting")
	close(failOver)
	bob.seeNo(".reconnecting")
	bob.click("Accept")

	bob.see("h1", "Game on")
	ann.see(".game .team:not(.mine)", markupName+"1000")
	match := d.Backend.Started()[0]
	ranks := []int{0, 1}
	if match.Teams[1].Players[0].ID == "ann" {
		ranks = []int{1, 0}
	}
	d.Finish(east, match.ID, ranks...)
	if got := ann.see("dialog", "1000 → "); !strings.Contains(got, "Victory") || !strings.Contains(got, "+") {
		t.Errorf("the winner sees %q", got)
	}
	if got := bob.see("dialog", "1000 → "); !strings.Contains(got, "Defeat") || !strings.Contains(got, "−") {
		t.Errorf("the loser sees %q", got)
	}
	ann.look("result")
}
