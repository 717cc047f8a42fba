package browser

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestFriendsFormAPartyAndPlayAgain(t *testing.T) {
	annsName, bobsName := hostile("Ann"), hostile("Bob")
	script := studioFile(t, "lobby.js", `export const friends = () => `+string(asJSON([]map[string]string{
		{"id": "ann", "name": annsName}, {"id": "bob", "name": bobsName}, {"id": "cy", "name": "Cy"}, {"id": "__proto__", "name": "Proto"},
	})))
	s := newSite(t, `
presence: true
screen: {script: `+script+`}
playerQueries: [rating, games, leaderboard]
history: {url: "sqlite:`+t.TempDir()+`/history.db"}
modes:
  - {id: duel, teams: 2, teamSize: 1}
  - {id: 2v2, teams: 2, teamSize: 2, window: 1e6, maxWindow: 1e6, rating: {tiers: {Bronze: 0, Gold: 1001}}}`)

	t.Log("ann sees bob come online, and invites him")
	ann := s.visit("ann", annsName)
	ann.see(".friends [data-status=offline]", bobsName)
	bob := s.visit("bob", bobsName)
	ann.see(".friends [data-status=online]", bobsName)
	ann.click("Invite " + bobsName)
	bob.see(".invite", annsName)
	await[bool](bob, `document.title === 'New invite · Lobby'`)
	bob.look("invite")
	bob.click("Decline the invite from " + annsName)
	bob.seeNo(".invite")
	ann.click("Invite " + bobsName)
	bob.click("Accept the invite from " + annsName)
	ann.see(".party", bobsName)
	ann.see(".mode", "Not for a party of 2")
	bob.see("main", "leader starts the search")
	bob.fill("text", hostile("hi")+"\r")
	ann.see(".log", bobsName+hostile("hi"))
	s.admin(http.MethodPost, "/v1/announcements", map[string]string{"text": hostile("Servers restart at noon")})
	ann.see(".announcement", hostile("Servers restart at noon"))
	ann.look("party")
	ann.seeOnlyText()
	ann.click("Dismiss")
	ann.seeNo(".announcement")

	t.Log("the party wins a game, talks in it, and plays again")
	cy, dee := s.Connect("cy", s.gateway), s.Connect("dee", s.gateway)
	ann.click("Find match: 2v2")
	bob.see(".queue", "2v2")
	for _, next := range []string{"Play again", "Continue"} {
		for _, rival := range []*rig.Player{cy, dee} {
			rig.Must(t, rival.JoinQueue(t.Context(), "2v2"))
		}
		for _, rival := range []*rig.Player{cy, dee} {
			rig.Must(t, rival.Accept(t.Context(), rival.Await("a match", func(s client.State) bool { return s.Match != nil }).Match.ID))
		}
		ann.click("Accept")
		bob.click("Accept")
		ann.see(".friends [data-status=in-game]", "Cy")
		bob.fill("text", "go left\r")
		ann.see(".log", "Team"+bobsName+"go left")
		rig.Must(t, cy.GameChat(t.Context(), "good luck", protocol.ScopeGame))
		ann.see(".log", "Everyonecygood luck")
		ann.look("game-chat")
		s.finishLast("ann")
		ann.see("dialog", "Gold")
		bob.click("Continue")
		ann.click(next)
	}

	t.Log("her career and the leaderboard show it")
	ann.see(".standing", "Gold")
	ann.click("Career")
	ann.see(".ratings", "Rank 1 of 4")
	await[bool](ann, `document.querySelectorAll('.recent li').length === 2`)
	ann.see(".recent li", "With "+bobsName)
	ann.look("career")
	ann.click("Leaderboard")
	ann.see(".board", "Nobody here yet")
	ann.choose("mode", "2v2")
	ann.see("tr[aria-current]", "1"+annsName+"Gold")
	ann.see("tbody", "deeBronze")
	ann.look("leaderboard")
	ann.seeOnlyText()
	ann.choose("view", "friends")
	await[bool](ann, `document.querySelectorAll('tbody tr').length === 3`)
	ann.choose("view", "around")
	await[bool](ann, `document.querySelectorAll('tbody tr').length === 4`)
	s.admin(http.MethodPost, "/v1/leaderboards/2v2/seasons/1/close", struct{}{})
	ann.choose("view", "top")
	ann.see(".board", "Nobody here yet")
	ann.choose("season", "1")
	ann.see("tbody", bobsName)
	ann.click("Play")

	t.Log("the party goes into a room and out again, and changes its leader")
	ann.click("Create a room")
	ann.click("Create")
	bob.see(".members", annsName)
	ann.click("Invite Cy")
	if invite := cy.Await("an invite", func(s client.State) bool { return len(s.Invites.All()) > 0 }).Invites.All()[0]; invite.Target != protocol.TargetRoom {
		t.Errorf("from a room, the invite is to %s", invite.Target)
	}
	ann.click("Take the party out of the room")
	bob.seeNo(".members")
	ann.seeNo(".members")
	ann.click("Manage " + bobsName)
	ann.click("Make leader")
	bob.click("Manage " + annsName)
	bob.click("Kick")
	ann.see(".toasts", "removed you from the party")

	t.Log("a code and a link lead into a party too")
	ann.fill("party", "ZZZZZZ\r")
	ann.see(".toasts .bad", "no party with that code")
	ann.click("Create a party")
	bob.click("Leave party")
	bob.seeNo(".party .code")
	bob.do(chromedp.Evaluate[chromedp.Void](`location.hash = 'party=` + ann.see(".party output", "") + `'`))
	ann.see(".party", bobsName)

	t.Log("a mute and a ban give the studio's reason")
	s.admin(http.MethodPut, "/v1/players/bob/mute", map[string]string{"reason": hostile("Spam")})
	bob.fill("text", "buy gold\r")
	bob.see(".toasts .bad", "You are muted. "+hostile("Spam"))
	s.admin(http.MethodPut, "/v1/players/bob/ban", map[string]string{"reason": hostile("Cheating")})
	bob.see("[role=alert]", "You are banned. "+hostile("Cheating"))
	bob.seeOnlyText()
}
