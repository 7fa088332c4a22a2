package bus

import (
	"math"
	"strings"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// maxPeekBytes ends a peek's reply early, which Azure may do too (SB-PEEK-3).
const maxPeekBytes = 1 << 20

var messageKey = codec.String("message")

func (m *management) schedule(r *request) (reply, *amqp.Error) {
	entries, err := items(r, "messages")
	if err != nil {
		return reply{}, err
	}
	encoded := make([]string, len(entries))
	for i, entry := range entries {
		if encoded[i] = strings.Clone(entry.Get("message").Bytes()); encoded[i] == "" {
			return reply{}, badField("messages", "maps, each with an encoded message")
		}
	}
	to := m.entity.ID
	batch, err := m.conn.offer(to, encoded)
	switch {
	case err != nil:
	case r.tx == nil:
		err = m.refusal(model.OpSend, m.conn.send(to, batch, r.replyLost))
		r.lossRecorded = true
	default:
		err = m.refusal(model.OpCommit, r.tx.Try(func() model.Cause {
			r.tx.Schedule(to, batch)
			return model.None
		}))
	}
	if err != nil {
		return reply{}, err
	}
	numbers := make([]codec.Value, len(batch))
	for i := range batch {
		numbers[i] = codec.Long(batch[i].SequenceNumber)
	}
	return replyWith("sequence-numbers", codec.Array(numbers...)), nil
}

func sequenceNumbers(r *request) (numbers []int64, _ *amqp.Error) {
	all, err := items(r, "sequence-numbers")
	for _, item := range all {
		n, isInt := item.Int()
		if !isInt {
			return nil, badField("sequence-numbers", "an array of longs")
		}
		numbers = append(numbers, n)
	}
	return numbers, err
}

func (m *management) cancelScheduled(r *request) (reply, *amqp.Error) {
	numbers, err := sequenceNumbers(r)
	for _, n := range numbers { // One that fails does not keep the others from being cancelled.
		var status model.Cause
		if r.tx == nil {
			status = m.conn.client.CancelScheduled(m.entity.ID, n)
		} else {
			status = r.tx.Try(func() model.Cause {
				r.tx.Cancel(m.entity.ID, n)
				return model.None
			})
		}
		if err == nil {
			err = m.refusal(model.OpCancelScheduled, status)
		}
	}
	return reply{}, err
}

func (m *management) peek(r *request) (reply, *amqp.Error) {
	from, hasFrom := r.body.Get("from-sequence-number").Int()
	count, hasCount := r.body.Get("message-count").Uint()
	if !hasFrom || !hasCount {
		return reply{}, badField("from-sequence-number and message-count", "integers")
	}
	found, status := m.conn.client.Peek(m.entity.ID, r.session, from, int(min(count, math.MaxInt32)), nil)
	if status != model.None || len(found) == 0 {
		return noContent, m.refusal(model.OpPeek, status)
	}
	var entries []codec.Value
	for i, size := 0, 0; i < len(found) && size < maxPeekBytes; i++ {
		d := &found[i]
		entries = append(entries, codec.Map(messageKey, codec.Binary(m.encode(d, d.Count, d.State).Join())))
		size += len(entries[i])
	}
	return replyWith("messages", codec.List(entries...)), nil
}

// collector hears the answer to a call that never waits. It implements [message.Listener].
type collector struct {
	deliveries []message.Delivery
	status     model.Cause
	losesAll   bool // The call's reply is lost, with the deliveries in it.
	lost       bool // at least one
}

func (c *collector) Delivered(d *message.Delivery) { c.deliveries = append(c.deliveries, *d) }
func (c *collector) Accepted(message.SessionLock)  {}
func (c *collector) Answered(status model.Cause)   { c.status = status }

func (m *management) receiveDeferred(r *request) (reply, *amqp.Error) {
	numbers, err := sequenceNumbers(r)
	if err != nil {
		return reply{}, err
	}
	mode := model.PeekLock
	if n, given := r.body.Get("receiver-settle-mode").Uint(); given && n == 0 {
		mode = model.ReceiveAndDelete
	}
	got := collector{losesAll: r.replyLost}
	m.conn.client.ReceiveDeferred(m.entity.ID, mode, r.session, numbers, &got)
	r.lossRecorded = got.lost
	var entries []codec.Value
	for i := range got.deliveries {
		d := &got.deliveries[i]
		entry := []codec.Value{messageKey, codec.Binary(m.encode(d, d.Count-1, model.Deferred).Join())}
		if mode == model.PeekLock {
			entry = append(entry, codec.String("lock-token"), codec.UUID(m.conn.ns.lockTokenOf(d.Token)))
		}
		entries = append(entries, codec.Map(entry...))
		m.hold(d)
	}
	if len(entries) == 0 {
		return reply{}, m.refusal(model.OpReceiveDeferred, got.status)
	}
	return replyWith("messages", codec.List(entries...)), nil
}

func (m *management) deleteBatch(r *request) (reply, *amqp.Error) {
	count, hasCount := r.body.Get("message-count").Uint()
	before, hasTime := r.body.Get("enqueued-time-utc").Time()
	if !hasCount || !hasTime {
		return reply{}, badField("message-count and enqueued-time-utc", "an integer and a timestamp")
	}
	got := collector{losesAll: r.replyLost}
	m.conn.client.DeleteBatch(m.entity.ID, r.session, int32(min(count, math.MaxInt32)), m.conn.service.TimeOf(before), &got)
	r.lossRecorded = got.lost
	for i := range got.deliveries {
		m.hold(&got.deliveries[i])
	}
	result := replyWith("message-count", codec.Int(int32(len(got.deliveries))))
	result.empty = len(got.deliveries) == 0
	return result, m.refusal(model.OpDeleteBatch, got.status)
}
