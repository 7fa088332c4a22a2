package main

import "example.com/queuelab/sim/model"

// history is the events of a run, simulated or real, in order of time.
type history []model.Event

func (h history) countOf(kind model.EventKind) int {
	return h.countIf(func(e model.Event) bool { return e.Kind == kind })
}

func (h history) countIf(wanted func(model.Event) bool) (n int) {
	for _, e := range h {
		if wanted(e) {
			n++
		}
	}
	return n
}

// successes counts the runs that succeeded, and their different messages.
func (h history) successes() (runs, messages int) {
	done := map[string]bool{}
	for _, e := range h {
		if e.Kind == model.EventRunEnd && e.Cause == model.None {
			runs++
			done[e.Message] = true
		}
	}
	return runs, len(done)
}

func (h history) mostLocked() (most int) {
	locked := 0
	for _, e := range h {
		if e.From == model.Locked {
			locked--
		}
		if e.To == model.Locked {
			locked++
		}
		most = max(most, locked)
	}
	return most
}

// count is a figure of a run. Those that are metrics have the metric's name.
type count struct {
	name  string
	value int
}

// count gives the same figures, in the same order, for any run of the twin.
func (t *twin) count(h history) []count {
	succeeded, messages := h.successes()
	deliveries, completed, lost := h.countOf(model.EventDeliver), h.countOf(model.EventComplete), h.countOf(model.EventLose)
	if t.takes() { // Only the program knows what became of these. It has none in hand at the end.
		completed, lost = succeeded, deliveries-succeeded
	}
	deadLettered := h.countOf(model.EventDeadLetter)
	return []count{
		{"acknowledged", h.countOf(model.EventAcknowledge)},
		{"sendFailed", h.countOf(model.EventSendFail)},
		{"throttled", h.countIf(isThrottled)},
		{"duplicatesDropped", h.countOf(model.EventDuplicate)},
		{"enqueued", h.countOf(model.EventEnqueue) - deadLettered},
		{"deliveries", deliveries},
		{"runs", h.countOf(model.EventRun)},
		{"duplicateRuns", succeeded - messages},
		{"completed", completed},
		{"deadLettered", deadLettered},
		{"lost", lost},
		{"lockLost", h.countOf(model.EventLockLost)},
		{"locksExpired", h.countIf(func(e model.Event) bool { return e.Kind == model.EventRelease && e.Cause == model.LockExpired })},
		{"renewals", h.countOf(model.EventRenew) + h.countOf(model.EventSessionRenew)},
		{"sessionAccepts", h.countOf(model.EventSessionAccept)},
		{"mostLocked", h.mostLocked()},
	}
}

func isThrottled(e model.Event) bool { return e.Kind == model.EventCall && e.Cause.Throttled() }
