package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/config"
)

func TestLoadDrawsPlayersThatEachExampleModeTakes(t *testing.T) {
	files, _ := filepath.Glob("../../examples/configs/*.yaml")
	withAttributes := 0
	for _, file := range files {
		rules, err := config.LoadRules(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, mode := range rules.Modes {
			largest := mode.LargestParty()
			parties, err := (&loadTest{Mode: mode.ID, Parties: map[int]float64{largest: 1}}).parties(rules)
			if err != nil || len(parties[0]) != largest {
				t.Fatalf("%s, %s: %d parties, %v", file, mode.ID, len(parties), err)
			}
			withAttributes += min(1, len(parties[0][0]))
		}
		_, err = (&loadTest{Mode: "chess", Parties: map[int]float64{2: 1}}).parties(rules)
		if err == nil || !strings.Contains(err.Error(), "has the mode chess") {
			t.Errorf("parties for an unknown mode: %v", err)
		}
	}
	if withAttributes == 0 {
		t.Error("no mode's players have attributes")
	}
}
