package matchmaker

import "hash/maphash"

// A directory finds tickets by ID. It is a hash table with linear probing that,
// unlike a map, need not hear of a departure or read an ID twice. With a map, those
// took a third of a pass over a large queue.
type directory struct {
	seed  maphash.Seed // random, but no result depends on it
	cells []cell       // a power of two of them, at most half in use
	used  int
}

type cell struct {
	hash  uint64
	entry *entry // may have left the queue
}

func newDirectory() directory { return directory{seed: maphash.MakeSeed(), cells: make([]cell, 16)} }

// cell returns where the ID's ticket is or belongs.
func (d *directory) cell(id string) *cell {
	hash, mask := maphash.String(d.seed, id), uint64(len(d.cells)-1)
	for i := hash; ; i++ {
		if c := &d.cells[i&mask]; c.entry == nil || c.hash == hash && c.entry.ticket.ID == id {
			c.hash = hash
			return c
		}
	}
}

// get returns nil if no such ticket waits.
func (d *directory) get(id string) *entry {
	if e := d.cell(id).entry; e != nil && !e.gone() {
		return e
	}
	return nil
}

// put returns the waiting ticket that e replaces, or nil.
func (d *directory) put(e *entry) *entry {
	if 2*d.used >= len(d.cells) {
		d.grow()
	}
	c := d.cell(e.ticket.ID)
	old := c.entry
	c.entry = e
	if old == nil {
		d.used++
	} else if !old.gone() {
		return old
	}
	return nil
}

func (d *directory) grow() {
	cells := make([]cell, 4*len(d.cells))
	mask := uint64(len(cells) - 1)
	for _, c := range d.cells {
		if c.entry != nil {
			i := c.hash
			for cells[i&mask].entry != nil {
				i++
			}
			cells[i&mask] = c
		}
	}
	d.cells = cells
}

// prune lets go of departed tickets once they outnumber the waiting ones.
func (d *directory) prune(waiting []*entry) {
	if d.used > 2*len(waiting)+64 {
		*d = newDirectory()
		for _, e := range waiting {
			d.put(e)
		}
	}
}
