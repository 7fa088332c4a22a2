// Package jsonline writes lines of JSON. A trace or a log has millions, so it avoids reflection.
package jsonline

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/queuelab/sim/kit/text"
)

// Line is JSON that is being written.
type Line []byte

// Key begins a member of the object that is open.
func (l Line) Key(key string) Line {
	if l[len(l)-1] != '{' {
		l = append(l, ',')
	}
	return append(l.Quoted(key), ':')
}

// Quoted adds a string.
func (l Line) Quoted(s string) Line {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		quoted, _ := json.Marshal(s)
		return append(l, TerminalSafe(quoted)...)
	}
	return append(append(append(l, '"'), s...), '"')
}

// Text adds a member, unless its value is empty.
func (l Line) Text(key, value string) Line {
	if value == "" {
		return l
	}
	return l.Key(key).Quoted(value)
}

// Count adds a member, unless its value is 0.
func (l Line) Count(key string, n int64) Line {
	if n == 0 {
		return l
	}
	return strconv.AppendInt(l.Key(key), n, 10)
}

// Seconds adds a time that is not negative. It is exact to the nanosecond, which a float is not after 104 days.
func (l Line) Seconds(d time.Duration) Line {
	l = strconv.AppendInt(l, int64(d/time.Second), 10)
	if d%time.Second == 0 {
		return l
	}
	point := len(l)
	l = strconv.AppendInt(l, int64(time.Second+d%time.Second), 10)
	l[point] = '.'
	for l[len(l)-1] == '0' {
		l = l[:len(l)-1]
	}
	return l
}

// TerminalSafe escapes DEL, the C1 controls and bidirectional controls. JSON allows them, and a terminal obeys them.
func TerminalSafe(s []byte) []byte {
	safe := make([]byte, 0, len(s)+1)
	for _, r := range string(s) {
		if r >= 0x7f && text.Safe(string(r)) != string(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return safe
}
