package report

import (
	"io"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// WriteServedJSON writes the figures of a run on the wall clock, in the shape that a simulated run's have. The scenario
// gives the title and the expectations.
func WriteServedJSON(w io.Writer, scenario *model.Scenario, result *model.Result) error {
	return (&Run{Comparison: study.Served(scenario, result)}).writeJSON(w)
}
