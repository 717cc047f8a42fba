package matchmaker

import "slices"

// This file is what a search needs of a queue, besides Queue.rota (every
// ticket, in no order), Queue.steps (the work done) and search.commit.

// A proposal is a match that has not left the queue yet. It holds until one of
// its members leaves.
type proposal struct {
	members []*entry // the anchor first
	teamOf  []uint8  // by member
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
	// The oldest that can be the anchor allows the most shapes.
	anchor := -1
	for i, a := range members {
		if anchor >= 0 && !a.olderThan(members[anchor]) {
			continue
		}
		s.steps += 1 + len(members)/4
		if !slices.ContainsFunc(members, func(e *entry) bool { return !s.inWindows(a, e, s.now) }) {
			anchor = i
		}
	}
	if anchor < 0 || !s.allAgree(members) {
		return proposal{}, false
	}
	members = slices.Clone(members)
	members[0], members[anchor] = members[anchor], members[0]
	teamOf, ok := s.seat(members, s.now)
	return proposal{members, teamOf}, ok
}

func (s *search) allAgree(members []*entry) bool {
	if len(s.rules) == 0 {
		return true
	}
	var shared common
	for i, a := range members {
		s.steps += 1 + i
		if !s.suits(shared, a, s.now) || slices.ContainsFunc(members[:i+1], func(e *entry) bool { return !s.agree(a, e, s.now) }) {
			return false
		}
		shared = s.narrow(shared, a, s.now)
	}
	return true
}
