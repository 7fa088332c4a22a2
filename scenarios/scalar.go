package scenarios

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

const maxBody = 100 * model.GB

func textOrNumber(examples ...string) *yf.Schema {
	return &yf.Schema{Type: []string{"string", "number"}, Examples: examples}
}

// cite writes the id of one of Azure's rules for a message.
func cite(rule string) string {
	if rule == "" {
		return ""
	}
	return " (" + rule + ")"
}

// durationIn is a duration from low to high. It may be never only if high is.
func durationIn(low, high time.Duration, rule string) yf.Type[time.Duration] {
	allowed := units.FormatDuration(low) + " to " + units.FormatDuration(high)
	switch {
	case low == time.Nanosecond && high == model.Never:
		allowed = "more than 0, or never"
	case low == time.Nanosecond:
		allowed = "more than 0, up to " + units.FormatDuration(high)
	case high == model.Never:
		allowed = units.FormatDuration(low) + " or more, or never"
	}
	return yf.Scalar("a duration such as 30s", textOrNumber("500ms", "30s", "5m"), func(text string) (time.Duration, error) {
		d, err := units.ParseDuration(text)
		if err == nil && (d < low || d > high) {
			err = fmt.Errorf("%s is out of range%s; use %s", units.FormatDuration(d), cite(rule), allowed)
		}
		return d, err
	})
}

func durationWithin(r model.Range[time.Duration]) yf.Type[time.Duration] {
	return durationIn(r.Min, r.Max, r.Rule)
}

func intWithin(r model.Range[int]) yf.Type[int] { return intIn(r.Min, r.Max, r.Rule) }

// orNever allows never beside a duration's range.
func orNever(t yf.Type[time.Duration]) yf.Type[time.Duration] {
	return yf.Type[time.Duration]{Schema: t.Schema, Decode: func(d *yf.Decoder, n *yf.Node) time.Duration {
		if value, _ := units.ParseDuration(n.Text); value == model.Never {
			return value
		}
		return t.Decode(d, n)
	}}
}

// intIn is a whole number in a range that one of Azure's rules sets.
func intIn(low, high int, rule string) yf.Type[int] {
	return yf.Scalar("a whole number", yf.Int(low, high).Schema, func(text string) (int, error) {
		n, err := units.ParseInteger(text)
		if err == nil && (n < int64(low) || n > int64(high)) {
			err = fmt.Errorf("%d is out of range%s; use %d to %d", n, cite(rule), low, high)
		}
		return int(n), err
	})
}

// numberIn is a number from low to high, which may be written after a sign of its unit.
func numberIn(what string, low, high float64, sign string) yf.Type[float64] {
	return yf.Scalar(what, textOrNumber(), func(written string) (float64, error) {
		n, err := units.ParseNumber(strings.TrimPrefix(strings.TrimSpace(written), sign))
		if err == nil && (n < low || n > high) {
			err = fmt.Errorf("%s is out of range; use %s to %s", yf.Quote(written), text.Number(low), text.Number(high))
		}
		return n, err
	})
}

func parseSize(text string) (int64, error) {
	bytes, err := units.ParseSize(text)
	if err == nil && bytes > maxBody {
		err = fmt.Errorf("%s is past the limit of %s for a body", yf.Quote(text), units.FormatSize(maxBody))
	}
	return bytes, err
}

var (
	textType     = yf.Text()
	boolType     = yf.Bool()
	timeType     = durationIn(0, model.MaxDuration, "")
	intervalType = durationIn(time.Nanosecond, model.MaxDuration, "")
	pauseType    = durationIn(time.Millisecond, model.MaxDuration, "")
	latencyType  = durationIn(0, time.Hour, "")
	sizeType     = yf.Scalar("a size such as 64KB", textOrNumber("1KB", "64KB"), parseSize)
	chanceType   = yf.Scalar("a chance such as 1%", textOrNumber("1%"), units.ParseChance)

	rateType = yf.Scalar("a rate such as 50/s", textOrNumber("50/s", "30/m"), func(text string) (float64, error) {
		rate, err := units.ParseRate(text)
		if err == nil && (rate > model.MaxRate || rate > 0 && 1/rate > model.MaxDuration.Seconds()) {
			err = fmt.Errorf("%s is out of range; use 1/%s to 1e9/s", yf.Quote(text), units.FormatDuration(model.MaxDuration))
		}
		return rate, err
	})

	// factorType multiplies a time.
	factorType = numberIn("a number such as 2", 1, 1e6, "")
	priceType  = numberIn("dollars, such as 0.05", 0, 1e6, "$")

	seedType = yf.Scalar("a whole number", yf.Int[int64](0, math.MaxInt64).Schema, func(text string) (uint64, error) {
		if seed, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64); err == nil {
			return seed, nil
		}
		seed, err := units.ParseInteger(text)
		if err == nil && seed < 0 {
			err = errors.New("a seed cannot be negative; use 0 or more")
		}
		return uint64(seed), err
	})

	handlerCountType = yf.Scalar("a whole number", yf.Int(1, model.MaxHandlers).Schema, func(text string) (int, error) {
		n, err := units.ParseInteger(text)
		switch {
		case err == nil && n < 1:
			err = fmt.Errorf("%d is out of range; use 1 or more", n)
		case err == nil && n > model.MaxHandlers:
			err = fmt.Errorf("%d is past the limit of 100,000 handlers; use fewer", n)
		}
		return int(n), err
	})

	windowType = yf.Convert(pairOf("[FROM, TO], as in [1m, 5m]", orNever(timeType)), func(t [2]time.Duration) (model.Window, error) {
		if t[0] >= t[1] {
			return model.Always(), errors.New("this window is empty; write [FROM, TO] with FROM before TO")
		}
		return model.Window{From: t[0], To: t[1]}, nil
	})

	distributionType = newDistributionType()

	// periodType is the time between calls that a run repeats. The model has 0 for never.
	periodType = yf.Convert(orNever(pauseType), func(every time.Duration) (time.Duration, error) {
		if every == model.Never {
			return 0, nil
		}
		return every, nil
	})
)

