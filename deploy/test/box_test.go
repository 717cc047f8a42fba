package test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/foyer/foyer/internal/testkit/manual"
	"github.com/foyer/foyer/internal/testkit/proc"
)

// box is a directory that stands for the server of docs/guides/godot.md and docs/one-box.md. Their
// commands, the archive's script and the units' command lines run as they are written, but for this:
//
//   - Paths in /etc, /opt, /var and /usr/local move into the directory, and ports to free ones on loopback.
//   - The server's name is localhost.
//   - sudo only runs its command. apt-get, chown and systemd-sysusers do nothing.
//   - certbot signs its own certificate, and then calls the hook as the real one does.
//   - godot is Debian's headless one, which is told to trust that certificate.
//   - systemctl is [box.systemctl], which applies neither a unit's user nor its sandbox.
type box struct {
	*manual.Reader // the box's owner, at its shell

	t                     *testing.T
	root                  string
	players, admin, redis string // ports

	mu      sync.Mutex
	running map[string]*proc.Process // by unit
}

// standIns are shell scripts, by the name of the program that each replaces.
var standIns = map[string]string{
	"sudo":             `exec "$@"`,
	"apt-get":          ``,
	"chown":            ``,
	"systemd-sysusers": `cat >/dev/null`,
	"systemctl":        `exec curl -sS --noproxy '*' --fail-with-body --data "$*" "$BOX_SYSTEMD"`,
	"certbot": `
		while [ $# -gt 0 ]; do
			case $1 in -d) name=$2 ;; --deploy-hook) hook=$2 ;; esac
			shift
		done
		export RENEWED_LINEAGE=$BOX_ROOT/etc/letsencrypt/live/$name
		mkdir -p "$RENEWED_LINEAGE"
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=$name" -addext "subjectAltName=DNS:$name" \
			-out "$RENEWED_LINEAGE/fullchain.pem" -keyout "$RENEWED_LINEAGE/privkey.pem"
		sh -c "$hook"`,
	"godot": `
		cp "$BOX_ROOT/etc/letsencrypt/live/localhost/fullchain.pem" trusted.$$
		printf '[network]\nssl/certificates="res://trusted.crt"\n' >override.$$
		mv trusted.$$ trusted.crt # Two may start at once, and neither may see half a file.
		mv override.$$ override.cfg
		HOME=$BOX_ROOT/home exec godot3-server "$@"`,
	// The guide unpacks the archive itself, so its one-box files are adapted as they come out.
	"tar": `
		PATH=${PATH#*:} tar "$@"
		case $* in *--strip-components*) cp "$BOX_ROOT"/adapted/* one-box ;; esac`,
}

func newBox(t *testing.T) *box {
	need(t, "redis-server", "redis-cli", "redis-check-rdb", "sqlite3", "curl", "openssl", "systemd-analyze", "godot3-server")
	b := &box{t: t, root: t.TempDir(), players: proc.StablePort(), admin: proc.StablePort(), redis: proc.StablePort(), running: map[string]*proc.Process{}}
	for _, dir := range []string{"stand-ins", "adapted", "home", "etc/systemd/system", "usr/local/bin", "var/lib"} {
		must(t, os.MkdirAll(b.path(dir), 0o700))
	}
	systemd := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		args, _ := io.ReadAll(r.Body)
		if err := b.systemctl(strings.Fields(string(args))); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}))
	t.Cleanup(func() {
		systemd.Close()
		for unit, process := range b.running {
			process.Kill()
			if t.Failed() {
				t.Logf("%s:\n%s", unit, process.Tail())
			}
		}
	})
	for name, script := range standIns {
		script = fmt.Sprintf("#!/bin/sh -e\nBOX_ROOT=%s BOX_SYSTEMD=%s\n%s\n", b.root, systemd.URL, script)
		must(t, os.WriteFile(b.path("stand-ins/"+name), []byte(script), 0o700))
	}
	files, err := filepath.Glob(filepath.Join(unpacked(t), "one-box", "*"))
	must(t, err)
	for _, file := range files {
		must(t, os.WriteFile(b.path("adapted/"+filepath.Base(file)), []byte(b.adapt(readText(t, file))), 0o600))
	}
	must(t, os.Symlink(filepath.Join(cloned(t), "dist", archiveName+".tar.gz"), b.path("home/"+archiveName+".tar.gz")))
	path := "PATH=" + b.path("stand-ins") + ":" + b.path("usr/local/bin") + ":" + os.Getenv("PATH")
	b.Reader = manual.NewReader(t, b.path("home"), b.adapt, path, "FOYER="+unpacked(t), "no_proxy=127.0.0.1")
	return b
}

