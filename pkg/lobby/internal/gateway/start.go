package gateway

import (
	"context"
	"errors"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/match"
)

// start takes a starting match to its game.
//
// With waitReplicas, the replicas get the match before the hook hears of it, and the hook's
// answer before the players do. So a failover can lose only the last step, which is then
// made again with the same payloads.
func (g *Gateway) start(ctx context.Context, starting *record.Match) error {
	replicated := g.Config().WaitReplicas > 0
	if replicated {
		ours, err := g.advance(ctx, g.durable, starting, func(*record.Tx, *record.Match) {})
		if err != nil || !ours {
			return err
		}
	}
	last := func(tx *record.Tx, m *record.Match) {
		if m.Answered { // or else a failover has lost the answer, and the hook is called again
			match.Begin(tx, m)
		}
	}
	if !starting.Answered {
		payloads, region, failure := g.callStart(ctx, starting.Describe(g.Name))
		answered := func(tx *record.Tx, m *record.Match) {
			m.Terms.MoveTo(region)
			match.Answered(tx, m, payloads)
		}
		switch {
		case failure != nil && ctx.Err() != nil:
			return failure // the shutdown cut it short, so another gateway repeats it
		case failure != nil:
			g.Log.Warn("a start failed", "match_id", starting.ID, "error", failure)
			last = match.StartFailed
		case replicated:
			if _, err := g.advance(ctx, g.durable, starting, answered); err != nil {
				return err
			}
		default:
			last = func(tx *record.Tx, m *record.Match) {
				answered(tx, m)
				match.Begin(tx, m)
			}
		}
	}
	_, err := g.advance(ctx, g.committer, starting, last)
	return err
}

// advance commits a step of a start, and reports false if the start is no longer this task's.
// An ordinary commit is tried until its outcome is known, so that the hook's answer is not lost.
func (g *Gateway) advance(ctx context.Context, by *realm.Committer, starting *record.Match, step func(*record.Tx, *record.Match)) (bool, error) {
	do := func(ctx context.Context, rule realm.Rule) error {
		return by.Do(ctx, realm.Job{Rule: rule, Prefetch: starting.StartKeys(), Patient: true, UntilKnown: by == g.committer})
	}
	return realm.Query(ctx, do, func(tx *record.Tx) (bool, error) {
		m := tx.FindMatch(starting.ID)
		ours := m != nil && m.Phase == record.Starting && m.Task == starting.Task
		if ours {
			step(tx, m)
		}
		return ours, nil
	})
}

func (g *Gateway) callStart(ctx context.Context, m game.Match) (payloads map[string][]byte, region string, err error) {
	hooks := g.Hooks()
	if hooks.OnStart == nil {
		return nil, "", errors.New("this gateway has no start hook, but the one that queued the players has")
	}
	ctx, cancel := context.WithTimeout(ctx, g.Config().StartTimeout)
	defer cancel()
	answer, err := realm.CallHook(ctx, func() (game.Start, error) { return hooks.OnStart(ctx, m) })
	if err != nil {
		return nil, "", err
	}
	payloads, err = match.Payloads(m, answer)
	return payloads, answer.Region, err
}
