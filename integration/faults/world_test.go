package faults

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/proc"
	"github.com/foyer/foyer/pkg/client"
)

var realms = []string{"eu", "us", "asia"}

// The deadlines are short enough for the longer faults to outlast them.
const (
	readyCheck      = 8 * time.Second
	reconnectWindow = 10 * time.Second
)

// rules has three modes that are played, one whose ticket waits and one whose ready
// check stays open for the whole run.
const rules = `
realms: [eu, us, asia]
readyCheck: %v
reconnectWindow: %v
keepResults: %v
declineLock: 1s
presence: true
inviteTimeout: 5s
connectsPerMinute: 0
waitReplicas: 1
maxJournalBytes: %d
startsPerMinute: %d
profiles: {any: {}}
history: {url: "%s"}
drain: {delay: 300ms, timeout: 1s}
modes:
  - {id: duel, teams: 2, teamSize: 1, window: 1e6, maxWindow: 1e6}
  - {id: 2v2, teams: 2, teamSize: 2, window: 1e6, maxWindow: 1e6}
  - {id: hosted, teams: 2, teamSize: 1, window: 1e6, maxWindow: 1e6, playerHosted: true, playerResults: true}
  - {id: unfilled, teams: 2, teamSize: 5, queueTimeout: 0s}
  - {id: undecided, teams: 2, teamSize: 1, readyCheck: 24h}
  - {id: twin-a, teams: 2, teamSize: 2, window: 1e6, maxWindow: 1e6, rating: {pool: 2v2}}
  - {id: twin-b, teams: 2, teamSize: 2, window: 1e6, maxWindow: 1e6, rating: {pool: 2v2}}
`

const haproxyConfig = `global
  maxconn 2000
  nbthread 1
defaults
  mode http
  balance roundrobin
  option httpchk GET /readyz
  option redispatch 1
  retries 3
  timeout connect 1s
  timeout check 1s
  timeout client 10s
  timeout server 10s
  timeout tunnel 1h
  default-server check inter 250ms fall 1 rise 1
`

// process is a gateway or a matcher that keeps its name across restarts.
type process struct {
	*rig.Program
	name  string
	start func()
}

// world is a deployment behind HAProxy, with its players and its game backend. No fault ends
// the first gateway or the first matcher, so that whatever they leak adds up.
type world struct {
	t          *testing.T
	redis      *topology
	database   *database
	deployment *rig.Deployment
	gateways   []*process
	matchers   []*process
	public     string // the balancer's host:port
	backend    *backend
	bots       []*bot
	watchers   []*bot                    // those of the bots that watch presence
	wanderers  []*bot                    // see [world.wander]
	leavers    map[string]*client.Client // by realm; see [world.fillRedis]
	searchers  *searchers
	greedy     *greedyPlayers
	atStart    footprint

	keepResults time.Duration // as in the config

	turns [targetCount]sync.Mutex // each is held by the fault that has the target
	// redisAway is held while Redis cannot be reached. No program starts then, so a restart
	// waits, as a supervisor would try again.
	redisAway sync.RWMutex

	mu         sync.Mutex
	complaints []string // what the faults themselves have found

	// These change only between bursts, or in a fault that is alone.
	timeline
	quietPoints []quietPoint
	injected    map[string]int // by name
	overlapped  int            // how many of those ran at the same time as another
	recoveries  map[string][]time.Duration
}

// newWorld prepares a world. The edits are pairs of a text in its config and what replaces it.
func newWorld(t *testing.T, redis *topology, keepResults time.Duration, edits ...string) *world {
	db := newDatabase(t, redis.sentinels != nil)
	config := fmt.Sprintf(rules, readyCheck, reconnectWindow, keepResults, maxJournalBytes, startsPerMinute, db.url)
	deployment := rig.Deploy(t, redis.url, strings.NewReplacer(edits...).Replace(config))
	return &world{
		t: t, redis: redis, database: db, deployment: deployment, keepResults: keepResults,
		leavers: map[string]*client.Client{}, injected: map[string]int{}, recoveries: map[string][]time.Duration{},
	}
}

