package config

import (
	"cmp"
	"os"
	"reflect"
	"slices"

	"github.com/foyer/foyer/pkg/game"
)

// LoadRules reads only the lobby's rules from a config file. It passes over the
// other settings, so the secrets that they name need not be set.
func LoadRules(path string) (game.Config, error) {
	c := Default()
	err := load(path, func(data []byte) error { return readWith(data, parseRules, &c) })
	return c.Config, err
}

func parseRules(text string) (*node, error) {
	// A variable that is not set stays a reference, which matters only if it is
	// still there once the other settings are gone.
	root, err := parse(text, func(name string) (string, bool) {
		if value, set := os.LookupEnv(name); set {
			return value, true
		}
		return opening + name + closing, true
	})
	if err != nil {
		return nil, err
	}
	root.keepRules(Config{}, game.Config{})
	for _, p := range root.pairs {
		if p.key.text == "modes" {
			for _, mode := range p.value.items {
				mode.keepRules(modeSection{}, game.Mode{})
			}
		}
	}
	return root, root.unset()
}

// keepRules removes the keys that section has and rules lacks. Unknown keys stay,
// to be reported.
func (n *node) keepRules(section, rules any) {
	all, kept := fieldsOf(reflect.ValueOf(section)), fieldsOf(reflect.ValueOf(rules))
	n.pairs = slices.DeleteFunc(n.pairs, func(p pair) bool {
		return all[p.key.text].IsValid() && !kept[p.key.text].IsValid()
	})
}

// unset returns an error for the first reference that is left in n.
func (n *node) unset() error {
	_, err := expand(n.text, n.line, os.LookupEnv)
	for _, item := range n.items {
		err = cmp.Or(err, item.unset())
	}
	for _, p := range n.pairs {
		err = cmp.Or(err, p.key.unset(), p.value.unset())
	}
	return err
}
