package gateway

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/protocol"
)

// probeType is what a probe accepts. A probe is a plain GET of a socket's URL, from a
// client whose WebSocket has failed and hides the HTTP status, as a browser's does. It is
// marked in Accept because a page may set that header without a CORS preflight.
const probeType = "application/vnd.foyer.probe"

func isProbe(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Header.Get("Accept") == probeType
}

// answerProbe answers 204 if a socket could open at the request's URL, and otherwise with
// the reason why it never will. It ignores limits and drains, which are temporary. Any page
// may read the answer, since the one whose origin is refused needs it most.
func (g *Gateway) answerProbe(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Cache-Control", "no-store")
	if path := r.URL.EscapedPath(); path != socketPath {
		httpapi.Refuse(w, protocol.NotFound.Errorf("there is no socket at %.100q; it is at %s", path, socketPath))
		return
	}
	// A page that fetches from its own origin sends no Origin, though its socket does. Behind
	// a proxy that rewrites Host that socket is refused, so the client sends its origin as Referer.
	origin := cmp.Or(r.Header.Get("Origin"), strings.TrimSuffix(r.Referer(), "/"))
	if !g.allowsOrigin(origin, r.Host) {
		refuseOrigin(w, origin)
		return
	}
	if _, err := g.realms.Pick(r); err != nil {
		httpapi.Refuse(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
