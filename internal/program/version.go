package program

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// version is set by the linker for archives and images; see deploy/build.sh.
var version string

// versionFlag gives a program --version. Without a version from the linker it
// shows the one that Go takes from the module or from git.
func versionFlag(program string) kong.Option {
	shown := version
	if info, ok := debug.ReadBuildInfo(); ok && shown == "" {
		shown = info.Main.Version
	}
	return kong.OptionFunc(func(k *kong.Kong) error {
		text := fmt.Sprintf("%s %s (%s %s/%s)", program, shown, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		if err := (kong.Vars{"version": text}).Apply(k); err != nil {
			return err
		}
		return kong.Embed(&struct {
			Version kong.VersionFlag `help:"Print the version and exit."`
		}{}).Apply(k)
	})
}
