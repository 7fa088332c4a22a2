package service

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/queuelab/sim/model"
)

// named finds a Service Bus entity of one kind.
func (d *directory) named(name string, kind model.EntityKind) (*entity, *model.Refusal) {
	if e := d.byName[nameIn(model.ServiceBus, name)]; e != nil && e.Kind == kind {
		return e, nil
	}
	noun := map[model.EntityKind]string{model.QueueEntity: "queue", model.TopicEntity: "topic", model.SubscriptionEntity: "subscription"}
	return nil, refuse(model.MessagingEntityNotFound, "there is no %s %q", noun[kind], name)
}

// add gives an entity its id, and announces it.
func (s *Service) add(d *model.EntityDefinition, parent *entity) *entity {
	d.ID = model.EntityID(len(s.entities) + 1)
	name := nameIn(d.Service, d.Name)
	e := &entity{EntityDefinition: d, parent: parent, service: d.Service, key: name.name, createdAt: s.now, updatedAt: s.now}
	s.entities, s.byName[name] = append(s.entities, e), e
	if !d.Kind.IsDeadLetterQueue() {
		s.created++
	}
	switch {
	case d.Service == model.Storage:
		e.queue = s.account.AddQueue(d.ID)
	case d.Service == model.NoService:
	case parent == nil:
		e.bus = s.bus.Add(d, nil)
		list, i := s.listed(e)
		*list = slices.Insert(*list, i, e)
	default:
		e.bus, parent.children = s.bus.Add(d, parent.bus), append(parent.children, e)
	}
	s.announce(model.EventEntity, d.ID, model.Definition{Entity: d})
	return e
}

// AddDirectEntity names a consumer that takes direct calls, with no broker in between. It stores nothing.
func (s *Service) AddDirectEntity(name string) model.EntityID {
	d := &model.EntityDefinition{Entity: model.Entity{Name: name, Kind: model.DirectEntity, Service: model.NoService}}
	return s.add(d, nil).ID
}

func (a Admin) addStorageQueue(q model.Queue, poisonOf *entity) *model.Refusal {
	s := a.s
	if refused := s.checkStorageQueue(q); refused != nil {
		return refused
	}
	d := queueDefinition(&q)
	if poisonOf != nil {
		d.Kind, d.Parent = model.PoisonEntity, poisonOf.Name
	}
	if s.Find(model.Storage, q.Name) != 0 {
		return nil
	}
	refused := a.checkCreated()
	if refused == nil {
		s.add(d, nil)
	}
	return refused
}

// addBusEntity makes a queue, topic or subscription. Invalid is what the check of its settings found.
func (a Admin) addBusEntity(d *model.EntityDefinition, topic *entity, invalid error) *model.Refusal {
	s := a.s
	switch invalid = cmp.Or(invalid, a.properties.check(d, &s.run.ServiceBus)); {
	case a.by != nil && !a.by.mayCreate(d):
		return &model.Refusal{Cause: model.MissingRight}
	case invalid != nil:
		return &model.Refusal{Cause: model.InvalidOperation, Reason: invalid}
	case s.Find(model.ServiceBus, d.Name) != 0:
		return refuse(model.MessagingEntityAlreadyExists, "there is an entity %q already", d.Name)
	case topic == nil && len(s.queues)+len(s.topics) >= s.run.ServiceBus.MaxEntities():
		return refuse(model.QuotaExceeded, "this namespace holds %d queues and topics at most (SB-TIER-8)", s.run.ServiceBus.MaxEntities())
	case a.by != nil && d.Partitioned && s.run.ServiceBus.Tier != model.Premium && s.partitioned() >= model.MaxPartitionedEntities:
		return refuse(model.QuotaExceeded, "this namespace holds %d partitioned entities at most (SB-TIER-9)", model.MaxPartitionedEntities)
	case topic != nil && len(topic.children) >= model.MaxSubscriptions:
		return refuse(model.QuotaExceeded, "a topic has %d subscriptions at most (SB-LIM-3)", model.MaxSubscriptions)
	}
	if refused := cmp.Or(a.checkForwarding(d), a.checkCreated()); refused != nil {
		return refused
	}
	e := s.add(d, topic)
	e.properties = a.properties
	s.watchIdle(e)
	if d.Kind != model.TopicEntity {
		s.addDeadLetterQueue(e, model.DeadLetterEntity, model.DeadLetterSuffix)
	}
	s.apply(e)
	// Those that forwarded to a deleted entity of this name forward to the new one.
	forwarders := slices.Collect(maps.Keys(s.forwarders[nameIn(model.ServiceBus, d.Name)]))
	slices.SortFunc(forwarders, func(a, b *entity) int { return cmp.Compare(a.ID, b.ID) })
	for _, from := range forwarders {
		s.apply(from)
	}
	return nil
}

