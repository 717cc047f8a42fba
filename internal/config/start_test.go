package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const hookSecret = "whsec_YS10ZXN0LXdlYmhvb2sta2V5LW9mLTMyLWJ5dGVzISE="

func TestBadHandoff(t *testing.T) {
	const hook = "webhook: 'https://x', secret: " + hookSecret
	for text, want := range map[string]string{
		"start:\n  webhook: https://x\n  secret:\n  - " + hookSecret + "\n  - old": `:5: start.secret[1] must be "whsec_"`,
		"start: {" + hook + ", agones: {fleet: a}}":                                "start must have either webhook or agones",
		"modes:\n- id: a\n- id: b\n  start:\n    webhook: x":                       ":5: modes[1].start.webhook must be an http",
		"modes:\n- id: a\n  stard: {}":                                             `:3: unknown key "stard" in modes[0]; did you mean "start"?`,
		"start: {agones: {}}":                                                      "start.agones must have a fleet or selectors",
		"start: {agones: {fleet: a, selectors: [{}]}}":                             "either fleet or selectors",
		"start: {agones: {fleet: a, scheduling: packed}}":                          "must be Packed or Distributed",
		"start: {agones: {selectors: [{gameServerState: Free}]}}":                  "selectors[0].gameServerState must be",
		"start: {agones: {fleet: a, endpoint: 'http://x', tokenFile: t}}":          "https:// URL when there is a tokenFile",
		"start:\n agones:\n  fleet: a\n  regions:\n   eu: {namespace: a/b}":        ":5: start.agones.regions.eu.namespace must be",
		"events: {webhook: 'https://x'}":                                           "events.secret must be",
		"events: {" + hook + ", types: [match.begin]}":                             "events.types[0] must be one of ticket.create, ticket.end",
		"start: {registry: {}, agones: {fleet: a}}":                                "start must not have webhook or agones beside registry",
		"serverKey: short": "serverKey must be at least 32 bytes",
		"adminKey: &k " + hookSecret + "\nserverKey: [*k]": ":2: serverKey must differ",
		"start: {" + hook + "}\nserverKey: " + hookSecret:  ":2: serverKey must differ",
		"joinTokenAlgorithm: HS256":                        "joinTokenAlgorithm must be among EdDSA, ES256, RS256",
		"joinTokenAlgorithm: [RS256, RS256]":               "joinTokenAlgorithm has RS256 twice",
		"joinTokenLifetime: 0s":                            "joinTokenLifetime must be 1s or more",
	} {
		if _, err := readText(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestBadAgonesChanges(t *testing.T) {
	for keys, want := range map[string]string{
		"fleet: a, metadata: {labels: {'a b': c}}":                         `labels must be Kubernetes labels, not "a b"`,
		"fleet: a, metadata: {labels: {a: b/c}}":                           "labels must be Kubernetes labels",
		"fleet: a, metadata: {labels: {foyer/match-id: x}}":                "Foyer sets the keys under foyer/",
		"fleet: a, counters: {games: {action: Add, amount: 1}}":            "counters.games.action must be Increment or Decrement",
		"fleet: a, counters: {games: {action: Increment}}":                 "counters.games.amount must be 1 or more",
		"selectors: [{counters: {g: {minCount: -1}}}]":                     "selectors[0].counters.g must have no negative",
		"selectors: [{counters: {g: {minCount: 2, maxCount: 1}}}]":         "maxCount must not be below",
		"selectors: [{counters: {g: {minAvailable: 2, maxAvailable: 1}}}]": "maxAvailable must not be below",
	} {
		if _, err := readText("start: {agones: {" + keys + "}}"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", keys, err, want)
		}
	}
}

func TestSelectingBusyAgonesServersWithoutALimitIsAWarning(t *testing.T) {
	const (
		lock   = "metadata: {labels: {free: 'no'}}"
		count  = "counters: {games: {action: Increment, amount: 1}}"
		warned = ":1: start.agones.selectors[0] takes Allocated servers"
	)
	busy := func(selector, changes string) string {
		return "start: {agones: {selectors: [{gameServerState: Allocated, " + selector + "}], " + changes + "}}"
	}
	for text, want := range map[string]string{
		"start: {agones: {selectors: [{gameServerState: Ready}, {}]}}":                 "",
		busy("matchLabels: {free: 'yes'}", lock):                                       "",
		busy("matchExpressions: [{key: free, operator: In, values: ['yes']}]", lock):   "",
		busy("matchExpressions: [{key: free, operator: NotIn, values: ['no']}]", lock): "",
		busy("matchExpressions: [{key: foyer/match-id, operator: DoesNotExist}]", ""):  "",
		busy("counters: {games: {minAvailable: 1}}", count):                            "",
		busy("", ""):                            warned,
		busy("", count+", "+lock):               warned,
		busy("matchLabels: {free: 'no'}", lock): warned,
		busy("matchExpressions: [{key: free, operator: Exists}]", lock):                                    warned,
		busy("counters: {rooms: {minAvailable: 1}}", count):                                                warned,
		busy("", "regions: {eu: {namespace: eu}}"):                                                         warned,
		busy("matchLabels: {free: 'yes'}", lock+", regions: {eu: {metadata: {labels: {a: b}}}}"):           "start.agones.regions.eu.selectors[0] takes",
		"modes:\n- {id: a, teams: 2, teamSize: 1}\n- {id: b, teams: 2, teamSize: 1, " + busy("", "") + "}": ":3: modes[1].start.agones.selectors[0] takes",
	} {
		path := filepath.Join(t.TempDir(), "foyer.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, warnings, err := Check(path)
		if err != nil || len(warnings) != min(len(want), 1) || !strings.Contains(fmt.Sprint(warnings), want) {
			t.Errorf("%s: got %v, %v; want %q", text, warnings, err, want)
		}
	}
}

func TestAgonesFindsItsOwnClusterAsKubernetesSays(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_PORT", "6443")
	for host, want := range map[string]string{
		"192.0.2.1": "https://192.0.2.1:6443", "2001:db8::1": "https://[2001:db8::1]:6443", "": "https://kubernetes.default.svc",
	} {
		t.Setenv("KUBERNETES_SERVICE_HOST", host)
		if got := new(Agones).Pool("").Endpoint; got != want {
			t.Errorf("host %q: got %s, want %s", host, got, want)
		}
	}
}

func TestAgonesCredentialsStayWithTheirCluster(t *testing.T) {
	c, err := readText("start: {agones: {fleet: a, namespace: games, regions: {eu: {fleet: b}, us: {endpoint: 'https://us.example'}}}}")
	if err != nil {
		t.Fatal(err)
	}
	own := ownCluster() + " " + serviceAccount + "token " + serviceAccount + "ca.crt games "
	for region, want := range map[string]string{"": own + "a", "eu": own + "b", "us": "https://us.example   games a"} {
		p := c.Start.Agones.Pool(region)
		if got := strings.Join([]string{p.Endpoint, p.TokenFile, p.CAFile, p.Namespace, p.Selectors[0].MatchLabels["agones.dev/fleet"]}, " "); got != want {
			t.Errorf("region %q has %q, want %q", region, got, want)
		}
	}
}

func TestSummaryNamesEveryHookAndNoSecret(t *testing.T) {
	c, err := readText(fmt.Sprintf(`
start: {agones: {fleet: a, endpoint: 'https://api.example/hidden'}}
events: {webhook: 'https://news.example/hidden', secret: %[1]s}
modes: [{id: a, start: {webhook: 'https://own.example/hidden', secret: %[1]s}}]`, hookSecret))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{"api.example": true, "news.example": true, "own.example": true, "hidden": false, hookSecret: false} {
		if strings.Contains(c.Summary(), text) != want {
			t.Errorf("want %q to be %v in:\n%s", text, want, c.Summary())
		}
	}
}
