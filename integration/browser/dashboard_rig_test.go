package browser

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// dashID is markup, and needs escaping in a path and in a fragment.
	dashID = `<img src=x>/?#&a=+%`
	// dashName is as long as a name may be, with nowhere to break it.
	dashName = `<b>WWWWWWWWWWWWWWWWWWWWWWWW</b>"`
	dashText = `<script>x()</script> &amp; <a href=javascript:x()>click</a>`
)

// dashRealm is a deployment with one gateway, whose admin API a test calls as the game's backend.
type dashRealm struct {
	*rig.Deployment
	t       *testing.T
	gateway *rig.Program
}

func dashDeploy(t *testing.T, redisURL, rules string) dashRealm {
	d := rig.Deploy(t, redisURL, rules)
	return dashRealm{d, t, d.StartGateway("--matcher")}
}

// link returns the dashboard's address with the admin key, and any more of the fragment.
func (d dashRealm) link(fragment string) string {
	return "http://" + d.gateway.Admin() + "/dashboard/#key=" + d.AdminKey() + fragment
}

// try makes a request, and decodes its answer into a non-nil answer. The error of a refusal has its body.
func (d dashRealm) try(method, path string, body, answer any) error {
	request, err := http.NewRequestWithContext(rig.Context(d.t), method, "http://"+d.gateway.Admin()+"/v1/"+path, bytes.NewReader(asJSON(body)))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+d.AdminKey())
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	switch {
	case response.StatusCode >= 300:
		return fmt.Errorf("%s %s: %s", method, path, text)
	case err != nil || answer == nil:
		return err
	}
	return json.Unmarshal(text, answer)
}

// call is try for a request that must succeed.
func (d dashRealm) call(method, path string, body, answer any) {
	d.t.Helper()
	rig.Must(d.t, d.try(method, path, body, answer))
}

func (d dashRealm) player(id string) (status game.PlayerStatus) {
	d.t.Helper()
	d.call("GET", "players/"+url.PathEscape(id), nil, &status)
	return status
}

// queue makes a backend ticket for one player, and returns its id.
func (d dashRealm) queue(mode, id, name string, attributes map[string]any) string {
	d.t.Helper()
	var ticket game.TicketStatus
	player := map[string]any{"id": id, "data": protocol.PlayerData{Name: name}, "attributes": attributes}
	d.call("POST", "tickets", map[string]any{"mode": mode, "players": []any{player}}, &ticket)
	return ticket.ID
}

// awaitGame returns the game of a backend ticket once it is under way.
func (d dashRealm) awaitGame(ticketID string) game.Match {
	d.t.Helper()
	var ticket game.TicketStatus
	rig.Eventually(d.t, func() error {
		d.call("GET", "tickets/"+ticketID, nil, &ticket)
		if ticket.Stage != game.StagePlaying {
			return fmt.Errorf("the ticket is %s", ticket.Stage)
		}
		return nil
	})
	return *ticket.Match
}

// win finishes a game of two players.
func (d dashRealm) win(match game.Match, winner string, leavers ...string) {
	d.t.Helper()
	outcome := game.Outcome{Ranks: []int{0, 1}, Leavers: leavers}
	if match.Teams[1].Players[0].ID == winner {
		outcome.Ranks = []int{1, 0}
	}
	d.call("POST", "matches/"+match.ID+"/finish", outcome, nil)
}

// awaitHistory returns once the history has every event so far, which an export waits for.
func (d dashRealm) awaitHistory() {
	d.t.Helper()
	d.call("GET", "players/nobody/export", nil, nil)
}

// press sends keys to an element. A "\r" is the Enter key.
func (p *page) press(selector, keys string) {
	p.t.Helper()
	await[bool](p, `((e) => (e?.focus(), e === document.activeElement))(document.querySelector(%s))`, selector)
	p.do(chromedp.KeyEvent(keys))
}

// dashFollow follows, by keyboard, the link with this text in a part of the page.
func (p *page) dashFollow(within, text string) {
	p.t.Helper()
	await[bool](p, `((e) => (e?.focus(), e === document.activeElement))([...document.querySelectorAll(%s)].find((e) => e.textContent === %s))`, within+" a", text)
	p.do(chromedp.KeyEvent("\r"))
}

// dashConfirm presses the main button of the dialog, and waits for what the page then says.
func (p *page) dashConfirm(notice string) {
	p.t.Helper()
	p.press("dialog[open] .primary", "\r")
	p.see("#notice", notice)
}

// dashLook is look, and checks that no text has become markup, and that nothing juts out of its card.
func (p *page) dashLook(name string) {
	p.t.Helper()
	p.seeNo("main img, body b, body script, a[href^=javascript]")
	p.look("dashboard-" + name)
	await[bool](p, `[...document.querySelectorAll('.card')].every((e) => e.scrollWidth <= e.clientWidth)`)
}

// dashReceive returns the next value of a channel.
func dashReceive[T any](t *testing.T, values <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-values:
	case <-rig.Context(t).Done():
		t.Fatalf("no %T came", value)
	}
	return value
}
