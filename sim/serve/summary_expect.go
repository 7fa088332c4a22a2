package serve

import (
	"strings"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

// Missed is the number of the scenario's expectations that the run has missed.
func (s Summary) Missed() int { return s.checked().Missed() }

func (s Summary) checked() *study.Comparison {
	return study.Served(&model.Scenario{Expect: s.expect}, s.result)
}

func (s Summary) writeExpectations(out *screen) {
	count, each := report.Expectations(s.checked())
	if len(each) == 0 {
		return
	}
	out.line("")
	out.say("", "%s", strings.TrimRight(count, ".:")+":")
	for _, e := range each {
		lead := indent + "missed  "
		if e.Holds {
			lead = indent + "holds   "
		}
		out.say(lead, "%s is %s, expected %s", e.Name, e.Got, e.Expected)
	}
	if s.findings.ExpectNeedsReports {
		out.say(indent, "The program reported no work, so each message that it removed counts as done once.")
	}
}
