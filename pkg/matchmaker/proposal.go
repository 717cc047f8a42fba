package matchmaker

import "slices"

// This file is what a search needs of a queue, besides Queue.rota (every
// ticket, in no order), Queue.steps (the work done) and search.commit.

// A proposal is a match that has not left the queue yet. It holds until one of
// its members leaves.
type proposal struct {
	members []*entry // the anchor first
	sizes   []uint8  // one way to pack them
}

// closest returns the anchor's closest valid match. It costs nothing while the
// anchor is known to have none.
func (s *search) closest(anchor *entry) (proposal, bool) {
	if anchor.wake > s.now {
		return proposal{}, false
	}
	return s.propose(anchor, s.now)
}

// exactly returns the match of just these tickets, if they make a valid one
// with any of them as its anchor.
func (s *search) exactly(members []*entry) (proposal, bool) {
	parties, players := s.packer.census(), 0
	for _, e := range members {
		parties[e.size()]++
		players += e.size()
	}
	sizes := s.packer.pack(parties, parties, packEffort).sizes
	if sizes == nil || players != s.mode.Teams*s.mode.TeamSize {
		return proposal{}, false
	}
	for i, anchor := range members {
		if !slices.ContainsFunc(members, func(e *entry) bool { return !s.accepts(anchor, e, s.now) }) {
			members = slices.Clone(members)
			members[0], members[i] = anchor, members[0]
			return proposal{members, sizes}, true
		}
	}
	return proposal{}, false
}
