package admin

import (
	"net/http/httptest"
	"testing"
	"time"
)

const gzipMagic = "\x1f\x8b"

func TestProfilesNeedTheKeyAndNoRealm(t *testing.T) {
	matcher := serve(t, Options{Keys: []string{key}})
	matcher.expect("GET", "/debug/pprof/heap", "", 200, gzipMagic)
	matcher.expect("GET", "/debug/pprof/goroutine?debug=1", "", 200, "serveProfile")
	matcher.expect("GET", "/debug/pprof/cmdline", "", 404, "no profile")
	for _, seconds := range []string{"0", "301", "30s"} {
		matcher.expect("GET", "/debug/pprof/profile?seconds="+seconds, "", 400, "from 1 to 300")
	}
	matcher.as("").expect("GET", "/debug/pprof/heap", "", 401, "adminKey")
	serve(t, Options{}).expect("GET", "/debug/pprof/heap", "", 404, "no adminKey")
}

func TestAProfileOutlastsTheServersTimeouts(t *testing.T) {
	o := Options{Keys: []string{key}}
	server := httptest.NewUnstartedServer(New(o))
	server.Config.ReadTimeout, server.Config.WriteTimeout = 900*time.Millisecond, 900*time.Millisecond
	server.Start()
	defer server.Close()
	c := serve(t, o)
	c.url = server.URL
	c.expect("GET", "/debug/pprof/profile?seconds=1", "", 200, gzipMagic)
}
