package story

import (
	"fmt"
	"slices"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// How a consumer tries a failed message again later (key retry). On Service Bus, a copy that takes the place of its original
// goes on in the original's log, so that like attempts are summed up.

// backOffState is what a copy's log knows of the retries of its message.
type backOffState struct {
	isRetry  bool // a consumer has scheduled it
	attempts int  // that have failed
	replaced bool // it is completed, and its retry has yet to come back from the topic
}

// schedulerOf finds the failed delivery whose consumer causes an event in the queue or topic that it sends its copy to.
func (m *messageLog) schedulerOf(e *model.Event) *delivery {
	for _, d := range m.held {
		if d.failed && !d.crashed && d.consumer.BackOff != nil && !d.copy.onStorage() && sendTargetOf(d.copy.entity) == m.run.EntityOf(e) {
			return d
		}
	}
	return nil
}

// observeBackOff takes an event of a retry's copy on its way into an entity, and reports whether it was one.
func (m *messageLog) observeBackOff(e *model.Event) bool {
	switch e.Kind {
	case model.EventPark:
		if d := m.schedulerOf(e); d != nil {
			d.copy.dueAt, m.parked = e.Until, append(m.parked, d.copy)
			return true
		}
	case model.EventUnpark:
		return m.unpark(e)
	case model.EventDuplicate:
		if d := m.schedulerOf(e); d != nil {
			d.copy.add(e, "%s drops the repeated send, which has the same new id", e.Entity)
			return true
		}
	case model.EventEnqueue:
		if d := m.schedulerOf(e); d != nil && e.Cause == model.None {
			m.addRetryCopy(d.copy, e)
			return true
		}
		if t := m.transfers[m.run.EntityOf(e).Parent]; t.isRetry && t.at == e.At && m.run.EntityOf(e).Kind == model.SubscriptionEntity {
			m.addRetryCopy(t.from, e)
			return true
		}
	}
	return false
}

func (m *messageLog) unpark(e *model.Event) bool {
	i := slices.IndexFunc(m.parked, func(c *copyLog) bool {
		return c.entity.Parent == e.Entity && (c.dueAt <= e.At || e.Cause != model.None)
	})
	if i < 0 {
		return false
	}
	from := m.parked[i]
	m.parked = slices.Delete(m.parked, i, i+1)
	if e.Cause != model.None {
		from.add(e, "The copy leaves the topic before it is due: %s", topology.LossReason(e))
		return true
	}
	m.transfers[e.Entity] = transfer{from: from, at: e.At, isRetry: true}
	from.add(e, "The copy is due, and %s passes it to each subscription whose rules match", e.Entity)
	return true
}

func (m *messageLog) addRetryCopy(from *copyLog, e *model.Event) {
	entity := m.run.EntityOf(e)
	if from.replaced && from.entity == entity {
		from.replaced, from.number, from.enqueuedAt, from.isRetry = false, e.Copy, e.At, true
		m.copyByKey[copyKey{entity, e.Copy}] = from
		from.setState(e)
		return
	}
	c := m.addCopy(from, e)
	c.isRetry, c.attempts, c.dueAt = true, from.attempts, e.Until
	c.setState(e)
	c.secondCopy = remarkOf(sequencingPage, "Its consumer scheduled a copy for a retry, and could not complete the original.")
	if entity != from.entity {
		c.secondCopy = remarkOf(queuesPage, "Nothing can be sent to a subscription, so a retry in "+from.entity.Name+
			" sent its copy to the topic, and "+entity.Name+" got it too.", problemIn(retryReachesOthers, entity))
		c.add(e, "%s gets the copy too", entity.Name)
	}
}

// backOff tells that the service has taken the copy, or has hidden the message.
func (d *delivery) backOff(e *model.Event) {
	c, until := d.copy, units.FormatMoment(e.Until)
	if d.consumer.BackOff == nil {
		return
	}
	c.attempts, d.msg.backedOff = e.Attempt, true
	attempt := fmt.Sprintf("attempt %d of %d has failed (retry)", e.Attempt, d.consumer.BackOff.MaxAttempts)
	if c.onStorage() {
		c.redelivery = d.retrying(updatePage, "After each failure its consumer hid it for longer, with an Update (retry).")
		if d.putBackLine != nil {
			d.putBackLine.text = fmt.Sprintf("%s hides it until %s: %s", d.workerName, until, attempt)
		}
		return
	}
	c.redelivery = d.retrying(sequencingPage,
		"Service Bus has no back-off. So after each failure its consumer scheduled a copy, and completed the original (retry).")
	c.add(e, "%s schedules a copy with a new id for %s: %s", d.workerName, until, attempt)
}

// replace follows the completion of an original. The copy that is scheduled in its place takes over its log.
func (c *copyLog) replace(e *model.Event) {
	c.add(e, "%s completes the original", c.actorName(e))
	c.setState(e)
	i := slices.IndexFunc(c.next, func(next *copyLog) bool {
		return next.isRetry && next.entity == c.entity && next.state == model.Scheduled
	})
	if i < 0 {
		c.replaced = true
		return
	}
	next := c.next[i]
	c.next = slices.Delete(c.next, i, i+1)
	c.msg.removeCopy(next)
	c.number, c.state, c.dueAt, c.isRetry = next.number, next.state, next.dueAt, true
	c.msg.copyByKey[copyKey{c.entity, c.number}] = c
}

// gaveUp reports whether the delivery's failure was the last that its consumer's back-off allows.
func (d *delivery) gaveUp() bool { return d != nil && d.failed && d.consumer.BackOff != nil }

func lastAttemptNote(c *model.Consumer) string {
	if c.BackOff != nil {
		return fmt.Sprintf("(retry.maxAttempts is %d)", c.BackOff.MaxAttempts)
	}
	return fmt.Sprintf("(maxDequeueCount is %d)", c.MaxDequeueCount)
}
