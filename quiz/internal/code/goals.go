package code

import (
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// The goals that several exercises share.

// finished is the usual end of a consumer's run.
func finished(names []string) func(*record) bool {
	return func(r *record) bool { return r.all(names, life.isFinished) }
}

func refused(operation model.Operation, cause model.Cause) func(*record) bool {
	return func(r *record) bool { return r.refused[refusal{operation, cause}] > 0 }
}

// worked wants each message received, and its work reported no sooner than the work can be done.
func (t *trial) worked(r *record, words string, names []string, takes time.Duration) {
	least := takes * 9 / 10 // A sleep can end a little early.
	t.goal("worked", words,
		r.unless("Never received", names, life.isReceived),
		r.unless("Removed from the queue, but the work was never done", names, func(l life) bool { return l.isWorked() || !l.isRemoved() }),
		r.unless("No work was reported", names, life.isWorked),
		r.unless("The work takes "+text.Duration(takes)+", but was reported sooner", names,
			func(l life) bool { return l.workTime() >= least }))
}

// removed wants each message completed or deleted, but not before its work is done.
func (t *trial) removed(r *record, words string, service model.Service, names []string) {
	verb := "completed"
	if service == model.Storage {
		verb = "deleted"
	}
	t.goal("removed", words,
		r.unless("Not "+verb, names, life.isRemoved),
		r.unless(text.Capital(verb)+" before the work was done", names, life.isKeptUntilWorked))
}
