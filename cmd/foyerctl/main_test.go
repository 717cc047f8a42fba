package main

import (
	"testing"

	"github.com/foyer/foyer/internal/program/programtest"
	"github.com/foyer/foyer/internal/redistest"
)

func TestMain(m *testing.M) { programtest.Main(m, main) }

func TestCheck(t *testing.T) {
	good, bad := programtest.ConfigFile(t, "modes: [{id: ranked}]"), programtest.ConfigFile(t, "modes:\n- id: a\n  teams: 0")
	programtest.Start(t, "check", good).ExpectExit(0, "ranked: 2 × 5 players")
	programtest.Start(t, "check", bad).ExpectExit(1, bad+":3: modes[0].teams must be")
}

func TestAuditCoversEveryRealm(t *testing.T) {
	programtest.Start(t, "audit", "--config", programtest.ConfigFile(t, "realms: [eu, us]"), "--redis", redistest.Embedded(t)).
		ExpectExit(0, "realm eu: every invariant holds\nrealm us: every invariant holds\n")
}
