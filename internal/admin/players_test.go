package admin

import (
	"testing"

	"github.com/foyer/foyer/internal/redistest"
)

func TestAttributes(t *testing.T) {
	api, path := serve(t, Options{Realms: realms(t, redistest.Embedded(t)), Key: key}), "/v1/players/ann/attributes"
	api.expect("GET", path, "", 200, "{}")
	api.expect("PUT", path, `{"avoid":["bob"]}`, 200, `{"avoid":["bob"]}`)
	api.expect("PUT", path, `{"avoid":"bob"}`, 400, "attribute avoid must be a list of texts")
	api.expect("PUT", path, `{"level":1}`, 400, "there is no attribute")
	api.expect("GET", path, "", 200, `{"avoid":["bob"]}`)
	api.expect("PUT", path, `{}`, 200, "{}")
	api.expect("GET", path, "", 200, "{}")
}

type deaf struct{}

func (deaf) Send([]byte)       {}
func (deaf) Close(int, string) {}

func TestExplain(t *testing.T) {
	served := realms(t, redistest.Embedded(t))
	api, path := serve(t, Options{Realms: served, Key: key}), "/v1/players/ann/ticket"
	api.expect("GET", path, "", 404, "not in a queue")
	ann := served[0].Lobby.Connect(deaf{}, "")
	defer ann.Disconnect()
	ann.Handle([]byte(`{"type":"hello","protocol":1,"token":"ann"}`))
	ann.Handle([]byte(`{"type":"queue/join","mode":"duel"}`))
	api.expect("GET", path, "", 200, `"rules":[{"name":"window","removes":0}]`)
}
