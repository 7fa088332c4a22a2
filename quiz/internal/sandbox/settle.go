package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

var participles = map[model.Operation]string{
	model.OpComplete: "completed", model.OpAbandon: "abandoned", model.OpDeadLetter: "dead-lettered", model.OpDefer: "deferred",
	model.OpRenewLock: "renewed", model.OpDeleteMessage: "deleted", model.OpSend: "sent", model.OpCancelScheduled: "cancelled",
}

// onStorage says what a Storage queue has in place of each settlement.
var onStorage = map[model.Operation]string{
	model.OpComplete:   "Storage has no complete. Delete the message: delete %d",
	model.OpAbandon:    "Storage has no abandon. Wait until the message is visible again, or type: update %d visibilityTimeout=0",
	model.OpDeadLetter: "Storage has no dead-letter queue. Create a poison queue, and move the message to it: move %d NAME",
	model.OpDefer:      "Storage cannot defer a message. Keep it invisible for longer: update %d visibilityTimeout=5m",
	model.OpRenewLock:  "Storage has no lock to renew. Keep the message invisible for longer: update %d visibilityTimeout=30s",
}

func settling(how model.Operation) func(*step) error {
	return func(st *step) error { return st.settle(how) }
}

func (st *step) settle(how model.Operation) error {
	all, err := st.heldAll()
	if err != nil {
		return err
	}
	for _, d := range all {
		switch {
		case d.Entity.Service == how.Service():
		case how == model.OpDeleteMessage:
			return cannot("Service Bus has no call that deletes a received message. Complete it: complete %d", d.Number)
		default:
			return cannot(onStorage[how], d.Number)
		}
	}
	st.settleAll(all, how)
	return nil
}

// settleAll makes a call for each delivery (SB-RECV-8), and stops at the first that fails.
func (st *step) settleAll(all []*delivery, how model.Operation) {
	reason, description := st.text("reason"), st.text("description")
	code := sdk.DeleteMessage()
	if how != model.OpDeleteMessage {
		code = sdk.Settle(how, reason, description)
	}
	if len(all) > 1 {
		code = sdk.ForEach(code)
	}
	st.show(code)
	var r report
	for _, d := range all {
		c := d.client
		var err error
		if how == model.OpDeadLetter {
			err = c.DeadLetter(d.Message, reason, description)
		} else {
			err = c.Settle(d.Message, how, "")
		}
		if err != nil {
			r.addText(0, text.Literal(text.Bad, "%s",
				st.explain(err, call{op: how, entity: d.Entity, client: c, delivery: d, numbers: []int{d.Number}})))
			break
		}
		if c.InTransaction() && how != model.OpDeleteMessage {
			c.pending = append(c.pending, operation{op: how, entity: d.Entity, numbers: []int{d.Number}, delivery: d, reason: reason})
			r.add(0, d.Number, "%s will be %s when the transaction commits.", participles[how])
		} else {
			st.addSettled(&r, d, how, reason)
		}
	}
	st.said = append(st.said, r.paragraphs()...)
}

// addSettled tells of a settlement that has taken effect. The service's events tell what comes of an abandon.
func (st *step) addSettled(r *report, d *delivery, how model.Operation, reason string) {
	if how != model.OpRenewLock {
		d.ended = participles[how]
	}
	switch name := d.Entity.Name; how {
	case model.OpComplete:
		r.add(0, d.Number, "%s {is|are} completed, and removed from %s.", place(name))
	case model.OpDeleteMessage:
		r.add(0, d.Number, "%s {is|are} deleted from %s.", name)
	case model.OpRenewLock:
		r.add(0, d.Number, "The {lock|locks} on %s {is|are} renewed until %s.", clock(d.LockedUntil))
	case model.OpDefer:
		r.add(0, d.Number, "%s {is|are} deferred. {It stays|They stay} in %s, but only a receive by sequence number gets {it|them}%s",
			place(name), deferredCommand(d, len(st.args) == 1 && !strings.ContainsAny(st.args[0].text, "-–,.")))
	case model.OpDeadLetter:
		if reason != "" {
			reason = ", with the reason " + quote(reason)
		}
		r.add(0, d.Number, "%s {is|are} moved to the dead-letter queue of %s%s.", name, reason)
	}
}

func deferredCommand(d *delivery, alone bool) string {
	if !alone {
		return "."
	}
	return fmt.Sprintf(": receive %s sequenceNumber=%d", shortName(d.Entity.Name), d.Fields.SequenceNumber)
}

func (st *step) renew() error {
	if len(st.args) > 0 && st.namesMessage(st.args[0]) {
		return st.settle(model.OpRenewLock)
	}
	if len(st.args) == 0 && len(st.acceptedSessions(nil)) == 0 {
		return st.usage()
	}
	return st.renewSession()
}

func (st *step) updateMessage() error {
	d, err := st.heldFirst()
	if err != nil {
		return err
	}
	if d.Entity.Service != model.Storage {
		return cannot("Service Bus cannot change the body of a message. Only a Storage message can be updated.")
	}
	timeout, err := st.visibilityTimeout(0)
	if err != nil {
		return err
	}
	body, given := d.Body, (*string)(nil)
	if len(st.args) > 1 {
		body = strings.Join(bodiesOf(st.args[1:]), " ")
		given = &body
	}
	st.show(sdk.UpdateMessage(given, timeout))
	if err := d.client.Update(d.Message, timeout, body); err != nil {
		st.refused(err, call{op: model.OpUpdateMessage, entity: d.Entity, client: d.client, delivery: d, numbers: []int{d.Number}})
		return nil
	}
	if !slices.Contains(st.messages[d.Number-1].deliveries, d) { // Its receipt was named by popReceipt.
		d = st.remember(d.client, d.Message)
	} else {
		st.nameReceipt(d)
	}
	visible := "invisible until " + clock(d.LockedUntil)
	if timeout == 0 {
		visible = "visible at once"
	}
	st.say("%s is updated: %s, new pop receipt %s", labelOf(d.Message), visible, d.receipt)
	return nil
}

func (st *step) clear() error {
	e, err := st.target(1)
	if err != nil {
		return err
	}
	if e.Service != model.Storage {
		return cannot("Only a Storage queue can be cleared. To empty this one: receive %s mode=receive-and-delete count=100",
			shortName(e.Name))
	}
	c, count := st.actor(), st.Census(e.Name).Total()
	st.declare(c, "queue", sdk.Queue(e.Name, false))
	st.show(sdk.Clear())
	if err := c.Clear(e.Name); err != nil {
		st.refused(err, call{op: model.OpClearMessages, entity: e, client: c})
		return nil
	}
	st.say(agree(count, "%s is cleared: %s {is|are} deleted."), e.Name, text.Plural(count, "message"))
	return nil
}