// open starts the programs and the bots, and returns once all play. No bot thinks
// for longer than think before it acts. Each realm has so many duelists, which is an odd number.
func (w *world) open(think time.Duration, duelists int) {
	w.public = loopback(proc.StablePort())
	admin := loopback(proc.StablePort())
	players, operators := "listen players\n  balance leastconn\n  bind "+w.public+"\n", "listen admin\n  bind "+admin+"\n"
	for i := range 3 {
		name, public, admin := fmt.Sprint("gateway-", i), loopback(proc.StablePort()), loopback(proc.StablePort())
		w.gateways = append(w.gateways, w.run(name, w.deployment.StartGateway, "--listen", public, "--admin-listen", admin))
		players += fmt.Sprintf("  server %s %s\n", name, public)
		operators += fmt.Sprintf("  server %s %s\n", name, admin)
	}
	for i := range 2 {
		w.matchers = append(w.matchers, w.run(fmt.Sprint("matcher-", i), w.deployment.StartMatcher))
	}
	dir := w.t.TempDir()
	rig.Must(w.t, os.WriteFile(filepath.Join(dir, "haproxy.cfg"), []byte(haproxyConfig+players+operators), 0o600))
	rig.StartContainer(w.t, dir, "haproxy", "-db", "-f", "haproxy.cfg")

	w.backend = newBackend(w.t, admin, w.deployment.AdminKey(), w.keepResults)
	rig.Eventually(w.t, func() error { return w.backend.call("GET", "/readyz", realms[0], nil, nil) })
	w.atStart = w.measure()
	for _, realm := range realms {
		w.populate(realm, duelists)
		w.startWatching(realm)
	}
	w.playedFrom = time.Now()
	for _, b := range w.bots {
		b.begin(w.t, w.backend, think)
	}
	w.searchers = w.startSearchers()
	w.greedy = w.startGreedyPlayers()
}

func (w *world) run(name string, start func(...string) *rig.Program, flags ...string) *process {
	p := &process{name: name}
	flags = append(flags, "--log-level", "info", "--redis", w.redis.url+"&client_name="+name)
	p.start = func() {
		w.redisAway.RLock()
		defer w.redisAway.RUnlock()
		p.Program = start(flags...)
	}
	p.start()
	return p
}

// adminOf returns a caller of one gateway's admin API, past the balancer.
func (w *world) adminOf(p *process) *backend {
	return &backend{ctx: w.t.Context(), address: p.Admin(), key: w.backend.key, http: http.DefaultClient}
}

// leader returns the matcher that leads a realm's duels.
func (w *world) leader(realm string) (leader *process) {
	news := regexp.MustCompile(`msg=(leading|resigned) .*realm=` + realm + ` .*mode=duel\n`)
	rig.Eventually(w.t, func() error {
		leaders := 0
		for _, p := range w.matchers {
			if lines := news.FindAllStringSubmatch(p.Output(), -1); lines != nil && lines[len(lines)-1][1] == "leading" {
				leader, leaders = p, leaders+1
			}
		}
		if leaders != 1 {
			return fmt.Errorf("%d matchers lead the duels of %s", leaders, realm)
		}
		return nil
	})
	return leader
}

// everyBot waits until the check passes for every bot. If that never happens, the test
// ends with the checker's findings.
func (w *world) everyBot(complaint func(*bot) string) {
	w.t.Helper()
	passed := false
	defer func() {
		if !passed {
			w.checkHistory()
		}
	}()
	rig.Eventually(w.t, func() (err error) {
		for _, b := range w.bots {
			if text := complaint(b); text != "" {
				err = errors.Join(err, fmt.Errorf("%s %s: %v", b.id, text, b.latest()))
			}
		}
		return err
	})
	passed = true
}

// awaitPlay returns once everybody is connected, and each bot that plays has
// entered another game: nobody is stuck, and nobody had help.
func (w *world) awaitPlay() {
	w.t.Helper()
	before := map[*bot]int64{}
	for _, b := range w.bots {
		before[b] = b.games.Load()
	}
	w.everyBot(func(b *bot) string {
		if b.State().Status != client.Connected || b.plays() && b.games.Load() == before[b] {
			return "does not play on"
		}
		return ""
	})
}

func (w *world) complain(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.complaints = append(w.complaints, fmt.Sprintf(format, args...))
}

// history returns what the clients and the backend have seen so far.
func (w *world) history() history {
	h := history{timeline: w.timeline, now: time.Now(), reservations: w.searchers.seen(), serversHeld: w.greedy.mostHeld.Load()}
	h.quietPoints, h.granted = w.quietPoints, w.greedy.grantedSoFar()
	w.mu.Lock()
	h.complaints = slices.Clone(w.complaints)
	w.mu.Unlock()
	if h.playedUntil.IsZero() {
		h.playedUntil = h.now
	}
	for _, b := range w.bots {
		h.players = append(h.players, b.clientLog())
	}
	for _, call := range w.deployment.Backend.Events("match.start") {
		if call.Match.RoomID == "" {
			h.starts = append(h.starts, call)
		} else {
			h.roomStarts = append(h.roomStarts, call)
		}
	}
	h.cancels, h.finishes = w.deployment.Backend.Events("match.cancel"), w.backend.finishes()
	return h
}

// checkHistory fails the test for each promise that was broken so far.
func (w *world) checkHistory() verdict {
	w.t.Helper()
	v := check(w.history())
	for _, broken := range v.broken[:min(len(v.broken), 20)] {
		w.t.Errorf("seed %d: %s", *seed, broken)
	}
	return v
}
