package matchmaker

// packEffort bounds each of the two stages of finding an anchor's match: the
// proof that there is one, and the choice of the closest.
const packEffort = 50_000

// scratch is memory that one anchor after another uses.
type scratch struct {
	candidates [][]*entry // by party size, closest first
	must       census     // the parties chosen
	have       census     // those, and the candidates still in the running
	planned    census     // the parties of the latest packing
}

// propose returns the anchor's match. If it has none, it puts the anchor to
// sleep until it gains a candidate.
func (q *Queue) propose(anchor *entry, now instant) (proposal, bool) {
	s := &q.scratch
	wake := never
	for size := 1; size < len(q.lanes); size++ {
		wake = min(wake, q.gather(anchor, size, now))
		s.must[size], s.have[size] = 0, uint8(len(s.candidates[size]))
	}
	s.must[anchor.size()]++
	s.have[anchor.size()]++
	sizes := q.packer.pack(s.must, s.have, packEffort).sizes
	if sizes == nil {
		q.setWake(anchor, max(wake, now+1))
		return proposal{}, false
	}
	return q.choose(anchor, sizes), true
}

// gather collects the closest parties of one size that the anchor accepts, as
// many as a match can hold. If they fall short it returns when the next is due.
func (q *Queue) gather(anchor *entry, size int, now instant) instant {
	found, next := q.scratch.candidates[size][:0], never
	want := q.packer.most(size)
	if size == anchor.size() {
		want--
	}
	if want > 0 && q.lanes[size].len > 0 {
		q.steps += seekSteps
		window := q.window(anchor, now)
		for e := range q.lanes[size].nearest(anchor) {
			q.steps++
			if d := anchor.distance(e); d > window && q.mode.reaches(anchor.since, d) >= next {
				break
			}
			if !q.accepts(anchor, e, now) {
				next = min(next, q.meeting(anchor, e))
			} else if e != anchor {
				found = append(found, e)
			}
			if len(found) == want {
				next = never
				break
			}
		}
	}
	q.scratch.candidates[size] = found
	return next
}

// choose takes the candidates closest first, passing over each that would leave
// no way to fill the teams. It always holds a packing that completes the choice
// so far, so running out of effort costs closeness and never the match.
func (q *Queue) choose(anchor *entry, sizes []uint8) proposal {
	s := &q.scratch
	s.plan(sizes)
	members := append(make([]*entry, 0, len(sizes)), anchor)
	limit := q.spent() + packEffort
	for len(members) < len(sizes) {
		q.steps += 1 + len(q.lanes)/8
		e := s.closest(anchor)
		size := e.size()
		s.must[size]++
		if s.must[size] > s.planned[size] {
			var other packing
			if q.spent() < limit {
				other = q.packer.pack(s.must, s.have, packEffort/10)
			}
			if other.sizes == nil {
				// Any later party of this size would fail in the same way.
				s.must[size]--
				s.have[size] = s.must[size]
				continue
			}
			sizes = other.sizes
			s.plan(sizes)
		}
		members = append(members, e)
	}
	return proposal{members, sizes}
}

func (s *scratch) plan(sizes []uint8) {
	clear(s.planned)
	for _, size := range sizes {
		s.planned[size]++
	}
}

// closest returns the best candidate that is neither chosen nor ruled out.
func (s *scratch) closest(anchor *entry) *entry {
	var best *entry
	for size, candidates := range s.candidates {
		if left := int(s.have[size] - s.must[size]); left > 0 {
			if e := candidates[len(candidates)-left]; best == nil || anchor.closer(e, best) {
				best = e
			}
		}
	}
	return best
}
