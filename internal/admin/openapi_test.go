package admin

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-chi/chi/v5"
	"github.com/google/go-cmp/cmp"

	"github.com/foyer/foyer/internal/testkit/redistest"
	"github.com/foyer/foyer/pkg/game"
)

// The ports, as the servers of the OpenAPI file describe them.
const (
	adminPort  = "admin"
	publicPort = "public"
)

var (
	// published judges requests, whose unknown fields are allowed. strict judges
	// answers, so that a field which the file lacks fails a test.
	published, strict *openapi3.T
	// succeeded has the names of the operations that some test has seen work.
	succeeded sync.Map
)

func TestMain(m *testing.M) {
	published, strict = load(), load()
	for _, schema := range strict.Components.Schemas {
		closeSchema(schema)
	}
	status := m.Run()
	if status == 0 && !isPartialRun() {
		for _, op := range operations() {
			if _, ok := succeeded.Load(op.String()); !ok {
				fmt.Printf("FAIL: no test makes a successful call of %s\n", op)
				status = 1
			}
		}
	}
	os.Exit(status)
}

func isPartialRun() bool {
	return slices.ContainsFunc([]string{"test.run", "test.skip", "test.list"}, func(name string) bool {
		return flag.Lookup(name).Value.String() != ""
	})
}

func load() *openapi3.T {
	file, err := openapi3.NewLoader().LoadFromFile("../../docs/openapi.yaml")
	if err == nil {
		err = file.Validate(context.Background())
	}
	if err != nil {
		log.Fatalf("openapi.yaml: %v", err)
	}
	return file
}

// closed has the schemas that closeSchema has been to: one may refer to itself.
var closed = map[*openapi3.Schema]bool{}

// closeSchema forbids the fields that a schema does not name. It merges the parts
// of an allOf, each of which would otherwise forbid the fields of the rest.
func closeSchema(ref *openapi3.SchemaRef) {
	if ref == nil || closed[ref.Value] {
		return
	}
	s := ref.Value
	closed[s] = true
	if len(s.AllOf) > 0 {
		s.Properties = openapi3.Schemas{}
	}
	for _, part := range s.AllOf {
		closeSchema(part)
		maps.Copy(s.Properties, part.Value.Properties)
		s.Type, s.Required = part.Value.Type, append(s.Required, part.Value.Required...)
	}
	s.AllOf = nil
	for _, field := range s.Properties {
		closeSchema(field)
		s.AdditionalProperties.Has = new(false)
	}
	closeSchema(s.Items)
	closeSchema(s.AdditionalProperties.Schema)
}

// operation is a method and path of the file, on one port.
type operation struct{ port, method, path string }

func (op operation) String() string {
	return op.method + " " + op.path + " on the " + op.port + " port"
}

func operations() (all []operation) {
	for path, item := range published.Paths.Map() {
		for method, described := range item.Operations() {
			servers := published.Servers
			if described.Servers != nil {
				servers = *described.Servers
			}
			for _, server := range servers {
				all = append(all, operation{server.Description, method, path})
			}
		}
	}
	return all
}

func (op operation) in(file *openapi3.T) *routers.Route {
	item := file.Paths.Value(op.path)
	return &routers.Route{Spec: file, Path: op.path, PathItem: item, Method: op.method, Operation: item.GetOperation(op.method)}
}

// schemes returns the names of the credentials that the operation takes.
func (op operation) schemes() (names []string) {
	security := published.Security
	if own := op.in(published).Operation.Security; own != nil {
		security = *own
	}
	for _, requirement := range security {
		names = slices.AppendSeq(names, maps.Keys(requirement))
	}
	return names
}

// match returns the path's parameters, if it is the operation's.
func (op operation) match(path string) (params map[string]string, ok bool) {
	params = map[string]string{}
	return params, slices.EqualFunc(strings.Split(op.path, "/"), strings.Split(path, "/"), func(want, got string) bool {
		name, isParam := strings.CutPrefix(want, "{")
		if isParam {
			params[strings.TrimSuffix(name, "}")] = got
		}
		return isParam && got != "" || want == got
	})
}

// conform returns the operation of an exchange, and how it departs from the
// file. Every answer must be as described, and so must every request that the
// server took.
func conform(port string, request *http.Request, response *http.Response, answer []byte) (operation, error) {
	for _, op := range operations() {
		params, ok := op.match(request.URL.EscapedPath())
		if !ok || op.port != port || op.method != strings.Replace(request.Method, "HEAD", "GET", 1) {
			continue
		}
		options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: hasBearer}
		input := &openapi3filter.RequestValidationInput{Request: request, PathParams: params, Route: op.in(published), Options: options}
		if response.StatusCode < 400 {
			request.Body, _ = request.GetBody()
			if err := openapi3filter.ValidateRequest(request.Context(), input); err != nil {
				return op, err
			}
		}
		input.Route = op.in(strict)
		return op, openapi3filter.ValidateResponse(request.Context(), (&openapi3filter.ResponseValidationInput{
			RequestValidationInput: input, Status: response.StatusCode, Header: response.Header, Options: options,
		}).SetBodyBytes(answer))
	}
	if response.StatusCode != http.StatusNotFound && response.StatusCode != http.StatusMethodNotAllowed {
		return operation{}, errors.New("the file has no such operation")
	}
	return operation{}, nil
}

func hasBearer(_ context.Context, input *openapi3filter.AuthenticationInput) error {
	if bearer(input.RequestValidationInput.Request) == "" {
		return errors.New("it has no bearer")
	}
	return nil
}

func TestTheFileHasExactlyTheServedRoutes(t *testing.T) {
	api := start(t, redistest.Embedded(t))
	var served, described []string
	for _, c := range []caller{api.caller, api.public} {
		err := chi.Walk(c.router, func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
			served = append(served, operation{c.port, method, strings.Replace(path, "*", "{file}", 1)}.String())
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, op := range operations() {
		described = append(described, op.String())
	}
	slices.Sort(served)
	slices.Sort(described)
	if diff := cmp.Diff(described, served); diff != "" {
		t.Errorf("-described +served:\n%s", diff)
	}
}

func TestDeparturesFromTheFileAreCaught(t *testing.T) {
	const match = `{"id":"m","realm":"eu","mode":"duel","teams":[],"stage":"playing"`
	for _, c := range []struct {
		status int
		answer string
		fits   bool
	}{
		{200, match + `}`, true},
		{201, match + `}`, false},
		{200, match + `,"secret":1}`, false},
		{200, match + `,"openSeats":[{"team":0,"secret":1}]}`, false},
		{200, match + `,"deadline":"soon"}`, false},
		{200, `{"id":"m","stage":"playing"}`, false},
	} {
		request, _ := http.NewRequest("GET", "/v1/matches/m", strings.NewReader(""))
		request.Header.Set("Authorization", "Bearer "+key)
		response := &http.Response{StatusCode: c.status, Header: http.Header{"Content-Type": {"application/json"}}}
		if _, err := conform(adminPort, request, response, []byte(c.answer)); (err == nil) != c.fits {
			t.Errorf("%d %s: %v", c.status, c.answer, err)
		}
	}
}

func TestTheFileHasEveryTypeOfEvent(t *testing.T) {
	if listed := published.Components.Schemas["EventType"].Value.Enum; fmt.Sprint(listed) != fmt.Sprint(game.EventTypes()) {
		t.Errorf("it has %v, want %v", listed, game.EventTypes())
	}
}
