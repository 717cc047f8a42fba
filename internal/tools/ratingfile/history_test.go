package ratingfile

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/rating"
)

func replayElo(history string) (r *Replay, skipped int, err error) {
	r = NewReplay(rating.System{Algorithm: rating.Elo, Initial: 1000})
	skipped, err = ReadHistory(strings.NewReader(history), Layout{}, r.Play)
	return r, skipped, err
}

func TestReplayPredictsBeforeItLearns(t *testing.T) {
	r, _, err := replayElo("\uFEFF" + `{"teams":[["a"],["b"]],"ranks":[1,1]}
		{"teams":[["a"],["b"]],"ranks":[1,2]}

		{"teams":[["b"],["a"]],"ranks":[2,1]}`)
	loss := (math.Ln2 + math.Log(1+math.Pow(10, -32.0/400))) / 2
	if err != nil || r.Scored != 2 || r.Accuracy() != 0.75 || math.Abs(r.LogLoss()-loss) > 1e-12 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestHistoryOfWebhooks(t *testing.T) {
	finish := func(id, room string, o game.Outcome) string {
		teams := []game.Team{{Players: []game.Player{{ID: "a"}, {ID: "quitter"}}}, {Players: []game.Player{{ID: "b"}, {ID: "c"}}}}
		body, err := json.Marshal(struct {
			Type string `json:"type"`
			game.Result
		}{"match.finish", game.Result{Match: game.Match{ID: id, Mode: "duel", RoomID: room, Teams: teams}, Outcome: o}})
		if err != nil {
			t.Fatal(err)
		}
		return string(body) + "\n"
	}
	won := game.Outcome{Ranks: []int{0, 1}, Leavers: []string{"quitter"}}
	r, skipped, err := replayElo(finish("1", "", won) + finish("1", "", won) + finish("2", "room", won) + finish("3", "", game.Outcome{}) + `{"type":"match.cancel"}`)
	if err != nil || skipped != 4 {
		t.Fatalf("skipped %d: %v", skipped, err)
	}
	for player, want := range map[string]float64{"a": 1016, "quitter": 984, "b": 984} {
		if got := r.ratings[pool{mode: "duel"}][player].Rating; got != want {
			t.Errorf("%s has %v, want %v", player, got, want)
		}
	}
}

func TestHistoryNamesTheLineAndTheCause(t *testing.T) {
	for line, want := range map[string]string{
		`{ann beat bob}`:                        "want a result such as",
		`{"winner":"a"}`:                        "a game needs two or more",
		`{"teams":[["a"],["b"]]}`:               "a game needs two or more",
		`{"teams":[["a"],[]],"ranks":[1,2]}`:    "a team has no players",
		`{"teams":[["a"],[""]],"ranks":[1,2]}`:  "a player has no id",
		`{"teams":[["a"],["a"]],"ranks":[1,2]}`: `player "a" plays twice`,
	} {
		if _, _, err := replayElo("\n" + line); err == nil || !strings.HasPrefix(err.Error(), "line 2: "+want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestAHistoryPastALimitIsRefused(t *testing.T) {
	var crowd strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&crowd, `"p%d",`, i)
	}
	for want, line := range map[string]string{
		"the line is longer than the limit of 2 MiB":       strings.Repeat("{", 2<<20+1),
		"exceeded max depth":                               `{"more":` + strings.Repeat("[", 10_000),
		"the game has more teams than the limit of 200":    `{"teams":[` + strings.Repeat(`["a"],`, 200) + `["a"]]}`,
		"the game has more players than the limit of 2000": `{"teams":[[` + crowd.String() + `"a"],["b"]],"ranks":[1,2]}`,
	} {
		if _, _, err := replayElo("\n" + line); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// gamesIn returns each game of a file as its teams and ranks.
func gamesIn(text string, layout Layout) (string, error) {
	var games []string
	_, err := ReadHistory(strings.NewReader(text), layout, func(g Game) error {
		games = append(games, fmt.Sprint(g.Teams, g.Ranks))
		return nil
	})
	return strings.Join(games, "; "), err
}

func TestEveryFormOfAHistoryGivesTheSameGames(t *testing.T) {
	football := Layout{Columns: map[string]string{"player1": "home_team", "player2": "Away Team", "score1": "home_score", "score2": "away_score"}}
	for text, layout := range map[string]Layout{
		`{"teams":[["a"],["b"]],"ranks":[0,1]}` + "\n" + `{"teams":[["b"],["c"]],"ranks":[1.0,2.5]}`:   {},
		"\uFEFF [\n" + `{"teams":[["a"],["b"]],"ranks":[1,2]}, {"teams":[["b"],["c"]],"ranks":[1,2]}]`: {},
		"Winner,Loser\r\na,b\r\nb,c\r\n":                                                                               {},
		"player1;player2;score1;score2\na;b;10;9\nb;c;1,5;0,5\nc;a;NA;NA\n":                                            {},
		"player1;player2;score1;score2\na;b;1,5;1\nb;c;1.500;900\n":                                                    {},
		"player1;player2;score1;score2\na;b;2.500;1.500\nb;c;1;0\n":                                                    {},
		"match,player,rank\n7,a,1\n7,b,2\n8,b,3\n8,c,10":                                                               {},
		"date,home_team,away_team,home_score,away_score,city\n1872-11-30,a,b,4,2,Glasgow\n1873-03-08,b,c,1,0,London\n": football,
	} {
		if got, err := gamesIn(text, layout); err != nil || got != "[[a] [b]] [1 2]; [[b] [c]] [1 2]" {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
	if got, err := gamesIn("match,team,player,rank\n1,red,a,2\n1,blue,b,2\n1,red,c,2\n1,,d,1", Layout{}); err != nil || got != "[[a c] [b] [d]] [2 2 1]" {
		t.Errorf("teams: got %s, %v", got, err)
	}
}

func TestABadTableOrArrayOfResultsIsExplained(t *testing.T) {
	const one = `{"teams":[["a"],["b"]],"ranks":[1,2]}`
	for text, want := range map[string]string{
		"home,away,hg,ag\na,b,1,0":                               "--columns player1=",
		"player1,player2,score1,score2\na,b,1,":                  "line 2: score2",
		"player1;player2;score1;score2\na;b;1.500;900":           `line 2: score1 "1.500" may mean 1.5 or 1500`,
		"winner,loser\na,a":                                      `line 2: player "a" plays twice`,
		"match,player,rank\n1,a,1\n2,b,1\n1,c,2":                 "sort the file",
		"match,team,player,rank\n1,x,a,1\n1,x,b,2":               `team "x" in match "1" differ in rank`,
		"[" + one + ",":                                          "the file ends before the array does",
		"[" + one + "] []":                                       "something follows the array",
		"[" + one + `,{"teams":[["a"],["b"]],"ranks":[1,null]}]`: "item 2: a rank is null",
	} {
		if _, err := gamesIn(text, Layout{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
