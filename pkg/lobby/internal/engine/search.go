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

// searchBudget is a few milliseconds of search. Between two such slices, new
// tickets come in and matches go out.
const searchBudget = 200_000

// searcher is the work of a mode's leader. It only proposes: the commit decides.
type searcher struct {
	Realm
	mode      *game.Mode
	committer *committer
	queue     *matchmaker.Queue // nil until the mirror has loaded
	waits     []state.Waited    // not yet stored
	noted     int64             // when they last were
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
	loops.Go(func() { s.committer.run(ctx) })
	loops.Go(func() { tickets.run(ctx) })

	ticker := time.NewTicker(m.Config.MatchEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		s.apply(tickets.take())
		if s.queue != nil {
			found, more := s.queue.Search(time.UnixMilli(m.Now()), searchBudget)
			answered := s.propose(found)
			if s.noteWaits(ctx); answered && more {
				continue
			}
			if m.Searched != nil {
				m.Searched(mode.ID)
			}
		}
		select {
		case <-tickets.wake:
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

func (s *searcher) apply(changes map[string]*state.Ticket, whole bool) {
	if whole {
		s.queue, _ = matchmaker.NewQueue(s.mode.Mode) // the config has been validated
	}
	for key, t := range changes {
		if t == nil {
			s.queue.Remove(key)
			continue
		}
		s.add(t.ForSearch())
	}
}

func (s *searcher) add(ticket matchmaker.Ticket) {
	if err := s.queue.Add(ticket); err != nil {
		s.Log.Warn("a ticket does not fit this matcher's config", "mode", s.mode.ID, "error", err)
	}
}

// propose commits the matches, and reports whether Redis answered for them all.
// The tickets of one that fails go back, except those known to be stale.
func (s *searcher) propose(found []matchmaker.Match) bool {
	ids, offers := make([]string, len(found)), make([]Rule, len(found))
	for i, proposal := range found {
		ids[i] = uuid.NewString()
		offers[i] = func(tx *state.Tx) error { return match.Offer(tx, ids[i], s.mode, proposal) }
	}
	answered := true
	for i, err := range s.committer.doAll(offers) {
		tickets := slices.Concat(found[i].Teams...)
		if err == nil {
			s.Log.Info("match made", "mode", s.mode.ID, "match_id", ids[i], "players", playerIDs(tickets))
			for _, t := range tickets {
				s.waits = append(s.waits, state.Waited{Likeness: state.LikenessOf(s.mode.Mode, t), For: time.UnixMilli(s.Now()).Sub(t.Since)})
			}
			continue
		}
		stale, known := errors.AsType[match.Stale](err)
		answered = answered && known
		for _, ticket := range tickets {
			if !slices.Contains(stale, ticket.ID) {
				s.add(ticket)
			}
		}
	}
	return answered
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