func (s *Service) addDeadLetterQueue(owner *entity, kind model.EntityKind, suffix string) *entity {
	return s.add(&model.EntityDefinition{
		Entity:          model.Entity{Name: owner.Name + suffix, Kind: kind, Parent: owner.Name},
		ReceiveSettings: model.ReceiveSettings{LockDuration: owner.LockDuration},
	}, owner)
}

// TransferDeadLetterQueue returns the one that a queue or subscription has (SB-DLQ-12), or 0 for any other entity.
// Few entities ever use theirs, so it is announced when it is first asked for or needed.
func (s *Service) TransferDeadLetterQueue(of model.EntityID) model.EntityID {
	owner := s.live(model.ServiceBus, of)
	if owner == nil || owner.Kind == model.TopicEntity {
		return 0
	}
	if owner.Kind.IsDeadLetterQueue() { // A dead-letter queue shares the one of its owner.
		owner = owner.parent
	}
	if last := owner.children[len(owner.children)-1]; last.Kind == model.TransferDeadLetterEntity {
		return last.ID
	}
	return s.addDeadLetterQueue(owner, model.TransferDeadLetterEntity, model.TransferDeadLetterSuffix).ID
}

// Resolve is FindAny, but it also finds a transfer dead-letter queue that has not been used yet.
func (s *Service) Resolve(name string) model.EntityID {
	owner, isTransfer := strings.CutSuffix(strings.ToLower(name), strings.ToLower(model.TransferDeadLetterSuffix))
	if e := s.byName[nameIn(model.ServiceBus, owner)]; isTransfer && e != nil && !e.Kind.IsDeadLetterQueue() {
		return s.TransferDeadLetterQueue(e.ID)
	}
	return s.FindAny(name)
}

// checkForwarding requires each destination to be another queue or topic that exists (SB-CFG-10), and that the caller may
// manage (SB-FWD-1). It spells the name as it was declared.
func (a Admin) checkForwarding(d *model.EntityDefinition) *model.Refusal {
	for _, name := range []*string{&d.ForwardTo, &d.ForwardDeadLetteredMessagesTo} {
		denied := model.None
		if a.by != nil {
			denied = a.by.authorize(model.OpManageEntity, *name)
		}
		switch to := a.s.byName[nameIn(model.ServiceBus, *name)]; {
		case *name == "":
		case denied != model.None:
			return refuse(denied, "forwarding needs the right to manage %q too (SB-FWD-1)", *name)
		case strings.EqualFold(*name, d.Name):
			return refuse(model.InvalidOperation, "%q cannot forward to itself (SB-CFG-10)", d.Name)
		case to == nil:
			return refuse(model.MessagingEntityNotFound, "there is no entity %q to forward to (SB-CFG-10)", *name)
		case to.parent != nil:
			return refuse(model.InvalidOperation, "only a queue or a topic can be forwarded to, not %q (SB-CFG-10)", *name)
		default:
			*name = to.Name
		}
	}
	return nil
}

// apply gives the broker an entity's settings. A destination that has been deleted stays, and refuses (SB-FWD-4).
func (s *Service) apply(e *entity) {
	for i, name := range []string{e.ForwardTo, e.ForwardDeadLetteredMessagesTo} {
		key := nameIn(model.ServiceBus, name)
		if to := s.byName[key]; name == "" {
			e.forwardsTo[i] = nil
		} else if to != nil && to.parent == nil {
			e.forwardsTo[i] = to.bus
			if s.forwarders[key] == nil {
				s.forwarders[key] = map[*entity]bool{}
			}
			s.forwarders[key][e] = true
		}
	}
	e.bus.Update(e.EntityDefinition, e.forwardsTo[0], e.forwardsTo[1])
}

