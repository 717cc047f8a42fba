package config

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// booleans maps the accepted spellings to their values. It includes those of YAML 1.1,
// which are unambiguous where only a boolean can be meant.
var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// ParseBool reads true or false in any of the config's spellings.
func ParseBool(text string) (value, ok bool) {
	value, ok = booleans[strings.ToLower(text)]
	return value, ok
}

// setScalar reads a node's text as v's type. Quotes make no difference, since
// JSON needs them around ${NAME}.
func setScalar(n *node, v reflect.Value, path string) error {
	want, ok := "", false
	switch text := strings.TrimSpace(n.text); {
	case v.Type() == reflect.TypeFor[time.Duration]():
		d, err := ParseDuration(text)
		want, ok = DurationHelp, err == nil
		v.SetInt(int64(d))
	case v.Kind() == reflect.String:
		want, ok = "text", true
		v.SetString(n.text)
	case v.Kind() == reflect.Bool:
		truth, known := ParseBool(text)
		want, ok = "true or false", known
		v.SetBool(truth)
	case v.CanFloat():
		x, isNumber := number(text)
		want, ok = "a number, such as 10 or 2.5", isNumber
		v.SetFloat(x)
	case v.CanInt():
		i, isWhole := whole(text)
		want, ok = "a whole number", isWhole && !v.OverflowInt(i)
		v.SetInt(i)
	case v.CanUint():
		u, err := strconv.ParseUint(text, 10, v.Type().Bits())
		want, ok = "a whole number from 0", err == nil
		v.SetUint(u)
	default:
		return errorAt(n.line, "%s cannot be set in a file", path)
	}
	if n.kind != scalar {
		return mismatch(n, path, kind(want))
	}
	if !ok {
		return errorAt(n.line, "%s must be %s, not %.40q", path, want, n.written)
	}
	return nil
}

func number(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// whole parses a whole number. It also takes 8.0 and 1e+06, as templates and JSON writers
// print them. It refuses 1.000, which to many people is a thousand.
func whole(text string) (int64, bool) {
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return i, true
	}
	x, ok := number(text)
	return int64(x), ok && x == math.Trunc(x) && math.Abs(x) < 1<<53 && !strings.HasSuffix(text, ".000")
}

// guessType picks the type of a scalar whose setting has none.
func guessType(n *node) reflect.Type {
	switch _, isNumber := number(n.text); {
	case !n.quoted && isNumber:
		return reflect.TypeFor[float64]()
	case !n.quoted && (n.text == "true" || n.text == "false"):
		return reflect.TypeFor[bool]()
	default:
		return reflect.TypeFor[string]()
	}
}
