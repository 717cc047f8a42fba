package admin

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	// maxConnectedRead bounds the connected players whom a search reads.
	maxConnectedRead = 20_000
	// enoughFound is after how many finds the search of the connected ends, and again that of the history.
	enoughFound = 50
)

// foundPlayer is a player whose name has the text of a search.
type foundPlayer struct {
	ID        string              `json:"id"`
	Data      protocol.PlayerData `json:"data"`
	Connected bool                `json:"connected,omitempty"`
	PlayedAt  int64               `json:"playedAt,omitempty"` // the end of the game in which the name was found
}

// search is a search by name, and the answer of GET /v1/players.
type search struct {
	game.Page[foundPlayer]
	// Partial says that some of the connected players, or the history, could not be searched.
	Partial bool `json:"partial,omitempty"`

	text string // in lower case
}

// offer adds a player who fits and is not there yet.
func (s *search) offer(p foundPlayer) {
	if strings.Contains(strings.ToLower(p.Data.Name), s.text) && !slices.ContainsFunc(s.Items, func(q foundPlayer) bool { return q.ID == p.ID }) {
		s.Items = append(s.Items, p)
	}
}

func (s *search) amongConnected(ctx context.Context, l *lobby.Lobby) error {
	read := 0
	err := l.VisitConnected(ctx, func(id, name string) bool {
		s.Partial = read == maxConnectedRead || len(s.Items) == enoughFound
		if !s.Partial {
			s.offer(foundPlayer{ID: id, Data: protocol.PlayerData{Name: name}, Connected: true})
		}
		read++
		return !s.Partial
	})
	slices.SortFunc(s.Items, func(a, b foundPlayer) int {
		return cmp.Or(cmp.Compare(len(a.Data.Name), len(b.Data.Name)), cmp.Compare(a.Data.Name, b.Data.Name), cmp.Compare(a.ID, b.ID))
	})
	return err
}

// findPlayers looks for a name among the connected players, and then in the history's games.
func (o Options) findPlayers(l *lobby.Lobby, r *http.Request) (any, error) {
	s, cursor := &search{text: strings.ToLower(strings.TrimSpace(r.URL.Query().Get("name")))}, r.URL.Query().Get("cursor")
	s.Items = []foundPlayer{}
	if err := onlyParams(r, "name", "cursor"); err != nil {
		return nil, err
	}
	if s.text == "" {
		return nil, protocol.BadRequest.Errorf("name is required: it is the text that the players' names must have")
	}
	if cursor == "" {
		if err := s.amongConnected(r.Context(), l); err != nil {
			return nil, err
		}
	}
	past := o.historyOf(r)
	if past == nil {
		return s, nil
	}
	enough := len(s.Items) + enoughFound
	var err error
	s.Next, err = past.Seats(r.Context(), cursor, func(p game.Player, at int64) bool {
		s.offer(foundPlayer{ID: p.ID, Data: p.Data, PlayedAt: at})
		return len(s.Items) < enough
	})
	if err != nil && cursor == "" && len(s.Items) > 0 { // those who are here can be helped while the history is down
		s.Partial, err = true, nil
	}
	return s, err
}
