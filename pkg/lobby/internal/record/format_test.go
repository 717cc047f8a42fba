package record

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/foyer/foyer/internal/testkit/promises"
	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
)

// A new kind or index fails this test until a further fixture has it. CONTRIBUTING.md says how to make one.
func TestTheFixturesHoldEveryKindAndIndex(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/format2*.json")
	var keys []string
	for _, path := range paths {
		var fixture struct{ Strings, Sets map[string]json.RawMessage }
		text, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(text, &fixture)
		}
		if err != nil {
			t.Fatal(err)
		}
		keys = slices.AppendSeq(slices.AppendSeq(keys, maps.Keys(fixture.Strings)), maps.Keys(fixture.Sets))
	}

	var wanted []string // a name that ends in a slash stands for any that begins so
	for _, kind := range Schema.Kinds() {
		wanted = append(wanted, "r:"+kind+"/")
	}
	for _, index := range slices.Concat(slices.Collect(maps.Keys(indexes)), DeadlineIndexes(), []string{Election}) {
		wanted = append(wanted, "i:"+index)
	}
	for _, name := range wanted {
		want := "foyer:{main}:" + name
		if !slices.ContainsFunc(keys, func(key string) bool {
			return key == want || strings.HasSuffix(want, "/") && strings.HasPrefix(key, want)
		}) {
			t.Errorf("no fixture of format 2 has %s", name)
		}
	}
}

// testdata/fields.txt has a line for each field of every type that is stored or relayed: its name, its
// number, and the bytes of a value in which only that field is set. So it shows a field that has changed its
// type or swapped its number with another, even one that is empty in every fixture. After renaming a field
// in Go, rename it there by hand.
func TestEveryFieldKeepsItsNumberAndEncoding(t *testing.T) {
	types := map[reflect.Type]bool{}
	for _, kind := range Schema.Kinds() {
		collectStructs(reflect.TypeOf(Schema.Blank(kind)), types)
	}
	for _, other := range []any{Event{}, Listing{}, Vacancy{}, Presence{}, Matcher{}, relay.Item{}, relay.Change{}} {
		collectStructs(reflect.TypeOf(other), types)
	}

	var listing strings.Builder
	for typ := range types {
		for _, field := range numberedFields(typ) {
			value, opened := reflect.New(typ), reflect.New(typ)
			setSample(value.Elem().FieldByIndex(field.Index))
			encoded := codec.Marshal(value.Interface())
			if err := codec.Unmarshal(encoded, opened.Interface()); err != nil || !reflect.DeepEqual(opened.Interface(), value.Interface()) {
				t.Errorf("%v.%s came back as %+v: %v", typ, field.Name, opened, err)
			}
			fmt.Fprintf(&listing, "%v.%s %d %x\n", typ, field.Name, numberOf(field), encoded)
		}
	}
	promises.Check(t, "testdata/fields.txt", listing.String())
}

// collectStructs adds the struct types that a value of typ can hold.
func collectStructs(typ reflect.Type, found map[reflect.Type]bool) {
	switch typ.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		collectStructs(typ.Elem(), found)
	case reflect.Struct:
		found[typ] = true
		for _, field := range numberedFields(typ) {
			collectStructs(field.Type, found)
		}
	}
}

// numberedFields returns a struct's fields by rising number, with those that embedded structs lend it.
func numberedFields(typ reflect.Type) (fields []reflect.StructField) {
	for field := range typ.Fields() {
		if field.Tag != "" {
			fields = append(fields, field)
		} else if field.Type.Kind() == reflect.Struct {
			for _, lent := range numberedFields(field.Type) {
				lent.Index = slices.Concat(field.Index, lent.Index)
				fields = append(fields, lent)
			}
		}
	}
	slices.SortFunc(fields, func(a, b reflect.StructField) int { return numberOf(a) - numberOf(b) })
	return fields
}

func numberOf(field reflect.StructField) int {
	number, _ := strconv.Atoi(field.Tag.Get("field"))
	return number
}

// setSample makes a value not empty. In a struct it sets only the first field, so new fields change nothing.
func setSample(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(-1)
	case reflect.Uint8, reflect.Uint64:
		v.SetUint(1)
	case reflect.Float64:
		v.SetFloat(1)
	case reflect.String:
		v.SetString("a")
	case reflect.Interface:
		v.Set(reflect.ValueOf("a"))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		setSample(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		setSample(v.Index(0))
	case reflect.Map:
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		setSample(key)
		setSample(item)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	case reflect.Struct:
		setSample(v.FieldByIndex(numberedFields(v.Type())[0].Index))
	}
}
