package trace

import (
	"cmp"
	"io"
	"time"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/jsonline"
)

// Beginning is how every line that a [Writer] writes begins.
const Beginning = `{"variant":`

// defaultVariant is the name of a run that has none.
const defaultVariant = "default"

// Writer writes the events of one run after another. It gives each line to its output in one Write, and ignores errors.
// So the output must remember them, as a [bufio.Writer] does.
type Writer struct {
	// Served says that the runs are on the wall clock.
	Served bool

	out     io.Writer
	line    line
	table   value
	buffer  jsonline.Line
	variant string
	lines   int64 // of the run; 0 between runs
	// firstInstances has the clients whose lines gave their consumer's settings.
	firstInstances map[*model.Consumer]model.ClientID
}

// NewWriter returns a writer that has written nothing yet.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out}
	w.table = w.line.table()
	return w
}

// Observe writes the next event of a [sim.Source]. A start ends the run before it, at that run's last event.
func (w *Writer) Observe(e model.Event) {
	if e.Kind == model.EventStart {
		w.End(w.line.At)
		w.variant, w.firstInstances = cmp.Or(e.Definition.Run.Variant, defaultVariant), map[*model.Consumer]model.ClientID{}
	}
	w.line = line{Event: e}
	if e.Definition != nil {
		w.line = w.announce(&e)
	}
	w.write()
}

func (w *Writer) announce(e *model.Event) line {
	a := &announcement{Definition: *e.Definition}
	l := line{Event: model.Event{At: e.At, Kind: e.Kind}, announced: a}
	switch {
	case a.Run != nil:
		l.format, l.served = format, w.Served
	case a.Entity == nil:
		a.in = e.EntityID
	}
	if a.Client == nil || a.Client.Consumer == nil {
		return l
	}
	a.like = w.firstInstances[a.Client.Consumer]
	if a.like == 0 {
		w.firstInstances[a.Client.Consumer] = a.Client.ID
	} else {
		a.Client = &model.ClientDefinition{ID: a.Client.ID, Name: a.Client.Name, Instance: a.Client.Instance}
	}
	return l
}

// End writes the last line of the run, if one has begun.
func (w *Writer) End(at time.Duration) {
	if w.lines == 0 {
		return
	}
	w.line = line{Event: model.Event{At: max(at, w.line.At), Kind: kindEnd}, lines: w.lines}
	w.write()
	w.lines = 0
}

func (w *Writer) write() {
	w.line.variant = w.variant
	w.buffer = append(w.table.write(w.buffer[:0]), '\n')
	_, _ = w.out.Write(w.buffer)
	w.lines++
}
