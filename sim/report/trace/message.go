package trace

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/report/internal/jsonline"
)

// A message's fields, and the filters that read them. A body is never in a trace.

var fieldKeys = [filter.FieldCount]string{
	filter.MessageID: "messageId", filter.CorrelationID: "correlationId", filter.Label: "subject", filter.To: "to",
	filter.ReplyTo: "replyTo", filter.ReplyToSessionID: "replyToSessionId", filter.SessionID: "sessionId",
	filter.ContentType: "contentType", filter.PartitionKey: "partitionKey", filter.ViaPartitionKey: "viaPartitionKey",
	filter.DeadLetterSource: "deadLetterSource",
}

func systemFields[T any](system *[filter.FieldCount]T, of func(*T) value) []member {
	members := make([]member, 0, 2*len(system))
	for i := range system {
		members = append(members, member{fieldKeys[i], of(&system[i])})
	}
	return members
}

func messageFields(m *filter.Message) value {
	return object(append(systemFields(&m.System, propertyValue),
		member{"timeToLive", seconds(&m.TimeToLive)},
		member{"scheduledEnqueueTime", date(&m.ScheduledEnqueueTime)},
		member{"enqueuedTime", date(&m.EnqueuedTime)},
		member{"size", largeCount(&m.Size)},
		member{"properties", properties(&m.User)},
	)...)
}

// date reads one that RFC 3339 cannot write, as a client may send, as none.
func date(p *time.Time) value {
	write := func(l jsonline.Line) jsonline.Line { return l.Quoted(p.UTC().Format(time.RFC3339Nano)) }
	return value{p.IsZero, write, func(raw []byte) error {
		written, err := unquote(raw)
		*p, _ = time.Parse(time.RFC3339Nano, string(written))
		return err
	}}
}

// maxPropertyBytes is where a list of properties is cut short. A message with so many is refused on every tier.
const maxPropertyBytes = 1 << 20

func properties(p *[]filter.Property) value {
	write := func(l jsonline.Line) jsonline.Line {
		l = append(l, '{')
		for i, start := 0, len(l); i < len(*p) && len(l)-start < maxPropertyBytes; i++ {
			name := (*p)[i].Name
			l = writeProperty(l.Key(name[:min(len(name), maxText)]), (*p)[i].Value)
		}
		return append(l, '}')
	}
	return value{func() bool { return len(*p) == 0 }, write, func(raw []byte) error {
		*p = nil
		return eachMember(raw, func(name, raw []byte) error {
			if len(*p) > maxPropertyBytes/4 {
				return errors.New("there are too many")
			}
			v, err := readProperty(raw)
			*p = append(*p, filter.Property{Name: string(name), Value: v})
			return err
		})
	}}
}

func propertyValue(p *filter.Value) value {
	return value{isZero(p), func(l jsonline.Line) jsonline.Line { return writeProperty(l, *p) }, func(raw []byte) (err error) {
		*p, err = readProperty(raw)
		return err
	}}
}

// typeKeys name the types that JSON lacks. Such a value is written as {"guid": "..."}.
var typeKeys = map[filter.Kind]string{
	filter.KindDouble: "double", filter.KindGUID: "guid", filter.KindInstant: "instant", filter.KindDuration: "duration",
	filter.KindUint: "ulong", filter.KindDecimal: "decimal", filter.KindBinary: "binary",
}

func writeProperty(l jsonline.Line, v filter.Value) jsonline.Line {
	double, isDouble := v.AsDouble()
	switch truth, isBool := v.AsBool(); {
	case v.IsNull():
		return append(l, "null"...)
	case isBool:
		return strconv.AppendBool(l, truth)
	case v.Kind() == filter.KindInt, isDouble && !math.IsNaN(double) && !math.IsInf(double, 0):
		return append(l, v.String()...) // A whole double keeps its point.
	case v.Kind() == filter.KindString:
		return writeText(l, v.Text())
	}
	return append(writeText(append(l, '{').Key(typeKeys[v.Kind()]), v.Text()), '}')
}

func readProperty(raw []byte) (v filter.Value, err error) {
	switch raw[0] {
	case 'n':
		return v, nil
	case 't', 'f':
		return filter.Bool(raw[0] == 't'), nil
	case '"':
		s, err := unquote(raw)
		return filter.String(string(s)), err
	case '[':
		return v, errors.New("a property cannot be a list")
	case '{':
		err = eachMember(raw, func(key, raw []byte) error {
			s, err := unquote(raw)
			v = typedValue(string(key), s)
			return err
		})
		return v, err
	}
	if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
		return filter.Int(n), nil
	}
	double, _ := strconv.ParseFloat(string(raw), 64)
	return filter.Double(double), nil
}

// typedValue keeps as a string what it cannot read as its type, such as a date after the year 9999.
func typedValue(key string, written []byte) filter.Value {
	const longestNumber = 100
	s := filter.String(string(bytes.TrimSpace(written)))
	for kind, name := range typeKeys {
		switch {
		case name != key:
		case kind == filter.KindBinary:
			decoded, _ := hex.DecodeString(s.Text())
			return filter.Binary(decoded)
		case len(written) <= longestNumber:
			if v, err := s.Convert(kind); err == nil {
				return v
			}
		}
	}
	return s
}

// sqlText is a filter or an action as it was given.
type sqlText struct {
	sql        string
	parameters []filter.Property

	boolean bool // the true or the false filter
	system  [filter.FieldCount]filter.Value
	user    []filter.Property
}

func (s *sqlText) table() value {
	correlated := object(append(systemFields(&s.system, propertyValue), member{"properties", properties(&s.user)})...)
	return object(
		member{"sql", words(&s.sql)}, member{"parameters", properties(&s.parameters)}, member{"boolean", flag(&s.boolean)},
		member{"correlation", correlated},
	)
}

func ruleFilter(p **filter.Filter) value {
	write := func(l jsonline.Line) jsonline.Line {
		s := sqlText{sql: (*p).String(), parameters: (*p).Parameters(), boolean: (*p).IsBoolean()}
		s.system, s.user = (*p).Correlation()
		return s.table().write(l)
	}
	return value{isZero(p), write, func(raw []byte) (err error) {
		var s sqlText
		switch err = s.table().read(raw); {
		case err != nil:
		case s.boolean:
			*p = filter.Boolean(s.sql == filter.Boolean(true).String())
		case s.user != nil || s.system != [filter.FieldCount]filter.Value{}:
			*p, err = filter.Correlate(s.system, s.user)
		default:
			*p, err = filter.Compile(s.sql, s.parameters...)
		}
		return err
	}}
}

func ruleAction(p **filter.Action) value {
	write := func(l jsonline.Line) jsonline.Line {
		return (&sqlText{sql: (*p).String(), parameters: (*p).Parameters()}).table().write(l)
	}
	return value{isZero(p), write, func(raw []byte) (err error) {
		var s sqlText
		if err = s.table().read(raw); err == nil {
			*p, err = filter.CompileAction(s.sql, s.parameters...)
		}
		return err
	}}
}
