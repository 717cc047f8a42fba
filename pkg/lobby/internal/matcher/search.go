package matcher

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/foyer/foyer/pkg/internal/kv"
	"github.com/foyer/foyer/pkg/lobby/internal/loop"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/match"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
	"github.com/foyer/foyer/pkg/matchmaker"
)

// searchSpacing is how often a busy queue is searched. The matches of one search share
// their trips to Redis, and more tickets to choose from make better ones.
const searchSpacing = 20 * time.Millisecond

// searcher is the work of a mode's leader. It only proposes: the commit decides.
type searcher struct {
	*realm.Realm
	*term
	committer *realm.Committer
	gateways  *gateways
	draws     bool
	unfit     map[string]error // tickets that the mode does not take, by key
	made      record.Tally     // not yet stored
	queues    *queues          // nil until the mirror has loaded
	vacancies vacancies
	waits     []record.Waited // not yet stored
	noted     int64           // when they last were
}

// search matches a mode's tickets until ctx ends.
func (m *Matcher) search(ctx context.Context, t *term) {
	mode, tickets, games := t.mode, t.tickets, t.games
	s := &searcher{Realm: m.Realm, term: t, committer: m.committer, gateways: m.gateways, draws: !m.NoDraw}

	// A series that starts at zero shows its first match in a rate.
	m.Metrics.Matches.WithLabelValues(mode.ID)
	size, took := m.Metrics.QueueSize.WithLabelValues(mode.ID), m.Metrics.SearchTime.WithLabelValues(mode.ID)
	ticker := time.NewTicker(m.Config().MatchEvery)
	defer ticker.Stop()
	spacing := min(searchSpacing, m.Config().MatchEvery)
	for ctx.Err() == nil {
		began := time.Now()
		s.apply(tickets.Take())
		s.vacancies.apply(games.Take())
		if s.queues != nil && s.vacancies.loaded {
			var proposals []proposal
			var more bool
			if !t.paused.Load() && !m.Store.OverLimit() { // a game takes more memory than its tickets
				start := time.Now()
				proposals, more = s.find(time.UnixMilli(m.Now()))
				took.Observe(time.Since(start).Seconds())
			}
			answered := s.propose(ctx, proposals)
			size.Set(float64(s.queues.len()))
			s.noteWaits(ctx)
			if answered && more {
				continue
			}
			if m.Searched != nil {
				m.Searched(mode.ID)
			}
		}
		select {
		case <-tickets.Changed():
		case <-games.Changed():
		case <-ticker.C:
			s.dismissUnfit(ctx)
		case <-ctx.Done():
		}
		// All modes search together and share a round, just after the gateways' rounds have brought their tickets.
		time.Sleep(loop.UntilMultiple(began, spacing, spacing/4))
	}
}

// fenced returns a rule that applies only while the term's lease is held. Without the lease
// it fails or conflicts, until the election has won the lease back or ended ctx.
func (s *searcher) fenced(ctx context.Context, rule realm.Rule) realm.Rule {
	return func(tx *record.Tx) error {
		if ctx.Err() != nil {
			return txn.ErrStopped
		}
		tx.Also(func(c *kv.Commit) { c.CheckLease(s.lease) })
		return rule(tx)
	}
}

func (s *searcher) apply(changes map[string]*record.Ticket, whole bool) {
	if whole {
		s.queues, s.unfit = newQueues(s.mode.Mode), map[string]error{}
	}
	for key, t := range changes {
		delete(s.unfit, key)
		if t == nil {
			s.queues.remove(key)
			continue
		}
		t.FillIn(&s.settings.Config)
		if err := s.queues.add(t.Version, t.ForSearch()); err != nil {
			s.unfit[key] = err
		}
	}
}

// dismissUnfit ends the tickets that the mode does not take, once every gateway has
// these rules. Until then it may be the matcher that is behind.
func (s *searcher) dismissUnfit(ctx context.Context) {
	if len(s.unfit) == 0 {
		return
	}
	gateways, err := s.gateways.read(ctx)
	if err != nil || slices.ContainsFunc(gateways, func(g *record.Gateway) bool { return g.Config != s.settings.Digest }) {
		return
	}
	// A ticket whose commit fails stays in unfit, and is tried again.
	var jobs []*realm.Job
	for key, why := range s.unfit {
		jobs = append(jobs, &realm.Job{Prefetch: []string{key}, Rule: s.fenced(ctx, func(tx *record.Tx) error {
			queue.Dismiss(tx, key, []string{s.mode.ID}, "the mode has changed: "+why.Error())
			return nil
		})})
	}
	// Only a round at a time, so that the other modes' matches do not wait for them all.
	for round := range slices.Chunk(jobs, txn.MaxRound) {
		if cmp.Or(s.committer.DoAll(round)...) != nil {
			return
		}
	}
}

// find lets running games choose first, since their players are already waiting.
func (s *searcher) find(now time.Time) (proposals []proposal, more bool) {
	proposals, moreToFill := s.fill(now)
	found, more := s.queues.search(now)
	for _, match := range found {
		proposals = append(proposals, s.newMatch(match, now))
	}
	return proposals, more || moreToFill
}

// proposal is a new match, or seats in a running game, for some tickets.
type proposal struct {
	id      string
	tickets []matchmaker.Ticket
	vacancy *vacancy // nil for a new match
	quality float64
	rule    realm.Rule
}

func (s *searcher) newMatch(found matchmaker.Match, now time.Time) proposal {
	id, tickets := uuid.NewString(), found.Tickets()
	if s.draws {
		found = s.mode.Draw(found, now, id)
	}
	return proposal{id: id, tickets: tickets, quality: found.Quality, rule: func(tx *record.Tx) error { return match.Propose(tx, id, s.mode, found) }}
}

func (s *searcher) fill(now time.Time) (proposals []proposal, more bool) {
	more = s.vacancies.takeTurn(now, func(v *vacancy) (bool, int) {
		fillings, steps := s.queues.fill(now, v)
		for _, found := range fillings {
			id := uuid.NewString()
			proposals = append(proposals, proposal{id: id, tickets: []matchmaker.Ticket{found.Ticket}, vacancy: v, rule: func(tx *record.Tx) error {
				return match.ProposeSeats(tx, id, s.mode, v.game, found)
			}})
		}
		return len(fillings) > 0, steps
	})
	return proposals, more
}

// propose commits the proposals, and reports whether Redis answered for them all.
// The tickets of one that fails go back, except those known to be stale.
func (s *searcher) propose(ctx context.Context, proposals []proposal) bool {
	jobs := make([]*realm.Job, len(proposals))
	for i, p := range proposals {
		jobs[i] = &realm.Job{Rule: s.fenced(ctx, p.rule)}
		for _, t := range p.tickets {
			jobs[i].Prefetch = append(jobs[i].Prefetch, t.ID)
			for _, player := range t.Players {
				jobs[i].Prefetch = append(jobs[i].Prefetch, record.PlayerKey(player.ID))
			}
		}
	}
	answered := true
	for i, err := range s.committer.DoAll(jobs) {
		p, gone := proposals[i], errors.Is(err, match.ErrSeatGone)
		if p.vacancy != nil && (err == nil || gone) {
			p.vacancy.outdated = true
		}
		if err == nil {
			s.count(p)
			continue
		}
		stale, known := errors.AsType[match.Stale](err)
		answered = answered && (known || gone)
		for _, ticket := range p.tickets {
			if !slices.Contains(stale, ticket.ID) {
				s.queues.putBack(ticket)
			}
		}
	}
	return answered
}
