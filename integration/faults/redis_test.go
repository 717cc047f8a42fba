package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/proc"
)

// detectMs is how long Sentinel and Cluster wait before they give up on a master.
const detectMs = "2000"

// node is a Redis server. Its client goes past the network, so no fault there hits it.
type node struct {
	*redis.Client
	t         *testing.T
	container *rig.Container
	dir, own  string
	port      string // the announced one
	config    string
}

func newNode(t *testing.T) *node {
	n := &node{t: t, dir: t.TempDir(), own: proc.StablePort()}
	n.Client = redis.NewClient(&redis.Options{Addr: loopback(n.own), MaxRetries: -1, DialerRetries: 1})
	n.config = "bind 127.0.0.1\nport " + n.own + "\n"
	t.Cleanup(func() { n.Close() })
	return n
}

func (n *node) start(flags ...string) {
	rig.Must(n.t, os.WriteFile(filepath.Join(n.dir, "redis.conf"), []byte(n.config), 0o600))
	n.container = rig.StartContainer(n.t, n.dir, "redis-server", append([]string{"/data/redis.conf"}, flags...)...)
	rig.Eventually(n.t, func() error { return n.Ping(n.t.Context()).Err() })
}

func (n *node) must(args ...any) {
	n.t.Helper()
	rig.Must(n.t, n.Do(n.t.Context(), args...).Err())
}

// says returns an error unless a command's answer contains all the texts.
func (n *node) says(command string, texts ...string) error {
	var args []any
	for word := range strings.FieldsSeq(command) {
		args = append(args, word)
	}
	answer, err := n.Do(n.t.Context(), args...).Result()
	for _, text := range texts {
		if err == nil && !strings.Contains(fmt.Sprint(answer), text) {
			err = fmt.Errorf("%s on port %s lacks %q: %v", command, n.own, text, answer)
		}
	}
	return err
}

// memory returns a number from INFO's section on memory.
func (n *node) memory(field string) int64 {
	info := n.InfoMap(n.t.Context(), "memory")
	rig.Must(n.t, info.Err())
	bytes, err := strconv.ParseInt(info.Item("Memory", field), 10, 64)
	rig.Must(n.t, err)
	return bytes
}

// shard is a master and its replica. With only one replica, a write that has reached it
// must survive a failover, so the checker never has to excuse a lost result.
type shard struct{ master, replica *node }

// topology is a Redis of any kind.
type topology struct {
	t         *testing.T
	network   *network
	url       string // ends with a query, for more to be added
	shards    []*shard
	home      map[string]*shard // by realm
	sentinels []*node
}

func newTopology(t *testing.T, shards int) *topology {
	rig.NeedContainers(t)
	r := &topology{t: t, network: newNetwork(), home: map[string]*shard{}}
	dataNode := func() *node {
		n := newNode(t)
		n.port = r.network.front(t, n.own)
		n.config += "save \"\"\nrepl-diskless-sync-delay 0\nreplica-announce-ip 127.0.0.1\nreplica-announce-port " + n.port + "\n"
		return n
	}
	for range shards {
		r.shards = append(r.shards, &shard{dataNode(), dataNode()})
	}
	for _, realm := range realms {
		r.home[realm] = r.shards[0]
	}
	return r
}

// replicated is a master and a replica that nothing promotes.
func replicated(t *testing.T) *topology {
	r := newTopology(t, 1)
	r.shards[0].master.start()
	r.startReplica(r.shards[0])
	r.settle()
	r.url = "redis://" + loopback(r.shards[0].master.port) + "?db=0"
	return r
}

func sentinel(t *testing.T) *topology {
	r := replicated(t)
	for range 3 {
		n := newNode(t)
		n.config += fmt.Sprintf("sentinel monitor m 127.0.0.1 %s 2\nsentinel down-after-milliseconds m %s\nsentinel failover-timeout m 3000\n", r.shards[0].master.port, detectMs)
		n.start("--sentinel")
		r.sentinels = append(r.sentinels, n)
	}
	r.settle()
	r.url = fmt.Sprintf("redis://%s?master_name=m&addr=%s&addr=%s", loopback(r.sentinels[0].own), loopback(r.sentinels[1].own), loopback(r.sentinels[2].own))
	return r
}

