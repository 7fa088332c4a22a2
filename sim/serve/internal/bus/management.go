package bus

import (
	"net/http"
	"strings"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/address"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// Bounds on one request.
const (
	maxItems    = 5000     // lock tokens, sequence numbers or messages; also the ids or rules in a reply
	requestRoom = 64 << 10 // beyond the largest message
)

// management is the link on which requests come to an entity's $management.
type management struct{ *entityLink }

type reply struct {
	body  codec.Value // a map, or absent
	empty bool        // there is nothing to list
}

var noContent = reply{empty: true}

func replyWith(key string, value codec.Value) reply {
	return reply{body: codec.Map(codec.String(key), value)}
}

type operation struct {
	call model.Operation // One settlement stands for all.
	do   func(*management, *request) (reply, *amqp.Error)
	// inSession says that the request may name a session, which the connection must then hold.
	inSession bool
}

var operations = map[string]operation{
	"renew-lock":                 {model.OpRenewLock, (*management).renewLock, false},
	"update-disposition":         {model.OpComplete, (*management).updateDisposition, false},
	"schedule-message":           {model.OpSend, (*management).schedule, false},
	"cancel-scheduled-message":   {model.OpCancelScheduled, (*management).cancelScheduled, false},
	"peek-message":               {model.OpPeek, (*management).peek, true},
	"receive-by-sequence-number": {model.OpReceiveDeferred, (*management).receiveDeferred, true},
	"batch-delete-messages":      {model.OpDeleteBatch, (*management).deleteBatch, true},
	"renew-session-lock":         {model.OpRenewSessionLock, (*management).renewSessionLock, true},
	"get-session-state":          {model.OpGetSessionState, (*management).getSessionState, true},
	"set-session-state":          {model.OpSetSessionState, (*management).setSessionState, true},
	"get-message-sessions":       {model.OpListSessions, (*management).listSessions, false},
	"add-rule":                   {model.OpManageRule, (*management).addRule, false},
	"remove-rule":                {model.OpManageRule, (*management).removeRule, false},
	"enumerate-rules":            {model.OpManageRule, (*management).listRules, false},
}

func (c *connection) attachManagement(l *amqp.Link, at address.Address) {
	// Either right opens the link. Each request is then checked for its own.
	op := model.OpReceive
	if e := at.Find(c.service.Service); c.client.Refusal(op, at.Entity) != model.None && (e == nil || e.Kind.TakesSends()) {
		op = model.OpSend
	}
	link := c.open(l, op, at)
	switch {
	case link == nil:
	case l.Outgoing:
		c.acceptReplies(l, node(link.entity.ID))
	default:
		largest := max(link.entity.MaxMessageSize, c.service.Namespace().Tier.MaxBatchSize())
		if topic := c.service.Definition(c.service.Find(model.ServiceBus, link.entity.Parent)); topic != nil {
			largest = max(largest, topic.MaxMessageSize) // for the state of a subscription's session (SB-SESS-11)
		}
		c.acceptRequests(l, node(link.entity.ID), int(largest)+requestRoom, (&management{link}).answer)
	}
}

func (m *management) answer(r *request) amqp.Message { return encodeReply(m.do(r)) }

func encodeReply(result reply, err *amqp.Error) amqp.Message {
	status, description := http.StatusOK, "OK"
	switch {
	case err != nil:
		status, description = statusOf(err), err.Description
	case result.empty:
		status, description = http.StatusNoContent, "No content"
	}
	properties := []codec.Value{
		codec.String("statusCode"), codec.Int(int32(status)), codec.String("statusDescription"), codec.String(description),
	}
	if err != nil {
		properties, result.body = append(properties, codec.String("errorCondition"), codec.Symbol(string(err.Condition))), ""
	}
	return amqp.Message{ApplicationProperties: codec.Map(properties...), Body: amqp.ValueBody(result.body)}
}

func (m *management) do(r *request) (_ reply, err *amqp.Error) {
	name, isAzures := strings.CutPrefix(r.operation, "com.microsoft:")
	op, known := operations[name]
	if !isAzures || !known {
		return reply{}, amqp.Errorf(amqp.NotImplemented, "QueueLab does not have the operation %.100q.", r.operation)
	}
	if r.tx, err = m.conn.transaction(r.transaction, len(r.body)); err == nil && op.inSession {
		err = m.findSession(r)
	}
	if err != nil {
		return reply{}, err
	}
	r.replyLost = r.tx == nil && m.conn.losesReply(op.call)
	result, err := op.do(m, r)
	if r.replyLost && !r.lossRecorded {
		m.conn.client.RecordLostReply(m.entity.ID, op.call, nil)
	}
	return result, err
}

func badField(name, wanted string) *amqp.Error {
	return amqp.Errorf(argumentError, "The request's %s must be %s.", name, wanted)
}

// items returns a field that is an array or a list, and is not empty.
func items(r *request, name string) (all []codec.Value, _ *amqp.Error) {
	field := r.body.Get(name)
	if field.Len() == 0 || field.Len() > maxItems || field.Type() == codec.MapType {
		return nil, amqp.Errorf(argumentError, "The request's %s must have 1 to %d items.", name, maxItems)
	}
	for item := range field.Items() {
		all = append(all, item)
	}
	return all, nil
}

// page returns the part of a list that the request's skip and top ask for, and the skip of the next part.
func page[T any](all []T, r *request) (part []T, next int32) {
	skip, _ := r.body.Get("skip").Uint()
	top, given := r.body.Get("top").Uint()
	if !given || top > maxItems {
		top = maxItems
	}
	from := min(skip, uint64(len(all)))
	to := min(from+top, uint64(len(all)))
	return all[from:to], int32(to)
}
