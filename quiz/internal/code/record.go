package code

import (
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// record is what has happened in a trial, apart from what the judge itself did.
type record struct {
	lives   map[string]life // by the message's id
	calls   [model.OperationCount]int
	refused map[refusal]int
	changed string // an entity that the program has changed or deleted
	crashed bool

	duplicates int // the program's messages that duplicate detection has dropped
	// When each of its messages was stored, and when it removed one. The steps of a transaction have the same time.
	enqueuedAt, removedAt []time.Duration
}

type refusal struct {
	operation model.Operation
	cause     model.Cause
}

func (r *record) noteCall(e model.Event) {
	r.calls[e.Operation]++
	if e.Cause != model.None && e.Operation != model.OpRelease { // An SDK releases its buffer by itself, and shows no error.
		r.refused[refusal{e.Operation, e.Cause}]++
	}
}

func (r *record) noteSend(e model.Event) {
	switch {
	case e.Kind == model.EventDuplicate:
		r.duplicates++
	case e.Kind == model.EventEnqueue && e.Cause == model.None:
		r.enqueuedAt = append(r.enqueuedAt, e.At)
	}
}

// hasRemovedFirst reports whether the program has ever removed more messages than it had sent.
func (r *record) hasRemovedFirst() bool {
	for i, at := range r.removedAt {
		if i == len(r.enqueuedAt) || at < r.enqueuedAt[i] {
			return true
		}
	}
	return false
}

// noteCrash adds the crash to the life of each message that the program was busy with.
func (r *record) noteCrash(at model.Event) {
	r.crashed = true
	for name, l := range r.lives {
		if name == at.Message || l.isReceived() && (!l.isWorked() || !l.isRemoved()) {
			r.lives[name] = append(l, model.Event{At: at.At, Kind: model.EventCrash})
		}
	}
}

// all reports whether a thing is true of each of these messages.
func (r *record) all(names []string, is func(life) bool) bool {
	return !r.some(names, func(l life) bool { return !is(l) })
}

func (r *record) some(names []string, is func(life) bool) bool {
	return slices.ContainsFunc(names, func(name string) bool { return is(r.lives[name]) })
}

// unless is a [fault] of the messages of which a thing is not true.
func (r *record) unless(what string, names []string, is func(life) bool) string {
	return fault(what, names, func(name string) bool { return !is(r.lives[name]) })
}

// life is the events of the messages that have one id, in order.
type life []model.Event

// first is the place of the first event of a kind, or -1.
func (l life) first(kind model.EventKind) int {
	return slices.IndexFunc(l, func(e model.Event) bool { return e.Kind == kind })
}

func (l life) count(kind model.EventKind) (n int) {
	for _, e := range l {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func (l life) has(kind model.EventKind) bool { return l.first(kind) >= 0 }
func (l life) isReceived() bool              { return l.has(model.EventDeliver) }

// isRemoved reports whether it has been completed, or on Storage deleted.
func (l life) isRemoved() bool { return l.has(model.EventComplete) }

// afterReceipt leaves out what came before its first delivery. A report of work counts only after that.
func (l life) afterReceipt() life {
	if i := l.first(model.EventDeliver); i >= 0 {
		return l[i:]
	}
	return nil
}

func (l life) isWorked() bool   { return l.afterReceipt().has(model.EventWorkDone) }
func (l life) isFinished() bool { return l.isWorked() && l.isRemoved() }

// isKeptUntilWorked reports whether it stayed in the broker until its work was done.
func (l life) isKeptUntilWorked() bool {
	removed := l.first(model.EventComplete)
	return removed < 0 || l[:removed].isWorked()
}

// workTime is the time from its first delivery to the first report of its work.
func (l life) workTime() time.Duration {
	l = l.afterReceipt()
	if i := l.first(model.EventWorkDone); i >= 0 {
		return l[i].At - l[0].At
	}
	return 0
}

// isReceivedBefore reports whether it was delivered before the work of another message was done.
func (l life) isReceivedBefore(other life) bool {
	return l.isReceived() && other.isWorked() && l.afterReceipt()[0].At < other.afterReceipt()[0].At+other.workTime()
}

func (l life) hasLostLock() bool {
	return slices.ContainsFunc(l, func(e model.Event) bool { return e.Kind == model.EventRelease && e.Cause == model.LockExpired })
}
