package promises_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// names returns a line for each promised name that is no Go identifier.
func names(t *testing.T) (lines []string) {
	for kind, all := range map[string][]string{
		"config": configKeys(t), "metric": metrics(t), "message": messageTypes(t), "route": routes(t), "text": screenTexts(t),
	} {
		for _, name := range all {
			lines = append(lines, kind+" "+name)
		}
	}
	return lines
}

func messageTypes(t *testing.T) []string {
	return found(t, `(?m)^\t"([\w/]+)": +&`, read(t, root+"pkg/protocol/request.go")+read(t, root+"pkg/protocol/message.go"))
}

// screenTexts returns the keys that a config's screen.texts may have.
func screenTexts(t *testing.T) []string {
	return found(t, `(?m)^([\w.-]+): "`, read(t, root+"internal/web/texts/en.yaml"))
}

// configKeys reads the schema, which a test of internal/config holds to the code.
func configKeys(t *testing.T) []string {
	var schema any
	if err := json.Unmarshal([]byte(read(t, root+"docs/foyer.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	keys := keysOf(schema, "")
	if !slices.Contains(keys, "modes.teamSize") {
		t.Fatalf("the schema's keys were not found: %v", keys)
	}
	return keys
}

func keysOf(schema any, prefix string) (keys []string) {
	switch s := schema.(type) {
	case []any:
		for _, item := range s {
			keys = append(keys, keysOf(item, prefix)...)
		}
	case map[string]any:
		properties, _ := s["properties"].(map[string]any)
		for key, value := range properties {
			keys = append(append(keys, prefix+key), keysOf(value, prefix+key+".")...)
		}
		for _, within := range []string{"items", "additionalProperties", "anyOf"} {
			keys = append(keys, keysOf(s[within], prefix)...)
		}
	}
	return keys
}

// routes reads the OpenAPI file, which the tests of internal/admin hold to the server.
func routes(t *testing.T) (all []string) {
	paths, path := found(t, `(?s)\npaths:\n(.*)\nwebhooks:`, read(t, root+"docs/openapi.yaml"))[0], ""
	for _, line := range found(t, `(?m)^(?:  |    )(/.+|get|put|post|delete):$`, paths) {
		if line[0] == '/' {
			path = line
		} else {
			all = append(all, strings.ToUpper(line)+" "+path)
		}
	}
	return all
}

// metrics reads the manual's table, which a test of deploy/monitoring holds to the programs.
func metrics(t *testing.T) []string {
	return found(t, "(?m)^\\| `(\\w+)` \\| (?:gauge|counter|histogram) ", read(t, root+"docs/monitoring.md"))
}
