package web

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/foyer/foyer/clients/js"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/input"
)

//go:embed screen
var embedded embed.FS

// maxAsset bounds a studio's logo or script, which the gateway holds in memory.
const maxAsset = 1 * input.MiB

// Screen is the lobby screen as one config describes it. A nil Screen serves nothing.
type Screen struct {
	settings settings
	policy   string
	made     map[string]file // what comes from the config, by its path on the port
}

type file struct {
	contentType string
	content     []byte
}

// NewScreen returns the screen of a config, or nil if that has none. It reads the studio's logo and
// script where those are files. dev is nil outside `gateway --dev`.
func NewScreen(cfg config.Config, dev *Dev) (*Screen, error) {
	if !cfg.LobbyScreen {
		return nil, nil
	}
	s := &Screen{settings: settingsOf(cfg, dev), policy: policyOf(cfg.Screen), made: map[string]file{}}
	logoType := mime.TypeByExtension(path.Ext(cfg.Screen.Logo))
	logo, err := s.addAsset("logo", cfg.Screen.Logo, logoType)
	if err != nil {
		return nil, err
	}
	if logo != cfg.Screen.Logo && !strings.HasPrefix(logoType, "image/") {
		return nil, fmt.Errorf("screen.logo: %s is not named as an image, such as .svg, .png or .webp", cfg.Screen.Logo)
	}
	s.settings.Logo = cmp.Or(logo, "screen/icon.svg")
	s.settings.Script, err = s.addAsset("script", cfg.Screen.Script, contentTypes[".js"])
	if err != nil {
		return nil, err
	}
	page, err := pageOf(s.settings)
	s.made["/"] = file{contentTypes[".html"], page}
	s.made["/screen/colors.css"] = file{contentTypes[".css"], colorsOf(cfg.Screen.Colors)}
	return s, err
}

// addAsset returns the URL at which the page finds a setting's file. A URL, or nothing, stays as it is.
func (s *Screen) addAsset(setting, address, contentType string) (string, error) {
	if address == "" || config.OriginOf(address) != "" {
		return address, nil
	}
	content, err := input.Reread(address, maxAsset)
	if err != nil {
		return "", fmt.Errorf("screen.%s: %w", setting, err)
	}
	s.made["/screen/"+setting] = file{contentType, content}
	return "screen/" + setting, nil
}

// Mount adds the screen and the JavaScript client to the public port.
func (s *Screen) Mount(router chi.Router) {
	if s == nil {
		return
	}
	router = router.With(middleware.Compress(5))
	client, _ := fs.Sub(js.Files, "src") // Sub fails only for a malformed name
	MountUI(router)
	router.Get("/screen/*", Serve(embedded).ServeHTTP)
	router.Get("/client/*", http.StripPrefix("/client", Serve(client)).ServeHTTP)
	router.Get("/screen/settings.json", func(w http.ResponseWriter, _ *http.Request) { httpapi.Answer(w, s.settings) })
	for at, made := range s.made {
		router.Get(at, func(w http.ResponseWriter, _ *http.Request) {
			confine(w.Header(), s.policy)
			w.Header().Set("Content-Type", made.contentType)
			_, _ = w.Write(made.content) // a browser that has gone needs no answer
		})
	}
}
