package ledger

import (
	"slices"
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// A message is waiting in an entity if it is due, a consumer would get it there, and no run of it has succeeded. It
// counts in the entity's times with its age. This file follows which messages those are.

// awaitStatesOf notes the sessions and the states in which a consumer would get a copy.
func (e *entity) awaitStatesOf(c *model.Consumer) {
	e.anySession = e.anySession || c.SessionIDs == nil
	for _, id := range c.SessionIDs {
		if e.sessionIDs == nil {
			e.sessionIDs = map[string]bool{}
		}
		e.sessionIDs[id] = true
	}
	for _, state := range []model.State{model.Available, model.Locked, model.Hidden, model.Taken} {
		e.awaited[state] = true
	}
	if slices.ContainsFunc(c.Handle, func(k model.Case) bool {
		return k.FetchDeferred || k.Then == model.ThenDefer && k.FetchAfter != model.Never
	}) {
		e.awaited[model.Deferred] = true
	}
}

// followForwarding sets each entity's waitsIn.
func (l *Ledger) followForwarding() {
	l.routesStale = false
	byName, sources := map[string]*entity{}, map[*entity][]*entity{}
	var reached []*entity
	ids := map[*entity]model.EntityID{}
	for i, e := range l.entities {
		e.waitsIn, ids[e] = 0, model.EntityID(i+1)
		if e.consumers != nil {
			e.waitsIn, reached = ids[e], append(reached, e)
		}
		if e.Service == model.ServiceBus {
			byName[e.Name] = e
		}
		if topic := byName[e.Parent]; e.Kind == model.SubscriptionEntity && topic != nil {
			sources[e] = append(sources[e], topic)
		}
	}
	for _, e := range l.entities {
		if to := byName[e.forwardTo]; to != nil {
			sources[to] = append(sources[to], e)
		}
	}
	for i := 0; i < len(reached); i++ { // back from the consumers, a hop at a time
		for _, e := range sources[reached[i]] {
			if e.waitsIn != 0 {
				continue
			}
			e.waitsIn, reached = reached[i].waitsIn, append(reached, e)
			if e.Kind == model.TopicEntity { // Its rules have yet to choose among the subscriptions.
				e.waitsIn = ids[e]
			}
		}
	}
}

// awaitSend has an offered message wait from now on: a sender that is throttled or falls behind makes it late too.
func (l *Ledger) awaitSend(r *history.Record, m *offer) {
	delayed := l.handlersDelay
	if c := l.clientOf(r); c != nil && c.Consumer == nil {
		delayed = c.delays
	}
	if !l.anyConsumer || delayed || uint(r.Entity-1) >= uint(len(l.entities)) {
		return
	}
	if l.routesStale {
		l.followForwarding()
	}
	if in := l.entities[r.Entity-1].waitsIn; in != 0 {
		m.progress.first, m.progress.value.unsent = in, true
	}
}

// leaveSender undoes awaitSend. Until then the message has progress in no other entity.
func (m *offer) leaveSender() {
	if m.progress.value.unsent {
		m.progress = byEntity[progress]{}
	}
}

// countAwaited follows a copy that is new, or that moves into or out of the states in which a consumer would get it.
func (l *Ledger) countAwaited(r *history.Record, e *entity) {
	m := l.offerOf(r)
	if m == nil {
		return
	}
	m.leaveSender()
	switch {
	case e.awaited[r.To]:
		m.progress.in(r.Entity, &l.moreProgress).awaited++
	case e.awaited[r.From]:
		m.progress.in(r.Entity, &l.moreProgress).awaited--
	}
}

// waitingAt adds up the messages that are waiting at the end, by entity. It reads every message, which costs a run less
// than keeping them in order of age would.
func (l *Ledger) waitingAt(end time.Duration) []waiting {
	waits := make([]waiting, len(l.entities))
	for i := range waits {
		waits[i] = waitingAfter(&l.entities[i].latency)
	}
	for id := message.ID(1); id <= l.highest; id++ {
		m := l.messages.At(uint32(id))
		for in, p := range m.progress.all(&l.moreProgress) {
			if l.isWaiting(placed{id, in}, m, p, end) {
				waits[in-1].add(end-m.at, p.begun)
			}
		}
	}
	return waits
}

// eachWaitingInVariant visits once each message that is waiting where the variant's figures count it.
func (l *Ledger) eachWaitingInVariant(end time.Duration, visit func(id message.ID, m *offer, begun bool)) {
	for id := message.ID(1); id <= l.highest; id++ {
		m := l.messages.At(uint32(id))
		for in, p := range m.progress.all(&l.moreProgress) {
			if e := l.entities[in-1]; (e.inVariant || e.Kind == model.TopicEntity) && l.isWaiting(placed{id, in}, m, p, end) {
				visit(id, m, p.begun)
				break
			}
		}
	}
}

func (l *Ledger) isWaiting(at placed, m *offer, p progress, end time.Duration) bool {
	if p.succeeded {
		return false
	}
	backsOff := p.begun && l.backOffs[at].offer == m.number && l.backOffs[at].until >= end
	return (p.unsent || p.awaited > 0 || backsOff) && l.wouldGet(l.entities[at.entity-1], m)
}

// placed is a message in one entity.
type placed struct {
	message message.ID
	entity  model.EntityID
}

// backOff is a copy that a consumer has scheduled. Its message has been due, so it waits, unlike others that are scheduled.
type backOff struct {
	offer int64 // tells its message from a later one with that id
	until time.Duration
}

func (l *Ledger) backOff(r *history.Record) {
	if e, m := l.entityOf(r), l.offerOf(r); e != nil && m != nil && e.Service == model.ServiceBus {
		l.backOffs[placed{r.Message, r.Entity}] = backOff{m.number, r.Until}
	}
}

// wouldGet is false where consumers have only ever been refused, and for a session that none of them asks for.
func (l *Ledger) wouldGet(e *entity, m *offer) bool {
	if e.refused && e.moved(model.EventDeliver) == 0 {
		return false
	}
	return e.Kind == model.TopicEntity || e.anySession || e.sessionIDs != nil && e.sessionIDs[l.sessionName(m.session)]
}
