package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/match"
	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/matchmaker"
	"github.com/foyer/foyer/pkg/store"
)

// searcher is the work of a mode's leader. It only proposes: the commit decides.
type searcher struct {
	Realm
	mode      *game.Mode
	committer *committer
	queues    *queues // nil until the mirror has loaded
	vacancies vacancies
	waits     []state.Waited // not yet stored
	noted     int64          // when they last were
}

// search matches a mode's tickets until ctx ends or the lease is lost.
func (m *Matcher) search(ctx context.Context, mode *game.Mode, lease store.Lease) {
	var loops sync.WaitGroup
	defer loops.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &searcher{Realm: m.Realm, mode: mode, committer: newCommitter(m.Realm, state.Hooks{}, func(term) { stop() })}
	s.committer.setTerm(term{lease: lease})
	tickets := newMirror[state.Ticket](m.Realm, state.QueueIndex(mode.ID))
	games := newMirror[state.Vacancy](m.Realm, state.VacancyIndex(mode.ID))
	loops.Go(func() { s.committer.run(ctx) })
	loops.Go(func() { games.run(ctx) })
	loops.Go(func() { tickets.run(ctx) })

	ticker := time.NewTicker(m.Config.MatchEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		s.apply(tickets.take())
		s.vacancies.apply(games.take())
		if s.queues != nil && s.vacancies.loaded {
			// Running games choose first, since their players are already waiting.
			now := time.UnixMilli(m.Now())
			proposals := s.fill(now)
			found, more := s.queues.search(now)
			for _, proposal := range found {
				proposals = append(proposals, s.newMatch(proposal))
			}
			answered := s.propose(proposals)
			if s.noteWaits(ctx); answered && more {
				continue
			}
			if m.Searched != nil {
				m.Searched(mode.ID)
			}
		}
		select {
		case <-tickets.wake:
		case <-games.wake:
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

func (s *searcher) apply(changes map[string]*state.Ticket, whole bool) {
	if whole {
		s.queues = newQueues(s.mode.Mode)
	}
	for key, t := range changes {
		if t == nil {
			s.queues.remove(key)
		} else if err := s.queues.add(t.Version, t.ForSearch()); err != nil {
			s.Log.Warn("a ticket does not fit this matcher's config", "mode", s.mode.ID, "error", err)
		}
	}
}

// proposal is a new match, or seats in a running game, for some tickets.
type proposal struct {
	id      string
	tickets []matchmaker.Ticket
	vacancy *vacancy // nil for a new match
	rule    Rule
}

func (s *searcher) newMatch(found matchmaker.Match) proposal {
	id := uuid.NewString()
	return proposal{id: id, tickets: slices.Concat(found.Teams...), rule: func(tx *state.Tx) error { return match.Offer(tx, id, s.mode, found) }}
}

func (s *searcher) fill(now time.Time) (proposals []proposal) {
	for _, v := range s.vacancies.next() {
		for _, found := range s.queues.fill(now, v.version, v.Vacancy) {
			id := uuid.NewString()
			proposals = append(proposals, proposal{id: id, tickets: []matchmaker.Ticket{found.Ticket}, vacancy: v, rule: func(tx *state.Tx) error {
				return match.OfferSeats(tx, id, s.mode, v.game, found)
			}})
		}
	}
	return proposals
}

// propose commits the proposals, and reports whether Redis answered for them all.
// The tickets of one that fails go back, except those known to be stale.
func (s *searcher) propose(proposals []proposal) bool {
	rules := make([]Rule, len(proposals))
	for i, p := range proposals {
		rules[i] = p.rule
	}
	answered := true
	for i, err := range s.committer.doAll(rules) {
		p, gone := proposals[i], errors.Is(err, match.ErrSeatGone)
		if p.vacancy != nil && (err == nil || gone) {
			p.vacancy.outdated = true
		}
		if err == nil {
			s.made(p)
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

func (s *searcher) made(p proposal) {
	if p.vacancy != nil {
		s.Log.Info("seats offered", "mode", s.mode.ID, "match_id", p.vacancy.game, "players", playerIDs(p.tickets))
	} else {
		s.Log.Info("match made", "mode", s.mode.ID, "match_id", p.id, "players", playerIDs(p.tickets))
	}
	for _, t := range p.tickets {
		s.waits = append(s.waits, state.Waited{Likeness: state.LikenessOf(s.mode.Mode, t), For: time.UnixMilli(s.Now()).Sub(t.Since)})
	}
}

// noteWaits stores the latest waits for the gateways' estimates, as often as
// they read them. If that fails, the estimates only lag.
func (s *searcher) noteWaits(ctx context.Context) {
	if len(s.waits) == 0 || s.Now()-s.noted < state.RenewEvery.Milliseconds() {
		return
	}
	samples := s.waits
	s.waits, s.noted = nil, s.Now()
	_ = s.committer.do(ctx, job{rule: func(tx *state.Tx) error {
		tx.NoteWaits(s.mode.ID, samples)
		return nil
	}})
}

func playerIDs(tickets []matchmaker.Ticket) (ids []string) {
	for _, t := range tickets {
		for _, p := range t.Players {
			ids = append(ids, p.ID)
		}
	}
	return ids
}
