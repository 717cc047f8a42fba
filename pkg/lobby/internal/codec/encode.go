package codec

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/fxamacker/cbor/v2"
)

// scratch holds buffers to encode in, since the size of an encoding is known only at its end.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

// maxScratch is the largest buffer that is kept.
const maxScratch = 64 << 10

// Marshal encodes the struct that value points to. Values that are [Equal] have equal bytes.
func Marshal(value any) []byte {
	l, p := open(value)
	buffer := scratch.Get().(*[]byte)
	*buffer = l.encode((*buffer)[:0], p)
	if cap(*buffer) > maxScratch {
		return *buffer
	}
	defer scratch.Put(buffer)
	return bytes.Clone(*buffer)
}

// anyEncoding is for the values in an `any`. It sorts the keys of maps.
var anyEncoding, _ = cbor.EncOptions{Sort: cbor.SortBytewiseLexical}.EncMode()

func (l *layout) encode(b []byte, p unsafe.Pointer) []byte {
	switch l.kind {
	case boolKind:
		if *(*bool)(p) {
			return append(b, itemTrue)
		}
		return append(b, itemFalse)
	case intKind:
		return appendInt(b, int64(*(*int)(p)))
	case int64Kind:
		return appendInt(b, *(*int64)(p))
	case uint8Kind:
		return appendHead(b, majorUint, uint64(*(*uint8)(p)))
	case uint64Kind:
		return appendHead(b, majorUint, *(*uint64)(p))
	case floatKind:
		return binary.BigEndian.AppendUint64(append(b, itemFloat64), math.Float64bits(*(*float64)(p)))
	case stringKind:
		return appendText(b, *(*string)(p))
	case bytesKind:
		return append(appendHead(b, majorBytes, uint64(length(p))), *(*[]byte)(p)...)
	case anyKind:
		item, err := anyEncoding.Marshal(*(*any)(p))
		if err != nil {
			panic(err) // it held something that JSON could not have given
		}
		return append(b, item...)
	case pointerKind:
		if target(p) == nil {
			return append(b, itemNull)
		}
		return l.elem.encode(b, target(p))
	case sliceKind:
		b = appendHead(b, majorArray, uint64(length(p)))
		for i := range length(p) {
			b = l.elem.encode(b, l.item(p, i))
		}
		return b
	case mapKind:
		return l.encodeMap(b, l.value(p))
	default:
		return l.encodeStruct(b, p)
	}
}

func (l *layout) encodeMap(b []byte, v reflect.Value) []byte {
	keys, value := v.MapKeys(), reflect.New(l.elem.typ)
	slices.SortFunc(keys, func(x, y reflect.Value) int { return strings.Compare(x.String(), y.String()) })
	b = appendHead(b, majorMap, uint64(len(keys)))
	for _, key := range keys {
		value.Elem().Set(v.MapIndex(key))
		b = l.elem.encode(appendText(b, key.String()), value.UnsafePointer())
	}
	return b
}

func (l *layout) encodeStruct(b []byte, p unsafe.Pointer) []byte {
	b = append(b, structBegin)
	for i := range l.fields {
		if f := &l.fields[i]; !f.empty(f.of(p)) {
			b = f.encode(appendHead(b, majorUint, f.number), f.of(p))
		}
	}
	return append(append(b, *l.unknownOf(p)...), structEnd)
}

// empty reports whether a field is left out. A pointer to a zero value is not.
func (l *layout) empty(p unsafe.Pointer) bool {
	switch l.kind {
	case boolKind, uint8Kind:
		return *(*uint8)(p) == 0
	case intKind:
		return *(*int)(p) == 0
	case int64Kind, uint64Kind, floatKind:
		return *(*uint64)(p) == 0
	case stringKind:
		return *(*string)(p) == ""
	case bytesKind, sliceKind:
		return length(p) == 0
	case anyKind:
		return *(*any)(p) == nil
	case pointerKind:
		return target(p) == nil
	case mapKind:
		return l.entries(p) == 0
	default:
		for i := range l.fields {
			if f := &l.fields[i]; !f.empty(f.of(p)) {
				return false
			}
		}
		return *l.unknownOf(p) == ""
	}
}

func appendInt(b []byte, n int64) []byte {
	if n < 0 {
		return appendHead(b, majorNegative, uint64(^n))
	}
	return appendHead(b, majorUint, uint64(n))
}

func appendText(b []byte, text string) []byte {
	return append(appendHead(b, majorText, uint64(len(text))), text...)
}

// appendHead writes a major type with its number or length.
func appendHead(b []byte, major byte, n uint64) []byte {
	switch {
	case n < 24:
		return append(b, major|byte(n))
	case n <= math.MaxUint8:
		return append(b, major|24, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(b, major|25), uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(b, major|26), uint32(n))
	default:
		return binary.BigEndian.AppendUint64(append(b, major|27), n)
	}
}
