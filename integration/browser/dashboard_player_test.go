package browser

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/testkit/sqltest"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestDashboardTellsAPlayersStoryAndPutsItRight(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	history := sqltest.SQLite(t)
	d := dashDeploy(t, redistest.Embedded(t), `
history: {url: "`+history+`"}
readyCheck: 0s
leaverLock: 1h
keepResults: 1s
modes: [{id: duel, teams: 2, teamSize: 1, window: 500, rating: {algorithm: elo}}, {id: solo, teams: 4, teamSize: 1}]`)
	duel := func() string {
		d.queue("duel", "constructor", markupName, nil)
		return d.queue("duel", dashID, dashName, nil)
	}
	won := d.awaitGame(duel())
	d.win(won, dashID)
	left := d.awaitGame(duel())
	d.win(left, "constructor", dashID)
	d.awaitHistory()
	// This gap leaves their games further back than one page of a search looks.
	_, err := sqltest.Open(t, history).Exec("UPDATE history SET next_seq = next_seq + 100000")
	rig.Must(t, err)
	d.call("PUT", "players/"+url.PathEscape(dashID)+"/ratings/solo", game.Rating{Rating: 1234}, nil)
	d.awaitHistory()

	t.Log("a player who is offline is found by a part of their name")
	p := open(browser, t, d.link(""), "status of 404")
	p.fill("find", "<B>www\r")
	p.see("#by-name", "or has finished a recent game")
	p.click("Search older games")
	p.see("#by-name", dashName+dashID+"played")
	p.see("#by-id", "Nothing is known")
	p.dashLook("search")
	p.dashFollow("#by-name", dashName)
	p.see("h1:focus", dashName)
	p.see("#why", "they are locked out until")
	p.see("#sanctions", "Locked out of the queue until")
	p.see("#played tbody tr:first-child", "Left early")
	p.see("#played tbody tr:last-child", "Won1,000 → 1,0")
	p.see("#rating-chart .dot", "solo: 1,234")
	p.press("select[name=pool]", "d")
	await[bool](p, `document.querySelectorAll('#rating-chart .dot').length === 3`)
	p.dashLook("player")
	p.click("Next page of All events")
	p.see("#events", "Page 2")
	p.see("#events tbody tr:last-child", "Queued for duel")

	t.Log("the lock is cleared, and the game that they left is reverted")
	p.click("Clear lock " + dashName)
	p.see("#why", "They are not in a queue.")
	p.click("Revert match " + left.ID[:8])
	p.see("dialog[open]", "This cannot be undone.")
	p.dashConfirm("The match is reverted.")
	if got := d.player(dashID); got.LockedUntil != 0 || got.Ratings["duel"].Games != 1 || got.Ratings["duel"].Rating <= 1000 {
		t.Errorf("the player is %+v", got)
	}
	p.see("#played tbody tr:first-child", "reverted")
	p.see("#sanctions", "The lock was clearedby admin")
	await[bool](p, `document.querySelectorAll('#rating-chart .dot').length === 4`)

	t.Log("a match that only the history still has is found by its id, and reverted")
	rig.Eventually(t, func() error {
		if err := d.try("GET", "matches/"+won.ID, nil, nil); err == nil {
			return errors.New("the result is still in Redis")
		}
		return nil
	})
	p.fill("find", won.ID+"\r")
	p.dashFollow("#by-id", won.ID[:8])
	p.see("#match tbody tr", markupName)
	p.dashLook("match")
	p.click("Revert match " + won.ID[:8])
	p.dashConfirm("The match is reverted.")
	if got := d.player(dashID).Ratings["duel"]; got.Rating != 1000 {
		t.Errorf("the rating is %+v", got)
	}

	t.Log("a running game is voided, but not by Escape")
	running := d.awaitGame(duel())
	p.dashFollow("nav", "Games")
	p.dashFollow("#games", running.ID[:8])
	void := "Void match " + running.ID[:8]
	p.click(void)
	p.see("dialog[open] :focus", "Cancel")
	p.do(chromedp.KeyEvent("\x1b"))
	p.seeNo("dialog")
	await[bool](p, `document.activeElement.ariaLabel === %s`, void)
	if got := d.player(dashID); got.MatchID != running.ID {
		t.Errorf("after Escape, the player is %+v", got)
	}
	p.do(chromedp.KeyEvent("\r"))
	p.dashConfirm("The match is voided.")
	if got := d.player(dashID); got.MatchID != "" || got.Ratings["duel"].Rating != 1000 {
		t.Errorf("the player is %+v", got)
	}
	p.see("#match", "Voided")

	t.Log("the reasons of sanctions stay text in the history's lists, and in that of the muted")
	d.call("POST", "players/"+url.PathEscape(dashID)+"/kick", map[string]string{"reason": markupName}, nil)
	d.call("PUT", "players/"+url.PathEscape(dashID)+"/mute", map[string]string{"reason": dashText}, nil)
	p.dashFollow("nav", "Players")
	p.see("#muted", dashID+dashText)
	p.dashFollow("#muted", dashID)
	for _, list := range []string{"#sanctions", "#events"} {
		p.see(list, dashText)
		p.see(list, markupName)
	}
	p.dashLook("sanctions")
}

