package matchmaker

// An entryHeap is a priority queue for container/heap. An entry is in one heap
// at a time and knows its place there.
type entryHeap struct {
	entries []*entry
	before  func(a, b *entry) bool
}

func (h *entryHeap) Len() int { return len(h.entries) }

func (h *entryHeap) Less(i, j int) bool { return h.before(h.entries[i], h.entries[j]) }

func (h *entryHeap) Swap(i, j int) {
	h.entries[i], h.entries[j] = h.entries[j], h.entries[i]
	h.entries[i].heapIndex, h.entries[j].heapIndex = i, j
}

func (h *entryHeap) Push(x any) {
	e, _ := x.(*entry)
	e.heapIndex = len(h.entries)
	h.entries = append(h.entries, e)
}

func (h *entryHeap) Pop() any { return pop(&h.entries) }

// pop removes the last entry, and lets go of it for the garbage collector.
func pop(entries *[]*entry) *entry {
	s := *entries
	last := s[len(s)-1]
	s[len(s)-1] = nil
	*entries = s[:len(s)-1]
	return last
}
