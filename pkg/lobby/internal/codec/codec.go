// Package codec encodes, copies and compares what Foyer stores and relays.
//
// A struct is a CBOR map from field numbers to values, so any CBOR tool can read it. Empty
// fields are left out. What sets this package apart from a CBOR library is that a struct
// keeps the fields that this version does not know, in its embedded [Unknown], and writes
// them out again. So an older process can change a newer one's record and lose nothing.
//
//	type Ban struct {
//		codec.Unknown
//		Player string `field:"1"`
//		Until  int64  `field:"2"`
//	}
//
// Every struct must embed Unknown and number all its other fields, or the first use of it
// panics. That also keeps wire types, which change by other rules, out of stored data. Once
// released, a number keeps its meaning for good, and is not used again.
//
// A struct that is embedded without a number lends its fields to the outer one, and has no
// Unknown of its own. So two records can share fields, and the methods on them.
//
// A field can be a bool, an integer, a float64, a string, a []byte, a struct, or a pointer
// to, a slice of, or a string-keyed map of any of these. It can also be an `any` that holds
// what encoding/json would give. Byte slices and the values in an `any` are shared between
// a value and its [Clone], so they must be replaced and never changed in place.
package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"unsafe"
)

// Unknown holds the fields of a struct that this version does not know, as they were
// encoded. Being part of the struct, they follow it when it is copied or moved.
type Unknown string

// KeepUnknown gives one struct the unknown fields of another of its type, which it is
// about to replace. Both are pointers.
func KeepUnknown(to, from any) {
	l, target := open(to)
	_, source := open(from)
	*l.unknownOf(target) = *l.unknownOf(source)
}

// layout is what the package needs to know of a type, worked out once. Its methods take the
// address of a value of that type. Going by offsets takes half the time that [reflect.Value]
// does, so only maps and allocations use that.
type layout struct {
	kind    kind
	typ     reflect.Type
	size    uintptr
	elem    *layout // of a pointer, slice or map
	fields  []field // of a struct, by rising number
	unknown uintptr // the offset of a struct's Unknown
	flat    bool    // a plain assignment is a full clone
}

type field struct {
	*layout
	number uint64
	offset uintptr
}

// open returns the layout and the address of what value points to.
func open(value any) (*layout, unsafe.Pointer) {
	v := reflect.ValueOf(value)
	return layoutOf(v.Type().Elem()), v.UnsafePointer()
}

// of returns the field's address in a struct.
func (f *field) of(p unsafe.Pointer) unsafe.Pointer { return unsafe.Add(p, f.offset) }

func (l *layout) unknownOf(p unsafe.Pointer) *string { return (*string)(unsafe.Add(p, l.unknown)) }

func (l *layout) value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(l.typ, p).Elem() }

// target returns where a pointer points.
func target(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }

// length returns that of a slice of any type.
func length(p unsafe.Pointer) int { return len(*(*[]struct{})(p)) }

// item returns the address of an item of a slice.
func (l *layout) item(p unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(*(*[]struct{})(p))), uintptr(i)*l.elem.size)
}

// entries returns the size of a map.
func (l *layout) entries(p unsafe.Pointer) int {
	if target(p) == nil {
		return 0
	}
	return l.value(p).Len()
}

type kind uint8

const (
	boolKind kind = iota
	intKind
	int64Kind
	uint8Kind
	uint64Kind
	floatKind
	stringKind
	bytesKind
	anyKind
	structKind
	pointerKind
	sliceKind
	mapKind
)

var layouts sync.Map // by reflect.Type

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := newLayout(t)
	l.typ, l.size = t, t.Size()
	layouts.Store(t, l)
	return l
}

func newLayout(t reflect.Type) *layout {
	switch k := t.Kind(); {
	case k == reflect.Bool:
		return &layout{kind: boolKind, flat: true}
	case k == reflect.Int:
		return &layout{kind: intKind, flat: true}
	case k == reflect.Int64:
		return &layout{kind: int64Kind, flat: true}
	case k == reflect.Uint8:
		return &layout{kind: uint8Kind, flat: true}
	case k == reflect.Uint64:
		return &layout{kind: uint64Kind, flat: true}
	case k == reflect.Float64:
		return &layout{kind: floatKind, flat: true}
	case k == reflect.String:
		return &layout{kind: stringKind, flat: true}
	case k == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return &layout{kind: bytesKind}
	case k == reflect.Interface && t.NumMethod() == 0:
		return &layout{kind: anyKind, flat: true}
	case k == reflect.Struct:
		return structLayout(t)
	case k == reflect.Pointer:
		return &layout{kind: pointerKind, elem: layoutOf(t.Elem())}
	case k == reflect.Slice:
		return &layout{kind: sliceKind, elem: layoutOf(t.Elem())}
	case k == reflect.Map && t.Key().Kind() == reflect.String:
		return &layout{kind: mapKind, elem: layoutOf(t.Elem())}
	}
	panic(fmt.Sprintf("codec: %v cannot be stored", t))
}

func structLayout(t reflect.Type) *layout {
	l, hasUnknown := &layout{kind: structKind, flat: true}, false
	for f := range t.Fields() {
		switch {
		case f.Type == reflect.TypeFor[Unknown]():
			l.unknown, hasUnknown = f.Offset, true
		case f.Anonymous && f.Tag == "" && f.Type.Kind() == reflect.Struct:
			for inner := range f.Type.Fields() {
				l.addField(t, inner, f.Offset)
			}
		default:
			l.addField(t, f, 0)
		}
	}
	if !hasUnknown {
		panic(fmt.Sprintf("codec: %v must embed codec.Unknown", t))
	}
	slices.SortFunc(l.fields, func(a, b field) int { return int(a.number) - int(b.number) })
	return l
}

// addField adds a field of the struct t, or of one that is embedded in it at an offset.
func (l *layout) addField(t reflect.Type, f reflect.StructField, offset uintptr) {
	number, err := strconv.ParseUint(f.Tag.Get("field"), 10, 16)
	if err != nil || !f.IsExported() || slices.ContainsFunc(l.fields, func(other field) bool { return other.number == number }) {
		panic(fmt.Sprintf("codec: %v.%s must be exported, and have a number of its own as in `field:\"1\"`", t, f.Name))
	}
	inner := layoutOf(f.Type)
	l.fields = append(l.fields, field{layout: inner, number: number, offset: offset + f.Offset})
	l.flat = l.flat && inner.flat
}

// The first byte of a CBOR item has its major type in the top three bits (RFC 8949).
const (
	majorUint     = 0 << 5
	majorNegative = 1 << 5
	majorBytes    = 2 << 5
	majorText     = 3 << 5
	majorArray    = 4 << 5
	majorMap      = 5 << 5
	majorMask     = 7 << 5

	// A struct is a map of indefinite length, so that it can be written in one pass.
	structBegin = 0xbf
	structEnd   = 0xff

	itemFalse   = 0xf4
	itemTrue    = 0xf5
	itemNull    = 0xf6
	itemFloat64 = 0xfb
)
