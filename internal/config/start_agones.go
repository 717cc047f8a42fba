package config

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/foyer/foyer/internal/webhook"
	"github.com/foyer/foyer/pkg/game"
)

// serviceAccount is where Kubernetes puts a pod's credentials.
const serviceAccount = "/var/run/secrets/kubernetes.io/serviceaccount/"

// ownCluster returns the API server of the pod's cluster. Kubernetes promises a valid
// certificate for the address in these variables, and not for the Service's name.
func ownCluster() string {
	host := os.Getenv("KUBERNETES_SERVICE_HOST")
	if host == "" {
		return "https://kubernetes.default.svc"
	}
	return "https://" + net.JoinHostPort(host, cmp.Or(os.Getenv("KUBERNETES_SERVICE_PORT"), "443"))
}

// Agones says where game servers are allocated.
type Agones struct {
	// AgonesPool serves the matches that have no region, or one that is not in Regions.
	AgonesPool `yaml:",inline"`
	// Regions are pools by a match's region. Each inherits what it leaves out.
	Regions map[string]AgonesPool `yaml:"regions"`
}

// AgonesPool is a set of game servers in one Kubernetes cluster.
type AgonesPool struct {
	// Endpoint is the cluster's API server.
	Endpoint string `yaml:"endpoint"`
	// TokenFile holds the bearer token for the API server.
	TokenFile string `yaml:"tokenFile"`
	// CAFile holds the certificates that the API server's is checked against.
	CAFile string `yaml:"caFile"`
	// Namespace is that of the game servers.
	Namespace string `yaml:"namespace"`
	// Fleet is short for one selector, of the servers of that fleet.
	Fleet string `yaml:"fleet"`
	// Selectors go to Agones as they are, which tries them in order.
	Selectors []AgonesSelector `yaml:"selectors"`
	// Scheduling says how Agones spreads games over nodes.
	Scheduling string `yaml:"scheduling"`
	// Metadata is set on a server as it is allocated.
	Metadata AgonesMetadata `yaml:"metadata"`
	// Counters are changed on a server as it is allocated, by name.
	Counters map[string]AgonesCounterAction `yaml:"counters"`
}

// AgonesMetadata is what an allocation sets on a server, beside Foyer's own keys.
type AgonesMetadata struct {
	// Labels can take a server out of the selectors' reach until it is ready for another game.
	Labels map[string]string `yaml:"labels"`
}

// AgonesCounterAction changes one of a server's counters.
type AgonesCounterAction struct {
	// Action is the direction of the change.
	Action string `yaml:"action" json:"action"`
	// Amount is the size of the change.
	Amount int `yaml:"amount" json:"amount"`
}

// AgonesCounterRange bounds one of a server's counters. A maximum of 0 is none.
type AgonesCounterRange struct {
	// MinCount is the lowest count.
	MinCount int `yaml:"minCount" json:"minCount"`
	// MaxCount is the highest count.
	MaxCount int `yaml:"maxCount" json:"maxCount"`
	// MinAvailable is the least capacity that is left.
	MinAvailable int `yaml:"minAvailable" json:"minAvailable"`
	// MaxAvailable is the most capacity that is left.
	MaxAvailable int `yaml:"maxAvailable" json:"maxAvailable"`
}

// AgonesSelector chooses game servers by their labels, state and counters.
type AgonesSelector struct {
	// MatchLabels are labels that a server must have.
	MatchLabels map[string]string `yaml:"matchLabels" json:"matchLabels,omitempty"`
	// MatchExpressions are conditions on a server's labels.
	MatchExpressions []struct {
		Key      string   `yaml:"key" json:"key"`
		Operator string   `yaml:"operator" json:"operator"`
		Values   []string `yaml:"values" json:"values,omitempty"`
	} `yaml:"matchExpressions" json:"matchExpressions,omitempty"`
	// GameServerState is the state that a server must be in.
	GameServerState string `yaml:"gameServerState" json:"gameServerState,omitempty"`
	// Counters are the ranges that a server's counters must be in, by name.
	Counters map[string]AgonesCounterRange `yaml:"counters" json:"counters,omitempty"`
}

// Pool returns a region's pool, with what it leaves out filled in and its fleet
// turned into a selector. Credentials are inherited only with their endpoint, so
// that one cluster's token never goes to another.
func (a *Agones) Pool(region string) AgonesPool {
	pool := a.Regions[region]
	for _, outer := range []AgonesPool{a.AgonesPool, {
		Endpoint: ownCluster(), TokenFile: serviceAccount + "token", CAFile: serviceAccount + "ca.crt",
		Namespace: "default", Scheduling: "Packed",
	}} {
		if pool.Endpoint == "" {
			pool.Endpoint, pool.TokenFile, pool.CAFile = outer.Endpoint, cmp.Or(pool.TokenFile, outer.TokenFile), cmp.Or(pool.CAFile, outer.CAFile)
		}
		if pool.Fleet == "" && len(pool.Selectors) == 0 {
			pool.Fleet, pool.Selectors = outer.Fleet, outer.Selectors
		}
		if pool.Metadata.Labels == nil {
			pool.Metadata = outer.Metadata
		}
		if pool.Counters == nil {
			pool.Counters = outer.Counters
		}
		pool.Namespace, pool.Scheduling = cmp.Or(pool.Namespace, outer.Namespace), cmp.Or(pool.Scheduling, outer.Scheduling)
	}
	if pool.Fleet != "" {
		pool.Selectors = []AgonesSelector{{MatchLabels: map[string]string{"agones.dev/fleet": pool.Fleet}}}
	}
	return pool
}

