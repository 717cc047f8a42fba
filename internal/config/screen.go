package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/foyer/foyer/internal/web/texts"
	"github.com/foyer/foyer/pkg/game"
)

// Screen gives the lobby screen a studio's look and words. All of it is public.
type Screen struct {
	// Title is the game's name, in the header and the tab.
	Title string `yaml:"title"`
	// Logo is an image for the header and the tab: an http or https URL, or the path of a file.
	Logo string `yaml:"logo"`
	// Language is that of the texts, as a tag such as de or pt-BR. It sets how numbers, plurals and
	// times are written, and the direction of the page.
	Language string `yaml:"language"`
	// Colors replace the default ones, by the names background, text, accent, onAccent, highlight, good and bad.
	Colors map[string]Color `yaml:"colors"`
	// Texts replace the screen's own, by key.
	Texts map[string]string `yaml:"texts"`
	// Hide names the parts that the game has no use for.
	Hide []string `yaml:"hide"`
	// Pings has an http or https URL in each region, by the region's name. The screen times requests to them for ping rules.
	Pings map[string]string `yaml:"pings"`
	// Script is a JavaScript module that supplies the player's token and friends, and starts the game: an
	// http or https URL, or the path of a file.
	Script string `yaml:"script"`
	// Origins are the other sites that the script may call and load from.
	Origins []Origin `yaml:"origins"`
}

var (
	screenColors = []string{"background", "text", "accent", "onAccent", "highlight", "good", "bad"}
	screenParts  = []string{"parties", "rooms", "servers"}

	hexColor = regexp.MustCompile(`^#([0-9a-f]{3}){1,2}$`)
)

// maxPings bounds the requests that a page makes to measure its pings.
const maxPings = 32

// Color is written as in CSS: "#rgb" or "#rrggbb".
type Color string

// UnmarshalYAML also notices a colour that YAML took for a comment.
func (c *Color) UnmarshalYAML(unmarshal func(any) error) error {
	var written any
	err := unmarshal(&written)
	text, _ := written.(string)
	*c = Color(strings.ToLower(strings.TrimSpace(text)))
	if err == nil && !hexColor.MatchString(string(*c)) {
		return errors.New(`must be a colour in quotes, such as "#ffb648"; without them, # begins a comment`)
	}
	return err
}

// OriginOf returns the origin of an http or https URL, or "" for any other text.
func OriginOf(address string) Origin {
	var origin Origin
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.User != nil ||
		origin.UnmarshalText([]byte(parsed.Scheme+"://"+parsed.Host)) != nil {
		return ""
	}
	return origin
}

func (s *Screen) validate() error {
	_, err := language.Parse(s.Language)
	errs := []error{
		require(err == nil && !strings.Contains(s.Language, "_"), "screen.language", "must be a language tag such as en, de or pt-BR, not %.40q", s.Language),
		validateAsset("screen.logo", s.Logo),
		validateAsset("screen.script", s.Script),
		require(len(s.Pings) <= maxPings, "screen.pings", "must have at most %d regions", maxPings),
	}
	for _, name := range slices.Sorted(maps.Keys(s.Colors)) {
		errs = append(errs, require(slices.Contains(screenColors, name), "screen.colors."+name, "is not one of %s", joined(screenColors)))
	}
	for i, part := range s.Hide {
		errs = append(errs, require(slices.Contains(screenParts, part), fmt.Sprintf("screen.hide[%d]", i), "must be one of %s, not %.40q", joined(screenParts), part))
	}
	for _, region := range slices.Sorted(maps.Keys(s.Pings)) {
		errs = append(errs, require(OriginOf(s.Pings[region]) != "", "screen.pings."+region, "must be an http or https URL without a user, such as https://eu.game.example/ping"))
	}
	for i, origin := range s.Origins {
		errs = append(errs, require(originParts.MatchString(string(origin)), fmt.Sprintf("screen.origins[%d]", i), "must name a site, such as https://api.game.example"))
	}
	for _, key := range slices.Sorted(maps.Keys(s.Texts)) {
		errs = append(errs, validateText(key, s.Texts[key]))
	}
	return cmp.Or(errs...)
}

// validateAsset leaves a file for the gateway to read, since other programs load the config elsewhere.
func validateAsset(path, address string) error {
	return require(OriginOf(address) != "" || !strings.Contains(address, "://"), path, "must be an http or https URL without a user, or the path of a file")
}

func validateText(key, text string) error {
	path := "screen.texts." + key
	allowed, known := texts.Allowed(key)
	if !known {
		return require(false, path, "is not a text of the screen; did you mean %q?", nearest(key, texts.Keys()))
	}
	for _, used := range texts.Placeholders(text) {
		if !slices.Contains(allowed, used) {
			return require(false, path, "cannot have %.40s; its placeholders are: %s", used, cmp.Or(strings.Join(allowed, ", "), "none"))
		}
	}
	return require(strings.TrimSpace(text) != "", path, "must not be empty")
}

// validatePings refuses a region that the attribute of a ping rule would refuse from every player.
func (c *Config) validatePings() error {
	for _, name := range c.pingAttributes() {
		for _, region := range slices.Sorted(maps.Keys(c.Screen.Pings)) {
			if values := c.Attributes[name].Values; values != nil && !slices.Contains(*values, region) {
				return require(false, "screen.pings."+region, "is not among attributes.%s.values", name)
			}
		}
	}
	return nil
}

// screenWarnings returns the settings of the screen that probably do not do what was meant.
func (c *Config) screenWarnings() (found []*game.FieldError) {
	if !c.LobbyScreen && !reflect.DeepEqual(c.Screen, Default().Screen) {
		found = append(found, &game.FieldError{Path: "screen", Problem: "is shown only under --dev, unless you add lobbyScreen: true"})
	}
	if c.LobbyScreen && len(c.Screen.Pings) == 0 && len(c.pingAttributes()) > 0 {
		found = append(found, &game.FieldError{Path: "lobbyScreen", Problem: "cannot measure pings without screen.pings, so it will ask players to type them"})
	}
	return found
}

// pingAttributes returns the attributes that ping rules read and that clients set.
func (c *Config) pingAttributes() (names []string) {
	for i := range c.Modes {
		for _, rule := range c.Modes[i].Rules {
			if name, _ := rule.Reads(); rule.Kind == "ping" && c.ClientMaySet(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
