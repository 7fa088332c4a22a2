package code

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// tell says what happened to some messages of one service. Those with the same story share a line.
func (t *trial) tell(r *record, service model.Service, names []string) {
	var stories []string
	sharing := map[string][]string{}
	for _, name := range names {
		story := r.lives[name].story(service)
		if sharing[story] == nil {
			stories = append(stories, story)
		}
		sharing[story] = append(sharing[story], name)
	}
	for _, story := range stories {
		t.say("%s: %s.", shortList(sharing[story]), story)
	}
}

// story has a part for each delivery, as in "(received, abandoned) 9 times; received, work done, completed".
func (l life) story(service model.Service) string {
	if !l.isReceived() {
		return "never received"
	}
	var deliveries []string
	for _, e := range l.afterReceipt() {
		switch step, last := stepOf(e, service), len(deliveries)-1; {
		case e.Kind == model.EventDeliver:
			deliveries = append(deliveries, step)
		case step != "" && !strings.HasSuffix(deliveries[last], step):
			deliveries[last] += ", " + step
		}
	}
	parts := countRepeats(deliveries, 2, func(part string, n int) string { return "(" + part + ") " + text.Times(n) })
	if most := 4; len(parts) > most {
		parts = slices.Concat(parts[:most-2], []string{"..."}, parts[len(parts)-1:])
	}
	story := strings.Join(parts, "; ")
	switch {
	case l.isRemoved() || l.has(model.EventDeadLetter) || l.has(model.EventLose):
		return story
	case strings.HasSuffix(l.afterReceipt()[0].Entity, model.DeadLetterSuffix):
		return story + ". Still in the dead-letter queue"
	}
	return story + ". Still in the queue"
}

// countRepeats replaces each run of at least so many equal parts with one that gives their number.
func countRepeats(parts []string, least int, repeated func(part string, n int) string) (counted []string) {
	for len(parts) > 0 {
		n := 1
		for n < len(parts) && parts[n] == parts[0] {
			n++
		}
		if n < least {
			counted = append(counted, parts[:n]...)
		} else {
			counted = append(counted, repeated(parts[0], n))
		}
		parts = parts[n:]
	}
	return counted
}

// stepOf is "" for an event that a story leaves out.
func stepOf(e model.Event, service model.Service) string {
	onStorage := service == model.Storage
	switch e.Kind {
	case model.EventDeliver:
		return "received"
	case model.EventEnqueue:
		return "copy sent"
	case model.EventWorkDone:
		return "work done"
	case model.EventRenew:
		if onStorage {
			return "updated"
		}
		return "lock renewed"
	case model.EventComplete:
		switch {
		case onStorage:
			return "deleted"
		case e.From == model.Taken:
			return "deleted at once (receive-and-delete)"
		}
		return "completed"
	case model.EventRelease:
		return releaseOf(e.Cause)
	case model.EventDeadLetter:
		switch {
		case e.Cause != model.DeadLetteredByHandler:
			return "dead-lettered by the broker (" + e.Cause.String() + ")"
		case e.Reason == "":
			return "dead-lettered by the program, with no reason"
		}
		return "dead-lettered by the program, with the reason " + quote(e.Reason)
	case model.EventLockLost:
		return e.Operation.String() + " refused"
	case model.EventDefer:
		return "deferred"
	case model.EventLose:
		return "lost"
	case model.EventCrash:
		return "program killed"
	}
	return ""
}

func releaseOf(cause model.Cause) string {
	switch cause {
	case model.Abandoned:
		return "abandoned"
	case model.LockExpired:
		return "lock expired"
	case model.VisibilityEnded, model.Updated:
		return "visible again"
	}
	return "given back"
}
