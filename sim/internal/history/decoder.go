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
		detail := log.DetailOf(r)
		if detail.Definition != nil {
			d.learn(detail.Definition)
		}
		e := model.Event{
			At: r.At, Kind: r.Kind, Cause: r.Cause, Entity: d.entities[r.Entity], EntityID: r.Entity, ClientID: r.Client,
			Session: detail.Session, Copy: r.Copy, From: r.From, To: r.To, Delivery: int(r.Delivery), Handler: int(r.Handler),
			Until: r.Until, Span: r.Span, Resumed: r.Resumed, Size: r.Size, StoredBytes: int64(r.StoredBytes), Units: int(r.Units),
			Operation: r.Operation, Rule: d.rules[r.Rule], Case: int(r.Case), Target: detail.Target, Planned: detail.Planned,
			Definition: detail.Definition, Reason: detail.Reason, Description: detail.Description,
			Attempt: detail.Attempt, Length: detail.Length, Instances: detail.Instances,
		}
		if r.Target != 0 {
			e.Target = d.entities[r.Target]
		}
		if len(verdicts) > 0 && verdicts[0].Record == i {
			e.Repeat, e.OutOfOrder, verdicts = verdicts[0].Repeat, verdicts[0].OutOfOrder, verdicts[1:]
		}
		d.nameClient(r, &e)
		if r.Message != 0 {
			d.describeMessage(r, &e)
		} else if m := detail.Reported; m != nil {
			e.Offer, e.Message, e.Session, e.Age = m.Offer, m.ID, m.Session, r.At-m.OfferedAt
		}
		observe(e)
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
		*d.offers.Ensure(uint32(r.Message)) = offer{d.offered, d.messages.MessageID(r.Message)}
		d.messages.Describe(r.Message, &d.fields)
		e.Fields = &d.fields
	}
	if r.Parent != 0 {
		e.Parent = d.offers.At(uint32(r.Parent)).number
	}
	o := d.offers.Ensure(uint32(r.Message))
	e.Offer, e.Message, e.Age = o.number, o.id, r.At-d.messages.At(r.Message).OfferedAt
	e.Session, _ = d.messages.SessionID(r.Message)
}
