package lobby_test

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/foyer/foyer/pkg/protocol"
)

// social returns requests about parties, invites, presence and custom games that may make sense
// for a player. The match is theirs, and the member is of their room.
func (m *monkey) social(s protocol.State, other *player, match, member string) []string {
	theirs := other.view()
	code, room := cmp.Or(theirs.Party, &protocol.Party{Code: "none"}).Code, cmp.Or(theirs.Room, &protocol.Room{ID: "none"}).ID
	invite := func(target string) string {
		return fmt.Sprintf(`"invite/send","to":%q,"target":%q`, other.name, target)
	}
	if invites := s.Invites.All(); len(invites) > 0 && m.IntN(2) == 0 {
		id := invites[m.IntN(len(invites))].ID
		accept := fmt.Sprintf(`"invite/accept","inviteId":%q`, id)
		return []string{accept, accept, accept, fmt.Sprintf(`"invite/decline","inviteId":%q`, id)}
	}
	var everyone []string
	for _, p := range m.players {
		everyone = append(everyone, fmt.Sprintf("%q", p.name))
	}
	choices := []string{`"presence/watch","players":[` + strings.Join(everyone, ",") + "]"}
	if s.Party == nil {
		choices = append(choices, `"party/create"`, fmt.Sprintf(`"party/join","code":%q`, code))
	} else {
		friend := s.Party.Members[m.IntN(len(s.Party.Members))].ID
		choices = append(choices, invite("party"), `"party/leave"`, `"party/leave"`, `"party/recall"`, `"party/chat","text":"hi"`,
			fmt.Sprintf(`"party/kick","playerId":%q`, friend), fmt.Sprintf(`"party/promote","playerId":%q`, friend))
		if friend != s.Party.Leader && m.IntN(2) == 0 { // A party of several is rare, so it gets many such tries.
			return choices[len(choices)-2:]
		}
	}
	switch {
	case s.Game != nil:
		ask := fmt.Sprintf(`"game/backfill","matchId":%q,"players":%d`, match, m.IntN(3))
		return append(choices, invite("game"), invite("game"), invite("room"), ask, ask, ask, `"game/chat","text":"hi","scope":"team"`)
	case s.Room != nil:
		return append(choices, invite("room"), `"room/spectate"`, `"room/balance"`, `"room/start"`,
			fmt.Sprintf(`"room/team","playerId":%q,"team":%d`, member, m.IntN(2)),
			fmt.Sprintf(`"room/swap","playerId":%q,"otherId":%q`, member, s.Room.Host),
			fmt.Sprintf(`"room/update","mode":"2v2","teams":%s,"maxSpectators":%d`, []string{"[]", "[1,2]", "[2,1]", "[1,1]"}[m.IntN(4)], m.IntN(3)))
	}
	return append(choices, fmt.Sprintf(`"player/update","attributes":{"avatar":%d}`, m.IntN(3)),
		fmt.Sprintf(`"room/create","name":"den","mode":"2v2","teams":[2,1],"maxSpectators":2,"joinInProgress":%t,"password":%q`, m.IntN(2) == 0, "x"[:m.IntN(2)]),
		fmt.Sprintf(`"room/join","roomId":%q,"password":"x","spectate":%t`, room, m.IntN(2) == 0))
}

// checkPresence proves that what each watcher was told adds up to what a new watch gives.
func (m *monkey) checkPresence() {
	for _, p := range m.players {
		if p.closeCode() != 0 || len(p.presence()) == 0 {
			continue
		}
		m.until(p.name+"'s presence to be true", func() bool {
			m.jump(time.Second)
			truth := m.signIn("witness", m.awake())
			defer truth.do(`"bye"`)
			for id := range p.presence() {
				truth.watch(id)
			}
			return fmt.Sprint(truth.presence()) == fmt.Sprint(p.presence())
		})
	}
}
