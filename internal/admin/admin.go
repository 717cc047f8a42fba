// Package admin serves the admin port: health and metrics for operators, and
// the API for the game's backend.
package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// Options configure [New].
type Options struct {
	// Ready answers /readyz.
	Ready func() error
	// Realms are what the API acts on. A matcher has none, and so no API.
	Realms httpapi.Realms
	// Keys are the bearer keys of the API, which is off without one.
	Keys   []string
	Logger *slog.Logger
}

// New returns the handler of the admin port.
func New(o Options) http.Handler {
	metrics := prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	router := httpapi.NewRouter(o.Ready)
	router.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
	if len(o.Realms) > 0 {
		api := router.With(requireKey(o.Keys))
		api.Get("/v1/players/{id}/ratings/{mode}", o.serve(getRating))
		api.Put("/v1/players/{id}/ratings/{mode}", o.serve(putRating))
		api.Get("/v1/players/{id}/attributes", o.serve(getAttributes))
		api.Put("/v1/players/{id}/attributes", o.serve(putAttributes))
		api.Get("/v1/players/{id}/ticket", o.serve(explainTicket))
		api.Post("/v1/matches/{id}/finish", o.serve(finish))
	}
	return router
}

// route is one call of the API, on the lobby of the request's realm.
type route func(*lobby.Lobby, *http.Request) (answer any, err error)

func (o Options) serve(call route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		realm, err := o.Realms.Pick(r)
		if err != nil {
			httpapi.Refuse(w, err)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		answer, err := call(realm.Lobby, r)
		if err != nil {
			// The caller is told only to try again, so the cause goes to the log.
			if protocol.AsError(err).Code == protocol.Unavailable {
				o.Logger.Warn("admin request failed", "route", r.Pattern, "error", err)
			}
			httpapi.Refuse(w, err)
			return
		}
		httpapi.Answer(w, answer)
	}
}

func requireKey(keys []string) func(http.Handler) http.Handler {
	// Comparing hashes hides the key's length as well as its content.
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			got := sha256.Sum256([]byte(strings.TrimSpace(given)))
			switch {
			case len(keys) == 0:
				httpapi.Refuse(w, protocol.NotFound.Errorf("the admin API is off, because the config has no adminKey"))
			case !strings.EqualFold(scheme, "Bearer") || !slices.ContainsFunc(keys, func(key string) bool {
				want := sha256.Sum256([]byte(key))
				return subtle.ConstantTimeCompare(got[:], want[:]) == 1
			}):
				w.Header().Set("WWW-Authenticate", "Bearer")
				httpapi.Refuse(w, protocol.Unauthorized.Errorf(`this route needs "Authorization: Bearer" with the config's adminKey`))
			default:
				next.ServeHTTP(w, r)
			}
		})
	}
}
