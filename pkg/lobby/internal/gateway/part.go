package gateway

import "slices"

// part is a piece of a state message. Its body is shared between connections.
type part struct {
	name     string
	body     []byte
	field    []byte    // more fields of body, each after a comma, for this connection only
	revision *revision // of body; it may be nil until a patch needs it
}

func (p *part) size() int { return len(p.body) + len(p.field) }

func (p *part) isLarge() bool { return p.size() >= largePartBytes }

// addField adds a field, given as its name, a colon and its value.
func (p *part) addField(field []byte) { p.field = append(append(p.field, ','), field...) }

// appendValue appends the body with the connection's own fields in it.
func (p *part) appendValue(to []byte) []byte {
	to = append(to, p.body...)
	if p.field != nil {
		to = append(append(to[:len(to)-1], p.field...), '}')
	}
	return to
}

// withPart returns the parts with p at their end, and no other of its name.
func withPart(parts []part, p part) []part {
	if parts == nil {
		parts = make([]part, 0, 3) // as many as most changes have
	}
	return append(slices.DeleteFunc(parts, func(other part) bool { return other.name == p.name }), p)
}

// sizeOf returns the size of the parts as fields of an object.
func sizeOf(parts []part) (size int) {
	for _, p := range parts {
		size += len(`"":,`) + len(p.name) + p.size()
	}
	return size
}

// joinParts returns head, the parts as fields, and a closing brace. It leaves room for one more.
func joinParts(head string, parts []part) []byte {
	frame := append(make([]byte, 0, len(head)+sizeOf(parts)+len("}")), head...)
	for _, p := range parts {
		frame = append(append(append(frame, '"'), p.name...), `":`...)
		frame = append(p.appendValue(frame), ',')
	}
	frame[len(frame)-1] = '}'
	return frame
}