func (b *box) path(name string) string { return filepath.Join(b.root, name) }

func readText(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	return string(data)
}

var systemPath = regexp.MustCompile(`/(etc|opt|var|usr/local)/`)

// adapt moves a text's paths and ports into the box.
func (b *box) adapt(text string) string {
	text = strings.NewReplacer(" :443", " 127.0.0.1:"+b.players, ":9090", ":"+b.admin, "6380", b.redis,
		"://play.example.com", "://"+boxName+":"+b.players, "play.example.com", boxName, "~/", b.path("home")+"/").Replace(text)
	return systemPath.ReplaceAllString(text, b.root+"$0")
}

// setting returns the words that a unit gives for a key.
func (b *box) setting(unit, key string) (words []string) {
	text, _ := os.ReadFile(b.path("etc/systemd/system/" + unit)) // start reports a missing unit
	for line := range strings.Lines(string(text)) {
		if value, found := strings.CutPrefix(line, key+"="); found {
			words = append(words, strings.Fields(value)...)
		}
	}
	return words
}

// systemctl starts and stops the installed services. It leaves timers alone.
func (b *box) systemctl(args []string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	verb := args[0]
	if !slices.Contains([]string{"daemon-reload", "enable", "start", "stop", "restart", "try-restart"}, verb) {
		return fmt.Errorf("the stand-in has no systemctl %s", verb)
	}
	var units []string
	for _, name := range args[1:] {
		if name != "--now" && !strings.HasSuffix(name, ".timer") && (verb != "try-restart" || b.running[name+".service"] != nil) {
			units = append(units, name+".service")
		}
	}
	if verb == "stop" || strings.HasSuffix(verb, "restart") {
		slices.Sort(units) // Reversed, this stops the gateway before Redis, as After= has it.
		for _, unit := range slices.Backward(units) {
			if err := b.stop(unit); err != nil {
				return err
			}
		}
	}
	if verb == "stop" || (verb == "enable" && !slices.Contains(args, "--now")) {
		return nil
	}
	for _, unit := range units {
		if err := b.start(unit); err != nil {
			return err
		}
	}
	return nil
}

func (b *box) start(unit string) error {
	if b.running[unit] != nil {
		return nil
	}
	for _, wanted := range b.setting(unit, "Wants") {
		if strings.HasSuffix(wanted, ".service") {
			if err := b.start(wanted); err != nil {
				return err
			}
		}
	}
	for _, dir := range b.setting(unit, "StateDirectory") {
		if err := os.MkdirAll(b.path("var/lib/"+dir), 0o700); err != nil {
			return err
		}
	}
	line := b.setting(unit, "ExecStart")
	if len(line) == 0 {
		return fmt.Errorf("%s is not installed", unit)
	}
	cmd := command(b.root, line[0], line[1:]...)
	for _, file := range b.setting(unit, "EnvironmentFile") {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		cmd.Env = append(cmd.Env, strings.Fields(string(text))...)
	}
	process, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	b.running[unit] = process
	if slices.Contains(b.setting(unit, "Type"), "notify") {
		_, err = process.Await(step(b.t), proc.RedisStarted)
	}
	return err
}

func (b *box) stop(unit string) error {
	process := b.running[unit]
	if process == nil {
		return nil
	}
	if err := process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	if err := process.Wait(step(b.t)); err != nil {
		return fmt.Errorf("stop %s: %w", unit, err)
	}
	delete(b.running, unit)
	return nil
}