// pairOf is a list of exactly two items.
func pairOf[T any](what string, item yf.Type[T]) yf.Type[[2]T] {
	schema := &yf.Schema{Type: []string{"array"}, Items: item.Schema}
	return yf.Type[[2]T]{Schema: schema, Decode: func(d *yf.Decoder, n *yf.Node) (pair [2]T) {
		if len(n.Items) != 2 {
			d.Errorf(n.Position, "expected a list of two, %s", what)
			return pair
		}
		return [2]T{item.Decode(d, n.Items[0]), item.Decode(d, n.Items[1])}
	}}
}

// shortOrLong reads a map by long and anything else by short.
func shortOrLong[T any](short, long yf.Type[T]) yf.Type[T] {
	object := *long.Schema
	object.Type = []string{"object"}
	return yf.Type[T]{Schema: yf.AnyOf(short.Schema, &object), Decode: func(d *yf.Decoder, n *yf.Node) T {
		if n.Kind == yf.MapKind {
			return long.Decode(d, n)
		}
		return short.Decode(d, n)
	}}
}

// oneOf is one of some names, spelt as listed.
func oneOf(names ...string) yf.Type[string] {
	return yf.Convert(yf.Enum[int](names...), func(i int) (string, error) { return names[i], nil })
}

// either is one of two names, and reports whether it is the second.
func either(no, yes string) yf.Type[bool] {
	return yf.Convert(yf.Enum[int](no, yes), func(i int) (bool, error) { return i == 1, nil })
}

// shorthand reads a value as the map {key: value}.
func shorthand[T any](schema *yf.Schema, key string, table yf.Type[T]) yf.Type[T] {
	return yf.Type[T]{Schema: schema, Decode: func(d *yf.Decoder, n *yf.Node) T {
		name := &yf.Node{Position: n.Position, Kind: yf.StringKind, Text: key}
		return table.Decode(d, &yf.Node{Position: n.Position, Kind: yf.MapKind, Pairs: []yf.Pair{{Key: name, Value: n}}})
	}}
}

// keyFrom is [yf.Key] for a duration, number, boolean or name whose default is its value in defaults.
func keyFrom[S, T any](defaults *S, name, doc string, t yf.Type[T], field func(*S) *T) yf.Field[S] {
	value := fmt.Sprint(*field(defaults))
	if d, isDuration := any(*field(defaults)).(time.Duration); isDuration {
		value = units.FormatDuration(d)
	}
	return yf.Key(name, doc, t, field).Default(value)
}

func newDistributionType() yf.Type[model.Distribution] {
	type shape struct {
		yf.Given
		mean, p50, p99 time.Duration
		ends           [2]time.Duration
	}
	table := yf.Table[shape]{What: "a varying duration", Fields: []yf.Field[shape]{
		yf.Key("exponential", "The mean of an exponential distribution.",
			timeType, func(s *shape) *time.Duration { return &s.mean }),
		yf.Key("uniform", "The ends of a uniform distribution.",
			pairOf("[LOW, HIGH], as in [1s, 3s]", timeType), func(s *shape) *[2]time.Duration { return &s.ends }),
		yf.Key("p50", "The median of a log-normal distribution.", intervalType, func(s *shape) *time.Duration { return &s.p50 }),
		yf.Key("p99", "The 99th percentile of a log-normal distribution.",
			intervalType, func(s *shape) *time.Duration { return &s.p99 }),
	}}.Type()
	constant := yf.Convert(timeType, func(d time.Duration) (model.Distribution, error) { return model.Distribution{A: d}, nil })
	return shortOrLong(constant, yf.Convert(table, func(s shape) (model.Distribution, error) {
		switch strings.Join(present(&s.Given, "exponential", "uniform", "p50", "p99"), " ") {
		case "exponential":
			return model.Distribution{Shape: model.Exponential, A: s.mean}, nil
		case "uniform":
			if s.ends[0] > s.ends[1] {
				return model.Distribution{}, errors.New("uniform has its ends the wrong way round; write [LOW, HIGH]")
			}
			return model.Distribution{Shape: model.Uniform, A: s.ends[0], B: s.ends[1]}, nil
		case "p50 p99":
			if s.p50 > s.p99 {
				return model.Distribution{}, errors.New("p99 is below p50; make it at least as long")
			}
			return model.Distribution{Shape: model.LogNormal, A: s.p50, B: s.p99}, nil
		}
		return model.Distribution{}, errors.New("write one of {exponential: MEAN}, {uniform: [LOW, HIGH]} or {p50: A, p99: B}")
	}))
}
