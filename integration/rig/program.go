package rig

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/foyer/foyer/internal/testkit/testenv"
)

// Program is a running gateway, matcher or game server.
type Program struct {
	t       *testing.T
	process *testenv.Process
	gone    atomic.Bool

	listen, admin string // host:port; a matcher has only admin
}

// Run starts one of the programs in cmd/, as [testenv.Start] does.
func Run(t *testing.T, name string, args ...string) *Program {
	t.Helper()
	return run(t, command(t, name, args...))
}

func run(t *testing.T, cmd *exec.Cmd) *Program {
	t.Helper()
	return &Program{t: t, process: testenv.Start(t, cmd)}
}

// Output is all that the program has printed so far.
func (p *Program) Output() string { return p.process.Output() }

// AwaitOutput returns the first match of a regular expression in the output,
// with its submatches.
func (p *Program) AwaitOutput(pattern string) []string {
	p.t.Helper()
	return p.process.Match(regexp.MustCompile(pattern))
}

// Kill sends SIGKILL and waits for the program to end.
func (p *Program) Kill() {
	p.gone.Store(true)
	p.process.Kill()
}

// Signal sends a signal, and does not wait for its effect.
func (p *Program) Signal(signal syscall.Signal) {
	p.t.Helper()
	Must(p.t, p.process.Signal(signal))
}

// Stop sends SIGTERM, and fails the test unless the program ends with status 0.
func (p *Program) Stop() {
	p.t.Helper()
	p.gone.Store(true)
	p.process.Stop(syscall.SIGTERM)
}

// call makes a request to the admin port, and wants 200 for an answer.
func (p *Program) call(method, path, key, body string) error {
	_, err := p.request(method, p.admin+path, key, body)
	return err
}

// Public makes a request to a gateway's public port. An answer other than 200 is an error.
func (p *Program) Public(method, path, key, body string) ([]byte, error) {
	return p.request(method, p.listen+path, key, body)
}

// Profile returns one of the program's profiles. The name may have a query.
func (p *Program) Profile(name, adminKey string) (string, error) {
	text, err := p.request(http.MethodGet, p.admin+"/debug/pprof/"+name, adminKey, "")
	return string(text), err
}

func (p *Program) request(method, target, key, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(Context(p.t), method, "http://"+target, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: %s: %s", method, target, response.Status, answer)
	}
	return answer, err
}

func (p *Program) awaitReady() {
	p.t.Helper()
	Eventually(p.t, func() error { return p.call(http.MethodGet, "/readyz", "", "") })
}

// Admin returns the host and port of the program's admin API.
func (p *Program) Admin() string { return p.admin }

// Listen returns the host and port of a gateway's public port.
func (p *Program) Listen() string { return p.listen }

// SocketURL returns the URL at which players connect to a gateway that has no TLS.
func (p *Program) SocketURL() string { return "ws://" + p.listen + "/v1/ws" }