func (a *Agones) validate(path string) error {
	if a == nil {
		return nil
	}
	err := cmp.Or(
		require(a.Fleet != "" || len(a.Selectors) > 0, path, "must have a fleet or selectors, for the matches that have no entry in regions"),
		a.AgonesPool.validate(path, a.Pool("")),
	)
	for _, region := range slices.Sorted(maps.Keys(a.Regions)) {
		err = cmp.Or(err,
			require(region != "", path+".regions", "must not have an empty name"),
			a.Regions[region].validate(path+".regions."+region, a.Pool(region)))
	}
	return err
}

// What Kubernetes accepts.
const labelWord = `[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?`

var (
	namespaceName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`)
	labelKey      = regexp.MustCompile(`^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?/)?` + labelWord + `$`)
	labelValue    = regexp.MustCompile(`^(` + labelWord + `)?$`)
)

func (p AgonesPool) validate(path string, filled AgonesPool) error {
	err := cmp.Or(
		require(isWebURL(filled.Endpoint), path+".endpoint", "must be an http:// or https:// URL"),
		require(filled.TokenFile == "" || strings.HasPrefix(filled.Endpoint, "https://"), path+".endpoint", "must be an https:// URL when there is a tokenFile"),
		require(namespaceName.MatchString(filled.Namespace), path+".namespace", `must be up to 63 lower-case letters, digits or "-", not %q`, filled.Namespace),
		require(p.Fleet == "" || len(p.Selectors) == 0, path, "must have either fleet or selectors, not both"),
		require(filled.Scheduling == "Packed" || filled.Scheduling == "Distributed", path+".scheduling", "must be Packed or Distributed, not %q", filled.Scheduling),
	)
	for i, s := range p.Selectors {
		err = cmp.Or(err, require(slices.Contains([]string{"", "Ready", "Allocated"}, s.GameServerState),
			fmt.Sprintf("%s.selectors[%d].gameServerState", path, i), "must be Ready or Allocated, not %q", s.GameServerState))
		for _, name := range slices.Sorted(maps.Keys(s.Counters)) {
			err = cmp.Or(err, s.Counters[name].validate(fmt.Sprintf("%s.selectors[%d].counters.%s", path, i, name)))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.Metadata.Labels)) {
		at, value := path+".metadata.labels", p.Metadata.Labels[key]
		err = cmp.Or(err,
			require(labelKey.MatchString(key) && labelValue.MatchString(value), at, "must be Kubernetes labels, not %q: %q", key, value),
			require(!strings.HasPrefix(key, "foyer/"), at, "must not have %q, since Foyer sets the keys under foyer/", key))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Counters)) {
		at, c := path+".counters."+name, p.Counters[name]
		err = cmp.Or(err,
			require(c.Action == "Increment" || c.Action == "Decrement", at+".action", "must be Increment or Decrement, not %q", c.Action),
			require(c.Amount > 0, at+".amount", "must be 1 or more"))
	}
	return err
}

func (r AgonesCounterRange) validate(path string) error {
	return cmp.Or(
		require(min(r.MinCount, r.MaxCount, r.MinAvailable, r.MaxAvailable) >= 0, path, "must have no negative number"),
		require(r.MaxCount == 0 || r.MaxCount >= r.MinCount, path+".maxCount", "must not be below minCount"),
		require(r.MaxAvailable == 0 || r.MaxAvailable >= r.MinAvailable, path+".maxAvailable", "must not be below minAvailable"),
	)
}

// warnings names the selectors that would go on choosing a server however many games it has.
// A region that inherits a selector together with its fault is not named again.
func (a *Agones) warnings(path string) (all []*game.FieldError) {
	if a == nil {
		return nil
	}
	top := a.Pool("")
	for _, region := range append([]string{""}, slices.Sorted(maps.Keys(a.Regions))...) {
		pool, at, inherits := a.Pool(region), path, false
		if region != "" {
			at, inherits = path+".regions."+region, len(a.Regions[region].Selectors) == 0
		}
		for i, s := range pool.Selectors {
			if s.GameServerState != "Allocated" || pool.limits(s) || inherits && !top.limits(s) {
				continue
			}
			all = append(all, &game.FieldError{Path: fmt.Sprintf("%s.selectors[%d]", at, i), Problem: "takes Allocated servers, " +
				"but neither metadata.labels nor counters takes a server out of its reach, so one server can get every match, each replacing the last"})
		}
	}
	return all
}

// limits reports whether allocations take a server out of the selector's reach, by a label or a counter.
func (p AgonesPool) limits(s AgonesSelector) bool {
	labels := map[string]string{"foyer/match-id": "a new id"}
	maps.Copy(labels, p.Metadata.Labels)
	for key, wanted := range s.MatchLabels {
		if value, set := labels[key]; set && value != wanted {
			return true
		}
	}
	for _, condition := range s.MatchExpressions {
		value, set := labels[condition.Key]
		listed := slices.Contains(condition.Values, value)
		if set && (condition.Operator == "DoesNotExist" || condition.Operator == "In" && !listed || condition.Operator == "NotIn" && listed) {
			return true
		}
	}
	for name := range s.Counters {
		if _, changed := p.Counters[name]; changed {
			return true
		}
	}
	return false
}

func (a *Agones) describe() string {
	parts := []string{"Agones at " + webhook.Server(a.Pool("").Endpoint)}
	for _, region := range slices.Sorted(maps.Keys(a.Regions)) {
		parts = append(parts, region+" at "+webhook.Server(a.Pool(region).Endpoint))
	}
	return joined(parts)
}
