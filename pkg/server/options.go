// Package server is the whole gateway, for a program that adds hooks in Go. Such a program
// has the gateway's flags, config file, sign-in, sockets, history and admin API:
//
//	func main() {
//		server.Main(server.Options{Hooks: func(_ server.Realm, hooks *lobby.Hooks) error {
//			hooks.OnStart = startGame
//			return nil
//		}})
//	}
//
// To bring your own sockets and settings instead, use package lobby.
package server

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/foyer/foyer/internal/program"
	"github.com/foyer/foyer/pkg/lobby"
)

// Options are what a program adds to the gateway. With none, it is the same as the gateway command.
type Options struct {
	// Hooks edits the hooks that the config file gives a realm: it may set, wrap or clear each.
	// Those that the file does not ask for are nil, and that includes Admit if it has no way
	// to sign in. It is called for each realm at the start, and again at each reload with hooks
	// that it has not edited. An error stops the start or the reload.
	Hooks func(Realm, *lobby.Hooks) error

	// Started is called once for each realm, concurrently, when all can serve. It may run until
	// its context ends, which is when the gateway begins to drain. An error stops the gateway.
	Started func(context.Context, Realm) error
}

// Realm is one of the config's realms.
type Realm struct{ realm *realm }

// Name returns the realm's name.
func (r Realm) Name() string { return r.realm.name }

// Lobby returns the realm's lobby, whose methods do all that the admin API does. The gateway
// runs, configures and drains it. It is nil during the first call of [Options.Hooks], and set
// before any hook is called.
func (r Realm) Lobby() *lobby.Lobby { return r.realm.lobby }

// Main runs the gateway as the whole process. It reads the command line, drains at SIGINT or
// SIGTERM, and on an error prints it and exits with status 1.
func Main(options Options) { program.Main("gateway", description, &command{options: options}) }

// Run is [Main] for a program that has its own command line and signals. The args are the
// gateway's flags, without the program's name. When ctx ends it drains and returns nil.
//
// Like Main, it reads the FOYER_ variables, sets the default [log/slog] logger, and reloads
// its config file at SIGHUP.
func Run(ctx context.Context, args []string, options Options) error {
	c := &command{options: options}
	parser, err := kong.New(c, kong.Name("gateway"), kong.NoDefaultHelp())
	if err != nil {
		return err
	}
	if _, err := parser.Parse(args); err != nil {
		return err
	}
	return c.Run(ctx)
}
