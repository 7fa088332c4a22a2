package report

import (
	"io"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/trace"
	"example.com/queuelab/sim/study"
)

// Record has a study write each event to events, and each request to Storage to log, as lines of JSON. Either may be nil.
// It ignores errors, so the writers must remember them, as a [bufio.Writer] does.
func Record(options *study.Options, events, log io.Writer) {
	if events == nil && log == nil {
		return
	}
	tracer := trace.NewWriter(events)
	options.Observed = func(r *model.Result) { tracer.End(r.End) }
	options.Observe = func(s *model.Scenario) func(model.Event) {
		writeRequest := storageLog(log, s)
		return func(e model.Event) {
			if events != nil {
				tracer.Observe(e)
			}
			if log != nil && s.Storage.Logging { // SQ-LOG-1
				writeRequest(e)
			}
		}
	}
}
