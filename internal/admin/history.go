package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// historyTimeout bounds one query of the history.
const historyTimeout = 10 * time.Second

// typesParam returns the types that ?type= lists, with commas between or by coming more than once.
func typesParam(r *http.Request) (types []game.EventType, err error) {
	for name := range strings.SplitSeq(strings.Join(r.URL.Query()["type"], ","), ",") {
		wanted := game.EventType(strings.TrimSpace(name))
		switch {
		case wanted == "" || slices.Contains(types, wanted):
		case slices.Contains(game.EventTypes(), wanted):
			types = append(types, wanted)
		default:
			return nil, protocol.BadRequest.Errorf("type: there is no %.40q; there are %s", name, strings.Join(config.EventTypes(), ", "))
		}
	}
	return types, nil
}

func listEvents(l *lobby.Lobby, r *http.Request) (any, error) {
	types, typesErr := typesParam(r)
	limit, limitErr := wholeParam(r, "limit", defaultLimit)
	if err := cmp.Or(onlyParams(r, "cursor", "limit", "type"), typesErr, limitErr); err != nil {
		return nil, err
	}
	found, err := l.Events(r.Context(), r.URL.Query().Get("cursor"), limit)
	found.Items = slices.DeleteFunc(found.Items, func(e game.Event) bool { return types != nil && !slices.Contains(types, e.Type) })
	return found, err
}

// historyOf returns the history of the request's realm, or nil.
func (o Options) historyOf(r *http.Request) httpapi.History {
	realm, _ := o.Realms.Pick(r) // the route has been called, so there is one
	return realm.History
}

// needHistory is [Options.historyOf] for a route that has no answer without one.
func (o Options) needHistory(r *http.Request) (httpapi.History, error) {
	past := o.historyOf(r)
	if past == nil {
		return nil, protocol.NoHistory.Errorf("there is no history, because the config has no history.url")
	}
	return past, nil
}

func (o Options) matchHistory(_ *lobby.Lobby, r *http.Request) (any, error) {
	past, err := o.needHistory(r)
	if err := cmp.Or(onlyParams(r), err); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), historyTimeout)
	defer cancel()
	events, err := past.Match(ctx, httpapi.Param(r, "id"))
	return game.Page[game.Event]{Items: events}, err
}

func (o Options) playerHistory(_ *lobby.Lobby, r *http.Request) (any, error) {
	types, err := typesParam(r)
	past, pastErr := o.needHistory(r)
	if err := cmp.Or(onlyParams(r, "cursor", "limit", "type"), err, pastErr); err != nil {
		return nil, err
	}
	return page(r, func(ctx context.Context, cursor string, limit int) (game.Page[game.Event], error) {
		return eventsOf(ctx, past, httpapi.Param(r, "id"), cursor, limit, types...)
	})
}

func eventsOf(ctx context.Context, past httpapi.History, player, cursor string, limit int, types ...game.EventType) (game.Page[game.Event], error) {
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	return past.Player(ctx, player, cursor, limit, types...)
}

func erasePlayer(l *lobby.Lobby, r *http.Request) (any, error) {
	if err := onlyParams(r); err != nil { // such as a dryRun, which would not be one
		return nil, err
	}
	return nil, l.Erase(r.Context(), httpapi.Param(r, "id"))
}

// exportPage is how many events an export reads at a time.
const exportPage = 200

// playerExport is all that is held on a player, but for their events.
type playerExport struct {
	Player    game.PlayerRecords   `json:"player"`
	Standings []game.FinalStanding `json:"standings"`
}

// exportPlayer answers with a document that can be handed to the player, so everyone else in it has an alias.
func (o Options) exportPlayer(l *lobby.Lobby, r *http.Request) (any, error) {
	id, export := httpapi.Param(r, "id"), playerExport{Standings: []game.FinalStanding{}}
	var err error
	export.Player, err = l.Records(r.Context(), id)
	if err := cmp.Or(onlyParams(r), err); err != nil {
		return nil, err
	}
	next := journalOf(r.Context(), l, id)
	if past := o.historyOf(r); past != nil {
		ctx, cancel := context.WithTimeout(r.Context(), historyTimeout)
		defer cancel()
		export.Standings, err = past.Standings(ctx, id)
		next = func(cursor string) (game.Page[game.Event], error) {
			return eventsOf(r.Context(), past, id, cursor, exportPage)
		}
	}
	if err != nil {
		return nil, err
	}
	return streamed(func(w io.Writer) error { return export.write(w, next) }), nil
}

// journalOf pages through a player's events in the journal, for a realm that has no history.
func journalOf(ctx context.Context, l *lobby.Lobby, player string) func(cursor string) (game.Page[game.Event], error) {
	began := time.Now().UnixMilli()
	return func(cursor string) (game.Page[game.Event], error) {
		found, err := l.Events(ctx, cursor, 1000)
		if len(found.Items) == 0 || found.Items[len(found.Items)-1].At > began {
			found.Next = ""
		}
		return game.Page[game.Event]{Next: found.Next, Items: slices.DeleteFunc(found.Items, func(e game.Event) bool { return !slices.Contains(e.Players, player) })}, err
	}
}

// write adds the field events, from all the pages that next gives.
func (p playerExport) write(w io.Writer, next func(cursor string) (game.Page[game.Event], error)) error {
	text, err := json.Marshal(p)
	if err != nil {
		return err
	}
	text = append(text[:len(text)-1], `,"events":[`...)
	for cursor, comma := "", ""; ; text = text[:0] {
		page, err := next(cursor)
		if err != nil {
			return err
		}
		for _, e := range page.Items {
			event, _ := json.Marshal(e.Anonymize(func(id string) bool { return id != p.Player.ID })) // it holds only finite numbers
			text, comma = append(append(text, comma...), event...), ",\n"
		}
		cursor = page.Next
		if cursor == "" {
			text = append(text, "]}\n"...)
		}
		if _, err := w.Write(text); err != nil || cursor == "" {
			return err
		}
	}
}