func TestDashboardModeratesAPlayer(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	d := dashDeploy(t, redistest.Embedded(t), "modes: [{id: 2v2, teams: 2, teamSize: 2}]")
	heard, token := make(chan string, 8), d.Token(dashID)
	pest, err := client.New(client.Options{
		URL: "ws://" + d.gateway.Listen() + "/v1/ws", Name: dashName, Token: func(context.Context) (string, error) { return token, nil },
		On: client.Handlers{Announcement: func(a protocol.Announcement) { heard <- a.Text }},
	})
	rig.Must(t, err)
	ended := make(chan error, 1)
	go func() { ended <- pest.Run(t.Context()) }()
	rig.Must(t, pest.CreateRoom(rig.Context(t), protocol.RoomCreate{Name: markupName}))
	rig.Must(t, pest.SetReady(rig.Context(t), true))
	rig.Must(t, pest.JoinQueue(rig.Context(t), "2v2"))
	d.queue("2v2", "bob", "Bob", nil)

	t.Log("without a history, a connected player is still found, with where they are and why they wait")
	p := open(browser, t, d.link("&view=games"))
	p.see("#rooms", markupName)
	p.dashLook("games")
	p.fill("find", "www\r")
	p.dashFollow("#by-name", dashName)
	p.see("#where", markupName)
	p.see("#why", "It needs 3 more players, and the rules leave 1 of those who wait.")
	p.see("main", "games, locks and past ratings come from the history, and this realm has none")
	p.dashLook("waiting")

	t.Log("they get a message, and an announcement")
	for _, label := range []string{"Message " + dashName, "Announce"} {
		p.click(label)
		p.press("dialog textarea", dashText+label)
		p.dashConfirm(" is sent.")
		if got := dashReceive(t, heard); got != dashText+label {
			t.Errorf("they got %q", got)
		}
		p.seeNo("dialog")
	}

	t.Log("a mute lasts a day unless another time is chosen, and the same button lifts it")
	p.click("Mute " + dashName)
	p.fill("reason", dashText+"\r")
	p.see("#where", dashText)
	if mute := d.player(dashID).Mute; mute.Reason != dashText || time.Until(time.UnixMilli(mute.Until)).Round(time.Hour) != 24*time.Hour {
		t.Errorf("the mute is %+v", mute)
	}
	p.see(":focus", "Unmute")
	p.do(chromedp.KeyEvent("\r"))
	p.see("#notice", "can chat again")
	p.seeNo(".heading .warn") // the buttons move when the badge goes
	rig.Must(t, pest.Chat(rig.Context(t), "thanks"))

	t.Log("they are kicked, and then banned for good")
	p.click("Kick " + dashName)
	p.fill("reason", strings.Repeat("я", 62))
	await[bool](p, `document.querySelector('input[name=reason]').validationMessage.includes('124 bytes')`)
	p.click("Cancel")
	p.click("Kick " + dashName)
	p.fill("reason", markupName+"\r")
	if err := dashReceive(t, ended); err == nil || !strings.Contains(err.Error(), markupName) {
		t.Errorf("their client ended with %v", err)
	}
	p.see(".heading", "offline")
	p.click("Ban " + dashName)
	p.fill("reason", dashText+"\tF")
	p.dashLook("ban")
	p.dashConfirm("The player is banned.")
	p.see("#why", "they are banned")
	if ban := d.player(dashID).Ban; ban.Reason != dashText || ban.Until != 0 {
		t.Errorf("the ban is %+v", ban)
	}

	t.Log("the list of bans lifts it")
	p.dashFollow("nav", "Players")
	p.see("#banned", dashID+dashText+"for good")
	p.dashLook("players")
	p.click("Lift ban " + dashID)
	p.dashConfirm("The ban is lifted.")
	p.see("#banned", "Nobody is banned.")
	p.see(":focus", "Players")
}