func (s *Service) forgetForwarding(e *entity) {
	delete(s.forwarders[nameIn(model.ServiceBus, e.ForwardTo)], e)
	delete(s.forwarders[nameIn(model.ServiceBus, e.ForwardDeadLetteredMessagesTo)], e)
}

// FixedSetting is the reason for refusing an update that changes a setting which is fixed at creation.
type FixedSetting uint8

// The settings of SB-LIM-7.
const (
	FixedPartitioning FixedSetting = iota
	FixedSessions
	FixedDuplicateDetection
)

func (FixedSetting) Error() string {
	return "partitioning, sessions and duplicate detection are fixed at creation (SB-LIM-7)"
}

func (a Admin) update(d *model.EntityDefinition, invalid error) *model.Refusal {
	s := a.s
	e, refused := s.named(d.Name, d.Kind)
	switch invalid = cmp.Or(invalid, a.properties.check(d, &s.run.ServiceBus)); {
	case refused != nil:
		return refused
	case invalid != nil || d.Service != model.ServiceBus:
		return &model.Refusal{Cause: model.InvalidOperation, Reason: invalid}
	case d.Partitioned != e.Partitioned:
		return &model.Refusal{Cause: model.InvalidOperation, Reason: FixedPartitioning}
	case d.RequiresSession != e.RequiresSession:
		return &model.Refusal{Cause: model.InvalidOperation, Reason: FixedSessions}
	case d.RequiresDuplicateDetection != e.RequiresDuplicateDetection:
		return &model.Refusal{Cause: model.InvalidOperation, Reason: FixedDuplicateDetection}
	}
	if refused := a.checkForwarding(d); refused != nil {
		return refused
	}
	s.forgetForwarding(e)
	d.ID, d.Entity = e.ID, e.Entity
	s.redefine(e, d)
	e.properties, e.updatedAt = cmp.Or(a.properties, e.properties), s.now
	s.watchIdle(e)
	for _, child := range e.children {
		if child.Kind.IsDeadLetterQueue() && child.LockDuration != d.LockDuration {
			changed := *child.EntityDefinition
			changed.LockDuration = d.LockDuration
			s.redefine(child, &changed)
		}
	}
	s.apply(e)
	return nil
}

func (s *Service) redefine(e *entity, d *model.EntityDefinition) {
	e.EntityDefinition = d
	s.announce(model.EventEntity, d.ID, model.Definition{Entity: d})
}

func (s *Service) delete(e *entity) { s.deleteFor(model.MessagingEntityNotFound, e) }

// deleteFor loses the copies of an entity and of its children for a cause.
func (s *Service) deleteFor(why model.Cause, e *entity) {
	if e.Kind == model.SubscriptionEntity {
		e.parent.usedAt = max(e.parent.usedAt, s.lastUse(e))
	}
	e.deleted = true
	delete(s.byName, nameIn(e.Service, e.Name))
	if e.queue != nil {
		e.queue.DeleteQueue()
	} else {
		s.forgetForwarding(e)
		e.bus.Delete(why)
	}
	for _, child := range slices.Clone(e.children) {
		s.deleteFor(why, child)
	}
	if e.parent != nil {
		e.parent.children = slices.DeleteFunc(e.parent.children, func(other *entity) bool { return other == e })
		e.parent.filters.add(e.rules, -1)
	} else if e.bus != nil {
		list, i := s.listed(e)
		*list = slices.Delete(*list, i, i+1)
	}
	s.ruleBytes -= definedRuleBytes(e.rules)
	e.rules, e.properties, e.children = nil, nil, nil
	if r := s.Log.Add(s.now, model.EventEntityDelete, e.ID, 0); why == model.AutoDeletedOnIdle {
		r.Cause = why
	}
}
