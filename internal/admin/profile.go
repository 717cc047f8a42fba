package admin

import (
	"net/http"
	"net/http/pprof"
	runtimepprof "runtime/pprof"
	"strconv"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/pkg/protocol"
)

const maxProfileSeconds = 300

// serveProfile serves net/http/pprof, which adds a profile's length to the server's
// write timeout. It leaves out cmdline, since --redis may hold a password.
func serveProfile(w http.ResponseWriter, r *http.Request) {
	if given := r.URL.Query().Get("seconds"); given != "" {
		if seconds, err := strconv.Atoi(given); err != nil || seconds < 1 || seconds > maxProfileSeconds {
			httpapi.Refuse(w, protocol.BadRequest.Errorf("seconds: expected a whole number from 1 to %d, not %.40q", maxProfileSeconds, given))
			return
		}
	}
	switch name := httpapi.Param(r, "profile"); {
	case name == "profile":
		pprof.Profile(w, r)
	case name == "trace":
		pprof.Trace(w, r)
	case runtimepprof.Lookup(name) != nil:
		pprof.Handler(name).ServeHTTP(w, r)
	default:
		httpapi.Refuse(w, protocol.NotFound.Errorf("there is no profile %.40q; try profile, heap, allocs, goroutine or trace", name))
	}
}
