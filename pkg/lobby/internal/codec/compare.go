package codec

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"unsafe"
)

// Clone returns a copy of the struct that value points to. Changing either leaves the
// other as it is, within the limits that the package comment gives. Empty slices and maps
// become nil, as they do when a value is encoded and decoded.
func Clone[P any](value P) P {
	source := reflect.ValueOf(value).Elem()
	clone := reflect.New(source.Type())
	clone.Elem().Set(source)
	layoutOf(source.Type()).detach(clone.UnsafePointer())
	return clone.Interface().(P)
}

// detach replaces what a value shares with the one that it was assigned from by copies.
func (l *layout) detach(p unsafe.Pointer) {
	switch {
	case l.flat:
	case l.kind == structKind:
		for i := range l.fields {
			if f := &l.fields[i]; !f.flat {
				f.detach(f.of(p))
			}
		}
	case target(p) == nil: // a nil slice begins with a nil pointer too
	case l.empty(p):
		l.value(p).SetZero()
	case l.kind == bytesKind:
		*(*[]byte)(p) = slices.Clip(*(*[]byte)(p)) // so that an append makes a copy
	case l.kind == pointerKind:
		clone := reflect.New(l.elem.typ)
		clone.Elem().Set(l.elem.value(target(p)))
		l.elem.detach(clone.UnsafePointer())
		*(*unsafe.Pointer)(p) = clone.UnsafePointer()
	case l.kind == sliceKind:
		v, n := l.value(p), length(p)
		clone := reflect.MakeSlice(l.typ, n, n)
		reflect.Copy(clone, v)
		v.Set(clone)
		for i := 0; !l.elem.flat && i < n; i++ {
			l.elem.detach(l.item(p, i))
		}
	case l.elem.kind == anyKind:
		*anyMap(p) = maps.Clone(*anyMap(p))
	default:
		v := l.value(p)
		clone, value := reflect.MakeMapWithSize(l.typ, v.Len()), reflect.New(l.elem.typ)
		for entry := v.MapRange(); entry.Next(); {
			value.Elem().SetIterValue(entry)
			l.elem.detach(value.UnsafePointer())
			clone.SetMapIndex(entry.Key(), value.Elem())
		}
		v.Set(clone)
	}
}

// Equal reports whether two pointers to structs of one type would be encoded alike. So an
// empty slice or map equals a nil one. Either pointer may be nil, or a nil interface.
func Equal(a, b any) bool {
	if a == nil || b == nil || reflect.TypeOf(a) != reflect.TypeOf(b) {
		return a == b
	}
	l, x := open(a)
	return l.equalOrNil(x, reflect.ValueOf(b).UnsafePointer())
}

func (l *layout) equalOrNil(a, b unsafe.Pointer) bool {
	return a == b || a != nil && b != nil && l.equal(a, b)
}

func same[T comparable](a, b unsafe.Pointer) bool { return *(*T)(a) == *(*T)(b) }

func (l *layout) equal(a, b unsafe.Pointer) bool {
	switch l.kind {
	case boolKind, uint8Kind:
		return same[uint8](a, b)
	case intKind:
		return same[int](a, b)
	case int64Kind, uint64Kind, floatKind:
		return same[uint64](a, b)
	case stringKind:
		return same[string](a, b)
	case bytesKind:
		return bytes.Equal(*(*[]byte)(a), *(*[]byte)(b))
	case anyKind:
		return reflect.DeepEqual(*(*any)(a), *(*any)(b))
	case pointerKind:
		return l.elem.equalOrNil(target(a), target(b))
	case sliceKind:
		alike := length(a) == length(b)
		for i := 0; alike && i < length(a); i++ {
			alike = l.elem.equal(l.item(a, i), l.item(b, i))
		}
		return alike
	case mapKind:
		n := l.entries(a)
		return n == l.entries(b) && (n == 0 || l.equalEntries(a, b))
	default:
		for i := range l.fields {
			if f := &l.fields[i]; !f.equal(f.of(a), f.of(b)) {
				return false
			}
		}
		return *l.unknownOf(a) == *l.unknownOf(b)
	}
}

// anyMap spares a map[string]any reflection, which walks maps slowly. A match has one for each seat.
func anyMap(p unsafe.Pointer) *map[string]any { return (*map[string]any)(p) }

func (l *layout) equalEntries(a, b unsafe.Pointer) bool {
	if l.elem.kind == anyKind {
		return maps.EqualFunc(*anyMap(a), *anyMap(b), reflect.DeepEqual)
	}
	x, y := reflect.New(l.elem.typ), reflect.New(l.elem.typ)
	for entry := l.value(a).MapRange(); entry.Next(); {
		other := l.value(b).MapIndex(entry.Key())
		if !other.IsValid() {
			return false
		}
		x.Elem().SetIterValue(entry)
		y.Elem().Set(other)
		if !l.elem.equal(x.UnsafePointer(), y.UnsafePointer()) {
			return false
		}
	}
	return true
}
