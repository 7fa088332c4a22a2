package trace

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/jsonline"
)

// value ties a variable to its form in JSON. One table of them serves both writing and reading, so the two cannot disagree.
type value struct {
	isZero func() bool // it is then left out
	write  func(jsonline.Line) jsonline.Line
	read   func(raw []byte) error // raw is valid JSON
}

type member struct {
	key string
	value
}

const (
	// maxText is as much of a string as is written. Azure refuses a message with less, but a client can still offer one.
	maxText = 128 << 10
	// maxTime keeps sums of times far below [model.Never].
	maxTime = 11 * model.MaxDuration
	never   = `"never"`
)

func isZero[T comparable](p *T) func() bool {
	return func() bool {
		var zero T
		return *p == zero
	}
}

func (v value) always() value {
	v.isZero = func() bool { return false }
	return v
}

func (v value) onlyIf(wanted func() bool) value {
	v.isZero = func() bool { return !wanted() }
	return v
}

func writeText(l jsonline.Line, s string) jsonline.Line { return l.Quoted(s[:min(len(s), maxText)]) }

func words(p *string) value {
	return value{isZero(p), func(l jsonline.Line) jsonline.Line { return writeText(l, *p) }, func(raw []byte) error {
		s, err := unquote(raw)
		*p = string(s)
		return err
	}}
}

func flag(p *bool) value {
	return value{isZero(p), func(l jsonline.Line) jsonline.Line { return strconv.AppendBool(l, *p) }, func(raw []byte) error {
		*p = raw[0] == 't'
		if !*p && raw[0] != 'f' {
			return errors.New("true or false is needed")
		}
		return nil
	}}
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint32 | ~uint64
}

// between is a whole number from low to high, which T must be able to hold.
func between[T integer](p *T, low, high int64) value {
	write := func(l jsonline.Line) jsonline.Line { return strconv.AppendInt(l, int64(*p), 10) }
	return value{isZero(p), write, func(raw []byte) error {
		n, err := strconv.ParseInt(string(raw), 10, 64)
		if err != nil || n < low || n > high {
			return fmt.Errorf("a whole number from %s to %s is needed", text.Count(low), text.Count(high))
		}
		*p = T(n)
		return nil
	}}
}

func count[T ~int | ~int32 | ~uint32](p *T) value { return between(p, 0, math.MaxInt32) }

func largeCount[T ~int64 | ~uint64](p *T) value { return between(p, 0, 1<<53) }

func number(p *float64) value {
	write := func(l jsonline.Line) jsonline.Line { return strconv.AppendFloat(l, *p, 'g', -1, 64) }
	return value{isZero(p), write, func(raw []byte) (err error) {
		if *p, err = strconv.ParseFloat(string(raw), 64); err != nil {
			return errors.New("a number is needed")
		}
		return nil
	}}
}

// seconds is a time or a duration, or "never".
func seconds(p *time.Duration) value {
	write := func(l jsonline.Line) jsonline.Line {
		if *p == model.Never {
			return append(l, never...)
		}
		return l.Seconds(*p)
	}
	return value{func() bool { return *p <= 0 }, write, func(raw []byte) (err error) {
		*p, err = parseSeconds(raw)
		return err
	}}
}

func parseSeconds(raw []byte) (time.Duration, error) {
	if string(raw) == never {
		return model.Never, nil
	}
	if bytes.ContainsAny(raw, "eE") { // as other programs write a small number
		f, _ := strconv.ParseFloat(string(raw), 64)
		raw = strconv.AppendFloat(nil, f, 'f', 9, 64)
	}
	d, err := time.ParseDuration(string(raw) + "s")
	if err != nil || d < 0 {
		return 0, errors.New("a number of seconds is needed, from 0 to 292 years")
	}
	return d, nil
}

// oneOf is a constant, written as the name at its index. The name "" is left out.
func oneOf[T ~uint8](p *T, names ...string) value {
	write := func(l jsonline.Line) jsonline.Line { return l.Quoted(names[*p]) }
	return value{func() bool { return names[*p] == "" }, write, func(raw []byte) error {
		name, err := unquote(raw)
		i := slices.IndexFunc(names, func(known string) bool { return known == string(name) })
		switch {
		case err != nil:
			return err
		case i < 0 && len(names) < 8:
			return fmt.Errorf("it must be one of %s", strings.Join(names, ", "))
		case i < 0:
			return fmt.Errorf("%q is not known to this version of QueueLab", text.Truncate(string(name), 40))
		}
		*p = T(i)
		return nil
	}}
}

// namesUpTo lists the names of the constants from 0 to last.
func namesUpTo[T interface {
	~uint8
	fmt.Stringer
}](last T) (names []string) {
	for c := range last + 1 {
		names = append(names, c.String())
	}
	return names
}

// object leaves out the members that are zero. In reading, it passes over null and keys that it does not know.
func object(members ...member) value {
	return value{
		func() bool { return !slices.ContainsFunc(members, func(m member) bool { return !m.isZero() }) },
		func(l jsonline.Line) jsonline.Line {
			l = append(l, '{')
			for i := range members {
				if m := &members[i]; !m.isZero() {
					l = m.write(l.Key(m.key))
				}
			}
			return append(l, '}')
		},
		func(raw []byte) error {
			next := 0 // Keys nearly always come in the order of the table.
			return eachMember(raw, func(key, raw []byte) error {
				for range members {
					m := &members[next]
					next = (next + 1) % len(members)
					if m.key != string(key) || raw[0] == 'n' {
						continue
					}
					if err := m.read(raw); err != nil {
						return fmt.Errorf("%s: %w", m.key, err)
					}
					break
				}
				return nil
			})
		},
	}
}

// optional is left out if it is nil.
func optional[T any](p **T, of func(*T) value) value {
	return value{isZero(p), func(l jsonline.Line) jsonline.Line { return of(*p).write(l) }, func(raw []byte) error {
		*p = new(T)
		return of(*p).read(raw)
	}}
}

// maxItems is far more than a scenario's lists hold. An item takes more memory than its text does.
const maxItems = 100_000

// list is left out if it is nil, but not if it is empty.
func list[T any](p *[]T, of func(*T) value) value {
	write := func(l jsonline.Line) jsonline.Line {
		l = append(l, '[')
		for i := range *p {
			if i > 0 {
				l = append(l, ',')
			}
			l = of(&(*p)[i]).write(l)
		}
		return append(l, ']')
	}
	return value{func() bool { return *p == nil }, write, func(raw []byte) error {
		*p = []T{}
		return eachItem(raw, func(raw []byte) error {
			if len(*p) == maxItems {
				return fmt.Errorf("it has more than %s items", text.Count(maxItems))
			}
			*p = append(*p, *new(T))
			return of(&(*p)[len(*p)-1]).read(raw)
		})
	}}
}
