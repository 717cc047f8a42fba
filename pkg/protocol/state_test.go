package protocol_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	p "github.com/foyer/foyer/pkg/protocol"
)

func TestWithReplacesPartsWhole(t *testing.T) {
	before := func() p.State {
		return p.State{Room: &p.Room{ID: "r", Name: "old"}, Queued: &p.Queued{Mode: "duel"}, LockedUntil: 5}
	}
	for _, tc := range []struct {
		part, value string
		change      func(*p.State)
	}{
		{"room", `{"id":"s"}`, func(s *p.State) { s.Room = &p.Room{ID: "s"} }},
		{"queued", `null`, func(s *p.State) { s.Queued = nil }},
		{"match", `{"id":"m"}`, func(s *p.State) { s.Match = &p.Match{ID: "m"} }},
		{"game", `{"phase":"new-phase"}`, func(s *p.State) { s.Game = &p.Game{Phase: "new-phase"} }},
		{"lockedUntil", `null`, func(s *p.State) { s.LockedUntil = 0 }},
		{"notice", `{"reason":"new-reason"}`, func(s *p.State) { s.Notice = &p.Notice{Reason: "new-reason"} }},
		{"newPart", `1`, func(*p.State) {}},
	} {
		old, want := before(), before()
		tc.change(&want)
		got, err := old.With(p.Parts{tc.part: []byte(tc.value)})
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v\n%s", tc.part, err, diff)
		}
		if diff := cmp.Diff(before(), old); diff != "" {
			t.Errorf("%s changed the earlier state:\n%s", tc.part, diff)
		}
	}
}

func TestWithNamesABadPart(t *testing.T) {
	if _, err := (p.State{}).With(p.Parts{"room": []byte(`3`)}); err == nil || !strings.Contains(err.Error(), "part room") {
		t.Errorf("got %v", err)
	}
}

func TestWithAccepted(t *testing.T) {
	// Spare capacity would let a careless append write into the earlier state.
	old := p.State{Match: &p.Match{ID: "m", Accepted: append(make([]string, 0, 4), "ann")}}
	got := map[string]p.State{
		"ann bob": old.WithAccepted(p.Accepted{MatchID: "m", PlayerID: "bob"}),
		"ann cy":  old.WithAccepted(p.Accepted{MatchID: "m", PlayerID: "cy"}),
		"ann":     old.WithAccepted(p.Accepted{MatchID: "m", PlayerID: "ann"}).WithAccepted(p.Accepted{MatchID: "other", PlayerID: "di"}),
	}
	for want, state := range got {
		if !slices.Equal(state.Match.Accepted, strings.Fields(want)) {
			t.Errorf("got %v, want %s", state.Match.Accepted, want)
		}
	}
	if s := (p.State{}).WithAccepted(p.Accepted{MatchID: "m", PlayerID: "ann"}); s.Match != nil {
		t.Errorf("an acceptance made a match: %v", s.Match)
	}
}
