package web

import (
	"embed"

	"github.com/go-chi/chi/v5"
)

//go:embed ui
var ui embed.FS

// MountUI serves the rendering layer under /ui/, where both pages import it from.
func MountUI(router chi.Router) {
	router.Get("/ui/*", Serve(ui).ServeHTTP)
}
