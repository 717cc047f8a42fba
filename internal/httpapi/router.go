package httpapi

import (
	"net/http"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/foyer/foyer/pkg/protocol"
)

// NewRouter returns a router with the health routes, which answers unknown
// routes with a [Problem] that quotes port, a description of it. Read its path parameters with [Param].
func NewRouter(port string, ready func() error) *chi.Mux {
	router := chi.NewRouter()
	router.Use(routeEscaped, middleware.GetHead)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		Refuse(w, protocol.NotFound.Errorf("this port has no route %.100q; it is %s", r.URL.EscapedPath(), port))
	})
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPost, http.MethodPatch, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
				w.Header().Add("Allow", method)
			}
		}
		RefuseWith(w, http.StatusMethodNotAllowed, protocol.BadRequest.Errorf("this route does not take %.20s", r.Method))
	})
	router.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) {
		Answer(w, map[string]string{"status": "alive"})
	})
	router.Get("/readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := ready(); err != nil {
			Refuse(w, protocol.Unavailable.Errorf("not ready: %v", err).RetryAfter(time.Second))
			return
		}
		Answer(w, map[string]string{"status": "ready"})
	})
	return router
}

// routeEscaped makes chi always route on the escaped path. By itself it does
// so only for some paths, and a handler could not tell "%2F" from "%252F".
func routeEscaped(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		chi.RouteContext(r.Context()).RoutePath = r.URL.EscapedPath()
		next.ServeHTTP(w, r)
	})
}

// Param returns a path parameter, unescaped.
func Param(r *http.Request, name string) string {
	value, _ := url.PathUnescape(chi.URLParam(r, name)) // net/http has checked the escapes
	return value
}
