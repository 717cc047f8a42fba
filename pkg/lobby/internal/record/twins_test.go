package record

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/protocol"
)

// A stored type and its wire type are two structs, so a field that is added to one alone would
// be dropped without a word.
func TestStoredTypesKeepEveryFieldOfTheirWireTypes(t *testing.T) {
	roundTrip(t, func(c *protocol.Criteria) *protocol.Criteria { return stored(t, CriteriaOf(c)).View() })
	roundTrip(t, func(s *protocol.Seat) *protocol.Seat { return new(stored(t, new(PositionOf(*s))).View()) })
	roundTrip(t, func(r *game.Rating) *game.Rating { return new(stored(t, new(skillOf(*r))).View()) })
	roundTrip(t, func(s *protocol.Server) *protocol.Server { return new(stored(t, new(ServerInfoOf(*s))).View()) })
}

func TestViewsFillEveryFieldOfTheirWireTypes(t *testing.T) {
	room := filled[Room]()
	room.Closed = false
	for _, view := range []any{filled[Notice]().view(), filled[PlayerResult]().View(), filled[Terms]().View(), filled[Listing]().View(), room.View()} {
		for field, value := range reflect.Indirect(reflect.ValueOf(view)).Fields() {
			if value.IsZero() {
				t.Errorf("%T.%s is left empty", view, field.Name)
			}
		}
	}
}

func roundTrip[T any](t *testing.T, through func(*T) *T) {
	t.Helper()
	if want, got := filled[T](), through(filled[T]()); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v came back as %+v", want, got)
	}
}

func stored[T any](t *testing.T, value *T) *T {
	t.Helper()
	opened := new(T)
	if err := codec.Unmarshal(codec.Marshal(value), opened); err != nil {
		t.Fatal(err)
	}
	return opened
}

// filled returns a T in which every field has a value of its own.
func filled[T any]() *T {
	value, count := new(T), 0
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		count++
		switch {
		case v.Type() == reflect.TypeFor[codec.Unknown]():
		case v.CanInt():
			v.SetInt(int64(count))
		case v.CanUint():
			v.SetUint(uint64(count))
		case v.CanFloat():
			v.SetFloat(float64(count))
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		case v.Kind() == reflect.String:
			v.SetString(fmt.Sprint("text ", count))
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case v.Kind() == reflect.Map:
			key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(key)
			fill(item)
			v.Set(reflect.MakeMap(v.Type()))
			v.SetMapIndex(key, item)
		case v.Kind() == reflect.Struct:
			for _, field := range v.Fields() {
				fill(field)
			}
		}
	}
	fill(reflect.ValueOf(value).Elem())
	return value
}
