package config

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// shapes has the kinds of setting that the loader takes without knowing them.
type shapes struct {
	Rules []rule                    `yaml:"rules"`
	Steps map[time.Duration]float64 `yaml:"steps"`
	Roles map[string]*rule          `yaml:"roles"`
	Range [2]uint8                  `yaml:"range"`
	Extra any                       `yaml:"extra"`
}

func (s *shapes) Validate() error {
	return require(s.Steps[time.Minute] >= 0, "steps.1m0s", "must not be negative")
}

// rule sets its own defaults.
type rule struct {
	Weight float64 `yaml:"weight"`
	Sizes  sizes   `yaml:"sizes"`
	Tags   tags    `yaml:"tags"`
}

func (r *rule) UnmarshalYAML(decode func(any) error) error {
	type plain rule
	r.Weight = 1
	return decode((*plain)(r))
}

// sizes is one number or a list, by UnmarshalYAML.
type sizes []int

func (s *sizes) UnmarshalYAML(decode func(any) error) error {
	var one int
	if decode(&one) == nil {
		*s = sizes{one}
		return nil
	}
	return decode((*[]int)(s))
}

// tags is one word or a list, by UnmarshalText.
type tags []string

func (t *tags) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return errors.New("must not be empty")
	}
	*t = tags{string(text)}
	return nil
}

func TestNewShapesNeedNoChangeToTheLoader(t *testing.T) {
	const text = `
rules:
  - {sizes: ${N}, tags: a}
  - {weight: 2, sizes: [1, 2], tags: [a, b]}
steps: {10s: 1.5, 1m: 3}
roles: {tank: {sizes: 1}}
range: [1, 255]
extra: {a: [1, "1", true, null, x]}
`
	want := shapes{
		Rules: []rule{{1, sizes{12}, tags{"a"}}, {2, sizes{1, 2}, tags{"a", "b"}}},
		Steps: map[time.Duration]float64{10 * time.Second: 1.5, time.Minute: 3},
		Roles: map[string]*rule{"tank": {Weight: 1, Sizes: sizes{1}}},
		Range: [2]uint8{1, 255},
		Extra: map[string]any{"a": []any{1.0, "1", true, nil, "x"}},
	}
	var got shapes
	if err := read([]byte(text), testEnv, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNewShapesGetErrorsWithLines(t *testing.T) {
	for text, want := range map[string]string{
		"rules:\n- sizes: 1\n  wieght: 1":  `:3: unknown key "wieght" in rules[0]; did you mean "weight"?`,
		"rules:\n- sizes:\n  - 1\n  - two": `:4: rules[0].sizes[1] must be a whole number`,
		"rules:\n- tags: ''":               `:2: rules[0].tags must not be empty`,
		"steps:\n  10: 1":                  `:2: steps.10 must be a duration with a unit`,
		"steps:\n  1m: 1\n  60s: 2":        `:3: steps.60s is already set on line 2`,
		"steps:\n  1s: 1\n  60s: -2":       `:3: steps.1m0s must not be negative`,
		"range: [1]":                       `:1: range must be a list of 2 values, not 1`,
		"range: [1, 256]":                  `:1: range[1] must be a whole number`,
	} {
		if err := read([]byte(text), testEnv, &shapes{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}