// cluster starts with one realm on each shard.
func cluster(t *testing.T) *topology {
	r := newTopology(t, len(realms))
	first, buses := r.shards[0].master, map[*node]string{}
	for i, n := range r.nodes() {
		buses[n] = proc.StablePort()
		n.config += fmt.Sprintf(`cluster-enabled yes
cluster-port %s
cluster-announce-bus-port %[1]s
cluster-announce-ip 127.0.0.1
cluster-announce-port %s
cluster-node-timeout %s
cluster-replica-validity-factor 0
cluster-require-full-coverage no
cluster-allow-replica-migration no
`, buses[n], n.port, detectMs)
		n.start()
		n.must("cluster", "set-config-epoch", i+1)
		for _, earlier := range r.nodes()[:i] {
			n.must("cluster", "meet", "127.0.0.1", earlier.port, buses[earlier])
		}
	}
	bySlot := slices.SortedFunc(slices.Values(realms), func(a, b string) int { return r.slot(a) - r.slot(b) })
	for i, s := range r.shards {
		from, to := 0, 16383
		if i > 0 {
			from = r.slot(bySlot[i])
		}
		if i+1 < len(bySlot) {
			to = r.slot(bySlot[i+1]) - 1
		}
		s.master.must("cluster", "addslotsrange", from, to)
		r.home[bySlot[i]] = s
		rig.Eventually(t, func() error { return s.replica.ClusterReplicate(t.Context(), s.master.id()).Err() })
	}
	r.settle()
	r.url = fmt.Sprintf("redis+cluster://%s?addr=%s&addr=%s", loopback(first.port), loopback(r.shards[1].master.port), loopback(r.shards[2].master.port))
	return r
}

func (r *topology) clustered() bool { return len(r.shards) > 1 }

func (r *topology) realmsOn(s *shard) []string {
	return slices.DeleteFunc(slices.Clone(realms), func(realm string) bool { return r.home[realm] != s })
}

func (r *topology) nodes() (all []*node) {
	for _, s := range r.shards {
		all = append(all, s.master, s.replica)
	}
	return all
}

func (n *node) id() string {
	id, err := n.ClusterMyID(n.t.Context()).Result()
	rig.Must(n.t, err)
	return id
}

func (r *topology) slot(realm string) int {
	slot, err := r.shards[0].master.ClusterKeySlot(r.t.Context(), "{"+realm+"}").Result()
	rig.Must(r.t, err)
	return int(slot)
}

// startReplica needs no flags in a cluster, where a node finds its place itself.
func (r *topology) startReplica(s *shard) {
	if r.clustered() {
		s.replica.start()
		return
	}
	// The node is empty at first, and a Sentinel on a starved machine might promote it so.
	replica := s.replica
	r.network.impair(&impairment{match: func(l *link) bool { return l.port == replica.port }, refuse: true}, func() {
		replica.start("--replicaof", "127.0.0.1", s.master.port)
		rig.Eventually(r.t, func() error { return replica.says("info replication", "master_link_status:up") })
	})
}

// awaitPromotion returns once a shard's replica has taken over.
func (r *topology) awaitPromotion(s *shard) {
	rig.Eventually(r.t, func() error { return s.replica.says("info replication", "role:master") })
	for _, n := range r.sentinels {
		rig.Eventually(r.t, func() error { return n.says("sentinel get-master-addr-by-name m", s.replica.port) })
	}
	s.master, s.replica = s.replica, s.master
}

// settle returns once Redis could stand the next fault.
func (r *topology) settle() { rig.Eventually(r.t, r.settled) }

func (r *topology) settled() (err error) {
	want := func(n *node, command string, texts ...string) {
		if err == nil {
			err = n.says(command, texts...)
		}
	}
	for _, s := range r.shards {
		// A starved machine can cause a failover that no schedule asked for.
		if s.master.says("info replication", "role:slave") == nil && s.replica.says("info replication", "role:master") == nil {
			s.master, s.replica = s.replica, s.master
		}
		want(s.master, "info replication", "role:master", "state=online")
		want(s.replica, "info replication", "master_link_status:up")
	}
	for _, n := range r.sentinels {
		want(n, "sentinel master m", "flags:master ", "num-other-sentinels:2", " port:"+r.shards[0].master.port)
		want(n, "sentinel replicas m", "flags:slave ")
	}
	if r.clustered() {
		for _, n := range r.nodes() {
			want(n, "cluster info", "cluster_state:ok", "cluster_slots_ok:16384")
			if view := n.ClusterNodes(r.t.Context()).Val(); err == nil && (strings.Count(view, "slave") != len(r.shards) || strings.Contains(view, "fail")) {
				err = fmt.Errorf("the node on port %s sees:\n%s", n.own, view)
			}
		}
	}
	return err
}

// move takes a realm's slot to the next shard key by key, as redis-cli's reshard does.
func (r *topology) move(realm string) {
	from, slot := r.home[realm], r.slot(realm)
	to := r.shards[(slices.Index(r.shards, from)+1)%len(r.shards)]
	to.master.must("cluster", "setslot", slot, "importing", from.master.id())
	from.master.must("cluster", "setslot", slot, "migrating", to.master.id())
	for {
		keys, err := from.master.ClusterGetKeysInSlot(r.t.Context(), slot, 10).Result()
		rig.Must(r.t, err)
		if len(keys) == 0 {
			break
		}
		args := []any{"migrate", "127.0.0.1", to.master.own, "", 0, 5000, "keys"}
		for _, key := range keys {
			args = append(args, key)
		}
		from.master.must(args...)
	}
	for _, s := range append([]*shard{to, from}, r.shards...) {
		s.master.must("cluster", "setslot", slot, "node", to.master.id())
	}
	r.home[realm] = to
}
