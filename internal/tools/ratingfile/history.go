package ratingfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/foyer/foyer/internal/input"
	"github.com/foyer/foyer/pkg/game"
)

const (
	// MaxHistorySize is the size of the largest history. It is read a line at a time, so
	// only its players and its match ids take memory.
	MaxHistorySize = 64 * input.GiB
	maxHistoryLine = 2 * input.MiB
	// Rating a game takes time that is quadratic in its teams. These are twice what a game
	// of Foyer's can have, counting the players who come and go.
	maxTeams, maxPlayers = 200, 2_000
)

// Game is a rated game of a history.
type Game struct {
	Realm, Mode string // empty if the file does not say
	Teams       [][]string
	game.Outcome
	// Only an event of the journal has these.
	Replaced, Backfilled []string
	TeamSizes            []int
}

// entry is a result in any form of JSON: the finish webhook's body, an event, or teams and ranks.
type entry struct {
	Type  string     `json:"type"`
	Match match      `json:"match"`
	Teams [][]string `json:"teams"`
	// Only the order of ranks counts, and other programs write them as 1.0 or 2.5.
	Ranks      []*float64 `json:"ranks"`
	Leavers    []string   `json:"leavers"`
	Replaced   []string   `json:"replaced"`
	Backfilled []string   `json:"backfilled"`
	TeamSizes  []int      `json:"teamSizes"`
}

// player is the part of a [game.Player] that a replay needs.
type player struct {
	ID string `json:"id"`
}

// match is the part of a [game.Match] that a replay needs. Decoding the rest would let a
// line take far more memory than its size.
type match struct {
	ID     string `json:"id"`
	Realm  string `json:"realm"`
	Mode   string `json:"mode"`
	RoomID string `json:"roomId"`
	Teams  []struct {
		Players []player `json:"players"`
	} `json:"teams"`
}

// ReadHistory calls each for the rated games of a file, in order. That is JSON Lines, a JSON array, or CSV.
// It counts the results that it skips: other events, unrated games and repeats.
func ReadHistory(r io.Reader, layout Layout, each func(Game) error) (skipped int, err error) {
	text := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	start, _ := text.Peek(text.Size()) // reading on reports any error
	h := &historyReader{each: each, seen: map[string]bool{}}
	switch start = bytes.TrimSpace(start); {
	case len(start) == 0 || start[0] == '{':
		err = h.readLines(text)
	case start[0] == '[':
		err = h.readArray(text)
	default:
		err = h.readTable(text, layout)
	}
	return h.skipped, err
}

type historyReader struct {
	each    func(Game) error
	seen    map[string]bool // by match id
	skipped int
	clues   notationClues // of a table
}

func (h *historyReader) readLines(r io.Reader) error {
	lines := input.NewLines(r, maxHistoryLine)
	for lines.Scan() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := h.take(line); err != nil {
				return atLine(lines.Number(), err)
			}
		}
	}
	if err := lines.Err(); err != nil {
		return atLine(lines.Number(), err)
	}
	return nil
}

// readArray holds one item at a time.
func (h *historyReader) readArray(r io.Reader) error {
	limited := &io.LimitedReader{R: r, N: int64(maxHistoryLine)}
	items := json.NewDecoder(limited)
	_, err := items.Token()
	number := 0
	for err == nil && items.More() {
		number++
		var item json.RawMessage
		err = items.Decode(&item)
		if err == nil {
			limited.N, err = int64(maxHistoryLine), h.take(item)
		}
	}
	if err == nil {
		_, err = items.Token()
	}
	switch {
	case limited.N == 0:
		err = fmt.Errorf("it is longer than the limit of %v", maxHistoryLine)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the file ends before the array does")
	case err == nil && items.More():
		err = errors.New("something follows the array")
	case err == nil:
		return nil
	}
	return fmt.Errorf("item %d: %w", number, err)
}

func (h *historyReader) take(text []byte) error {
	var e entry
	if err := json.Unmarshal(text, &e); err != nil {
		return fmt.Errorf(`want a result such as {"teams":[["ann"],["bob"]],"ranks":[1,2]}: %w`, input.JSONError(err))
	}
	// A webhook that is retried arrives twice.
	if e.unrated() || h.seen[e.Match.ID] {
		h.skipped++
		return nil
	}
	h.seen[e.Match.ID] = e.Match.ID != ""
	g := Game{Realm: e.Match.Realm, Mode: e.Match.Mode, Teams: e.Teams, Replaced: e.Replaced, Backfilled: e.Backfilled, TeamSizes: e.TeamSizes}
	g.Leavers = e.Leavers
	for _, team := range e.Match.Teams {
		g.Teams = append(g.Teams, idsOf(team.Players, func(p player) string { return p.ID }))
	}
	var ranks []float64
	for _, rank := range e.Ranks {
		if rank == nil {
			return errors.New("a rank is null")
		}
		ranks = append(ranks, *rank)
	}
	if e.Teams == nil {
		ranks = ranks[:min(len(ranks), len(g.Teams))] // a finish may rank teams that bots filled
	}
	return h.play(g, ranks)
}

func (e *entry) unrated() bool {
	if e.Type == "" && e.Match.ID == "" || e.Teams != nil && len(e.Ranks) > 0 {
		return false
	}
	return len(e.Ranks) == 0 || e.Match.RoomID != "" || len(e.Match.Teams) < 2
}

// play checks a game, and passes it on with its ranks as whole numbers.
func (h *historyReader) play(g Game, ranks []float64) error {
	switch {
	case len(g.Teams) > maxTeams:
		return fmt.Errorf("the game has more teams than the limit of %d", maxTeams)
	case len(g.Teams) < 2 || len(ranks) != len(g.Teams):
		return fmt.Errorf(`a game needs two or more "teams" and as many "ranks", not %d and %d`, len(g.Teams), len(ranks))
	}
	g.Ranks = places(ranks)
	seated := map[string]bool{}
	for _, team := range g.Teams {
		if len(team) == 0 {
			return errors.New("a team has no players")
		}
		for _, id := range team {
			if id == "" {
				return errors.New("a player has no id")
			}
			if seated[id] {
				return fmt.Errorf("player %.128q plays twice", id)
			}
			seated[id] = true
			if len(seated) > maxPlayers {
				return fmt.Errorf("the game has more players than the limit of %d", maxPlayers)
			}
		}
	}
	return h.each(g)
}

// places returns the place of each number, from 1 for the lowest. Equal numbers share a place.
func places(numbers []float64) []int {
	order, all := slices.Sorted(slices.Values(numbers)), make([]int, len(numbers))
	for i, n := range numbers {
		below, _ := slices.BinarySearch(order, n)
		all[i] = 1 + below
	}
	return all
}

// GameOf returns the game that an event of the history has finished, or false if that was not one to rate.
func GameOf(e game.Event) (Game, bool) {
	if e.Match == nil || e.RoomID != "" || len(e.Match.Teams) < 2 || len(e.Ranks) < len(e.Match.Teams) {
		return Game{}, false
	}
	g := Game{Realm: e.Realm, Mode: e.Mode, Outcome: e.Outcome, Replaced: e.Replaced, Backfilled: e.Backfilled, TeamSizes: e.TeamSizes}
	for _, team := range e.Match.Teams {
		g.Teams = append(g.Teams, idsOf(team.Players, func(p game.Player) string { return p.ID }))
	}
	g.Ranks = g.Ranks[:len(g.Teams)]
	return g, true
}

func idsOf[Player any](players []Player, id func(Player) string) []string {
	ids := make([]string, len(players))
	for i, p := range players {
		ids[i] = id(p)
	}
	return ids
}
