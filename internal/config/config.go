// Package config reads the file that configures a deployment. Every error
// names the file, the line and what was expected there.
package config

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"time"

	"github.com/foyer/foyer/internal/input"
	"github.com/foyer/foyer/pkg/game"
)

// Config is the whole file: the lobby's rules, and the settings of the
// programs around it.
type Config struct {
	game.Config `yaml:",inline"`
	Access      `yaml:",inline"`
	Handoff     `yaml:",inline"`
	Drain       Drain `yaml:"drain"`
	// Realms are separate pools of players. The first is the default.
	Realms  []string `yaml:"realms"`
	Auth    Auth     `yaml:"auth"`
	ICE     ICE      `yaml:"ice"`
	Permit  Permit   `yaml:"permit"`
	History History  `yaml:"history"`
	// LobbyScreen serves a lobby for browsers, and the JavaScript client, on the
	// public port.
	LobbyScreen bool   `yaml:"lobbyScreen"`
	Screen      Screen `yaml:"screen"`
	// AdminKey is the bearer key of the admin API, with every scope. The API is off without any key.
	AdminKey Secrets `yaml:"adminKey"`
	// AdminKeys are further keys, each with a name and only some scopes.
	AdminKeys []NamedKey `yaml:"adminKeys"`
	// ServerKey is the bearer key of game servers. It can only send heartbeats to the
	// registry and delete servers from it, on either port.
	ServerKey Secrets `yaml:"serverKey"`
	// SigningKey signs the tokens that Foyer issues. Without one, each realm uses a
	// random key that is kept in Redis.
	SigningKey Secrets `yaml:"signingKey"`
}

// Secrets are the values of a secret during a rotation. All are accepted, and the
// first is the one to sign with.
type Secrets = game.OneOrMore[string]

// Access says who may open a socket to a gateway.
type Access struct {
	// ConnectsPerMinute limits each client address. Zero is no limit.
	ConnectsPerMinute int `yaml:"connectsPerMinute"`
	// MaxConnections limits each gateway.
	MaxConnections int `yaml:"maxConnections"`
	// ConnectionsPerAddress limits each client address on a gateway. Zero is no limit.
	ConnectionsPerAddress int `yaml:"connectionsPerAddress"`
	// AllowedOrigins are the web pages that may connect, besides the
	// gateway's own.
	AllowedOrigins []Origin `yaml:"allowedOrigins"`
	// TrustedProxies are the peers whose X-Forwarded-For is believed.
	TrustedProxies []Network `yaml:"trustedProxies"`
}

// Drain says how a gateway lets its players go when it is told to stop.
type Drain struct {
	// Delay is how long it is unready first, for a load balancer to notice.
	Delay time.Duration `yaml:"delay"`
	// Timeout is the longest that it then takes to move its players off.
	Timeout time.Duration `yaml:"timeout"`
}

// Default returns the config of an empty file.
func Default() Config {
	return Config{
		Config:  game.DefaultConfig(),
		Access:  Access{ConnectsPerMinute: 600, MaxConnections: 50_000},
		Drain:   Drain{Timeout: 20 * time.Second},
		Realms:  []string{"main"},
		Handoff: defaultHandoff(),
		Permit:  defaultPermit(),
		Screen:  Screen{Language: "en"},
		History: History{Keep: 90 * day},
		ICE:     ICE{TURN: TURN{Lifetime: time.Hour}},
	}
}

// elementDefaults are what new elements of lists and maps start from, where that is not
// the zero value. A type can also set its own defaults in UnmarshalYAML.
var elementDefaults = map[reflect.Type]func() any{
	reflect.TypeFor[modeSection](): func() any { return modeSection{Rules: game.NewMode("", 2, 5)} },
	reflect.TypeFor[Start]():       func() any { return defaultStart() },
}

// Error is a fault in a config file.
type Error struct {
	File    string
	Line    int
	Problem string
}

// Error returns "file:line: problem", which editors can follow.
func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Problem) }

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Problem: fmt.Sprintf(format, args...)}
}

// Load reads and validates a file. An empty path gives the defaults.
func Load(path string) (Config, error) {
	if path == "" {
		return Default(), nil
	}
	c := Default()
	if err := LoadInto(path, &c); err != nil {
		return Config{}, err
	}
	return c, nil
}

// LoadInto lays a file over target, a pointer to a struct with yaml tags, as
// strictly as [Load] does. A [*game.FieldError] from Validate gets its line.
func LoadInto(path string, target interface{ Validate() error }) error {
	return load(path, func(data []byte) error { return read(data, os.LookupEnv, target) })
}

func load(path string, use func(data []byte) error) error {
	data, err := input.ReadFile(path, MaxFileSize)
	if err != nil {
		return fmt.Errorf("read the config: %w", err)
	}
	return inFile(path, use(data))
}

// inFile names the file in an error that has a line.
func inFile(path string, err error) error {
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = path
	}
	return err
}

// read lays the document in data over target, then validates the result.
func read(data []byte, env func(string) (string, bool), target interface{ Validate() error }) error {
	return readWith(data, func(text string) (*node, error) { return parse(text, env) }, target, target.Validate)
}

// Check is [Load] for a file that has a name. It also returns the config's warnings, each with its line.
func Check(path string) (c Config, warnings []error, err error) {
	c = Default()
	d := decoder{lines: map[string]int{}}
	err = load(path, func(data []byte) error {
		return d.read(data, func(text string) (*node, error) { return parse(text, os.LookupEnv) }, &c, c.Validate)
	})
	if err != nil {
		return Config{}, nil, err
	}
	found := append(c.Warnings(), c.Start.Warnings("start")...)
	found = append(found, c.screenWarnings()...)
	for i := range c.Modes {
		start := c.ModeStarts[c.Modes[i].ID]
		found = append(found, start.Warnings(fmt.Sprintf("modes[%d].start", i))...)
	}
	for _, warning := range found {
		warnings = append(warnings, inFile(path, d.locate(warning, "")))
	}
	return c, warnings, nil
}

func readWith(data []byte, parse func(text string) (*node, error), target any, validate func() error) error {
	return (&decoder{lines: map[string]int{}}).read(data, parse, target, validate)
}

func (d *decoder) read(data []byte, parse func(text string) (*node, error), target any, validate func() error) error {
	text, err := toText(data)
	if err != nil {
		return err
	}
	root, err := parse(text)
	if err != nil {
		return withHint(err, text)
	}
	if err := d.decode(root, reflect.ValueOf(target).Elem(), ""); err != nil {
		return withHint(err, text)
	}
	return d.locate(validate(), "")
}
