package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/pkg/game"
)

// lastAttributes returns what the start hook was last told of a player.
func (s *site) lastAttributes(id string) game.Attributes {
	started := s.Backend.Started()
	for _, team := range started[len(started)-1].Teams {
		for _, player := range team.Players {
			if player.ID == id {
				return player.Attributes
			}
		}
	}
	return nil
}

func TestEveryKindOfAttributeIsAskedForAndReachesTheGame(t *testing.T) {
	near := httptest.NewServer(http.NotFoundHandler()) // any answer counts
	t.Cleanup(near.Close)
	down := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(down.Close)
	s := newSite(t, `
screen:
  pings: {eu: "`+near.URL+`/ping", asia: "`+down.URL+`"}
  texts: {name.eu: Europe}
attributes:
  ping: {type: table, setBy: client}
  role: {type: list, setBy: client}
  side: {type: list, setBy: client}
  hero: {type: text, setBy: client, values: [ash, oak]}
  clan: {type: text, setBy: client}
  gear: {type: number, setBy: client, min: 1, max: 9}
  maps: {type: list, setBy: client}
  skills: {type: table, setBy: client}
  votes: {type: table, setBy: client, values: [day, night]}
  level: {type: number, default: 1}
modes:
  - id: hunt
    sides:
      - {name: monster, size: 1}
      - {name: hunters, size: 1, rules: [{kind: roles, attribute: role, quota: {medic: 1}}]}
    hideOpponents: true
    rules:
      - {kind: side}
      - {kind: ping, max: 5000}
      - {kind: different, attribute: hero}
      - {kind: same, attribute: clan, optional: true}
      - {kind: distance, attribute: gear, max: 9}
      - {kind: distance, attribute: level, max: 9}
      - {kind: overlap, attribute: maps}
      - {kind: expr, per: player, optional: true, expr: "len(player.skills) + len(player.votes) > 0"}
  - {id: raid, teams: 1, teamSize: 3, allowNoFill: true, rules: [{kind: roles, attribute: role, quota: {medic: 1, tank: 1, scout: 1}}]}
  - {id: lan, teams: 2, teamSize: 1, rules: [{kind: ping, max: 0}]}
  - {id: veterans, teams: 2, teamSize: 1, rules: [{kind: expr, per: player, expr: "player.level > 5"}]}`)
	unreachable := []string{"ERR_EMPTY_RESPONSE", "404"}
	ann, bob := s.visit("ann", "Ann", unreachable...), s.visit("bob", "Bob", unreachable...)
	ann.look("four-modes")

	ann.click("Find match: Hunt")
	ann.see("dialog", "Europe: ")
	ann.see("dialog", "Asia: no answer")
	ann.click("Find match")
	await[bool](ann, `document.activeElement.name === 'my-hero'`) // the browser asks for what is required
	ann.choose("my-hero", "ash")
	ann.click("Hunters")
	ann.click("Medic")
	ann.fill("my-clan", hostile("Clan"))
	ann.fill("my-maps", "bay, mine")
	ann.fill("my-skills", "long bow 2, axe 1.5")
	ann.fill(`"my-votes.night"`, "3")
	ann.look("choices")
	ann.fill("my-gear", "4\r")
	ann.see(".queue", "Hunt")
	bob.click("Find match: Hunt")
	bob.choose("my-hero", "oak")
	bob.fill("my-gear", "5\r")
	ann.see("dialog", "Hunt · Europe")
	ann.see("dialog .mine", "Your team · HuntersAAnnMedic")
	ann.see("dialog", "Opponent")
	ann.click("Accept")
	bob.click("Accept")
	ann.see(".game", hostile("Clan"))
	ann.seeOnlyText()
	got := s.lastAttributes("ann")
	pings, _ := got["ping"].(map[string]any)
	want := game.Attributes{
		"ping": map[string]any{"eu": pings["eu"]}, "role": []any{"medic"}, "side": []any{"hunters"}, "hero": "ash", "clan": hostile("Clan"), "gear": 4.0,
		"maps": []any{"bay", "mine"}, "skills": map[string]any{"long bow": 2.0, "axe": 1.5}, "votes": map[string]any{"night": 3.0}, "level": 1.0,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the game is told %v, want %v", got, want)
	}
	s.finishLast("ann")
	ann.click("Continue")
	bob.click("Continue")

	t.Log("a refusal is in a player's words")
	ann.click("Find match: Lan")
	ann.click("Find match")
	ann.see("dialog .bad", "Your connection is too slow")
	ann.click("Cancel")
	ann.click("Find match: Veterans")
	ann.see(".toasts .bad", "do not suit this mode")

	t.Log("a member of a party makes their own choices, and the leader refuses strangers")
	ann.click("Create a party")
	bob.fill("party", ann.see(".party output", "")+"\r")
	bob.click("Your choices: Raid")
	bob.click("Tank")
	bob.click("Scout")
	bob.look("roles")
	bob.click("Save")
	bob.seeNo("dialog")
	ann.click("Find match: Raid")
	ann.see("[aria-pressed=true]", "Medic")
	ann.click("No strangers on my team")
	ann.click("Find match")
	bob.see("dialog", "BobTank")
	ann.click("Accept")
	bob.click("Accept")
	bob.see("h1", "Game on")
	if roles := s.lastAttributes("bob")["role"]; !reflect.DeepEqual(roles, []any{"tank", "scout"}) {
		t.Errorf("bob's roles are %v", roles)
	}
}

