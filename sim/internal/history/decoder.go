package history

import (
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Decoder turns records into events. It learns the names from the announcements.
type Decoder struct {
	messages *message.Store
	entities []string                  // by id
	rules    []string                  // by id
	clients  []*model.ClientDefinition // by id
	offers   container.Table[offer]    // by message
	offered  uint64
	fields   filter.Message
}

type offer struct {
	number uint64
	id     string
}

// NewDecoder makes a decoder for one history, whose messages are in this store.
func NewDecoder(messages *message.Store) *Decoder {
	return &Decoder{messages: messages, entities: []string{""}, rules: []string{""}, clients: []*model.ClientDefinition{{}}}
}

// Decode passes the next records to observe. Verdicts are the ledger's, on the same records.
func (d *Decoder) Decode(log *Log, verdicts []Verdict, observe func(model.Event)) {
	for i := range log.Records {
		r := &log.Records[i]
		var e model.Event // A literal would be built apart and then copied.
		e.At, e.Kind, e.Cause, e.EntityID, e.ClientID = r.At, r.Kind, r.Cause, r.Entity, r.Client
		e.Copy, e.From, e.To, e.Delivery, e.Handler = r.Copy, r.From, r.To, int(r.Delivery), int(r.Handler)
		e.Until, e.Span, e.Resumed, e.Size, e.StoredBytes = r.Until, r.Span, r.Resumed, r.Size, int64(r.StoredBytes)
		e.Units, e.Operation, e.Case = int(r.Units), r.Operation, int(r.Case)
		if r.Detail != 0 {
			d.addDetail(r, &log.Details[r.Detail-1], &e)
		}
		e.Entity, e.Rule = d.entities[r.Entity], d.rules[r.Rule]
		if r.Target != 0 {
			e.Target = d.entities[r.Target]
		}
		if len(verdicts) > 0 && verdicts[0].Record == i {
			e.Repeat, e.OutOfOrder, verdicts = verdicts[0].Repeat, verdicts[0].OutOfOrder, verdicts[1:]
		}
		d.nameClient(r, &e)
		if r.Message != 0 {
			d.describeMessage(r, &e)
		}
		observe(e)
	}
}

func (d *Decoder) addDetail(r *Record, detail *Detail, e *model.Event) {
	if detail.Definition != nil {
		d.learn(detail.Definition)
	}
	e.Session, e.Target, e.Planned, e.Definition = detail.Session, detail.Target, detail.Planned, detail.Definition
	e.Reason, e.Description = detail.Reason, detail.Description
	e.Attempt, e.Length, e.Instances = detail.Attempt, detail.Length, detail.Instances
	if m := detail.Reported; m != nil {
		e.Offer, e.Message, e.Session, e.Age = m.Offer, m.ID, m.Session, r.At-m.OfferedAt
	}
}

// learn relies on ids counting up from 1. A change is announced under the old id, and never changes a name.
func (d *Decoder) learn(announced *model.Definition) {
	switch {
	case announced.Entity != nil && int(announced.Entity.ID) == len(d.entities):
		d.entities = append(d.entities, announced.Entity.Name)
	case announced.Rule != nil && int(announced.Rule.ID) == len(d.rules):
		d.rules = append(d.rules, announced.Rule.Name)
	case announced.Client != nil:
		d.clients = append(d.clients, announced.Client)
	}
}

func (d *Decoder) nameClient(r *Record, e *model.Event) {
	client := d.clients[r.Client]
	if client.Producer != nil || client.Consumer == nil && isSend(r) {
		e.Producer = client.Name
	} else {
		e.Consumer, e.Instance = client.Name, client.Instance
	}
}

func isSend(r *Record) bool {
	switch r.Kind {
	case model.EventOffer, model.EventAcknowledge, model.EventSendFail:
		return true
	}
	return r.Operation == model.OpSend || r.Operation == model.OpPutMessage
}

func (d *Decoder) describeMessage(r *Record, e *model.Event) {
	if r.Kind == model.EventOffer {
		d.offered++
		d.messages.Describe(r.Message, &d.fields)
		*d.offers.Ensure(uint32(r.Message)) = offer{d.offered, d.fields.System[filter.MessageID].Text()}
		e.Fields = &d.fields
	}
	if r.Parent != 0 {
		e.Parent = d.offers.At(uint32(r.Parent)).number
	}
	o := d.offers.Ensure(uint32(r.Message))
	e.Offer, e.Message, e.Age = o.number, o.id, r.At-d.messages.At(r.Message).OfferedAt
	e.Session, _ = d.messages.SessionID(r.Message)
}
