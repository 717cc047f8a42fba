// Command gen writes everything that follows from pkg/protocol: the JavaScript
// and C# types; the state, plain request methods and message events of the Go,
// JavaScript, C# and GDScript clients; and the reference tables in docs/. Run it
// with `make generate`.
//
// It reads the two registries, the fields of State and the Close constants, and
// every type that those lead to. The first paragraph of a doc comment appears in
// the outputs, without the name that it starts with. A doc link becomes the name
// on the wire or the constant's value, and a path such as docs/p2p.md becomes a
// link in Markdown.
//
// A request gets one method in each client. By default the method has the name of
// the request's type, and takes the whole request unless that has no fields. One or
// more directives in the type's doc comment choose other signatures:
//
//	//foyer:method Kick(playerId)            takes the listed fields, by their JSON names
//	//foyer:method CreateRoom(...options)    takes the whole request, under this name
//	//foyer:method Relay(to?, data)          lets the caller pass null for a field
//	//foyer:method SetReady(ready=true)      has a default, except in Go
//	//foyer:method Accept(matchId=match.id)  defaults to a field of a part, except in Go
//	//foyer:method Ping() for go             exists only in the listed clients: go, js, csharp, gdscript
//
// The methods of a query return a field of the message ok, named by its JSON name:
//
//	//foyer:returns standing
//
// A message from the server becomes an event in each client. A request or a message
// that needs more than that is marked instead, and gets no method or event:
//
//	//foyer:handwritten
//
// To add an output, write a template and give it a line in outputs.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	root := flag.String("root", ".", "the repository's directory")
	flag.Parse()
	if err := write(*root); err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}

// write brings the generated files under root up to date.
func write(root string) error {
	stale, err := staleFiles(root)
	if err != nil {
		return err
	}
	for path, text := range stale {
		if err := os.WriteFile(filepath.Join(root, path), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
