package report

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/model"
)

// Recorder returns a [study.Options.Observe] that writes each event to trace, and each request to Storage to log, as
// lines of JSON. Either may be nil; if both are, so is the result. It ignores errors, so the writers must remember
// them, as a [bufio.Writer] does.
func Recorder(trace, log io.Writer) func(*model.Scenario) func(model.Event) {
	if trace == nil && log == nil {
		return nil
	}
	return func(s *model.Scenario) func(model.Event) {
		writeEvent, writeRequest := eventTrace(trace, s.Variant), storageLog(log, s)
		return func(e model.Event) {
			if trace != nil && !e.Kind.IsAnnouncement() {
				writeEvent(e)
			}
			if log != nil && s.Storage.Logging { // SQ-LOG-1
				writeRequest(e)
			}
		}
	}
}

func eventTrace(w io.Writer, variant string) func(model.Event) {
	start := jsonLine("{").text("variant", variant)
	var l jsonLine
	return func(e model.Event) {
		l = append(l[:0], start...).key("t").seconds(e.At).text("event", e.Kind.String()).
			text("entity", e.Entity).text("message", e.Message).count("delivery", int64(e.Delivery)).
			text("consumer", e.Consumer).count("instance", int64(e.Instance)).count("handler", int64(e.Handler)).
			text("producer", e.Producer).count("offer", int64(e.Offer)).count("parent", int64(e.Parent)).
			text("session", e.Session).text("operation", e.Operation.String()).text("cause", e.Cause.String()).
			text("rule", e.Rule).text("target", e.Target).count("case", int64(e.Case)).count("size", e.Size).
			count("units", int64(e.Units))
		if e.From != e.To {
			l = l.text("from", e.From.String()).text("to", e.To.String())
		}
		l = l.flag("duplicateRun", e.Repeat).flag("outOfOrder", e.OutOfOrder)
		l = append(l.time("until", e.Until).time("span", e.Span).time("resumed", e.Resumed), "}\n"...)
		_, _ = w.Write(l)
	}
}

// jsonLine is a JSON object being written. A trace has millions, so it avoids reflection. Empty values are left out.
type jsonLine []byte

func (l jsonLine) key(key string) jsonLine {
	if l[len(l)-1] != '{' {
		l = append(l, ',')
	}
	return append(append(append(l, '"'), key...), `":`...)
}

func (l jsonLine) text(key, value string) jsonLine {
	if value == "" {
		return l
	}
	if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		quoted, _ := json.Marshal(value)
		return append(l.key(key), terminalSafeJSON(quoted)...)
	}
	return append(append(append(l.key(key), '"'), value...), '"')
}

func (l jsonLine) count(key string, n int64) jsonLine {
	if n == 0 {
		return l
	}
	return strconv.AppendInt(l.key(key), n, 10)
}

func (l jsonLine) flag(key string, set bool) jsonLine {
	if !set {
		return l
	}
	return append(l.key(key), "true"...)
}

func (l jsonLine) time(key string, d time.Duration) jsonLine {
	if d <= 0 || d == model.Never {
		return l
	}
	return l.key(key).seconds(d)
}

// seconds is exact to the nanosecond, which a float is not after 104 days.
func (l jsonLine) seconds(d time.Duration) jsonLine {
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
