package lobby_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

func TestStatusAndMetricsAddUpOverReplicas(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		c.config.MatchEvery, c.config.Modes, c.config.Modes[0].WidenPerSecond = 10*time.Millisecond, c.config.Modes[:1], 0
		p := c.start(2).crowd(5)
		for i, rating := range []float64{1000, 1050, 2000, 3000, 5000} {
			c.must(c.gateways[0].SetRating(t.Context(), p[i].name, "duel", game.Rating{Rating: rating}))
			p[i].do(`"queue/join","mode":"duel"`)
			c.advance(time.Second)
		}
		c.addMatcher(c.url, nil)
		p[0].do(`"match/accept","matchId":%q`, p[0].awaitMatch().ID)
		p[1].do(`"match/accept","matchId":%q`, p[1].awaitMatch().ID)
		p[1].expect("busy", `"room/create","name":"den"`)
		p[1].expect("bad-request", `"nonsense"`)
		c.addMatcher(c.url, nil)

		var status game.Status
		c.until("a leader, a standby and the match", func() bool {
			var err error
			status, err = c.gateways[1].Status(t.Context())
			c.must(err)
			return len(status.Matchers) == 2 && status.Queues[0].Leader != "" && status.Queues[0].Quality > 0
		})
		histogram := make([]int, 20)
		histogram[0], histogram[6], histogram[19] = 1, 1, 1
		want := game.QueueStatus{
			Mode: "duel", Size: 3, MeanWaitMs: 2000, LongestWaitMs: 3000, MatchesPerMinute: 1, MatchedWaitMs: 4500, Quality: 0.8,
			Ratings: &game.RatingSpread{Lowest: 2000, Median: 3000, Highest: 5000, Histogram: histogram},
		}
		if diff := cmp.Diff(want, status.Queues[0], cmpopts.IgnoreFields(want, "Leader")); diff != "" || status.Players != 7 || status.Games != 1 {
			t.Errorf("status %+v\n%s", status, diff)
		}

		for series, want := range map[string]float64{
			"queue_size duel": 3, "foyer_leader duel": 1, "matches_created_total duel": 1, "foyer_connections": 7,
			"matchmaking_queue_time_seconds duel": 9, "match_quality_score duel": 0.8, "foyer_ready_checks_total duel accepted": 1,
			"foyer_commands_total ok queue/join": 5, "foyer_commands_total busy room/create": 1, "foyer_commands_total bad-request invalid": 1,
		} {
			c.until(fmt.Sprint(series, " to be ", want), func() bool { return c.sums()[series] == want })
		}
	})
}

// sums adds up each series over all processes, by its name and its labels' values.
func (c *cluster) sums() map[string]float64 {
	sums := map[string]float64{}
	for _, registry := range c.registries {
		families, err := registry.Gather()
		c.must(err)
		for _, family := range families {
			for _, m := range family.GetMetric() {
				series := family.GetName()
				for _, label := range m.GetLabel() {
					series += when(label.GetName() != "realm", " "+label.GetValue())
				}
				sums[series] += m.GetCounter().GetValue() + m.GetGauge().GetValue() + m.GetHistogram().GetSampleSum()
			}
		}
	}
	return sums
}

func TestRealmsAndRolesShareARegistry(t *testing.T) {
	c, registry := newCluster(t, "redis://127.0.0.1:1"), prometheus.NewRegistry()
	for _, realm := range []string{"east", "west"} {
		o := c.options(c.url)
		o.Realm, o.Metrics = realm, registry
		_, lobbyErr := lobby.New(o)
		_, matcherErr := lobby.NewMatcher(o)
		c.must(errors.Join(lobbyErr, matcherErr))
	}
}
