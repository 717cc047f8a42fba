package browser

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/sqltest"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestDashboardChartsTwelveModesBehindAProxy(t *testing.T) {
	t.Parallel()
	const long, role, region = "capture_the_flag_ranked_season_nine_with_a_name_as_long_as_any64", "<b>healer</b>", "<img src=x>"
	browser := startBrowser(t)
	rules := `
realms: [eu, us]
history: {url: "` + sqltest.SQLite(t) + `"}
readyCheck: 0s
attributes: {roles: {type: list}, ping: {type: table}}
modes:
  - {id: raid, teams: 1, teamSize: 2, rules: [{kind: roles, quota: {tank: 1, "` + role + `": 1}}, {kind: ping, max: 100}]}
  - {id: ` + long + `, teams: 2, teamSize: 1}`
	for i := range 10 {
		rules += fmt.Sprintf("\n  - {id: mode%d, teams: 2, teamSize: 1}", i)
	}
	d := dashDeploy(t, redistest.Real(t), rules)
	var tickets []string
	for i, mode := range []string{"raid", "raid", long, long, "mode0", "mode1", "mode2", "mode3", "mode4"} {
		for _, wanted := range []string{"tank", role} {
			attributes := map[string]any{"roles": []string{wanted}, "ping": map[string]int{[]string{"north", region}[i%2]: 20}}
			tickets = append(tickets, d.queue(mode, fmt.Sprint(wanted, i), "", attributes))
		}
	}
	for _, id := range tickets {
		d.awaitGame(id)
	}
	d.call("DELETE", "tickets/"+d.queue(long, "impatient", "", nil), nil, nil)
	d.queue(long, "patient", "", nil)
	d.awaitHistory()
	proxy := httptest.NewServer(http.StripPrefix("/ops/foyer", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: d.gateway.Admin()})))
	t.Cleanup(proxy.Close)
	address := proxy.URL + "/ops/foyer/dashboard"

	t.Log("the key of a link leaves the address bar, and the charts have what came before the page")
	p := open(browser, t, address+"#key="+d.AdminKey())
	p.see("#waits tbody tr", long+"41")
	await[bool](p, `location.href === %s`, address+"/?realm=eu")
	await[bool](p, `document.querySelectorAll('#waits figure').length === 4 && document.querySelectorAll('#waits figure g:has(.dot)').length === 4 * 6`)
	p.see("#waits", "The charts have the 6 busiest modes.")
	p.see("#totals", "Tickets1waitingGames9")
	p.see("#totals", "Bno limit is set")
	p.see("#totals", " sto the history")
	p.dashLook("overview")
	p.press("select[name=by]", "Ro")
	p.see("#waits tbody tr", role+"2")
	p.press("select[name=period]", "Last 7")
	p.press("select[name=by]", "Re")
	p.see("#waits tbody tr", region+"2")
	p.see("#waits .legend", "north")
	p.dashLook("regions")

	t.Log("a pause, by keyboard, reaches the players")
	p.dashFollow("#modes", long)
	p.see("#waits", "No ticket was matched with a region")
	p.press("select[name=by]", "M")
	p.see("#queue .bar", "1,000: 1")
	p.press(".heading button", "\r")
	p.see("dialog[open]", "Pause in realm eu?"+long)
	p.do(chromedp.KeyEvent("\t\r"))
	p.see(".heading .badge", "paused")
	p.see(":focus", "Resume")
	p.dashLook("mode")
	cat := d.Connect("cat", d.gateway)
	if err := cat.JoinQueue(rig.Context(t), long); !errors.Is(err, protocol.Locked) {
		t.Errorf("the paused mode answers %v", err)
	}
	p.click("Resume " + long)
	p.see(".heading .badge", "matching")
	rig.Eventually(t, func() error { return cat.JoinQueue(rig.Context(t), long) })

	t.Log("the system's page counts an event that the backend is slow to take")
	d.Backend.SetDelay(time.Minute)
	d.call("POST", "matches/"+d.awaitGame(tickets[0]).ID+"/finish", struct{}{}, nil)
	p.dashFollow("nav", "System")
	p.see("#journal", "It has yet to take 1 event.")
	p.see("#journal", "sqlite:")
	p.see("#redis figure", "Memory")
	p.see("#matchers", "raid, "+long)
	p.dashLook("system")

	t.Log("the key and another realm outlast a reload")
	p.dashFollow("nav", "Overview")
	p.press("#realm", "u")
	p.see("#waits", "No ticket ended in this period.")
	p.do(chromedp.Reload())
	p.see("#totals", "Tickets0waitingGames0")
	p.see("#realm :checked", "us")
}

