package config

import (
	"strings"
	"testing"
)

func TestAWrongSettingOfTheScreenIsNamedWithItsLine(t *testing.T) {
	const pings = "\nattributes: {ping: {type: table, setBy: client, values: [eu]}}\nmodes: [{id: m, rules: [{kind: ping, max: 99}]}]"
	for setting, want := range map[string]string{
		"colors:\n    accent: #ffb648":             "3: screen.colors.accent must be a colour in quotes",
		`colors: {accent: "red; color: blue"}`:     "2: screen.colors.accent must be a colour",
		`colors: {acent: "#fff"}`:                  "2: screen.colors.acent is not one of",
		"language: pt_BR":                          "2: screen.language must be a language tag",
		"language: German":                         "2: screen.language must be a language tag",
		"hide: [chat]":                             "2: screen.hide[0] must be one of",
		"logo: ftp://game.example/a.png":           "2: screen.logo must be an http or https URL",
		"pings: {eu: eu.game.example}":             "2: screen.pings.eu must be an http or https URL",
		`pings: {us: "https://a.example"}` + pings: "2: screen.pings.us is not among attributes.ping.values",
		`origins: ["*"]`:                           "2: screen.origins[0] must name a site",
		"texts: {queue.leaf: Raus}":                `did you mean "queue.leave"`,
		"texts: {queue.leave.few: Raus}":           "is not a text of the screen",
		`texts: {door.welcome: "Hallo {titel}"}`:   "cannot have {titel}; its placeholders are: {title}",
		`texts: {door.enter: ""}`:                  "must not be empty",
	} {
		if _, err := (File{}).Parse([]byte("screen:\n  " + setting)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}

func TestTheScreenWarnsOfAPingRuleWithNothingToMeasure(t *testing.T) {
	const rules = "lobbyScreen: true\nattributes: {ping: {type: table, setBy: client}}\nmodes: [{id: m, rules: [{kind: ping, max: 99}]}]\n"
	for more, want := range map[string]int{"": 1, `screen: {pings: {eu: "https://a.example"}}`: 0} {
		cfg, err := File{}.Parse([]byte(rules + more))
		if got := cfg.screenWarnings(); err != nil || len(got) != want {
			t.Errorf("with %q: got %v, %v", more, got, err)
		}
	}
}

func TestAScreenThatIsNotServedGetsAWarning(t *testing.T) {
	for text, want := range map[string]int{"presence: true": 0, "screen: {title: Pilots}": 1, "lobbyScreen: true\nscreen: {title: Pilots}": 0} {
		cfg, err := File{}.Parse([]byte(text))
		if got := cfg.screenWarnings(); err != nil || len(got) != want {
			t.Errorf("with %q: got %v, %v", text, got, err)
		}
	}
}
