package handoff

import (
	"encoding/json"
	"slices"

	"github.com/foyer/foyer/pkg/game"
)

// These keys go into the metadata of an allocated GameServer, where the server can read
// them.
const (
	matchIDLabel    = "foyer/match-id"
	matchAnnotation = "foyer/match"
	omitsAnnotation = "foyer/match-omits"
	tokenAnnotation = "foyer/match-token"
)

// maxMatchAnnotation leaves room for the server's other annotations in the 256 KiB that
// Kubernetes allows all of them together.
const maxMatchAnnotation = 240 << 10

// annotate returns a match's annotations. Players can make a match larger than Kubernetes
// allows, so it leaves out what does not fit, and says so. The server can fetch that with
// the match token. Every key is always set, to replace that of a server's last match.
func annotate(match game.Match, matchToken string) (map[string]string, error) {
	omits := ""
	described, err := json.Marshal(match)
	if len(described) > maxMatchAnnotation {
		omits = "attributes"
		described, err = json.Marshal(withoutAttributes(match))
	}
	if len(described) > maxMatchAnnotation {
		omits = "details"
		described, err = json.Marshal(game.Match{ID: match.ID, Realm: match.Realm, Mode: match.Mode, Teams: []game.Team{}})
	}
	return map[string]string{matchAnnotation: string(described), omitsAnnotation: omits, tokenAnnotation: matchToken}, err
}

// withoutAttributes copies the players, whom the caller's match still points to.
func withoutAttributes(match game.Match) game.Match {
	bare := func(players []game.Player) []game.Player {
		players = slices.Clone(players)
		for i := range players {
			players[i].Attributes = nil
		}
		return players
	}
	match.Teams = slices.Clone(match.Teams)
	for i, team := range match.Teams {
		match.Teams[i].Players = bare(team.Players)
	}
	match.Spectators = bare(match.Spectators)
	return match
}
