package browser

import (
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/internal/web/texts"
)

// wording is all that a page shows or reads out.
const wording = `[document.title, document.body.innerText, ...[...document.querySelectorAll('*')].flatMap((e) =>
	['aria-label', 'title', 'placeholder', 'alt'].map((name) => e.getAttribute(name) ?? ''))].join('\n')`

func TestAStudiosOwnLookWordsAndGame(t *testing.T) {
	// Every text becomes its number in a language of no Latin letters, so any English that shows is not the studio's to set.
	translated := map[string]string{"name.m": "نمط"}
	numbers := map[string]string{}
	for i, key := range texts.Keys() {
		if !regexp.MustCompile(`\.one$`).MatchString(key) {
			numbers[key] = "نص " + string(asJSON(i))
			translated[key] = numbers[key]
		}
	}
	script := studioFile(t, "lobby.js", `
export const token = () => new URLSearchParams(location.search).get('session');
export const friends = () => [{ id: 'bob', name: 'بوب' }];
export async function play(game, { element, signal }) {
	element.id = 'own-game';
	element.dataset.seat = game.data.player;
	signal.addEventListener('abort', () => document.body.classList.add('ended'));
	await new Promise((resolve) => addEventListener('assets', resolve));
}`)
	s := newSite(t, `
presence: true
loadTimeout: 60s
playerQueries: [rating, leaderboard]
modes: [{id: m, teams: 1, teamSize: 1}]
screen:
  title: "نجوم </title>"
  logo: `+studioFile(t, "logo.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><rect width="90" height="30" fill="teal"/></svg>`)+`
  language: ar
  colors: {background: "#faf7f0", text: "#222", accent: "#006d77", onAccent: "#fff", highlight: "#2a9d8f", good: "#1b6e3c", bad: "#b3261e"}
  hide: [servers]
  script: `+script+`
  texts: `+string(asJSON(translated)))
	ann := open(s.browser, t, s.url+"?session="+s.Token("ann"))
	look := func(name string) {
		ann.look("studio-" + name)
		shown := regexp.MustCompile(`</title>|\b[A-Z2-9]{6}\b`).ReplaceAllString(await[string](ann, wording), "") // the title and codes
		if english := regexp.MustCompile(`[A-Za-z]+`).FindAllString(shown, -1); english != nil {
			t.Errorf("the %s shows %q", name, english)
		}
	}
	click := func(key string) { ann.click(numbers[key]) }
	ann.see("h1", numbers["door.welcome"])
	look("door")
	ann.fill("name", "آن\r")
	ann.see(".friends", numbers["friends.status.offline"])
	await[bool](ann, `document.title === 'نجوم </title>' && document.dir === 'rtl' && document.querySelector('.brand img').naturalWidth === 90
		&& getComputedStyle(document.querySelector('.primary')).backgroundColor === 'rgb(0, 109, 119)'
		&& getComputedStyle(document.documentElement).colorScheme === 'light'`)
	look("home")
	click("rooms.create")
	look("form")
	click("setup.create")
	ann.see("h2", numbers["room.players"])
	look("room")
	await[bool](ann, `![...document.querySelectorAll('button')].some((e) => e.textContent === %s)`, numbers["finder.title"])
	click("room.leave")

	t.Log("the script is given the game, and the lobby waits until it has loaded")
	click("modes.findIn")
	ann.see("dialog", numbers["check.found"])
	look("check")
	click("check.accept")
	ann.see("#own-game[data-seat=ann], h1", numbers["game.loading"])
	await[bool](ann, `!!document.querySelector('#own-game[data-seat=ann]') && dispatchEvent(new Event('assets'))`)
	ann.see("h1", numbers["game.playing"])
	look("game")
	s.finishLast("ann")
	ann.see("body.ended dialog", numbers["result.over"])
	look("result")
	click("result.continue")
	click("nav.career")
	ann.see(".ratings", "نمط")
	look("career")
}

func TestAGuestIsRememberedAndThePageIsSmallAndUnbranded(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	config := studioFile(t, "foyer.yaml", "lobbyScreen: true\nauth: {guests: true}\nmodes: [{id: solo, teams: 1, teamSize: 1, readyCheck: 0s}]")
	gateway := rig.Run(t, "gateway", "--config", config[1:len(config)-1], "--redis", redistest.Real(t), "--matcher", "--listen", proc.AnyPort, "--admin-listen", proc.AnyPort)
	url := "http://" + addressOf(gateway) + "/"
	first := open(browser, t, url)
	unbranded := func() {
		if found := regexp.MustCompile(`(?i)foyer|second player|pong|stand-in`).FindString(await[string](first, wording)); found != "" {
			t.Errorf("the page says %q", found)
		}
		first.seeNo(".arena")
	}
	first.see("h1", "Welcome to Lobby")
	unbranded()
	first.fill("name", "Ann\r")
	first.see(".mode", "On your own")
	first.look("one-mode")
	unbranded()
	loaded := await[int](first, `performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)`)
	t.Logf("the first load is %d bytes", loaded)
	if loaded < 20_000 || loaded > 150_000 {
		t.Errorf("the first load is %d bytes", loaded)
	}
	first.click("Find match: Solo")
	first.see("h1", "Game on")
	unbranded()

	t.Log("a new tab is the same guest, also through a link with other parameters, and the old one says so")
	second := open(browser, t, url+"?from=advert")
	second.see(".game", "AnnYou")
	first.see("[role=alert]", "another tab")
	second.do(chromedp.Navigate("about:blank"))
	first.click("Try again")
	first.see("h1", "Game on")

	t.Log("an address that can never work is not tried for ever")
	lost := open(browser, t, url+"?realm=nowhere", "WebSocket", "404")
	lost.see("[role=alert]", "no lobby at this address")
}
