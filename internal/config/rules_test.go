package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoadRulesNeedsOnlyTheVariablesOfTheRules(t *testing.T) {
	t.Setenv("FOYER_TEST_SIZE", "3")
	const secrets = "adminKey: ${FOYER_TEST_UNSET}\nstart: {webhook: '${FOYER_TEST_UNSET}', secret: '${FOYER_TEST_UNSET}'}\n"
	for text, want := range map[string]string{
		"modes:\n- {id: a, teamSize: ${FOYER_TEST_SIZE}}":                                              "",
		"modes:\n- id: a${FOYER_TEST_UNSET}":                                                           ":4: the environment variable FOYER_TEST_UNSET is not set",
		"modes:\n- {id: a, teamSize: 3, start: {webhook: 'https://x', secret: '${FOYER_TEST_UNSET}'}}": "",
		"mode: []": `:3: unknown key "mode"; did you mean "modes"?`,
	} {
		path := filepath.Join(t.TempDir(), "foyer.yaml")
		if err := os.WriteFile(path, []byte(secrets+text), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := LoadRules(path)
		if want == "" && (err != nil || c.Modes[0].TeamSize != 3) || want != "" && (err == nil || !strings.HasSuffix(err.Error(), want)) {
			t.Errorf("%q: got %+v, %v; want %q", text, c.Modes, err, want)
		}
	}
}

func TestLoadRealmsNeedsNoSecret(t *testing.T) {
	path := filepath.Join(t.TempDir(), "foyer.yaml")
	if err := os.WriteFile(path, []byte("realms: [eu, us]\nadminKey: ${FOYER_TEST_UNSET}\nmodes: [{id: a}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	if c, err := LoadRealms(path); err != nil || joined(c.Realms) != joined([]string{"eu", "us"}) || len(c.Modes) != 1 {
		t.Errorf("got %v, %v and %v", c.Realms, c.Modes, err)
	}
}
