package record

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

// Every command of a game reads the game's record, so that must stay small. Once its payloads
// add up to inlinePayloads, each one of movedFrom bytes or more moves to a record of its own.
const (
	inlinePayloads = 8 << 10
	movedFrom      = 256
	// movedMark and a digest stand in for a payload that has moved. No JSON begins with it.
	movedMark = "#"
)

var payloadKind = txn.Register[Payload](Schema, "payload")

// Payload is start data that is too large to stay in its match. All the seats that have the
// same data share one. It never changes.
type Payload struct {
	codec.Unknown
	Match  string `field:"1"`
	Digest string `field:"2"`
	Data   []byte `field:"3"`
}

// Key implements [Record].
func (p *Payload) Key() string { return payloadKey(p.Match, p.Digest) }

func payloadKey(match, digest string) string { return payloadKind.Key(match + "/" + digest) }

// movedTo returns the digest of a payload that has moved, or "".
func movedTo(payload []byte) string {
	if digest, moved := bytes.CutPrefix(payload, []byte(movedMark)); moved {
		return string(digest)
	}
	return ""
}

// Payload returns the JSON of one of a match's payloads: a seat's, or the shared one.
func (tx *Tx) Payload(m *Match, payload []byte) []byte {
	if digest := movedTo(payload); digest != "" {
		return payloadKind.Get(tx.Tx, m.ID+"/"+digest).Data
	}
	return payload
}

// prefetchPayloads fetches together what [Tx.Payload] reads for these seats.
func (tx *Tx) prefetchPayloads(m *Match, seats []*Seat) {
	var keys []string
	for i := range seats {
		if digest := movedTo(seats[i].Payload); digest != "" {
			keys = append(keys, payloadKey(m.ID, digest))
		}
	}
	tx.Prefetch(keys...)
}

// DeletePayloads is for a match that is deleted.
func (tx *Tx) DeletePayloads(m *Match) { tx.deletePayloads(m, m.Moved) }

func (tx *Tx) deletePayloads(m *Match, digests []string) {
	ids := each(digests, func(digest string) string { return m.ID + "/" + digest })
	for _, payload := range payloadKind.GetAll(tx.Tx, ids) {
		tx.Delete(payload)
	}
}

// payloads yields the place of each of the match's payloads.
func (m *Match) payloads(yield func(*[]byte) bool) {
	for i := range m.Seats {
		if !yield(&m.Seats[i].Payload) {
			return
		}
	}
	yield(&m.Shared)
}

// settlePayloads moves large payloads out, and deletes those that are no longer used.
func (m *Match) settlePayloads(tx *Tx) {
	size := 0
	for payload := range m.payloads {
		size += len(*payload)
	}
	if size < inlinePayloads && m.Moved == nil {
		return
	}
	used := map[string]bool{}
	for payload := range m.payloads {
		if len(*payload) >= movedFrom {
			*payload = m.move(tx, *payload)
		}
		used[movedTo(*payload)] = true
	}
	unused := slices.DeleteFunc(slices.Clone(m.Moved), func(digest string) bool { return used[digest] })
	tx.deletePayloads(m, unused)
	m.Moved = slices.DeleteFunc(m.Moved, func(digest string) bool { return !used[digest] })
}

// move stores a payload, and returns what stands in for it.
func (m *Match) move(tx *Tx, data []byte) []byte {
	digest := fmt.Sprintf("%.12x", sha256.Sum256(data))
	if !slices.Contains(m.Moved, digest) {
		m.Moved = append(m.Moved, digest)
		tx.Create(&Payload{Match: m.ID, Digest: digest, Data: data})
	}
	return []byte(movedMark + digest)
}

func (m *Match) checkPayloads(c *checker) {
	for payload := range m.payloads {
		digest := movedTo(*payload)
		c.need(digest == "" || slices.Contains(m.Moved, digest), "it does not list its payload %s", digest)
	}
	for _, digest := range m.Moved {
		c.need(c.Load(payloadKey(m.ID, digest)) != nil, "its payload %s does not exist", digest)
	}
}

func (p *Payload) check(c *checker) {
	m := c.FindMatch(p.Match)
	c.need(m != nil && slices.Contains(m.Moved, p.Digest), "its match %s does not have it", p.Match)
}
