package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/model"
)

// comparison is how a twin's two runs differ.
type comparison struct {
	differences []string
	events      int           // that both runs have
	early, late time.Duration // the most that a real one is
}

// compare wants equal counts, and the same events at nearly the same times.
func (t *twin) compare(real history) (c comparison) {
	c.differences = slices.Clone(t.missed)
	realCounts := t.count(real)
	for i, simulated := range t.count(t.simulated) {
		if simulated != realCounts[i] {
			c.addDifference("%s: %d simulated, %d real", simulated.name, simulated.value, realCounts[i].value)
		}
	}
	simulatedTimes, realTimes := t.times(t.simulated), t.times(real)
	all := maps.Clone(simulatedTimes)
	maps.Copy(all, realTimes)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		ours, theirs := simulatedTimes[name], realTimes[name]
		var early, late time.Duration
		for i := range min(len(ours), len(theirs)) {
			early, late = max(early, ours[i]-theirs[i]), max(late, theirs[i]-ours[i])
			c.events++
		}
		c.early, c.late = max(c.early, early), max(c.late, late)
		if len(ours) != len(theirs) || early > mayBeEarly || late > t.late {
			c.addDifference("%s: simulated at %v, real at %v", name, ours, theirs)
		}
	}
	return c
}

func (c *comparison) addDifference(format string, args ...any) {
	c.differences = append(c.differences, fmt.Sprintf(format, args...))
}

// times says when each compared event happened, by its name.
func (t *twin) times(h history) map[string][]time.Duration {
	times := map[string][]time.Duration{}
	for _, e := range h {
		if name := t.nameOf(e); name != "" {
			times[name] = append(times[name], e.At.Round(time.Millisecond))
		}
	}
	return times
}

// nameOf says what must be the same in both runs. It returns "" for an event that is not compared.
func (t *twin) nameOf(e model.Event) string {
	words := []string{e.Kind.String()}
	switch e.Kind {
	case model.EventLockLost: // The processor does not say which message it was.
	case model.EventAcknowledge, model.EventSendFail, model.EventDuplicate, model.EventRenew:
		words = append(words, e.Message)
	case model.EventEnqueue:
		words = append(words, e.Message, "in", e.Entity)
	case model.EventDeliver, model.EventRun, model.EventRunEnd:
		words = append(words, e.Message, fmt.Sprint("count=", e.Delivery))
	case model.EventComplete:
		if t.takes() {
			return ""
		}
		words = append(words, e.Message)
	case model.EventRelease, model.EventDeadLetter:
		words = append(words, e.Message, e.Cause.String())
	case model.EventSessionAccept, model.EventSessionRenew, model.EventSessionRelease:
		words = append(words, e.Session, e.Cause.String())
	case model.EventCall:
		renews := e.Operation == model.OpRenewLock || e.Operation == model.OpRenewSessionLock
		refusesRenewal := renews && e.Cause.LockLost()
		if !isThrottled(e) && !refusesRenewal {
			return ""
		}
		words = append(words, e.Operation.String(), e.Cause.String())
	default:
		return ""
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
