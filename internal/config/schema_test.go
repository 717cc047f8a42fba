package config

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaPath = "../../docs/foyer.schema.json"

var update = flag.Bool("update", false, "rewrite docs/foyer.schema.json")

func TestSchemaIsUpToDate(t *testing.T) {
	want, err := json.MarshalIndent(buildSchema(t), "", "  ")
	want = append(want, '\n')
	if err == nil && *update {
		err = os.WriteFile(schemaPath, want, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(schemaPath); !bytes.Equal(got, want) {
		t.Error("docs/foyer.schema.json is out of date; run: go test ./internal/config -run Schema -update")
	}
}

// schemaValidator returns what checks YAML against the published schema.
func schemaValidator(t *testing.T) func(text string) error {
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		data, err := yaml.YAMLToJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document)
	}
}

func TestSchemaAcceptsEveryExample(t *testing.T) {
	validate := schemaValidator(t)
	examples, _ := filepath.Glob("../../examples/*/*.yaml")
	if len(examples) == 0 {
		t.Fatal("found no examples")
	}
	for _, path := range append(examples, "testdata/full.yaml") {
		data, err := os.ReadFile(path)
		if err == nil {
			err = validate(string(data))
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
		if line := "# yaml-language-server: $schema=" + schemaPath + "\n"; strings.Contains(path, "examples") && !strings.HasPrefix(string(data), line) {
			t.Errorf("%s does not start with %q", path, line)
		}
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	validate := schemaValidator(t)
	env := func(name string) (string, bool) {
		value, set := map[string]string{"N": "3", "YES": "true", "ALGORITHM": "elo"}[name]
		return value, set
	}
	for text, valid := range map[string]bool{
		"auth: {guests: '${YES}'}\nreadyCheck: ${N}s\ndrain:\nversions: [1.4, '1.5']\ndeclineLock: [30s, 1h30m]": true,
		"modes: [{id: a, teamSize: '${N}', readyCheck: 0, rating: {algorithm: '${ALGORITHM}'}}]":                 true,
		"modes: [{id: a, minQuality: {0s: 0.9, 30s: 0.5}, start: {agones: {fleet: f}}}]":                         true,

		"readycheck: 15s":                            false,
		"readyCheck: 15":                             false,
		"modes: [{id: a, teamsize: 1}]":              false,
		"modes: [{id: a, teamSize: many}]":           false,
		"modes: [{teamSize: 1}]":                     false,
		"modes: [{id: a, minQuality: {soon: 0.5}}]":  false,
		"modes: [{id: a, rating: {algorithm: ELO}}]": false,
		"auth: {steam: {appid: 480}}":                false,
	} {
		c := Default()
		if bySchema, byLoader := validate(text), read([]byte(text), env, &c); (bySchema == nil) != valid || (byLoader == nil) != valid {
			t.Errorf("%q: the schema says %v, and the loader %v", text, bySchema, byLoader)
		}
	}
}
