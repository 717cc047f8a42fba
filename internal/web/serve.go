// Package web serves the pages that are embedded in the gateway. They are plain
// ES modules with no build step. [NewScreen] makes the players' lobby screen,
// and [Serve] gives any page the headers that confine it to its own origin.
package web

import (
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// policy lets a page load only its own files and talk only to its own origin.
// Trusted Types make the browser refuse innerHTML and its kin, so a player's
// text cannot become markup even by mistake.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " + lockdown

// lockdown is the part of a policy that no setting loosens.
const lockdown = "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes overrides the system's table, which on Windows can call a module plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Serve serves files under a strict Content-Security-Policy: no inline script or
// style, and nothing from another origin. A directory is its index.html, and is
// never listed.
func Serve(files fs.FS) http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		confine(header, policy)
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "only GET and HEAD are allowed", http.StatusMethodNotAllowed)
			return
		}
		name := strings.TrimPrefix(r.URL.Path, "/")
		if name == "" || strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		if _, err := fs.Stat(files, name); err != nil {
			http.NotFound(w, r)
			return
		}
		if contentType, ok := contentTypes[path.Ext(name)]; ok {
			header.Set("Content-Type", contentType)
		}
		server.ServeHTTP(w, r)
	})
}

// confine sets the headers of a page or one of its files.
func confine(header http.Header, contentPolicy string) {
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-cache") // a page and its modules must come from one release
}
