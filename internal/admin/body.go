package admin

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"

	"github.com/foyer/foyer/pkg/protocol"
)

const maxBodyBytes = 64 << 10

var kindNames = map[reflect.Kind]string{
	reflect.Float64: "a finite number",
	reflect.Int:     "a whole number",
	reflect.Int64:   "a whole number",
	reflect.Bool:    "true or false",
	reflect.String:  "text",
	reflect.Slice:   "a list",
	reflect.Map:     "an object",
	reflect.Struct:  "an object",
}

// readBody decodes a JSON object into target. An empty body is an empty object.
func readBody(r *http.Request, target any) error {
	body, err := io.ReadAll(r.Body)
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return protocol.BadRequest.Errorf("the body is larger than %d bytes", tooLarge.Limit)
	}
	if err != nil {
		return protocol.BadRequest.Errorf("the body did not arrive whole")
	}
	if len(bytes.TrimSpace(body)) == 0 {
		return nil
	}
	err = json.Unmarshal(body, target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return protocol.BadRequest.Errorf("the body must be a JSON object")
		}
		return protocol.BadRequest.Errorf("%s: expected %s, not %.40s", wrong.Field, kindNames[wrong.Type.Kind()], wrong.Value)
	}
	if err != nil {
		return protocol.BadRequest.Errorf("the body is not valid JSON: %v", err)
	}
	return nil
}
