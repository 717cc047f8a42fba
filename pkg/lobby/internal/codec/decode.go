package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"unsafe"

	"github.com/fxamacker/cbor/v2"
)

// Unmarshal decodes data into the zero struct that value points to. The result shares no
// memory with data.
func Unmarshal(data []byte, value any) error {
	rest, err := UnmarshalFirst(data, value)
	if err == nil && len(rest) > 0 {
		return errors.New("there are bytes after the end")
	}
	return err
}

// UnmarshalFirst is [Unmarshal] for the first of several values, and returns the rest.
func UnmarshalFirst(data []byte, value any) (rest []byte, err error) {
	d := decoder{data: data}
	d.decode(open(value))
	return d.data, d.err
}

// anyDecoding gives the values in an `any` the types that encoding/json would.
var anyDecoding, _ = cbor.DecOptions{DefaultMapType: reflect.TypeFor[map[string]any]()}.DecMode()

// decoder reads from the front of data. After its first error it has no data left, so
// every further read fails too and gives a zero.
type decoder struct {
	data []byte
	err  error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.data = nil
}

func (d *decoder) take(n uint64) []byte {
	if n > uint64(len(d.data)) {
		d.fail(io.ErrUnexpectedEOF)
		return nil
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

// number reads a big-endian number of so many bytes.
func (d *decoder) number(size uint64) (n uint64) {
	for _, b := range d.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

// skip takes the next byte if it is b.
func (d *decoder) skip(b byte) bool {
	if len(d.data) == 0 || d.data[0] != b {
		return false
	}
	d.data = d.data[1:]
	return true
}

// head reads the number or length of an item of a major type.
func (d *decoder) head(major byte) uint64 {
	if len(d.data) > 0 && d.data[0]^major < 24 { // as most are
		n := uint64(d.data[0] ^ major)
		d.data = d.data[1:]
		return n
	}
	first := byte(d.number(1))
	switch low := first &^ majorMask; {
	case first&majorMask != major || low > 27:
		d.fail(fmt.Errorf("an item begins with %#x, and should be of major type %d", first, major>>5))
		return 0
	default:
		return d.number(1 << (low - 24))
	}
}

// count reads the length of an array or a map. Each item takes at least a byte, so damaged
// data cannot make it allocate without bound.
func (d *decoder) count(major byte) int {
	n := d.head(major)
	if n > uint64(len(d.data)) {
		d.fail(io.ErrUnexpectedEOF)
		return 0
	}
	return int(n)
}

// item reads any one item with the CBOR library.
func (d *decoder) item(into any) {
	var err error
	d.data, err = anyDecoding.UnmarshalFirst(d.data, into)
	if err != nil {
		d.fail(err)
	}
}

func (d *decoder) integer() int64 {
	if len(d.data) > 0 && d.data[0]&majorMask == majorNegative {
		return ^int64(d.head(majorNegative))
	}
	return int64(d.head(majorUint))
}

func (d *decoder) text() string { return string(d.take(d.head(majorText))) }

func (d *decoder) decode(l *layout, p unsafe.Pointer) {
	if d.skip(itemNull) {
		return
	}
	switch l.kind {
	case boolKind:
		if d.skip(itemTrue) {
			*(*bool)(p) = true
		} else if !d.skip(itemFalse) {
			d.fail(errors.New("an item should be true or false"))
		}
	case intKind:
		*(*int)(p) = int(d.integer())
	case int64Kind:
		*(*int64)(p) = d.integer()
	case uint8Kind:
		*(*uint8)(p) = uint8(d.head(majorUint))
	case uint64Kind:
		*(*uint64)(p) = d.head(majorUint)
	case floatKind:
		if !d.skip(itemFloat64) {
			d.fail(errors.New("an item should be a 64-bit float"))
		}
		*(*float64)(p) = math.Float64frombits(d.number(8))
	case stringKind:
		*(*string)(p) = d.text()
	case bytesKind:
		*(*[]byte)(p) = bytes.Clone(d.take(d.head(majorBytes)))
	case anyKind:
		d.item((*any)(p))
	case pointerKind:
		*(*unsafe.Pointer)(p) = reflect.New(l.elem.typ).UnsafePointer()
		d.decode(l.elem, target(p))
	case sliceKind:
		v, n := l.value(p), d.count(majorArray)
		v.SetZero()
		v.Grow(n)
		v.SetLen(n)
		for i := range n {
			d.decode(l.elem, l.item(p, i))
		}
	case mapKind:
		d.decodeMap(l, l.value(p))
	case structKind:
		d.decodeStruct(l, p)
	}
}

func (d *decoder) decodeMap(l *layout, v reflect.Value) {
	n := d.count(majorMap)
	v.Set(reflect.MakeMapWithSize(l.typ, n))
	key, value := reflect.New(l.typ.Key()).Elem(), reflect.New(l.elem.typ)
	for range n {
		key.SetString(d.text())
		value.Elem().SetZero()
		d.decode(l.elem, value.UnsafePointer())
		v.SetMapIndex(key, value.Elem())
	}
}

// decodeStruct also takes a map of definite length, as format 1 stored its ratings.
func (d *decoder) decodeStruct(l *layout, p unsafe.Pointer) {
	left := -1
	if !d.skip(structBegin) {
		left = d.count(majorMap)
	}
	var unknown []byte
	for at := 0; left != 0 && d.err == nil; left-- {
		if left < 0 && d.skip(structEnd) {
			break
		}
		from := d.data
		if f := l.find(d.head(majorUint), &at); f != nil {
			d.decode(f.layout, f.of(p))
			continue
		}
		d.item(new(cbor.RawMessage))
		unknown = append(unknown, from[:len(from)-len(d.data)]...)
	}
	if unknown != nil {
		*l.unknownOf(p) = string(unknown)
	}
}

// find returns the field with a number, or nil. It looks from at onwards, and leaves at
// there, because fields mostly come in order.
func (l *layout) find(number uint64, at *int) *field {
	for range l.fields {
		if *at == len(l.fields) {
			*at = 0
		}
		f := &l.fields[*at]
		*at++
		if f.number == number {
			return f
		}
	}
	return nil
}
