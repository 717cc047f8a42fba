package ratingfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A table of results has a row for each player of a game, or for each game of two players.
var (
	byPlayer = []string{"match", "player", "rank"}
	byScores = []string{"player1", "player2", "score1", "score2"}
	byWinner = []string{"winner", "loser"}

	resultsForm = form{
		columns: slices.Concat(byScores, byWinner, byPlayer, []string{"team", "mode"}),
		needs:   [][]string{byPlayer, byScores, byWinner},
		advice: "match, player and rank; or player1, player2, score1 and score2; or winner and loser: " +
			"give the file's names as in --columns player1=home,player2=away,score1=home_score,score2=away_score",
	}
)

// cell returns the text in a column of [resultsForm].
func (r row) cell(column string) string {
	return cellText(r.cells[slices.Index(resultsForm.columns, column)])
}

// numbers reads the ranks or scores of one game, from these columns of its rows. Only their order
// counts. So a cell such as 1.500 needs the table's notation only if its two readings order the
// game differently, and the rows so far must then have shown that notation.
func (h *historyReader) numbers(t *table, rows []row, columns ...string) ([]float64, error) {
	var points, commas []float64
	var ambiguous error
	for _, r := range rows {
		for _, column := range columns {
			n, err := h.clues.read(r.cell(column))
			if err != nil {
				return nil, fmt.Errorf("%s %w", column, err)
			}
			if _, err := n.in(nil, r.cell(column)); err != nil {
				ambiguous = cmp.Or(ambiguous, fmt.Errorf("%s %w", column, err))
			}
			points, commas = append(points, n.point), append(commas, n.comma)
		}
	}
	switch notation := h.clues.notation(t.separator); {
	case ambiguous == nil || notation == decimalPoint || slices.Equal(places(points), places(commas)):
		return points, nil
	case notation == decimalComma:
		return commas, nil
	}
	return nil, ambiguous
}

func (h *historyReader) readTable(r io.Reader, layout Layout) error {
	t, _, err := openTable(r, resultsForm, layout)
	if err != nil {
		return err
	}
	var rows []row // of one game
	for {
		next, err := t.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(rows) > 0 && (err != nil || !t.has(byPlayer...) || next.cell("match") != rows[0].cell("match") || len(rows) > maxPlayers) {
			if err := h.playRows(t, rows); err != nil {
				return atLine(rows[0].line, err)
			}
			rows = rows[:0]
		}
		if err != nil {
			return nil
		}
		rows = append(rows, next)
	}
}

func (h *historyReader) playRows(t *table, rows []row) error {
	first := rows[0]
	g := Game{Mode: first.cell("mode")}
	switch {
	case t.has(byPlayer...):
		return h.playPlayers(t, g, rows)
	case !t.has(byScores...):
		g.Teams = [][]string{{first.cell("winner")}, {first.cell("loser")}}
		return h.play(g, []float64{1, 2})
	case first.cell("score1") == first.cell("score2") && slices.Contains([]string{"", "NA"}, first.cell("score1")): // it has not been played
		h.skipped++
		return nil
	}
	scores, err := h.numbers(t, rows, "score1", "score2")
	if err != nil {
		return err
	}
	g.Teams = [][]string{{first.cell("player1")}, {first.cell("player2")}}
	return h.play(g, []float64{-scores[0], -scores[1]})
}

// playPlayers plays a game that has a row for each player. A player without a team is a team of one.
func (h *historyReader) playPlayers(t *table, g Game, rows []row) error {
	id := rows[0].cell("match")
	if id == "" || h.seen[id] || len(rows) == 1 {
		return fmt.Errorf("match %.64q needs two or more rows, one after the other; sort the file by time and match", id)
	}
	h.seen[id] = true
	rowRanks, err := h.numbers(t, rows, "rank")
	if err != nil {
		return err
	}
	var names []string
	var ranks []float64
	for i, r := range rows {
		rank := rowRanks[i]
		team := slices.Index(names, r.cell("team"))
		if team < 0 || r.cell("team") == "" {
			team = len(names)
			names, ranks, g.Teams = append(names, r.cell("team")), append(ranks, rank), append(g.Teams, nil)
		}
		if ranks[team] != rank {
			return fmt.Errorf("the players of team %.64q in match %.64q differ in rank", names[team], id)
		}
		g.Teams[team] = append(g.Teams[team], r.cell("player"))
	}
	return h.play(g, ranks)
}
