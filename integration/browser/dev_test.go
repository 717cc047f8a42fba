package browser

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/proc"
)

func TestANewcomerToursDev(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	gateway := rig.Run(t, "gateway", "--dev", "--listen", proc.AnyPort, "--admin-listen", proc.AnyPort)
	url := gateway.AwaitOutput(`play at +(http://\S+)\n`)[1]
	ann := open(browser, t, url)
	ann.see("h1", "Welcome")
	ann.look("door")
	ann.do(chromedp.KeyEvent("Ann\r")) // the field has the focus
	await[bool](ann, `document.querySelectorAll('.rooms li').length === 4`)
	ann.look("home")

	t.Log("a match with bots, accepted by keyboard, changes her rating")
	ann.click("Find match: 2v2")
	ann.see("dialog", "3 of 4 accepted")
	ann.do(chromedp.KeyEvent("\r"))
	ann.see(".game", "Average")
	ann.look("game")
	ann.see("dialog", "1000 → ")
	ann.click("Continue")

	t.Log("a friend accepts her invite, and they hunt together")
	ann.click("Invite MicaBot")
	ann.see(".party", "MicaBot")
	ann.click("Find match: Hunt")
	ann.click("Medic")
	ann.click("Find match")
	ann.see("dialog .mine", "AnnMedic")
	ann.click("Accept")
	ann.click("Continue")
	ann.click("Leave party")
	ann.click("Leaderboard")
	ann.see("tbody", "NovaBot")
	ann.look("dev-leaderboard")
	ann.click("Play")

	t.Log("a bot's room greets her")
	ann.click("Find a room")
	ann.see("h1", "Rookies welcome")
	ann.see(".log", "Welcome, Ann!")
	ann.fill("text", "Hello, all\r")
	ann.see(".log", "Hello, all")
	ann.look("room")
	ann.click("Leave room")

	t.Log("a second tab is a second player, who is seen to drop")
	ann.click("Create a room")
	ann.fill("name", "Den\r")
	ann.click("Settings")
	ann.fill("map", "Harbor\r")
	bob := open(browser, t, url)
	bob.fill("name", "Bob\r")
	bob.click("Join Den")
	bob.see(".eyebrow", "Harbor")
	bob.do(chromedp.Navigate("about:blank"))
	ann.see(".members .away", "Reconnecting")
	ann.look("away")
	ann.click("Manage Bob")
	ann.click("Kick")
	ann.seeNo(".away")

	t.Log("a search relaxes until it has servers to pick from")
	ann.click("Find a server")
	ann.click("Let me pick among those found")
	ann.look("criteria")
	ann.fill("regions", "asia\r")
	ann.see(".passes", "Pass 3Community servers too1 found")
	ann.look("finder")
	ann.click("Pick Tokyo After Dark")
	ann.click("Play on this server")
	ann.see(".game", "Tokyo After Dark")
	ann.click("Finish game")

	t.Log("a room queues together")
	ann.click("Ready up")
	ann.click("Queue together")
	ann.click("Duel")
	ann.click("Accept")
	ann.click("Play again")
	ann.see(".members .good", "Ready")
	ann.click("Leave room")

	t.Log("a decline locks her out")
	ann.click("Find match: Duel")
	ann.click("Decline")
	ann.see(".lockout", "queue again in 0:0")
	ann.look("lockout")
}
