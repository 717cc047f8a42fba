package auth

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/webhook"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

const (
	steamHost      = "https://partner.steam-api.com"
	steamPath      = "/ISteamUserAuth/AuthenticateUserTicket/v1/"
	maxTicketBytes = 2560
)

// Steam's errors that a wrong setting causes as well as a wrong ticket.
const (
	otherApp      = 102
	otherIdentity = 105
)

// steam asks Steam's Web API which account a ticket belongs to.
type steam struct {
	config.Steam
	caller *webhook.Caller
	log    *slog.Logger
	keys   map[int]*steamKeys   // by app id
	hints  map[int]*settingHint // by Steam's error
}

// settingHint is a warning that a setting may be wrong. Any player can cause one, so it is rate-limited.
type settingHint struct {
	setting string
	limit   rate.Sometimes
}

// steamAccount is what the admit webhook learns of a Steam player.
type steamAccount struct {
	SteamID   string `json:"steamId"`
	OwnerID   string `json:"ownerSteamId"` // differs under Family Sharing
	VACBanned bool   `json:"vacBanned"`
	AppID     int    `json:"appId"`
}

// ticketError is Steam's reason to turn a ticket down.
type ticketError struct {
	Code int    `json:"errorcode"`
	Text string `json:"errordesc"`
}

func (e *ticketError) Error() string { return fmt.Sprintf("error %d, %.100q", e.Code, e.Text) }

func newSteam(c config.Steam, log *slog.Logger) *steam {
	c.URL = strings.TrimSuffix(cmp.Or(c.URL, steamHost), "/") + steamPath
	s := &steam{Steam: c, caller: webhook.NewCaller(attemptTimeout, nil), log: log, keys: map[int]*steamKeys{}, hints: map[int]*settingHint{
		otherApp:      {"auth.steam.appId", rate.Sometimes{Interval: time.Minute}},
		otherIdentity: {"auth.steam.identity", rate.Sometimes{Interval: time.Minute}},
	}}
	for _, app := range c.AppID {
		s.keys[app] = newSteamKeys(c.Key, log.With("appId", app))
	}
	return s
}

func (s *steam) signIn(ctx context.Context, ticket string) (signIn, error) {
	if raw, err := hex.DecodeString(ticket); err != nil || len(raw) > maxTicketBytes {
		return refuse("a Steam ticket is the hex of up to %d bytes from GetAuthTicketForWebApi", maxTicketBytes)
	}
	who, err := s.checkEachApp(ctx, ticket)
	reason, turnedDown := errors.AsType[*ticketError](err)
	if !turnedDown {
		return who, err
	}
	if hint := s.hints[reason.Code]; hint != nil {
		hint.limit.Do(func() {
			s.log.Warn("Steam turned a ticket down; if this happens to every player, a setting is wrong", "setting", hint.setting, "error", reason)
		})
	}
	return refuse("Steam turned the ticket down with %v", reason)
}

// checkEachApp asks about one app after another, until Steam knows the ticket as that app's.
func (s *steam) checkEachApp(ctx context.Context, ticket string) (signIn, error) {
	var keyRefused, wrongApp error
	for _, app := range s.AppID {
		who, err := s.check(ctx, app, ticket)
		reason, _ := errors.AsType[*ticketError](err)
		switch {
		case errors.Is(err, errKeyRefused):
			keyRefused = err
		case reason != nil && reason.Code == otherApp:
			wrongApp = err
		default:
			return who, err
		}
	}
	// The ticket may belong to an app for which Steam refuses every key, which is not the player's fault.
	return signIn{}, cmp.Or(keyRefused, wrongApp)
}

func (s *steam) check(ctx context.Context, app int, ticket string) (signIn, error) {
	body, err := s.ask(ctx, app, ticket)
	if refusal, ok := errors.AsType[*webhook.Refusal](err); ok {
		body = refusal.Body // Valve does not say with which status a ticket is turned down
	}
	var answer struct {
		Response struct {
			Error  *ticketError
			Params struct {
				steamAccount
				Result          string
				PublisherBanned bool
			}
		}
	}
	parseErr := json.Unmarshal(body, &answer)
	params := answer.Response.Params
	id, _ := strconv.ParseUint(params.SteamID, 10, 64)
	switch {
	case parseErr == nil && answer.Response.Error != nil:
		return signIn{}, answer.Response.Error
	case err != nil:
		return signIn{}, fmt.Errorf("check a Steam ticket for app %d at %s: %w", app, webhook.Server(s.URL), err)
	case parseErr != nil || params.Result != "OK" || id == 0 || strconv.FormatUint(id, 10) != params.SteamID:
		return signIn{}, errors.New("check a Steam ticket: the answer has neither an error nor the result OK with a steamid")
	case params.PublisherBanned:
		return signIn{}, protocol.Banned.Errorf("the game's publisher has banned this Steam account")
	}
	params.AppID = app
	return signIn{method: bySteam, Identity: lobby.Identity{ID: steamPrefix + params.SteamID}, steam: &params.steamAccount}, nil
}

// ask sends the ticket to Steam. The key goes in a header, which proxies do not log as they do a query.
func (s *steam) ask(ctx context.Context, app int, ticket string) ([]byte, error) {
	query := url.Values{"appid": {strconv.Itoa(app)}, "identity": {s.Identity}, "ticket": {ticket}}.Encode()
	return s.keys[app].use(ctx, func(key string) ([]byte, error) {
		return s.caller.Do(ctx, func() (*http.Request, error) {
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"?"+query, nil)
			if err == nil {
				request.Header.Set("X-Webapi-Key", key)
			}
			return request, err
		}, nil)
	})
}
