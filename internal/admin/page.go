package admin

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

const defaultLimit = 50

// page answers with the part of a list that ?cursor= and ?limit= ask for.
func page[T any](r *http.Request, list func(ctx context.Context, after string, limit int) (game.Page[T], error)) (any, error) {
	limit, err := wholeParam(r, "limit", defaultLimit)
	if err != nil {
		return nil, err
	}
	found, err := list(r.Context(), r.URL.Query().Get("cursor"), limit)
	if found.Items == nil {
		found.Items = []T{}
	}
	return found, err
}

// wholeParam returns a parameter of the query as a number.
func wholeParam[N int | int64](r *http.Request, name string, unlessGiven N) (N, error) {
	given := r.URL.Query().Get(name)
	if given == "" {
		return unlessGiven, nil
	}
	n, err := strconv.ParseInt(given, 10, 64)
	if err != nil || int64(N(n)) != n {
		return 0, protocol.BadRequest.Errorf("%s: expected a whole number, not %.40q", name, given)
	}
	return N(n), nil
}

// onlyParams refuses a query that has any other parameter but realm, or cannot be read. A filter that was
// ignored would give an answer that looks right, and is not.
func onlyParams(r *http.Request, known ...string) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return protocol.BadRequest.Errorf("the query cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if name != "realm" && !slices.Contains(known, name) {
			return protocol.BadRequest.Errorf("there is no parameter %.40q; this route takes %s", name, strings.Join(append(known, "realm"), ", "))
		}
	}
	return nil
}
