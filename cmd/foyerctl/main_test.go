package main

import (
	"os"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/internal/testkit/programtest"
	"github.com/foyer/foyer/internal/testkit/promises"
	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/store"
)

func TestMain(m *testing.M) { programtest.Main(m, main) }

func TestCheck(t *testing.T) {
	good, bad := programtest.ConfigFile(t, "modes: [{id: ranked}]"), programtest.ConfigFile(t, "modes:\n- id: a\n  teams: 0")
	programtest.Start(t, "check", good).ExpectExit(0, "ranked: 2 × 5 players")
	programtest.Start(t, "check", bad).ExpectExit(1, bad+":3: modes[0].teams must be")
	programtest.Start(t, "check", "--config", good).ExpectExit(0, good+" is valid")
	programtest.Start(t, "FOYER_CONFIG="+good, "check", bad).ExpectExit(1, bad+":3")
	programtest.Start(t, "check").ExpectExit(1, "name the file")
}

func TestCheckSumsUpAttributesAndRules(t *testing.T) {
	check := programtest.Start(t, "check", programtest.ConfigFile(t, `
attributes: {roles: {type: list, setBy: client}, os: {type: text}}
modes: [{id: a, rules: [{kind: roles, quota: {any: 5}}, {name: os, kind: same}]}]`))
	check.ExpectExit(0, "os (text), roles (list, set by the client)\n")
	check.ExpectExit(0, "rules: roles, os (same)\n")
}

func TestAuditCoversEveryRealm(t *testing.T) {
	programtest.Start(t, "audit", "--config", programtest.ConfigFile(t, "realms: [eu, us]"), "--redis", redistest.Embedded(t)).
		ExpectExit(0, "realm eu: every invariant holds\nrealm us: every invariant holds\n")
}

func TestAuditTakesOneRealm(t *testing.T) {
	audit := programtest.Start(t, "audit", "--realm", "us", "--config", programtest.ConfigFile(t, "realms: [eu, us]"), "--redis", redistest.Embedded(t))
	audit.ExpectExit(0, "realm us: every")
	if strings.Contains(audit.Output(), "realm eu") {
		t.Error(audit.Output())
	}
}

func TestAuditNamesWhatIsWrong(t *testing.T) {
	url := redistest.Embedded(t)
	client, err := store.Dial(url)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if err := client.Set(t.Context(), "foyer:{main}:r:stray", "x", 0).Err(); err != nil {
		t.Fatal(err)
	}
	programtest.Start(t, "audit", "--redis", url).ExpectExit(1, `realm main: "stray"`)

	if err := client.ZAdd(t.Context(), "foyer:{main}:i:rooms", redis.Z{Member: "room/gone"}).Err(); err != nil {
		t.Fatal(err)
	}
	client.Del(t.Context(), "foyer:{main}:r:stray")
	programtest.Start(t, "audit", "--redis", url).ExpectExit(1, `realm main: "room/gone": its entry in index rooms is left over`)
}

func TestTheFlagsOnlyGrow(t *testing.T) {
	promises.Check(t, "testdata/flags.txt", programtest.Flags(t, &commands{}))
}

func TestAFileOverItsSizeIsRefusedUnread(t *testing.T) {
	config, huge := programtest.ConfigFile(t, "modes: [{id: duel}]"), programtest.ConfigFile(t, "")
	if err := os.Truncate(huge, 1<<30+1); err != nil {
		t.Fatal(err)
	}
	const tooLarge = " is larger than the limit of "
	programtest.Start(t, "check", huge).ExpectExit(1, huge+tooLarge+"1 MiB")
	programtest.Start(t, "simulate", config, "--population", huge).ExpectExit(1, huge+tooLarge+"1 MiB")
	programtest.Start(t, "simulate", config, "--tickets", huge).ExpectExit(1, huge+tooLarge+"1 GiB")
	programtest.Start(t, "ratings", "import", huge, "--config", config).ExpectExit(1, huge+tooLarge+"1 GiB")
	programtest.Start(t, "ratings", "replay", huge).ExpectExit(1, huge+": line 1: the line is longer than the limit of 128 KiB")
}

func TestFlagsTakeDays(t *testing.T) {
	file := programtest.ConfigFile(t, "modes: [{id: duel, teams: 2, teamSize: 1}]")
	programtest.Start(t, "simulate", file, "--rate", "0.001", "--duration", "1d12h").ExpectExit(0, "for 36h0m0s")
	programtest.Start(t, "token", "ann", "--config", file, "--ttl", "1w").ExpectExit(80, "--ttl: must be a duration with a unit, such as")
}
