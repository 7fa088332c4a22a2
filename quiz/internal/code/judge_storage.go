package code

import (
	"fmt"
	"slices"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// The judges of a Storage queue's consumers.

func popReceipt(t *trial) {
	jobs := t.names("job", 1)
	t.sendEach("jobs", jobs, itsName)
	t.run(plan{over: finished(jobs), failed: refused(model.OpDeleteMessage, model.MessageNotFound)})

	r := t.history.snapshot()
	t.tell(r, model.Storage, jobs)
	t.goal("saved", "The job's progress is saved in its message, between the two steps", r.unless("No new text was saved", jobs, func(l life) bool {
		l = l.afterReceipt()
		if done := l.first(model.EventWorkDone); done >= 0 {
			l = l[:done]
		}
		return slices.ContainsFunc(l, func(e model.Event) bool {
			return (e.Kind == model.EventRenew || e.Cause == model.Updated) && e.StoredBytes != 0
		})
	}))
	t.worked(r, "The job is done", jobs, 0)
	t.removed(r, "The job's message is deleted, after its work", model.Storage, jobs)
}

func poison(t *trial) {
	// A program may move the message when its last try has failed, or when it receives it once more.
	const tries, mostDeliveries = 3, 4
	jobs, bodies := t.names("job", 4), map[string]string{}
	bad, good := pick(jobs, 1)
	t.sendEach("jobs", jobs, func(name string) string {
		bodies[name] = fmt.Sprintf(`{"photo": "%s.jpg"}`, name)
		if name == bad[0] {
			bodies[name] = fmt.Sprintf(`{"photo": "%s.j`, name)
		}
		return bodies[name]
	})
	t.run(plan{over: func(r *record) bool {
		l := r.lives[bad[0]]
		return r.all(good, life.isRemoved) && (l.isRemoved() || l.count(model.EventDeliver) > mostDeliveries)
	}})

	r, moved := t.history.snapshot(), t.bodies("jobs-poison")
	l, copies := r.lives[bad[0]], moved[bodies[bad[0]]]
	// A broker cannot tell a delivery that is tried from one that is only moved. The work prints a line for each try.
	deliveries, tried := l.count(model.EventDeliver), t.output.count("Resizing "+bodies[bad[0]])
	t.tell(r, model.Storage, slices.Concat(good, bad))
	t.say("The queue jobs-poison has %s.", text.Plural(len(t.server.Contents("jobs-poison")), "message"))
	t.goal("moved", "The job that always fails is moved to jobs-poison",
		faultIf(copies == 0, "No message there has the text of %s.", bad[0]),
		faultIf(!l.isRemoved(), "%s is there, but is still in jobs too.", bad[0]),
		faultIf(copies > 1, "%s is there %s.", bad[0], text.Times(copies)),
		faultIf(l.isRemoved() && len(r.enqueuedAt) > 0 && l[l.first(model.EventComplete)].At < r.enqueuedAt[0],
			"%s was deleted before its copy was sent. A crash between the two would lose it.", bad[0]))
	t.goal("tries", fmt.Sprintf("It is tried %d times first, and no more", tries),
		faultIf(deliveries == 0, "It was never received."),
		faultIf(tried != tries, "Its work was started %s.", text.Times(tried)),
		faultIf(deliveries < tries || deliveries > mostDeliveries, "It was received %s.", text.Times(deliveries)))
	t.worked(r, "Each other job is done", good, 0)
	t.removed(r, "Each of those is deleted, after its work", model.Storage, good)
}
