package sandbox

import (
	"cmp"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// This file has the two things that a program often sends because of a message that it has received.

func (st *step) reply() error {
	st.skipWord(0, "to")
	request, err := st.heldFirst()
	if err != nil {
		return err
	}
	address := request.Fields.System[filter.ReplyTo]
	if address.IsNull() {
		return cannot("#%d has no ReplyTo, so there is no queue to reply to. Send a request with replyTo=NAME.", request.Number)
	}
	to, err := st.find(address.Text())
	if err != nil {
		return err
	}
	if to.Service == model.Storage {
		return cannot("%s is a Storage queue, whose messages have no CorrelationId.", to.Name)
	}
	if err := st.checkRoom(to, 1); err != nil {
		return err
	}
	d := draft{Message: sdk.Message{Body: cmp.Or(joinWords(st.args[1:]), "reply")}}
	from := map[filter.Field]filter.Field{filter.CorrelationID: filter.MessageID}
	if !request.Fields.System[filter.ReplyToSessionID].IsNull() {
		from[filter.SessionID] = filter.ReplyToSessionID
	}
	for field, source := range from {
		d.Fields.System[field] = request.Fields.System[source]
	}
	st.show(sdk.Reply(to.Entity, d.Message, from))
	st.noteDeclared(request.client.name, "sender", sdk.Sender(to.Entity))
	if st.sendAll(request.client, to, []draft{d}, false) {
		st.sayProperties(systemProperties(&sim.Message{Fields: d.Fields}, false))
	}
	return nil
}

// move is two calls: it sends a copy, and then removes the original.
func (st *step) move() error {
	st.skipWord(1, "to")
	if err := st.wantArgs(2, 2); err != nil {
		return err
	}
	original, err := st.heldFirst()
	if err != nil {
		return err
	}
	to, err := st.find(st.args[1].text)
	if err != nil {
		return err
	}
	if to.Service != original.Entity.Service {
		return cannot("The sandbox moves a message only within one service, and %s is on %s.", to.Name, to.Service.Title())
	}
	if err := st.checkRoom(to, 1); err != nil {
		return err
	}
	d, remove := draft{Message: sdk.Message{Body: original.Body, Size: int64(len(original.Body)) + original.Padding}},
		model.OpDeleteMessage
	if to.Service == model.Storage {
		st.show(sdk.PutCopy(to.Name))
	} else {
		remove = model.OpComplete
		st.declareSender(original.client, to, false)
		st.show(sdk.SendCopy(d.copyProperties(&original.Fields)))
	}
	if st.sendAll(original.client, to, []draft{d}, false) {
		st.messages[len(st.messages)-1].hasID = st.messages[original.Number-1].hasID
		st.settleAll([]*delivery{original}, remove)
	}
	return nil
}

// copyProperties takes what a sender can set, as .NET's copy of a received message does. It returns the fields that are set.
func (d *draft) copyProperties(from *filter.Message) (set []filter.Field) {
	for field := range filter.FieldCount {
		if scenarios.SystemKey(field) != "" && !from.System[field].IsNull() {
			d.Fields.System[field], set = from.System[field], append(set, field)
		}
	}
	d.Fields.TimeToLive = from.TimeToLive
	d.Fields.User = keep(from.User, func(p filter.Property) bool {
		return p.Name != model.DeadLetterReasonProperty && p.Name != model.DeadLetterDescriptionProperty
	})
	return set
}
