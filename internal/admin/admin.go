// Package admin serves the admin port, with health, metrics and profiles for operators and
// the API for the game's backend. The routes that game servers call can also be mounted on
// the public port.
package admin

import (
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/time/rate"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/spelling"
	"github.com/foyer/foyer/internal/tokens"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

// Options configure [New].
type Options struct {
	// Ready answers /readyz.
	Ready func() error
	// Realms are what the API acts on. A matcher has none, and so no API.
	Realms httpapi.Realms
	// Keys are the bearer keys that have every scope, and NamedKeys those that have some.
	// Without either, only game servers' routes work.
	Keys      []string
	NamedKeys []config.NamedKey
	// ServerKeys can only send heartbeats and delete servers, but for any id.
	ServerKeys []string
	// Strict refuses a body that has a misspelt field.
	Strict bool
	// Metrics, if set, are served at /metrics beside those of the runtime and the process.
	Metrics prometheus.Gatherer
	Logger  *slog.Logger
}

// New returns the handler of the admin port.
func New(o Options) http.Handler {
	process := prometheus.NewRegistry()
	process.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metrics := prometheus.Gatherers{process}
	if o.Metrics != nil {
		metrics = append(metrics, o.Metrics)
	}

	port := "a matcher's admin port, and the admin API is a gateway's"
	if len(o.Realms) > 0 {
		port = "the admin port, with the dashboard at /dashboard/, and players connect at --listen"
	}
	router := httpapi.NewRouter(port, o.Ready)
	router.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
	router.With(o.guard(config.ScopeOperate, o.refuseOthers)).Get("/debug/pprof/{profile}", serveProfile)
	if len(o.Realms) > 0 {
		o.mount(router, o.backendRoutes(), o.refuseOthers)
		o.mountForGameServers(router)
		mountDashboard(router)
	}
	return router
}

// Public returns a function that adds the game servers' routes to the public port. Those
// do not accept admin keys there, so a leaked key is of no use from the internet.
func Public(o Options) func(chi.Router) {
	o.Keys, o.NamedKeys = nil, nil
	return o.mountForGameServers
}

func (o Options) mountForGameServers(router chi.Router) {
	router.Get("/.well-known/jwks.json", o.serveJWKS)
	o.mount(router, matchRoutes, o.checkMatchToken)
	o.mount(router, o.serverRoutes(), o.checkServerCredential)
}

// mount adds routes, each behind the guard of its scope.
func (o Options) mount(router chi.Router, routes routes, checkOther func(*http.Request) error) {
	for scope, calls := range routes {
		guarded := router.With(o.guard(scope, checkOther))
		for pattern, call := range calls {
			guarded.Handle(pattern, o.serve(call))
		}
	}
}

// route is one call of the API, on the lobby of the request's realm. A nil answer
// is a 204.
type route func(*lobby.Lobby, *http.Request) (answer any, err error)

// streamed is an answer that writes its own JSON, since it may be too large to hold.
type streamed func(io.Writer) error

// warnEvery rations each route's warnings, since during an outage every request fails.
const warnEvery = 10 * time.Second

func (o Options) serve(call route) http.HandlerFunc {
	checker := spelling.NewChecker(o.Logger)
	warnings := rate.Sometimes{Interval: warnEvery}
	warn := func(r *http.Request, cause error) {
		warnings.Do(func() { o.Logger.Warn("API request failed", "route", r.Pattern, "error", cause) })
	}
	return func(w http.ResponseWriter, r *http.Request) {
		realm, err := o.Realms.Pick(r)
		if err != nil {
			httpapi.Refuse(w, err)
			return
		}
		r.Body = &body{http.MaxBytesReader(w, r.Body, maxBodyBytes), checker, o.Strict}
		answer, err := call(realm.Lobby, r)
		stream, isStream := answer.(streamed)
		switch {
		case err != nil:
			// The caller is told only to try again, so the cause goes to the log.
			if protocol.AsError(err).Code == protocol.Unavailable {
				warn(r, err)
			}
			refuse(w, err)
		case answer == nil:
			w.WriteHeader(http.StatusNoContent)
		case isStream:
			httpapi.Begin(w)
			if err := stream(w); err != nil {
				warn(r, err)
				panic(http.ErrAbortHandler) // so that the caller cannot take a part for the whole
			}
		default:
			httpapi.Answer(w, answer)
		}
	}
}

func (o Options) serveJWKS(w http.ResponseWriter, r *http.Request) {
	realm, err := o.realmWithKeys(r)
	if err != nil {
		httpapi.Refuse(w, err)
		return
	}
	set, err := tokens.JWKS(realm.Keys)
	if err != nil {
		httpapi.Refuse(w, err)
		return
	}
	httpapi.Answer(w, set)
}
