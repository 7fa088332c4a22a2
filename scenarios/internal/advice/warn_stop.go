package advice

import (
	"fmt"
	"strconv"
	"time"

	"example.com/queuelab/sim/model"
)

// checkGrace warns where a run is likely to outlast the grace of a stop, a deploy or a scale-in.
func (h holdCheck) checkGrace() {
	c := h.c
	// While a message is locked or hidden, the queue is not empty. So a consumer's only instance is not removed in a run.
	// Functions on Storage is an exception (FN-SCALE-3).
	looksEmpty := c.Mode == model.ReceiveAndDelete || c.Host == model.Functions && c.source.Service == model.Storage
	if s := c.Scale; s != nil && s.Min < c.MostInstances() && (c.MostInstances() > 1 || looksEmpty) {
		h.warnOfGrace(c.at("scale"), c.Path()+".scale", s.Grace, "a scale-in", "")
	}
	q := h.queueOf(c.source)
	for _, i := range h.faultsOf[c.Name] {
		f := &h.scenario.Faults[i]
		if !f.Kind.IsOrderlyStop() {
			continue
		}
		if at := f.At.Seconds(); h.noProducers || at < h.until && at >= q.In.Start() && at <= q.Out.End()+c.longestRun() {
			path := "faults." + strconv.Itoa(i)
			how := ""
			if f.Kind == model.Deploy && c.Host == model.Functions { // FN-SCALE-6
				how = ", which needs Flex Consumption's rolling update"
			}
			h.warnOfGrace(Location{path, []string{"grace", f.Kind.String()}}, path, f.Grace, "the "+f.Kind.String(), how)
		}
	}
}

func (h holdCheck) warnOfGrace(where Location, path string, grace time.Duration, stop, how string) {
	long, found := h.runReaching(max(grace, 1))
	if !found {
		return
	}
	outcome := "its message comes back and the work is done again"
	if h.c.Mode == model.ReceiveAndDelete || h.c.source.Service == model.NoService {
		outcome = "its message is lost"
	}
	needed := min(roundUp(h.c.longestRun()), model.MaxDuration)
	problem := fmt.Sprintf("%s, but %s kills an instance after a grace of %s, so a run can be cut short, and %s",
		long.text, stop, exact(grace), outcome)
	if grace == 0 {
		problem = stop + " kills an instance at once, so any run can be cut short, and " + outcome
	}
	h.warn(GraceTooShort, where, problem, cure("set grace to "+exact(needed)+how, setTime(path, "grace", needed)), cure("split the work"))
}
