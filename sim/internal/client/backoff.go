package client

import (
	"slices"
	"strconv"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// backsOff reports whether the consumer's own code catches the run's failure. It cannot when its worker is restarted.
func (h *handler) backsOff() bool {
	return h.outcome == model.ThenFail && h.in.consumer.BackOff != nil &&
		h.failure != model.FunctionTimedOut && h.failure != model.WorkerRestarted
}

// earlierAttempts reads the count that a copy carries, if a consumer has scheduled it.
func earlierAttempts(d *message.Delivery) uint16 {
	for _, p := range d.Edited.User {
		if n, isInt := p.Value.AsInt(); isInt && p.Name == model.RetryCountProperty {
			return uint16(min(max(n, 0), 1<<16-1))
		}
	}
	return 0
}

func isRetryProperty(p filter.Property) bool {
	return p.Name == model.RetryCountProperty || p.Name == model.RetrySubscriptionProperty
}

// backOff schedules a copy of the current message, or dead-letters it after its last attempt. The copy keeps its message in
// the history, so it is one message in every figure. Nothing can be sent to a subscription, so that copy goes to the topic.
func (p *processor) backOff(h *handler) {
	pool, consumer, d := p.pool, p.consumer, h.current
	attempt := int(d.retries) + 1
	if attempt >= consumer.BackOff.MaxAttempts {
		h.current = nil
		p.sendSettlement(h, d, model.OpDeadLetter)
		return
	}
	c := h.newCall(scheduleCopy, model.OpSend, d)
	c.receiver = nil // A sender carries it.
	pool.Service.Describe(&d.Delivery, &pool.view)
	fields := &filter.Message{System: pool.view.System, User: slices.DeleteFunc(slices.Clone(pool.view.User), isRetryProperty)}
	pool.retryCopies++
	fields.System[filter.MessageID] = filter.String("retry-" + strconv.FormatInt(pool.retryCopies, 10))
	fields.User = append(fields.User, filter.Property{Name: model.RetryCountProperty, Value: filter.Int(int64(attempt))})
	if from := consumer.from; from.Kind == model.SubscriptionEntity {
		c.to = pool.destination(from.Parent)
		name := filter.String(from.NameInTopic())
		fields.User = append(fields.User, filter.Property{Name: model.RetrySubscriptionProperty, Value: name})
	}
	if c.to == nil { // The topic has been deleted.
		c.to = consumer.from
	}
	c.more().fields, c.extra.dueAt = fields, engine.Add(pool.now(), consumer.BackOff.DelayAfter(attempt))
	h.timeRenewal()
	c.start()
}

func (p *processor) serveCopy(c *call) model.Cause {
	d, fields := c.delivery, c.extra.fields
	body, timeToLive := d.offered.asSent()
	envelope := message.Envelope{
		Message: d.Message, Edited: fields, Size: body + model.PropertiesSize(fields.User), TimeToLive: timeToLive,
		ScheduledAt: c.extra.dueAt,
	}
	envelope.Measure(body, fields, message.Alone)
	p.pool.envelopes = append(p.pool.envelopes[:0], envelope)
	status := p.client.Send(c.to.ID, p.pool.envelopes)
	if status == model.None && p.pool.envelopes[0].SequenceNumber != 0 { // It is 0 for a dropped duplicate.
		d.recordBackOff(int(d.retries)+1, max(c.extra.dueAt, p.pool.now()))
	}
	return status
}

// onCopyScheduled completes the original. If the send has failed, the handler has thrown after all.
func (p *processor) onCopyScheduled(c *call) {
	h, d := c.handler, c.delivery
	if c.status != model.None {
		p.settleAs(h, p.settlementOf(model.ThenFail))
		return
	}
	h.current, d.replaced = nil, true
	p.sendSettlement(h, d, model.OpComplete)
}

// serveDelay hides a failed Storage message until its next attempt.
func (s *storageDriver) serveDelay(c *call) model.Cause {
	d, delay := c.delivery, s.consumer.VisibilityTimeout // FN-Q-8
	if c.why == model.BackedOff {
		delay = (s.consumer.BackOff.DelayAfter(int(d.Count)) + time.Second - 1).Truncate(time.Second)
	}
	_, status := s.client.UpdateMessage(c.to.ID, &d.Delivery, delay, nil)
	if status == model.None && c.why == model.BackedOff {
		d.recordBackOff(int(d.Count), s.pool.now()+delay)
	}
	return status
}

func (s *storageDriver) delayRetry(h *handler) {
	c := h.newCall(delayRetry, model.OpUpdateMessage, h.current)
	c.why = model.None
	if h.backsOff() {
		c.why = model.BackedOff
	}
	c.start()
}

func (d *delivery) recordBackOff(attempt int, until time.Duration) {
	d.record(model.EventBackOff).Until = until
	d.pool.log.SetDetail(len(d.pool.log.Records)-1, history.Detail{Attempt: attempt})
}
