package admin

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/foyer/foyer/internal/web"
	"github.com/foyer/foyer/internal/web/dashboard"
)

func mountDashboard(router chi.Router) {
	web.MountUI(router)
	files := http.StripPrefix("/dashboard", dashboard.Handler())
	router.Method(http.MethodGet, "/dashboard/", files)
	router.Method(http.MethodGet, "/dashboard/{file}", files)
	router.Get("/dashboard", func(w http.ResponseWriter, r *http.Request) {
		// http.Redirect would make this absolute, and lose the prefix of a proxy.
		target := url.URL{Path: "dashboard/", RawQuery: r.URL.RawQuery}
		w.Header().Set("Location", target.String())
		w.WriteHeader(http.StatusFound)
	})
}
