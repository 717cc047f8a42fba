package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/internal/tools/load"
	"github.com/foyer/foyer/pkg/store"
)

// rules keep every safeguard on, but for the limit on connects from one address.
// The windows take any players, so that a partner is always waiting.
const rules = `
adminKey: %s
connectsPerMinute: 0
modes:
  - {id: instant, teamSize: 1, readyCheck: 0s, window: 10000, maxWindow: 10000}
  - {id: teams, teamSize: 5, window: 10000, maxWindow: 10000}
  - {id: royale, teams: 25, teamSize: 4, window: 10000, maxWindow: 10000}
  - {id: sparse, teamSize: 1, readyCheck: 0s, widenPerSecond: 1, queueTimeout: 1h, rating: {algorithm: custom}}
`

const guests = "auth: {guests: true}"

// startTimeout is long enough for a load process to connect all its players.
const startTimeout = 2 * time.Minute

// cluster is real processes on loopback, with their logs in files.
type cluster struct {
	load.Target
	trial              *trial
	dir, redisURL      string
	gateways, matchers []*proc.Process
	all                []*proc.Process
}

// with starts a fresh Redis and this many gateways and matchers, calls use, and ends them all.
// The players are guests.
func (t *trial) with(ctx context.Context, gateways, matchers int, use func(*cluster) error) error {
	return t.withSettings(ctx, guests, gateways, matchers, use)
}

// withSettings is [trial.with] for a case that adds its own YAML to the rules, with `auth` in it.
func (t *trial) withSettings(ctx context.Context, settings string, gateways, matchers int, use func(*cluster) error) (err error) {
	c := &cluster{trial: t, Target: load.Target{AdminKey: rand.Text() + rand.Text(), Processes: map[string]string{}}}
	c.dir, err = os.MkdirTemp("", "foyer-bench-")
	if err != nil {
		return err
	}
	defer c.close()
	config := fmt.Appendf([]byte(settings), rules, c.AdminKey)
	if err := cmp.Or(os.WriteFile(filepath.Join(c.dir, "foyer.yaml"), config, 0o600), c.startRedis(ctx)); err != nil {
		return err
	}
	flags := []string{"--config", filepath.Join(c.dir, "foyer.yaml"), "--redis", c.redisURL, "--admin-listen", proc.AnyPort}
	for range gateways {
		if err := c.addGateway(ctx, programIn(t.programs, "gateway"), append(flags, "--listen", proc.AnyPort)...); err != nil {
			return err
		}
	}
	for i := range matchers {
		p, found, err := c.start(ctx, proc.MatcherStarted, programIn(t.programs, "matcher"), flags...)
		if err != nil {
			return err
		}
		c.matchers, c.Processes[fmt.Sprint("matcher ", i+1)] = append(c.matchers, p), "http://"+found[1]+"/metrics"
	}
	return use(c)
}

func (c *cluster) startRedis(ctx context.Context) error {
	server, port, err := proc.StartRedis(ctx, c.dir, func(port string) []string { return []string{"--port", port, "--save", ""} })
	if err != nil {
		return err
	}
	c.all = append(c.all, server)
	c.redisURL = "redis://127.0.0.1:" + port
	c.Redis, err = store.Dial(c.redisURL)
	return err
}

func (c *cluster) addGateway(ctx context.Context, program string, args ...string) error {
	p, found, err := c.start(ctx, proc.GatewayStarted, program, args...)
	if err != nil {
		return err
	}
	c.gateways, c.Gateways, c.Admins = append(c.gateways, p), append(c.Gateways, "ws://"+found[1]+"/v1/ws"), append(c.Admins, "http://"+found[2])
	c.Processes[fmt.Sprint("gateway ", len(c.gateways))] = "http://" + found[2] + "/metrics"
	return nil
}

// addLoad runs a scenario of foyerctl load in the background, and returns once its
// players are connected. It is a process of its own because each may open only so many files.
func (c *cluster) addLoad(ctx context.Context, args ...string) error {
	args = append([]string{"load", "--for", "1h", "--url", strings.Join(c.Gateways, ",")}, args...)
	_, _, err := c.start(ctx, regexp.MustCompile("all in place"), programIn(c.trial.Bin, "foyerctl"), args...)
	return err
}

// start runs a program, waits until its log matches pattern, and returns the submatches.
func (c *cluster) start(ctx context.Context, pattern *regexp.Regexp, program string, args ...string) (*proc.Process, []string, error) {
	p, err := proc.StartLoggingIn(c.dir, proc.Command(program, args...))
	if err != nil {
		return nil, nil, err
	}
	c.all = append(c.all, p)
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	found, err := p.Await(ctx, pattern)
	if err != nil {
		return nil, nil, fmt.Errorf("%w\n%s", err, p.Tail())
	}
	return p, found, nil
}

func (c *cluster) close() {
	for _, p := range slices.Backward(c.all) {
		p.Kill()
	}
	if c.Redis != nil {
		_ = c.Redis.Close()
	}
	_ = os.RemoveAll(c.dir)
}
