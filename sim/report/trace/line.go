// Package trace writes a run's events as lines of JSON, and reads them back as a [sim.Source]. docs/reports.md has the format.
//
// A trace is input like any other: whatever a file holds, reading it gives events that could have happened, or an error.
package trace

import (
	"math"
	"time"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/jsonline"
)

// format is the version of the lines. It changes only if a key is removed, or changes its meaning.
const format = 1

// kindEnd is the kind of a run's last line, which is no event.
const kindEnd = model.EventKindCount

var (
	kindNames      = append(namesUpTo(model.EventKindCount-1), "end")
	causeNames     = namesUpTo(model.CauseCount - 1)
	operationNames = namesUpTo(model.OperationCount - 1)
	stateNames     = namesUpTo(model.Taken)
)

// line is one line of a trace.
type line struct {
	variant string
	model.Event
	format int  // of a start
	served bool // of a start: the run is on the wall clock
	// announced takes the place of the event's Definition, Entity and client. So a script that picks lines by entity or
	// by consumer meets no announcement.
	announced *announcement
	lines     int64 // of an end: those of the run before it
}

// table ties the line's variables to their keys.
func (l *line) table() value {
	e := &l.Event
	moves := func() bool { return e.From != e.To }
	return object(
		member{"variant", words(&l.variant)},
		member{"t", seconds(&e.At).always()},
		member{"event", oneOf(&e.Kind, kindNames...)},
		member{"entity", words(&e.Entity)},
		member{"message", words(&e.Message)},
		member{"delivery", count(&e.Delivery)},
		member{"consumer", words(&e.Consumer)},
		member{"instance", between(&e.Instance, 0, model.MaxHandlers)},
		member{"handler", count(&e.Handler)},
		member{"producer", words(&e.Producer)},
		member{"offer", largeCount(&e.Offer)},
		member{"parent", largeCount(&e.Parent)},
		member{"session", words(&e.Session)},
		member{"operation", oneOf(&e.Operation, operationNames...)},
		member{"cause", oneOf(&e.Cause, causeNames...)},
		member{"rule", words(&e.Rule)},
		member{"target", words(&e.Target)},
		member{"case", count(&e.Case)},
		member{"attempt", count(&e.Attempt)},
		member{"length", count(&e.Length)},
		member{"instances", between(&e.Instances, 0, model.MaxHandlers)},
		member{"size", largeCount(&e.Size)},
		member{"units", count(&e.Units)},
		member{"from", oneOf(&e.From, stateNames...).onlyIf(moves)},
		member{"to", oneOf(&e.To, stateNames...).onlyIf(moves)},
		member{"duplicateRun", flag(&e.Repeat)},
		member{"outOfOrder", flag(&e.OutOfOrder)},
		member{"until", finite(&e.Until)},
		member{"span", finite(&e.Span)},
		member{"resumed", finite(&e.Resumed)},
		member{"untilNever", isNever(&e.Until)},
		member{"spanNever", isNever(&e.Span)},
		member{"state", unchangedState(e)},
		member{"age", finite(&e.Age)},
		member{"copy", count(&e.Copy)},
		member{"entityId", count(&e.EntityID)},
		member{"clientId", count(&e.ClientID)},
		member{"storedBytes", between(&e.StoredBytes, math.MinInt32, math.MaxInt32)},
		member{"planned", flag(&e.Planned)},
		member{"reason", words(&e.Reason)},
		member{"description", words(&e.Description)},
		member{"fields", optional(&e.Fields, messageFields)},
		member{"format", count(&l.format)},
		member{"served", flag(&l.served)},
		member{"definition", optional(&l.announced, (*announcement).table)},
		member{"lines", largeCount(&l.lines)},
	)
}

// finite is always a number, so that a column of a table has one type.
func finite(p *time.Duration) value {
	return seconds(p).onlyIf(func() bool { return *p > 0 && *p != model.Never })
}

func isNever(p *time.Duration) value {
	return marker(func() bool { return *p == model.Never }, func() { *p = model.Never })
}

// marker is a flag with no variable of its own.
func marker(isSet func() bool, set func()) value {
	write := func(l jsonline.Line) jsonline.Line { return append(l, "true"...) }
	return value{func() bool { return !isSet() }, write, func(raw []byte) error {
		var on bool
		err := flag(&on).read(raw)
		if on {
			set()
		}
		return err
	}}
}

// unchangedState is that of a copy whose lock is renewed.
func unchangedState(e *model.Event) value {
	state := oneOf(&e.To, stateNames...)
	return value{func() bool { return e.From != e.To || e.To == model.Gone }, state.write, func(raw []byte) error {
		err := state.read(raw)
		e.From = e.To
		return err
	}}
}
