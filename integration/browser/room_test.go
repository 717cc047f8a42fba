package browser

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

// teamOf is the selector of a room's team.
func teamOf(number string) string { return `[aria-label="Team ` + number + `"]` }

func TestACustomGameWithTeamsAPasswordAndASpectator(t *testing.T) {
	s := newSite(t, "modes: [{id: duel, name: Sword fight, teams: 2, teamSize: 1}]")
	roomName, bobsName := hostile("Den"), hostile("Bob")
	ann, bob := s.visit("ann", "Ann"), s.visit("bob", bobsName)
	ann.click("Create a room")
	ann.fill("name", roomName)
	ann.choose("mode", "duel")
	ann.choose("teams", "1,3")
	ann.fill("map", hostile("Map"))
	ann.look("create")
	ann.fill("password", "sesame\r")
	code := ann.see(".code output", "")

	t.Log("the list and the code both ask for the password")
	bob.see(".rooms li", "Sword fight · 1 of 4 playersPassword")
	bob.click("Join " + roomName)
	bob.fill("password", "guess\r")
	bob.see("dialog .bad", "That password does not let you in")
	bob.look("password")
	bob.click("Cancel")
	bob.fill("code", code)
	bob.click("Watch by code")
	bob.fill("password", "sesame\r")
	ann.see(".watchers", bobsName)
	ann.see("h2", "Players 1/4")

	t.Log("players pick their seats, and the host moves them")
	bob.click("Join team 2")
	ann.see(teamOf("2"), bobsName)
	ann.see(teamOf("2"), "2 free seats")
	ann.click("Manage " + bobsName)
	ann.look("manage")
	ann.click("Swap with Ann")
	bob.see(teamOf("1"), bobsName)
	bob.click("Join team 2")
	ann.see(teamOf("1"), "1 free seat")
	ann.click("Balance teams")
	await[bool](ann, `document.querySelectorAll(%s).length === 1`, teamOf("1")+" .avatar")
	ann.click("Spectate")
	ann.click("Manage " + bobsName)
	ann.click("Move to the spectators")
	ann.see("h2", "Players 0/4")
	ann.click("Manage " + bobsName)
	ann.click("Move to team 1")
	bob.see(teamOf("1"), bobsName)
	ann.look("custom")
	ann.seeOnlyText()

	t.Log("the new host removes the password, and plays while ann watches")
	ann.click("Manage " + bobsName)
	ann.click("Make host")
	bob.click("Settings")
	bob.click("Remove the password")
	bob.look("settings")
	bob.click("Save")
	ann.see(".eyebrow", "Public · Sword fight · "+hostile("Map"))
	bob.click("Ready up")
	bob.click("Start game")
	ann.see(".game", "You are spectating")
	ann.seeOnlyText()
	bob.click("Finish game")
	ann.click("Join team 2")

	t.Log("a kick is for good")
	bob.click("Manage Ann")
	bob.click("Kick")
	ann.see(".toasts", "The host removed you")
	ann.click("Join " + roomName)
	ann.see(".toasts .bad", "You cannot join this room")
}

func TestFiltersQuickJoinAndARename(t *testing.T) {
	s := newSite(t, `
attributes: {motto: {type: text, setBy: client, shown: true}}
modes: [{id: duel, teams: 2, teamSize: 1}, {id: coop, teams: 1, teamSize: 3, coop: true}, {id: empty}]`)
	host := func(id string, room protocol.RoomCreate) *rig.Player {
		p := s.Connect(id, s.gateway)
		rig.Must(t, p.CreateRoom(t.Context(), room))
		return p
	}
	host("bob", protocol.RoomCreate{Name: "Duel club", Mode: "duel"})
	host("cy", protocol.RoomCreate{Name: "Secret raid", Mode: "coop", Password: "sesame"})
	dee := host("dee", protocol.RoomCreate{Name: "Open raid", Mode: "coop"})
	ann := s.visit("ann", "Ann")
	listed := func(count int) { await[bool](ann, `document.querySelectorAll('.rooms li').length === %s`, count) }
	listed(3)
	ann.fill("search", "CLUB")
	listed(1)
	ann.fill("search", "\b")
	ann.choose("filter", "coop")
	listed(2)

	t.Log("quick join passes over the room with a password")
	ann.click("Quick join")
	ann.see("h1", "Open raid")
	ann.click("Join team 2")
	ann.click("Your profile: Ann")
	ann.fill("my-motto", hostile("GG"))
	ann.look("profile")
	ann.fill("name", hostile("Annie")+"\r")
	dee.Await("ann's new name, motto and team", func(s client.State) bool {
		last := s.Room.Members[len(s.Room.Members)-1]
		return last.Data.Name == hostile("Annie") && last.Team == 1 && last.Attributes != nil
	})
	ann.do(chromedp.Reload())
	ann.see(".me", hostile("Annie"))
	ann.see(".members", hostile("GG"))
	ann.seeOnlyText()
	ann.click("Leave room")

	t.Log("with no room that fits, it opens one")
	ann.choose("filter", "empty")
	ann.see(".empty", "No room fits")
	ann.click("Quick join")
	ann.see(".eyebrow", "Empty")

	t.Log("the host of a co-op game asks for strangers, and then leaves")
	ann.click("Settings")
	ann.choose("mode", "coop")
	ann.click("Save")
	ann.click("Ready up")
	ann.click("Start game")
	ann.click("Find more players")
	ann.click("Stop looking for 2 players")
	ann.click("Leave game")
	ann.click("Stay")
	ann.click("Leave game")
	ann.see("dialog", "cannot come back")
	ann.click("Leave game")
	ann.seeNo(".game")
}
