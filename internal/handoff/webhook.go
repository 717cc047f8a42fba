// Package handoff hands matches to the game's backend.
package handoff

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"
	"unicode/utf8"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/pkg/game"
)

const (
	attempts   = 3
	firstPause = 250 * time.Millisecond // doubles after each attempt
)

// Webhook starts matches by a POST that is signed as Standard Webhooks says.
type Webhook struct {
	config config.Start
	signer *webhooks.Webhook
	client *http.Client
}

// NewWebhook returns the webhook that c describes.
func NewWebhook(c config.Start) (*Webhook, error) {
	signer, err := webhooks.NewWebhook(c.Secret)
	if err != nil {
		return nil, fmt.Errorf("start.secret: %w", err)
	}
	return &Webhook{config: c, signer: signer, client: &http.Client{
		Timeout: c.AttemptTimeout,
		// A redirect would carry a signed request to a server nobody chose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			MaxIdleConnsPerHost: 64, // starts come in bursts, all to one host
			IdleConnTimeout:     time.Minute,
		},
	}}, nil
}

// Start is the lobby's OnStart hook. The webhook-id follows from the match, so
// it is also the same when another gateway repeats the start.
func (w *Webhook) Start(ctx context.Context, match game.Match) (game.Start, error) {
	body, err := json.Marshal(struct {
		Type  string     `json:"type"`
		Match game.Match `json:"match"`
	}{"match.start", match})
	if err != nil {
		return game.Start{}, fmt.Errorf("encode match %s: %w", match.ID, err)
	}
	var start game.Start
	answer, err := w.deliver(ctx, "start_"+match.ID, body)
	if err == nil {
		start, err = parseStart(answer)
	}
	if err != nil {
		return game.Start{}, fmt.Errorf("start webhook at %s: %w", w.config.Server(), err)
	}
	return start, nil
}

// deliver posts body until it gets a final answer, or runs out of attempts.
func (w *Webhook) deliver(ctx context.Context, id string, body []byte) ([]byte, error) {
	for attempt, pause := 1, firstPause; ; attempt, pause = attempt+1, 2*pause {
		answer, err := w.post(ctx, id, body)
		if status, ok := errors.AsType[statusError](err); err == nil || (ok && status < http.StatusInternalServerError) {
			return answer, err
		}
		err = fmt.Errorf("attempt %d of %d: %w", attempt, attempts, err)
		if attempt == attempts {
			return nil, err
		}
		select {
		case <-time.After(pause/2 + rand.N(pause)):
		case <-ctx.Done():
			return nil, fmt.Errorf("%w after %w", ctx.Err(), err)
		}
	}
}

// post makes one attempt. It reads one byte more than an answer may have.
func (w *Webhook) post(ctx context.Context, id string, body []byte) ([]byte, error) {
	now := time.Now()
	signature, err := w.signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.config.Webhook, bytes.NewReader(body))
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Foyer")
	request.Header.Set(webhooks.HeaderWebhookID, id)
	request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(webhooks.HeaderWebhookSignature, signature)
	response, err := w.client.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, statusError(response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, game.MaxStartBytes+1))
}

// parseStart never quotes the answer, which holds the players' join secrets.
func parseStart(answer []byte) (start game.Start, err error) {
	switch {
	case len(answer) > game.MaxStartBytes:
		err = fmt.Errorf("the answer is larger than %d bytes", game.MaxStartBytes)
	case len(bytes.TrimSpace(answer)) == 0:
	case !utf8.Valid(answer): // a browser closes a socket that relays this
		err = errors.New("the answer is not valid UTF-8")
	case json.Unmarshal(answer, &start) != nil:
		err = errors.New(`the answer must be empty or JSON of the form {"data": …, "players": {"<id>": …}}`)
	}
	return start, err
}

// statusError is an answer other than 2xx.
type statusError int

func (s statusError) Error() string {
	text := fmt.Sprintf("answered %d %s", int(s), http.StatusText(int(s)))
	if s/100 == 3 {
		text += ", and redirects are not followed"
	}
	return text
}

// withoutURL drops the URL that net/http puts in its errors, since a path or a
// query may hold a key.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
