// Package dashboard is the operator's page. Its files hold no data, so they need no
// key: the page reads every figure from the admin API.
package dashboard

import (
	"embed"
	"io/fs"
	"net/http"

	"github.com/foyer/foyer/internal/web"
)

//go:embed static
var embedded embed.FS

// Handler serves the page at "/", and its files beside it. The page looks for the
// API at ../v1.
func Handler() http.Handler {
	files, _ := fs.Sub(embedded, "static") // only a malformed name fails
	return web.Serve(files)
}
