package story

import (
	"fmt"
	"slices"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// Words and cures for the order of a partitioned entity (SB-PART-5), and for a key that it refuses (SB-PART-3).

// mayBePassedInPartitions reports whether the messages that this one's order is measured against can be in other partitions.
// Those with one sessionId cannot.
func (s *sendLog) mayBePassedInPartitions(in *topology.Entity) bool {
	sharesKey := s.run.Producer(s.offer.Producer).Message.System[filter.PartitionKey].Kind == model.Literal &&
		len(s.run.Producers) == 1
	return sendTargetOf(in).Partitioned && s.offer.Session == "" && !sharesKey
}

func outOfOrderInPartitions(entity *topology.Entity) remark {
	const why = "Out of order. %s is partitioned, and a receive takes from whichever partition answers first. " +
		"Only messages with one partition key are delivered in order."
	r := remarkOf(partitioningPage, fmt.Sprintf(why, sendTargetOf(entity).Name), problemIn(spreadOverPartitions, entity))
	if !hasOneHandler(entity) {
		r.text += " Handlers that run at the same time also finish in any order."
	}
	return r
}

func hasOneHandler(entity *topology.Entity) bool {
	return len(entity.Readers) == 1 && entity.Readers[0].MostInstances()*entity.Readers[0].Handlers(entity.Service) == 1
}

func sharePartitionKey(in *cureInput) model.Cure {
	const advice = "Give one partition key to all messages that must stay in order"
	sendsThere := func(p *model.Producer) bool { return p.To == in.send.to.Name && p.Name != in.send.offer.Producer }
	switch {
	case !hasOneHandler(in.entity):
		return model.Cure{} // The handlers would still change the order.
	case slices.ContainsFunc(in.Producers, sendsThere):
		return cure(advice)
	}
	return cure(advice, in.setOnMessage("partitionKey", "key-1")...)
}

func (s *sendLog) partitionKeyDiffers() bool {
	return s.offer.Fields != nil && model.PartitionKeyDiffers(s.offer.Fields)
}

func removePartitionKey(in *cureInput) model.Cure {
	return cure("Let the sessionId be the key", in.setOnMessage("partitionKey", "null")...)
}

// settlementNote adds the rule for a handler's transaction (SB-PART-9).
func (s *sendLog) settlementNote() string {
	if s.offer.Consumer == "" || s.external {
		return ""
	}
	return " A message that the transaction settles there must be in the same partition."
}
