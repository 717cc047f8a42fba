package matchmaker

import (
	"iter"
	"slices"
	"sort"
)

// blockSize trades the memory moved by an insert against the number of blocks.
const blockSize = 64

// A lane holds the tickets of one party size, by rating and then by age. With a
// lane for each size, a crowd of trios is never walked in search of a solo.
type lane struct {
	blocks [][]slot // in order; none is empty
	len    int
}

// A slot repeats its entry's rating, so that a seek follows few pointers.
type slot struct {
	rating float64
	entry  *entry
}

// before orders slots. A slot with no entry comes first among its rating.
func (s slot) before(key slot) bool {
	if s.rating != key.rating {
		return s.rating < key.rating
	}
	return key.entry != nil && s.entry.olderThan(key.entry)
}

// seek returns the first place that is not before the key.
func (l *lane) seek(key slot) cursor {
	b := sort.Search(len(l.blocks), func(b int) bool { return !l.blocks[b][len(l.blocks[b])-1].before(key) })
	if b == len(l.blocks) {
		return cursor{l, b, 0}
	}
	block := l.blocks[b]
	return cursor{l, b, sort.Search(len(block), func(i int) bool { return !block[i].before(key) })}
}

func (l *lane) insert(e *entry) {
	l.len++
	s := slot{e.rating, e}
	if len(l.blocks) == 0 {
		l.blocks = append(l.blocks, []slot{s})
		return
	}
	at := l.seek(s)
	if at.block == len(l.blocks) {
		at = at.prev()
		at.index++
	}
	block := slices.Insert(l.blocks[at.block], at.index, s)
	if len(block) == blockSize {
		upper := append(make([]slot, 0, blockSize), block[blockSize/2:]...)
		l.blocks = slices.Insert(l.blocks, at.block+1, upper)
		block = slices.Delete(block, blockSize/2, blockSize)
	}
	l.blocks[at.block] = block
}

func (l *lane) remove(e *entry) {
	l.len--
	at := l.seek(slot{e.rating, e})
	l.blocks[at.block] = slices.Delete(l.blocks[at.block], at.index, at.index+1)
	if len(l.blocks[at.block]) == 0 {
		l.blocks = slices.Delete(l.blocks, at.block, at.block+1)
	}
}

// nearest yields every ticket of the lane in the order of [entry.closer].
func (l *lane) nearest(to *entry) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		up := l.seek(slot{rating: to.rating})
		// Equal ratings lie oldest first, so the way down goes run by run and
		// reads each run upwards.
		run := up.prev().runStart()
		down := run
		for {
			above, below := up.entry(), down.entry()
			if above != nil && (below == nil || to.closer(above, below)) {
				if !yield(above) {
					return
				}
				up = up.next()
				continue
			}
			if below == nil || !yield(below) {
				return
			}
			if down = down.next(); !down.rated(below.rating) {
				run = run.prev().runStart()
				down = run
			}
		}
	}
}

// A cursor is a place in a lane, or just off one end. It holds until the lane
// changes.
type cursor struct {
	lane         *lane
	block, index int
}

func (c cursor) inside() bool { return c.block >= 0 && c.block < len(c.lane.blocks) }

// entry returns nil off either end.
func (c cursor) entry() *entry {
	if !c.inside() {
		return nil
	}
	return c.lane.blocks[c.block][c.index].entry
}

func (c cursor) rated(rating float64) bool {
	return c.inside() && c.lane.blocks[c.block][c.index].rating == rating
}

func (c cursor) next() cursor {
	if c.index+1 < len(c.lane.blocks[c.block]) {
		return cursor{c.lane, c.block, c.index + 1}
	}
	return cursor{c.lane, c.block + 1, 0}
}

func (c cursor) prev() cursor {
	switch {
	case c.index > 0:
		return cursor{c.lane, c.block, c.index - 1}
	case c.block > 0:
		return cursor{c.lane, c.block - 1, len(c.lane.blocks[c.block-1]) - 1}
	}
	return cursor{c.lane, -1, 0}
}

// runStart returns the place of the oldest ticket with the same rating.
func (c cursor) runStart() cursor {
	if e := c.entry(); e != nil && c.prev().rated(e.rating) {
		return c.lane.seek(slot{rating: e.rating})
	}
	return c
}
