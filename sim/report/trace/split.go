package trace

import (
	"bytes"
	"encoding/json"
	"errors"
)

// These functions split JSON that [json.Valid] has accepted. They are several times as fast as [json.Unmarshal], and
// keep the order of keys.

func eachMember(raw []byte, f func(key, raw []byte) error) error {
	if raw[0] != '{' {
		return errors.New("an object is needed")
	}
	for rest := skipSeparators(raw[1:]); rest[0] != '}'; {
		var quoted, value []byte
		quoted, rest = cutValue(rest)
		value, rest = cutValue(rest)
		key, _ := unquote(quoted)
		if err := f(key, value); err != nil {
			return err
		}
	}
	return nil
}

func eachItem(raw []byte, f func(raw []byte) error) error {
	if raw[0] != '[' {
		return errors.New("a list is needed")
	}
	for rest := skipSeparators(raw[1:]); rest[0] != ']'; {
		var item []byte
		item, rest = cutValue(rest)
		if err := f(item); err != nil {
			return err
		}
	}
	return nil
}

func isSeparator(c byte) bool { return c == ',' || c == ':' || c <= ' ' }

func skipSeparators(b []byte) []byte {
	for isSeparator(b[0]) {
		b = b[1:]
	}
	return b
}

// cutValue takes the first value from the inside of an object or a list.
func cutValue(b []byte) (value, rest []byte) {
	depth := 0
	for i := 0; ; i++ {
		switch c := b[i]; {
		case c == '"':
			for i++; b[i] != '"'; i++ {
				if b[i] == '\\' {
					i++
				}
			}
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == '}' || c == ']' || isSeparator(c)):
			return b[:i], skipSeparators(b[i:])
		case c == '}' || c == ']':
			depth--
		}
	}
}

func unquote(raw []byte) ([]byte, error) {
	switch {
	case raw[0] != '"':
		return nil, errors.New("a string is needed")
	case bytes.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1], nil
	}
	var s string
	err := json.Unmarshal(raw, &s)
	return []byte(s), err
}
