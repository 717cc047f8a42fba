package config

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// toText returns a file's content as UTF-8 with "\n" line ends, however an
// editor or a Windows shell saved it.
func toText(data []byte) (string, error) {
	text := string(data)
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		text = fromUTF16(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		text = fromUTF16(data, binary.BigEndian)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsAny(line, "\x00"+opening+closing) {
			return "", errorAt(i+1, "this line is not plain UTF-8 text; save the file as UTF-8")
		}
	}
	return text, nil
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

// The braces of ${NAME} would end a YAML {mapping}, so the parser sees these
// two Unicode noncharacters in their place. Variables are read only afterwards,
// one scalar at a time, and so cannot change the document's structure.
const opening, closing = "\ufdd0", "\ufdd1"

var (
	reference       = regexp.MustCompile(`\$\{([^{}\n]*)\}`)
	hiddenReference = regexp.MustCompile(`\$?` + opening + `[^` + closing + `]*` + closing)
	variableName    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	reveal          = strings.NewReplacer(opening, "${", closing, "}").Replace
)

func hideReferences(text string) string {
	return reference.ReplaceAllString(text, opening+"${1}"+closing)
}

// expand replaces the hidden references in a scalar. "$${" is a literal "${".
func expand(scalar string, line int, env func(string) (string, bool)) (text string, err error) {
	text = hiddenReference.ReplaceAllStringFunc(scalar, func(hidden string) string {
		if escaped, ok := strings.CutPrefix(hidden, "$"); ok {
			return reveal(escaped)
		}
		name := strings.Trim(hidden, opening+closing)
		value, set := env(name)
		if !variableName.MatchString(name) {
			err = errorAt(line, `a variable is written ${NAME}, with letters, digits and "_" only; write $${ for a literal ${`)
		} else if !set {
			err = errorAt(line, "the environment variable %s is not set", name)
		}
		return value
	})
	return text, err
}
