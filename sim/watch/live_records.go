package watch

import (
	"container/list"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// A message's record is kept in one of these groups, so that a flood of one kind does not push out the others.
const (
	storedGroup = iota
	deadGroup
	goneGroup
	groupCount
)

// maxRecords is how many each group keeps: those that changed last.
var maxRecords = [groupCount]int{storedGroup: 3000, deadGroup: 1000, goneGroup: 1000}

// A record keeps its first steps and its latest.
const (
	firstSteps     = 4
	maxRecordSteps = 30
)

// messageRecord follows one copy of a message, into its dead-letter queue and through forwarding too.
type messageRecord struct {
	serial uint64 // its place in the order of all records
	id     string
	key    recordKey
	copy   uint32
	entity *topology.Entity
	// entityName is the entity's, for a reader that does not have the lock.
	entityName string
	state      model.State
	fate       string // what became of it, once it is gone
	delivery   int
	until      time.Duration
	session    string
	content    *content // nil if it was never seen

	// A real client has completed it; the program has reported its work done.
	awaitsReport, isReported bool

	steps        []recordStep
	stepsLeftOut int

	group   int
	element *list.Element
}

type recordStep struct {
	model.Event
	repeats int // of a renewal
}

type recordKey struct {
	offer  uint64
	entity model.EntityID
}

// recordStore has the records of the latest messages.
type recordStore struct {
	byKey  map[recordKey][]*messageRecord // Several rules can give a subscription several copies.
	groups [groupCount]list.List          // of *messageRecord, in the order of their latest change
	serial uint64
	// arriving is the message that the next enqueue stores, if the event before was about it too.
	arriving *messageRecord
	// inTopic is the message that a topic is copying.
	inTopic *messageRecord
}

func newRecordStore() recordStore { return recordStore{byKey: map[recordKey][]*messageRecord{}} }

func isRecordStep(e *model.Event) bool {
	switch e.Kind {
	case model.EventOffer, model.EventSendFail, model.EventDuplicate, model.EventUnmatched, model.EventPark, model.EventUnpark,
		model.EventLockLost, model.EventWorkDone, model.EventReplyLost, model.EventRenewalOver, model.EventRenewFail:
		return e.Offer != 0
	case model.EventRunEnd:
		return e.Cause != model.None || e.Repeat
	}
	return e.From != model.Gone || e.To != model.Gone
}

// observe returns the record that the event has changed, or nil.
func (s *recordStore) observe(e *model.Event, entity *topology.Entity, read model.CopyReader) *messageRecord {
	if !isRecordStep(e) {
		return nil
	}
	m := s.recordFor(e, entity)
	if m == nil {
		return nil
	}
	m.apply(e, entity)
	if mayChangeContent(e) || m.content == nil && e.To != model.Gone {
		if stored := read(e); stored != nil {
			m.content = contentOf(stored, entity.Service)
		}
	}
	if e.Kind == model.EventDeadLetter || e.Kind == model.EventForward {
		s.arriving = m
	}
	s.file(m)
	return m
}

func mayChangeContent(e *model.Event) bool {
	return e.Kind == model.EventEnqueue || e.Kind == model.EventActivate || e.Kind == model.EventDefer ||
		e.Cause == model.Abandoned || e.Cause == model.Updated || e.Kind == model.EventRenew && e.To == model.Hidden
}

func (s *recordStore) find(key recordKey, copy uint32) *messageRecord {
	records := s.byKey[key]
	if i := slices.IndexFunc(records, func(m *messageRecord) bool { return m.copy == copy }); i >= 0 {
		return records[i]
	}
	if len(records) > 0 {
		return records[len(records)-1]
	}
	return nil
}

// recordFor finds the event's record or makes one. It returns nil if one is not worth making.
func (s *recordStore) recordFor(e *model.Event, entity *topology.Entity) *messageRecord {
	key, arriving := recordKey{e.Offer, e.EntityID}, s.arriving
	s.arriving = nil
	if arriving != nil && arriving.key.offer != e.Offer {
		arriving = nil
	}
	known := s.find(key, e.Copy)
	switch {
	case e.Kind != model.EventEnqueue && known != nil:
		return known
	case e.Kind != model.EventEnqueue && e.To == model.Gone && e.Kind != model.EventOffer && e.Kind != model.EventDeadLetter:
		return nil
	case e.Kind != model.EventEnqueue:
	case arriving != nil && entity.Kind != model.SubscriptionEntity:
		s.unlink(arriving)
		return s.link(arriving, key)
	case entity.Kind == model.SubscriptionEntity:
		return s.copyFromTopic(e, entity, arriving)
	case known != nil && known.state == model.Gone:
		return known
	}
	s.serial++
	m := &messageRecord{serial: s.serial, id: e.Message, session: e.Session}
	if e.Fields != nil {
		m.content = contentOf(&model.StoredCopy{Fields: *e.Fields, BodySize: e.Size}, entity.Service)
	}
	return s.link(m, key)
}

// copyFromTopic begins a subscription's record with the steps of the topic's, which is then no longer listed.
func (s *recordStore) copyFromTopic(e *model.Event, subscription *topology.Entity, forwarded *messageRecord) *messageRecord {
	original := forwarded
	if original == nil {
		original = s.find(recordKey{e.Offer, subscription.Owner.ID}, 0)
	}
	if original != nil {
		s.unlink(original)
		s.inTopic = original
	}
	s.serial++
	m := &messageRecord{serial: s.serial, id: e.Message, session: e.Session}
	if original = s.inTopic; original != nil && original.key.offer == e.Offer {
		m.steps, m.content = slices.Clone(original.steps), original.content
	}
	return s.link(m, recordKey{e.Offer, e.EntityID})
}

func (s *recordStore) link(m *messageRecord, key recordKey) *messageRecord {
	m.key, s.byKey[key] = key, append(s.byKey[key], m)
	return m
}

func (s *recordStore) unlink(m *messageRecord) {
	if others := slices.DeleteFunc(s.byKey[m.key], func(other *messageRecord) bool { return other == m }); len(others) > 0 {
		s.byKey[m.key] = others
	} else {
		delete(s.byKey, m.key)
	}
	if m.element != nil {
		s.groups[m.group].Remove(m.element)
		m.element = nil
	}
}

// file puts a record last in the group of its state.
func (s *recordStore) file(m *messageRecord) {
	group := storedGroup
	if m.fate != "" {
		group = goneGroup
	} else if m.entity.IsSideQueue() {
		group = deadGroup
	}
	records := &s.groups[group]
	if m.element != nil && m.group == group {
		records.MoveToBack(m.element)
		return
	}
	if m.element != nil {
		s.groups[m.group].Remove(m.element)
	}
	m.group, m.element = group, records.PushBack(m)
	if records.Len() > maxRecords[group] {
		s.unlink(records.Front().Value.(*messageRecord))
	}
}

// all lists the records, in no order.
func (s *recordStore) all() (records []*messageRecord) {
	for i := range s.groups {
		for element := s.groups[i].Front(); element != nil; element = element.Next() {
			records = append(records, element.Value.(*messageRecord))
		}
	}
	return records
}

// deletedFate is Storage's word for completed.
const deletedFate = "deleted"

var fates = map[model.EventKind]string{
	model.EventComplete: "completed", model.EventExpire: "expired", model.EventLose: "lost", model.EventCancel: "cancelled",
	model.EventForward: "forwarded", model.EventDeadLetter: "dead-lettered", model.EventDuplicate: "duplicate",
	model.EventUnmatched: "unmatched", model.EventSendFail: "rejected",
}

func (m *messageRecord) apply(e *model.Event, entity *topology.Entity) {
	m.id, m.entity, m.entityName = e.Message, entity, e.Entity // A Storage message gets its id when it is stored.
	switch {
	case e.From != model.Gone || e.To != model.Gone:
		m.state, m.copy, m.until, m.fate = e.To, e.Copy, e.Until, fates[e.Kind]
		if e.Kind == model.EventComplete && entity.Service == model.Storage {
			m.fate = deletedFate
		}
	case e.Kind == model.EventPark:
		m.state, m.until = model.Scheduled, e.Until
	case e.Kind == model.EventUnpark && e.Cause != model.None:
		m.state, m.fate = model.Gone, fates[model.EventCancel]
		if topology.IsLoss(e) {
			m.fate = fates[model.EventLose]
		}
	case e.Kind == model.EventUnpark:
		m.state = model.Gone
	case m.state == model.Gone && m.fate == "":
		m.fate = fates[e.Kind]
	}
	switch e.Kind {
	case model.EventDeliver:
		m.delivery = e.Delivery
	case model.EventComplete:
		m.awaitsReport = e.Consumer == model.RealClients
	case model.EventWorkDone:
		m.isReported = true
	}
	m.addStep(e)
}

func (m *messageRecord) addStep(e *model.Event) {
	step := recordStep{Event: *e}
	step.Fields, step.Reason, step.Description = nil, "", ""
	if last := len(m.steps) - 1; last >= 0 && e.Kind == model.EventRenew && m.steps[last].Kind == e.Kind {
		step.repeats = m.steps[last].repeats + 1
		m.steps[last] = step
		return
	}
	if len(m.steps) == maxRecordSteps {
		m.steps, m.stepsLeftOut = slices.Delete(m.steps, firstSteps, firstSteps+1), m.stepsLeftOut+1
	}
	if m.steps == nil {
		m.steps = make([]recordStep, 0, firstSteps)
	}
	m.steps = append(m.steps, step)
}

// deadLetterReason takes nil.
func (m *messageRecord) deadLetterReason() string {
	if m == nil || m.content == nil {
		return ""
	}
	return m.content.deadLetterReason()
}
