package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/foyer/foyer/internal/tools/load"
)

// expectConnected fails unless the cluster itself counts at least this many players.
func (c *cluster) expectConnected(ctx context.Context, players int) error {
	body, err := c.get(ctx, c.Admins[0]+"/v1/status")
	if err != nil {
		return err
	}
	var status struct{ Realms [1]struct{ Players int } }
	if err := json.Unmarshal(body, &status); err != nil {
		return fmt.Errorf("read the cluster's status: %w", err)
	}
	if connected := status.Realms[0].Players; connected < players {
		return fmt.Errorf("only %d of %d players are still connected", connected, players)
	}
	return nil
}

var heapFigures = regexp.MustCompile(`\n# HeapAlloc = (\d+)\n(?s:.*)\n# Stack = (\d+) `)

// liveBytes returns the gateways' heaps and stacks after a collection. Their resident memory
// also holds garbage, of which a busy gateway has more than a small difference in what is live.
func (c *cluster) liveBytes(ctx context.Context) (sum float64, err error) {
	for _, admin := range c.Admins {
		var profile []byte
		for range 2 { // A sync.Pool gives up its contents only at the second collection.
			profile, err = c.get(ctx, admin+"/debug/pprof/heap?gc=1&debug=1")
			if err != nil {
				return 0, err
			}
		}
		found := heapFigures.FindSubmatch(profile)
		if found == nil {
			return 0, fmt.Errorf("the heap profile of %s has no totals", admin)
		}
		for _, digits := range found[1:] {
			bytes, _ := strconv.ParseFloat(string(digits), 64) // The pattern takes only digits.
			sum += bytes
		}
	}
	return sum, nil
}

// profile takes profiles of CPU and of allocations over the middle of a run, if --profile asks for them.
func (c *cluster) profile(ctx context.Context, shape load.Shape) {
	if c.trial.Profile == "" {
		return
	}
	take := func(name, metrics, kind string) {
		url := fmt.Sprintf("%s/debug/pprof/%s?seconds=%.0f", strings.TrimSuffix(metrics, "/metrics"), kind, (shape.Duration-c.WarmUp).Seconds()*2/3)
		data, err := c.get(ctx, url)
		if err == nil {
			err = os.WriteFile(filepath.Join(c.trial.Profile, strings.ReplaceAll(name, " ", "")+"."+kind), data, 0o600)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "no profile of", name+":", err)
		}
	}
	c.Measuring = func() {
		for name, metrics := range c.Processes {
			for _, kind := range []string{"profile", "allocs"} {
				time.AfterFunc(max(c.WarmUp, shape.Duration/6), func() { take(name, metrics, kind) })
			}
		}
	}
}

// get returns the body of an admin route.
func (c *cluster) get(ctx context.Context, url string) ([]byte, error) {
	return c.call(ctx, http.MethodGet, url)
}

func (c *cluster) call(ctx context.Context, method, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.AdminKey)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}

// metric returns the sum of a metric over the gateways.
func (c *cluster) metric(ctx context.Context, name string) (sum float64, err error) {
	pattern := regexp.MustCompile(`\n` + name + `(?:\{.*\})? (\S+)`)
	for _, admin := range c.Admins {
		text, err := c.get(ctx, admin+"/metrics")
		if err != nil {
			return 0, err
		}
		for _, found := range pattern.FindAllSubmatch(text, -1) {
			value, _ := strconv.ParseFloat(string(found[1]), 64)
			sum += value
		}
	}
	return sum, nil
}

// timeCalls makes requests one after the other, and prints how long they took.
func (c *cluster) timeCalls(ctx context.Context, what string, path func() string) error {
	times := make([]float64, 1000)
	for i := range times {
		began := time.Now()
		if _, err := c.get(ctx, c.Admins[0]+path()); err != nil {
			return err
		}
		times[i] = time.Since(began).Seconds() * 1000
	}
	slices.Sort(times)
	c.trial.record(what+", p99 ms", times[len(times)*99/100])
	fmt.Printf("%s: p50 %.2f ms, p99 %.2f ms\n", what, times[len(times)/2], times[len(times)*99/100])
	return nil
}
