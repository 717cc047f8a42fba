// Command bench starts clusters on loopback, one for each case, and runs the load
// tool's scenarios against them. It makes the figures of docs/performance.md, and
// with --against it compares two builds.
//
// It reaches a build only through its flags, sockets and admin API, so the other
// build may store its state in any format.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/internal/program"
)

type command struct {
	Run      bench    `cmd:"" default:"withargs" help:"Run the cases."`
	Baseline baseline `cmd:"" hidden:""`
	Floor    floor    `cmd:"" hidden:""`
}

type bench struct {
	Cases   []string      `arg:"" optional:"" help:"The cases to run. By default all."`
	Bin     string        `default:"bin" help:"Where make build has put the programs."`
	For     time.Duration `help:"How long each measures, in place of its own time."`
	Rate    float64       `help:"The rate, in place of each case's own."`
	Players int           `help:"How many connect in parties, presence and tls, and how many the last run of million stands for."`
	Profile string        `xor:"profile" placeholder:"DIR" help:"Write profiles of each process here, of its CPU and its allocations."`
	Against string        `xor:"profile" placeholder:"DIR" help:"Compare with the gateway and matcher in this directory."`
	Solo    bool          `help:"Leave out the bare server that some cases run beside Foyer."`
	Repeat  int           `default:"3" help:"How many times each side runs in a case that compares two: builds, databases, or Foyer and a bare server."`
}

func main() { program.Main("bench", "Measures Foyer on this machine.", &command{}) }

func (b *bench) Run(ctx context.Context) error {
	if err := b.check(); err != nil {
		return err
	}
	fmt.Printf("%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	var failures []error
	var comparisons []comparison
	for _, c := range cases {
		if ctx.Err() != nil || (len(b.Cases) > 0 && !slices.Contains(b.Cases, c.name)) {
			continue
		}
		fmt.Printf("\n== %s: %s\n", c.name, c.about)
		var err error
		switch {
		case b.Against == "":
			err = c.run(ctx, &trial{bench: b, programs: b.Bin})
		case slices.Contains(needParties, c.name) && b.otherLacksParties(ctx):
			fmt.Println("skipped: the build in", b.Against, "has no parties, presence, history or --https")
		default:
			var result comparison
			result, err = b.compare(ctx, c)
			comparisons = append(comparisons, result)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
		}
	}
	if len(comparisons) > 0 {
		fmt.Printf("\n== A is %s and B is %s. Each figure is a median with its range, and less is better\n", b.Bin, b.Against)
	}
	for _, result := range comparisons {
		result.print(os.Stdout)
	}
	return errors.Join(failures...)
}

// check finds mistakes in the command line before minutes are spent on measuring.
func (b *bench) check() error {
	if _, err := exec.LookPath("redis-server"); err != nil {
		return errors.New("the figures are for real Redis, so redis-server must be on PATH")
	}
	if b.Players < 0 {
		return errors.New("--players must not be negative")
	}
	var names []string
	for _, c := range cases {
		names = append(names, c.name)
	}
	for _, name := range b.Cases {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no case %q; there are %s", name, strings.Join(names, ", "))
		}
	}
	if b.Repeat < 1 {
		return errors.New("--repeat must be at least 1")
	}
	if b.Against == "" {
		return nil
	}
	for _, name := range []string{"gateway", "matcher"} {
		if _, err := exec.LookPath(programIn(b.Against, name)); err != nil {
			return fmt.Errorf("--against needs a directory with a gateway and a matcher: %w", err)
		}
	}
	return nil
}

// programIn returns the path of a program in dir. Unlike [filepath.Join] it keeps
// the directory ".", without which the program would be looked up on PATH.
func programIn(dir, name string) string {
	return filepath.Clean(dir) + string(filepath.Separator) + name
}
