package web

import (
	"embed"
	"io/fs"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/foyer/foyer/clients/js"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
)

//go:embed screen
var embedded embed.FS

// settings are the parts of the config that the page needs and the protocol does
// not carry. They are public.
type settings struct {
	Guests   bool                        `json:"guests"`
	Version  string                      `json:"version,omitempty"`
	Profiles map[string]map[string]int64 `json:"profiles,omitempty"`
}

// MountScreen adds the lobby screen and the JavaScript client to the public port, if
// the config asks for them.
func MountScreen(router chi.Router, cfg config.Config) {
	if !cfg.LobbyScreen {
		return
	}
	shown := settings{Guests: cfg.Auth.Guests, Profiles: cfg.Profiles}
	if len(cfg.Versions) > 0 {
		shown.Version = cfg.Versions[0]
	}
	screen, _ := fs.Sub(embedded, "screen") // Sub fails only for a malformed name
	client, _ := fs.Sub(js.Files, "src")
	MountUI(router)
	router.Get("/", Serve(screen).ServeHTTP)
	router.Get("/screen/*", Serve(embedded).ServeHTTP)
	router.Get("/screen/settings.json", func(w http.ResponseWriter, _ *http.Request) { httpapi.Answer(w, shown) })
	router.Get("/client/*", http.StripPrefix("/client", Serve(client)).ServeHTTP)
}
