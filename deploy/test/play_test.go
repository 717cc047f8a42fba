package test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

// cluster is a running Foyer, as players and the game's backend see it.
type cluster struct {
	players, admin string // addresses
	secrets        map[string]string
	tls            *tls.Config // nil if players connect without TLS
}

func (c cluster) connect(t *testing.T, id string) *client.Client {
	t.Helper()
	claims := jwt.RegisteredClaims{Subject: id, ExpiresAt: jwt.NewNumericDate(time.Now().Add(time.Hour))}
	scheme, dialer := "ws://", &websocket.Dialer{TLSClientConfig: c.tls}
	if c.tls != nil {
		scheme = "wss://"
	}
	player, err := client.New(client.Options{URL: scheme + c.players + "/v1/ws", Dialer: dialer, Name: id, Token: func(context.Context) (string, error) {
		return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(c.secrets["JWT_SECRET"]))
	}})
	must(t, err)
	go func() { _ = player.Run(t.Context()) }() // Its error is also that of every wait.
	await(t, player, func(s client.State) bool { return s.Status == client.Connected })
	return player
}

func await(t *testing.T, player *client.Client, ok func(client.State) bool) client.State {
	t.Helper()
	state, err := player.Wait(step(t), ok)
	must(t, err)
	return state
}

// play takes ann, from a room, and bob through a duel, which ann wins. It calls
// midway once they are in the game, and returns the match's id.
func (c cluster) play(t *testing.T, midway func()) string {
	t.Helper()
	return c.playWith(t, func(*client.Client) { midway() })
}

// playWith is [cluster.play] for a test that looks at ann's client midway.
func (c cluster) playWith(t *testing.T, midway func(ann *client.Client)) string {
	t.Helper()
	ann, bob := c.connect(t, "ann"), c.connect(t, "bob")
	both := []*client.Client{ann, bob}
	must(t, ann.CreateRoom(step(t), protocol.RoomCreate{Name: "Ann's"}))
	must(t, ann.SetReady(step(t), true))
	for _, p := range both {
		must(t, p.JoinQueue(step(t), "duel"))
	}
	var match *protocol.Match
	for _, p := range both {
		match = await(t, p, func(s client.State) bool { return s.Match != nil }).Match
		must(t, p.Accept(step(t), match.ID))
	}
	for _, p := range both {
		await(t, p, func(s client.State) bool { return s.Game != nil && s.Game.ID == match.ID })
	}
	midway(ann)

	result := `{"ranks": [0, 1]}`
	if match.Teams[0].Players[0].ID != "ann" {
		result = `{"ranks": [1, 0]}`
	}
	eventually(t, func() error {
		_, err := request(http.MethodPost, c.admin+"/v1/matches/"+match.ID+"/finish", c.secrets["ADMIN_KEY"], result)
		return err
	})
	for _, p := range both {
		await(t, p, func(s client.State) bool { return s.Game == nil && s.Result != nil })
		must(t, p.Bye(step(t)))
	}
	if won, lost := c.rating(t, "ann"), c.rating(t, "bob"); won <= lost {
		t.Fatalf("the winner is rated %v, and the loser %v", won, lost)
	}
	return match.ID
}

// awaitHistory waits until ann's history has the result of a match.
func (c cluster) awaitHistory(t *testing.T, match string) {
	t.Helper()
	eventually(t, func() error {
		page, err := request(http.MethodGet, c.admin+"/v1/players/ann/history?type=match.finish", c.secrets["ADMIN_KEY"], "")
		if err == nil && !strings.Contains(string(page), match) {
			return fmt.Errorf("ann's history lacks the match %s: %s", match, page)
		}
		return err
	})
}

// rating asks until it is answered, since the balancer may pick a gateway that is starting or has just died.
func (c cluster) rating(t *testing.T, id string) float64 {
	t.Helper()
	var answer []byte
	eventually(t, func() (err error) {
		answer, err = request(http.MethodGet, c.admin+"/v1/players/"+id+"/ratings/duel", c.secrets["ADMIN_KEY"], "")
		return err
	})
	var stored struct{ Rating float64 }
	must(t, json.Unmarshal(answer, &stored))
	return stored.Rating
}

func awaitOK(t *testing.T, target string) {
	t.Helper()
	eventually(t, func() error {
		_, err := request(http.MethodGet, target, "", "")
		return err
	})
}

func request(method, target, key, body string) ([]byte, error) {
	req, err := http.NewRequest(method, "http://"+target, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+key)
	req.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: 10 * time.Second}).Do(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: %s: %s", method, target, response.Status, answer)
	}
	return answer, err
}