func TestTwelveModesWithLongNamesAreSearchedTogetherByKeyboard(t *testing.T) {
	rules := "screen: {title: The Extraordinarily Long Name of a Game About Names}\nplayerQueries: [rating]\nmodes:\n"
	names := []string{"Duel", "Capture the flag, tournament rules", "Weltmeisterschaftsqualifikationsrunde", hostile("Mode")}
	for i := range 12 {
		rules += fmt.Sprintf("  - {id: m%d, name: %q, teams: %d, teamSize: %d}\n", i, fmt.Sprint(names[i%4], " ", i), 2+i/8*8, 1+i/4*2)
	}
	s := newSite(t, rules)
	ann := s.visit("ann", strings.Repeat("W", 32))
	ann.look("twelve-modes")
	ann.seeOnlyText()
	press := func(label, key string) {
		ann.tabTo(label)
		ann.do(chromedp.KeyEvent(key))
	}

	t.Log("a dialog gives the focus back")
	press("Your profile: "+strings.Repeat("W", 32), kb.Enter)
	ann.see("dialog", "Your name")
	ann.do(chromedp.KeyEvent(kb.Escape))
	await[bool](ann, `document.activeElement.className === 'me'`)

	press("Select Duel 0 to search several modes at once", " ")
	press("Select "+names[1]+" 1 to search several modes at once", " ")
	press("Search 2 modes at once", kb.Enter)
	ann.see(".queue", "Duel 0 and "+names[1]+" 1")
	await[bool](ann, `document.activeElement.tagName === 'H1' && document.title.startsWith('Finding a match')`)
	ann.look("queue")

	t.Log("a match shows in the tab's title, and its countdown is announced")
	bob := s.Connect("bob", s.gateway)
	rig.Must(t, bob.JoinQueue(t.Context(), "m1"))
	ann.see("dialog [aria-live=assertive]", " seconds left to accept")
	await[bool](ann, `document.title.startsWith('● Match found · The Extra')`)
	ann.look("check")
	ann.do(chromedp.KeyEvent(kb.Enter))
	ann.see("dialog [role=status]", "1 of 2 accepted")
	rig.Must(t, bob.Decline(t.Context(), bob.State().Match.ID))
	ann.see(".toasts", "The match was declined")
	press("Leave queue", kb.Enter)
	ann.see(".mode", "Duel 0")
}
