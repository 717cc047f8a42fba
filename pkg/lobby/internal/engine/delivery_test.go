package engine

import (
	"reflect"
	"strings"
	"testing"

	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/protocol"
)

type sentFrames []string

func (s *sentFrames) Send(frame []byte) { *s = append(*s, string(frame)) }
func (*sentFrames) Close(int, string)   {}

func TestAfterAGapNothingIsSentBeforeTheWholeState(t *testing.T) {
	var sent sentFrames
	c := &Conn{transport: &sent, wake: make(chan error, 1), welcomed: true, asking: 1}
	deliver := func(items ...state.Item) {
		touched := false
		for _, item := range items {
			touched = c.receive(&item) || touched
		}
		if touched {
			c.flush()
		}
	}
	change := state.Item{Kind: state.PartItem, Name: state.MatchPart, Body: []byte(`{"id":"m"}`)}
	var whole []state.Item
	for field := range reflect.TypeFor[protocol.State]().Fields() {
		whole = append(whole, state.Item{Kind: state.PartItem, Name: field.Tag.Get("json"), Body: []byte("null")})
	}
	if len(whole) != state.PartCount {
		t.Fatalf("a state has %d parts, and PartCount is %d", len(whole), state.PartCount)
	}

	c.fallBehind()
	deliver(change, state.Item{Kind: state.AnswerItem, Tag: 1, Body: []byte("ok")})
	if len(sent) > 0 {
		t.Fatalf("sent over a gap: %q", sent)
	}
	deliver(whole...)
	deliver(change)
	if len(sent) != 3 || strings.Count(sent[0], "null") != len(whole) || sent[1] != "ok" || !strings.Contains(sent[2], `"m"`) {
		t.Errorf("sent %q, and not the whole state, the answer and the change", sent)
	}
}
