package advice

import (
	"reflect"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// checkPartitions warns of keys that a partitioned entity refuses, and of an order that it does not keep.
func (a *adviser) checkPartitions() {
	for _, p := range a.producers {
		if p.to.Partitioned && p.recording == nil && p.offered.Total() > 0 {
			a.checkPartitionKeys(p)
		}
	}
	ordered := a.expectedInOrder()
	for _, e := range a.entities {
		if e.top.Partitioned && e.Kind.CountsInVariant() && e.isRead() && !e.RequiresSession && (ordered[""] || ordered[e.Name]) {
			a.checkPartitionOrder(e)
		}
	}
}

// partitionKeyOf is how a message's key is made. It is Absent if there is none (SB-PART-2).
func partitionKeyOf(m *model.Template, in *entity) model.Value {
	switch session, key, id := m.System[filter.SessionID], m.System[filter.PartitionKey], m.System[filter.MessageID]; {
	case session.Kind != model.Absent:
		return session
	case key.Kind != model.Absent || !in.RequiresDuplicateDetection:
		return key
	case id.Kind != model.Absent:
		return id
	}
	return model.Value{Kind: model.Numbered}
}

func (a *adviser) checkPartitionKeys(p *producer) {
	session, key := p.Message.System[filter.SessionID], p.Message.System[filter.PartitionKey]
	differ := !reflect.DeepEqual(session, key) || isRandom(key) && countIDs(key) > 1 // Each random value is drawn by itself.
	switch {
	case session.Kind != model.Absent && key.Kind != model.Absent && differ:
		a.warn(SendRefused, at(p.Path(), "partitionKey"),
			p.to.Name+" is partitioned, so it refuses a message whose partitionKey is not its sessionId (SB-PART-3)",
			cure("remove partitionKey", set(p.Path(), "partitionKey", "null")))
	case p.BatchSize > 1 && !p.isPaced() && p.Count > 1 && countIDs(partitionKeyOf(&p.Message, p.to)) > 1:
		a.warn(SendRefused, at(p.Path(), "batchSize"),
			p.to.Name+" is partitioned, so it refuses these batches, whose messages have different partition keys (SB-PART-6)",
			cure("send messages one by one", set(p.Path(), "batchSize", "1")))
	}
}

// expectedInOrder has the entities, and "" for the variant, that miss an expectation as soon as a message is out of order.
func (a *adviser) expectedInOrder() map[string]bool {
	none, one := model.Figure{Known: true}, model.Figure{Known: true, Value: 1}
	ordered := map[string]bool{}
	for _, x := range a.scenario.Expect {
		if x.Metric == model.OutOfOrder && x.MetBy(none) && !x.MetBy(one) {
			ordered[x.Entity] = true
		}
	}
	return ordered
}

// checkPartitionOrder looks at messages with no sessionId, since their order is measured over the whole entity.
func (a *adviser) checkPartitionOrder(e *entity) {
	for _, f := range e.inflows {
		if f.sender == nil || f.session.Kind != model.Absent || f.messages() <= 1 {
			continue
		}
		key, copies := partitionKeyOf(f.sender.template, e.top), f.sender.producer == nil && f.sender.send().Copy
		if key.Kind == model.Absent && !copies || countIDs(key) > 1 {
			problem := "outOfOrder is expected to be 0, but these messages go to several partitions of " + e.top.Name +
				", and there is no order across partitions (SB-PART-5)"
			a.warn(PartitionOrder, f.sender.at("partitionKey", "to"), problem,
				cure("give them all one partitionKey", a.setOnSend(f.sender, "partitionKey", "key-1")...),
				cure("give one sessionId to each group that must stay in order"))
			return
		}
	}
}
