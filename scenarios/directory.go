package scenarios

import (
	"cmp"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/suggest"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// entity is one that the file declares or implies.
type entity struct {
	model.Entity
	at   yf.Position
	spec *entitySpec // nil for an implied side queue or a direct consumer
	top  *entity     // the queue or topic that holds it, or itself
	// serviceUnknown means that its service may have been mistyped, so its clients are not checked against either.
	serviceUnknown bool

	producers     []*producerSpec // those that send to it
	replyServices []model.Service // of the entities that those producers name in replyTo
	replyChecked  bool
}

func (e *entity) hasSessions() bool { return e.spec != nil && e.spec.RequiresSession }

func (e *entity) holdsMessages() bool { return e.Kind != model.TopicEntity }

func (e *entity) describe() string {
	return [...]string{
		"a queue", "a subscription", "a consumer", "a topic", "a dead-letter queue", "a transfer dead-letter queue", "a poison queue",
	}[e.Kind]
}

// directory finds entities by name, in any letter case (SB-NAME-2).
type directory struct {
	*yf.Decoder
	byName map[string]*entity
	all    []*entity
	// incomplete means that a key at the top of the file is mistyped, so a whole section of names may be missing.
	incomplete bool
}

// newDirectory declares what [model.Scenario.Entities] will list.
func newDirectory(decoder *yf.Decoder, spec *scenarioSpec) directory {
	d := directory{Decoder: decoder, byName: map[string]*entity{}, incomplete: spec.Malformed}
	for i := range spec.queues {
		q := &spec.queues[i]
		queue := d.declare(&entity{Entity: model.Entity{Name: q.Name, Service: q.Value.service}, at: q.At, spec: &q.Value})
		queue.serviceUnknown = !isKnown(&q.Value.Given, "service")
		if queue.Service == model.ServiceBus {
			d.declareSideQueue(queue, model.DeadLetterEntity, model.DeadLetterSuffix)
		}
	}
	for i := range spec.topics {
		t := &spec.topics[i]
		topic := d.declare(&entity{Entity: model.Entity{Name: t.Name, Kind: model.TopicEntity}, at: t.At, spec: &t.Value})
		for j := range t.Value.subscriptions {
			s := &t.Value.subscriptions[j]
			named := model.Entity{Name: t.Name + "/" + s.Name, Kind: model.SubscriptionEntity, Parent: t.Name}
			sub := d.declare(&entity{Entity: named, at: s.At, spec: &s.Value, top: topic})
			d.declareSideQueue(sub, model.DeadLetterEntity, model.DeadLetterSuffix)
		}
	}
	for i := range spec.consumers {
		d.declareImplied(&spec.consumers[i])
	}
	return d
}

func (d *directory) find(name string) *entity {
	name = strings.ToLower(strings.TrimSpace(name))
	if e := d.byName[name]; e != nil {
		return e
	}
	return d.byName[withoutSubscriptionsSegment(name)]
}

// withoutSubscriptionsSegment turns Azure's own path of a subscription (SB-DLQ-2) into TOPIC/NAME.
func withoutSubscriptionsSegment(path string) string {
	segments := strings.Split(path, "/")
	for i := 1; i < len(segments)-1; i++ {
		if strings.EqualFold(segments[i], "subscriptions") {
			return strings.Join(slices.Delete(segments, i, i+1), "/")
		}
	}
	return path
}

func (d *directory) declare(e *entity) *entity {
	e.top = cmp.Or(e.top, e)
	key := strings.ToLower(strings.TrimSpace(e.Name))
	if earlier := d.byName[key]; earlier != nil {
		d.Errorf(e.at, "%s is already the name of %s, on line %d; rename one", yf.Quote(e.Name), earlier.describe(), earlier.at.Line)
		return e
	}
	d.byName[key], d.all = e, append(d.all, e)
	return e
}

func (d *directory) declareSideQueue(owner *entity, kind model.EntityKind, suffix string) {
	named := model.Entity{Name: owner.Name + suffix, Kind: kind, Service: owner.Service, Parent: owner.Name}
	d.declare(&entity{Entity: named, at: owner.at, top: owner.top})
}

// declareImplied adds the entity that exists because of a consumer, if any.
func (d *directory) declareImplied(entry *yf.Entry[consumerSpec]) {
	spec := &entry.Value
	if !spec.Has("from") {
		named := model.Entity{Name: entry.Name, Kind: model.DirectEntity, Service: model.NoService}
		d.declare(&entity{Entity: named, at: entry.At, serviceUnknown: spec.Malformed})
		return
	}
	source := d.find(spec.From)
	if source != nil && source.Kind == model.DeadLetterEntity {
		source = d.find(source.Parent) // A dead-letter queue sends by way of its owner.
	}
	switch {
	case source == nil || source.spec == nil || source.Kind == model.TopicEntity:
	case source.Service == model.ServiceBus:
		if spec.EnableCrossEntityTransactions && d.find(source.Name+model.TransferDeadLetterSuffix) == nil {
			d.declareSideQueue(source, model.TransferDeadLetterEntity, model.TransferDeadLetterSuffix)
		}
	case model.PoisonQueueOf(source.Name) != "" && (spec.Has("maxDequeueCount") || spec.Has("retry") || spec.Host == model.Functions):
		switch declared := d.find(source.Name + model.PoisonSuffix); {
		case declared == nil:
			d.declareSideQueue(source, model.PoisonEntity, model.PoisonSuffix)
		case declared.Service == model.Storage:
			declared.Kind, declared.Parent = model.PoisonEntity, source.Name
		default:
			d.Errorf(declared.at, "%s is the name of the poison queue of %s (FN-Q-9); "+
				"rename it, or make it a queue with service: storage",
				declared.Name, source.Name)
		}
	}
}

// forwardsTo names the entity that e passes everything on to, if any.
func (d *directory) forwardsTo(e *entity) string {
	if e.spec != nil {
		return e.spec.ForwardTo
	}
	if owner := d.find(e.Parent); e.Kind == model.DeadLetterEntity && owner.spec != nil {
		return owner.spec.ForwardDeadLetteredMessagesTo
	}
	return ""
}

// lookUp finds an entity, or reports that there is none. The fix suggests one of those that fit.
func (d *directory) lookUp(at yf.Position, name, what string, fits func(*entity) bool) *entity {
	if e := d.find(name); e != nil || d.Full() || d.incomplete {
		return e
	}
	var names []string
	for _, e := range d.all {
		if fits(e) {
			names = append(names, e.Name)
		}
	}
	d.Errorf(at, "there is no %s %s; %s", what, yf.Quote(name), cmp.Or(d.sideQueueFix(name), suggest.Fix(name, names)))
	return nil
}

// sideQueueFix says why an entity lacks the side queue that a name asks for, or returns "".
func (d *directory) sideQueueFix(name string) string {
	owner := func(suffix string) *entity {
		if rest, ok := strings.CutSuffix(strings.ToLower(name), suffix); ok {
			return d.find(rest)
		}
		return nil
	}
	switch poison, transfer, dead := owner(model.PoisonSuffix), owner(model.TransferDeadLetterSuffix), owner(model.DeadLetterSuffix); {
	case poison != nil && poison.Service == model.Storage:
		return "a poison queue exists once a consumer of " + poison.Name + " has maxDequeueCount, retry or host: functions (SQ-DQ-3)"
	case poison != nil && poison.Service == model.ServiceBus:
		return "Service Bus has a dead-letter queue instead: " + poison.Name + model.DeadLetterSuffix
	case transfer != nil:
		return "it exists once a consumer of " + transfer.Name + " has enableCrossEntityTransactions (SB-DLQ-12)"
	case dead != nil && dead.Service == model.Storage:
		return "Storage has no dead-letter queue (SQ-DQ-2); give the consumer maxDequeueCount, and use " +
			dead.Name + model.PoisonSuffix
	case dead != nil && dead.Kind == model.TopicEntity:
		return "a topic has no dead-letter queue, but each subscription has (SB-DLQ-1)"
	}
	return ""
}

// destination finds something to send to: a queue, a topic or a consumer that takes direct calls.
func (r *resolver) destination(at yf.Position, name string) *entity {
	if r.entities.find(name) == nil && r.consumers.find(name) != nil {
		r.Errorf(at, "the consumer %s reads from a queue, so it takes no direct calls; send to its queue, or remove its from",
			yf.Quote(name))
		return nil
	}
	fits := func(e *entity) bool { return e.Kind.TakesSends() || e.Kind == model.DirectEntity }
	e := r.entities.lookUp(at, name, "queue or topic", fits)
	if e != nil && !fits(e) {
		r.Errorf(at, "%s is %s, which cannot be sent to (SB-SEND-1); send to %s", e.Name, e.describe(), e.top.Name)
		return nil
	}
	return e
}

// clients finds producers or consumers by name, in any letter case.
type clients[S any] struct {
	byName map[string]*yf.Entry[S]
	names  []string
}

func indexClients[S any](entries []yf.Entry[S]) clients[S] {
	c := clients[S]{byName: make(map[string]*yf.Entry[S], len(entries))}
	for i := range entries {
		c.byName[strings.ToLower(entries[i].Name)], c.names = &entries[i], append(c.names, entries[i].Name)
	}
	return c
}

func (c clients[S]) find(name string) *yf.Entry[S] { return c.byName[strings.ToLower(name)] }

// unknown reports a name that is none of the names.
func (r *resolver) unknown(at yf.Position, what, name string, names []string) {
	if !r.Full() && !r.spec.Malformed {
		r.Errorf(at, "there is no %s %s; %s", what, yf.Quote(name), suggest.Fix(name, names))
	}
}
