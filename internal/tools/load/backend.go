package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/game"
)

// maxBackendRequests is how many calls may be under way to one admin port.
const maxBackendRequests = 256

// call calls the admin API. The gateways are used in rotation, by turn.
func (r *run) call(turn int, method, path string, body []byte) error {
	base, query, _ := strings.Cut(r.Admins[turn%len(r.Admins)], "?")
	request, err := http.NewRequest(method, strings.TrimSuffix(base, "/")+path+"?"+query, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header["Authorization"] = []string{"Bearer " + r.AdminKey}
	response, err := r.http.Do(request)
	if err != nil {
		return errors.New("the admin API did not answer")
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		var problem httpapi.Problem
		_ = json.NewDecoder(response.Body).Decode(&problem) // A proxy's answer has only its status.
		why := string(problem.Code)
		if response.StatusCode == http.StatusBadRequest { // Other details name a match, and could not be counted together.
			why = problem.Detail
		}
		return fmt.Errorf("the admin API answered %s: %s", response.Status, why)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// Backlog queues tickets that are too far apart in rating to match, and far above
// any player. The mode's algorithm must be custom. They stay until they time out.
func Backlog(ctx context.Context, t Target, mode string, tickets int, apart float64) error {
	r := newRun(t)
	defer r.close()
	turns := make([]int, tickets)
	for i := range turns {
		turns[i] = i
	}
	return setUp(ctx, r, "queueing a backlog", turns, func(i int) error {
		body, _ := json.Marshal(game.TicketRequest{Mode: mode, Players: []game.TicketPlayer{{ID: fmt.Sprint(r.prefix, i), Rating: new(1e6 + float64(i)*apart)}}})
		return r.call(i, http.MethodPost, "/v1/tickets", body)
	})
}
