// Package texts holds every word of the lobby screen, and lays a studio's own words over them.
//
// A text has a key such as "queue.leave", and may have placeholders such as {name}. One that has
// {count} may come in plural forms, under its key with a CLDR category added: "room.free.one".
// The form "other" is the key itself.
package texts

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
)

// NamePrefix begins the keys that give a label to a name from the config, such as a role or a region.
const NamePrefix = "name."

//go:embed en.yaml
var source []byte

var (
	pluralSuffix = regexp.MustCompile(`\.(zero|one|two|few|many)$`)
	placeholder  = regexp.MustCompile(`\{[^{}]*\}`)

	english = sync.OnceValue(func() (all map[string]string) {
		if err := yaml.Unmarshal(source, &all); err != nil {
			panic(err) // the file is part of the program
		}
		return all
	})
)

// Keys returns the keys of the built-in texts, in order.
func Keys() []string { return slices.Sorted(maps.Keys(english())) }

// Placeholders returns those that a text has, with their braces.
func Placeholders(text string) []string { return placeholder.FindAllString(text, -1) }

// Allowed returns the placeholders that a key's text may have, or false if the screen has no such key.
func Allowed(key string) (placeholders []string, known bool) {
	if strings.HasPrefix(key, NamePrefix) {
		return nil, true
	}
	text, known := english()[singular(key)]
	placeholders = Placeholders(text)
	return placeholders, known && (key == singular(key) || slices.Contains(placeholders, "{count}"))
}

// With returns the built-in texts with a studio's laid over them. Replacing a text drops its English
// plural forms too, so that none shows in another language.
func With(own map[string]string) map[string]string {
	all := maps.Clone(english())
	maps.DeleteFunc(all, func(key, _ string) bool {
		_, replaced := own[singular(key)]
		return replaced
	})
	maps.Copy(all, own)
	return all
}

// singular returns a key without its plural category.
func singular(key string) string { return pluralSuffix.ReplaceAllString(key, "") }