func TestDashboardSaysWhatIsWrongAndKeepsToItsKeysScopes(t *testing.T) {
	t.Parallel()
	const reader, desk, blind = "a-key-that-only-reads-of-32-bytes-or-more", "a-key-for-the-helpdesk-of-32-bytes-or-more", "a-key-that-cannot-read-of-32-bytes-or-more"
	browser := startBrowser(t)
	d := rig.Deploy(t, redistest.Embedded(t), `
modes: [{id: duel, teams: 2, teamSize: 1}, {id: 2v2, teams: 2, teamSize: 2}]
adminKeys:
  - {name: wall, key: `+reader+`, scopes: [read]}
  - {name: desk, key: `+desk+`, scopes: [read, support]}
  - {name: blind, key: `+blind+`, scopes: [support]}`)
	admin := "127.0.0.1:" + proc.StablePort()
	gateway := d.StartGateway("--admin-listen", admin)
	without2v2 := filepath.Join(t.TempDir(), "foyer.yaml")
	rig.Must(t, os.WriteFile(without2v2, []byte("modes: [{id: duel, teams: 2, teamSize: 1}]"), 0o600))
	d.StartMatcher("--config", without2v2)
	for i := range 11 { // one more than a page
		rig.Must(t, d.Connect(fmt.Sprint("host", i), gateway).CreateRoom(rig.Context(t), protocol.RoomCreate{Name: "Den"}))
	}

	t.Log("a wrong key shows nothing, and is not kept")
	p := open(browser, t, "http://"+admin+"/dashboard/", "status of 401", "status of 403", "net::ERR_")
	p.press("#key", "wrong €\r")
	p.see("#key-error", "does not accept that key")
	await[bool](p, `sessionStorage.length === 0 && !document.querySelector('nav')`)
	p.dashLook("sign-in")
	p.press("#key", blind+"\r")
	p.see("#key-error", "the key blind lacks the scope read")

	t.Log("a key that only reads is told why each button does nothing")
	p.press("#key", reader+"\r")
	p.see("#warnings", "Mode 2v2 has no leader")
	p.see("#warnings", "different configs")
	p.see("#waits", "Set history.url in the config")
	p.click("Pause duel")
	p.see("#notice", "The key wall cannot do this: it lacks the scope operate.")
	p.dashLook("no-history")
	p.dashFollow("nav", "Games")
	p.click("Next page of Rooms")
	await[bool](p, `document.querySelectorAll('#rooms tbody tr').length === 1`)
	p.fill("find", "host7\r")
	p.dashFollow("#by-id", "host7")
	p.click("Ban host7")
	p.see("#notice", "it lacks the scope support.")
	p.seeNo("dialog, main button:not([aria-disabled=true])")
	p.click("Sign out")
	p.see("h1", "Sign in")
	await[bool](p, `sessionStorage.length === 0`)

	t.Log("the page says when its gateway is gone, and finds it again")
	p.press("#key", desk+"\r")
	p.click("Ban host7")
	gateway.Kill()
	p.fill("reason", "kept\r")
	p.see("dialog[open] [role=alert]", "It may or may not have been done")
	await[bool](p, `document.querySelector('input[name=reason]').value === 'kept'`)
	p.click("Cancel")
	p.see("#trouble", "The gateway cannot be reached. These figures are from")
	p.dashLook("unreachable")
	d.StartGateway("--admin-listen", admin)
	p.see("#link", "Live")
}

func TestDashboardOfDevHasAHistory(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	gateway := rig.Run(t, "gateway", "--dev", "--listen", proc.AnyPort, "--admin-listen", proc.AnyPort)
	p := open(browser, t, gateway.AwaitOutput(`dashboard +(http://\S+)\n`)[1])
	p.see("#waits .dot", " at ")
	p.see("#totals", " sto the history")
	p.fill("find", "bot\r")
	p.see("#by-name", "connected")
}
