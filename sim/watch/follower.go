package watch

import (
	"slices"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// A follower's limits, so that the slow part ends.
const (
	maxSteps        = 18 // on each side
	maxStepsAfter   = 3  // once the message has made its point
	maxDeliveries   = 10 // Service Bus's default limit, which should be seen whole
	maxStepsOfAKind = 3  // of the other kinds that may be told more than once
)

// step is one sentence about the message that is followed.
type step struct {
	note
	kind       model.EventKind
	isRollback bool
	isRepeat   bool // it differs from an earlier one only by a number, and so is quick to read
}

// stepKind is what steps have in common that tell nothing new.
type stepKind struct {
	kind            model.EventKind
	cause           model.Cause
	entity, message string
	isKey           bool
}

// A follower collects the steps of one message in one run, and of the messages that its handlers send.
type follower struct {
	names   *topology.Topology
	subject subject
	keys    []keyEvent
	figure  model.FocusFigure
	borrows []bool // for each key: its first event is still to be told, whichever message has it
	steps   []step

	offers     map[uint64]bool // true for the subject's ids, false for others that they led to
	holders    map[topology.Worker]string
	told       map[stepKind]int
	stepsAfter int
	together   []string // the names that the last step lists
	copiedTo   string   // the entity that stored the subject last
	batch      int      // messages stored since the last call
	isInBatch  bool     // the subject is one of them
	newest     newestDone
	isDone     bool // the subject has been completed
}

func newFollower(names *topology.Topology, chosen subject, keys []keyEvent, figure model.FocusFigure) *follower {
	return &follower{
		names: names, subject: chosen, keys: keys, figure: figure, borrows: slices.Clone(chosen.misses),
		offers: map[uint64]bool{}, holders: map[topology.Worker]string{}, told: map[stepKind]int{}, newest: newestDone{},
	}
}

func (f *follower) isAbout(kinds ...model.FocusEvent) bool {
	return slices.ContainsFunc(f.keys, func(k keyEvent) bool { return slices.Contains(kinds, k.kind) })
}

func (f *follower) observe(event model.Event) {
	e := &event
	_, hasFollowedParent := f.offers[e.Parent]
	isOwn := e.Message == f.subject.id || e.Message == f.subject.overtaker
	if e.Kind == model.EventOffer && (isOwn || hasFollowedParent) {
		f.offers[e.Offer] = isOwn
	}
	key := slices.IndexFunc(f.keys, func(k keyEvent) bool { return k.matches(e) })
	switch _, isFollowed := f.offers[e.Offer]; {
	case key >= 0 && f.borrows[key]:
		f.borrows[key] = false
		f.add(e, true)
	case f.concerns(e, isFollowed) && f.hasRoom(e, key >= 0):
		f.add(e, key >= 0)
	}
	f.remember(e)
}

// concerns reports whether an event belongs to the subject's story.
func (f *follower) concerns(e *model.Event, isFollowed bool) bool {
	switch e.Kind {
	case model.EventCrash, model.EventDisconnect, model.EventStop:
		return f.holders[topology.WorkerOf(e)] != ""
	case model.EventOutage, model.EventSlow, model.EventDropLocks, model.EventFailover:
		return len(f.offers) > 0 && e.At <= f.subject.until
	case model.EventCall:
		return isFollowed || f.isInBatch
	}
	entity, focus := f.names.EntityOf(e), f.names.Entity(f.figure.Entity)
	isOtherSubscription := focus.Kind == model.SubscriptionEntity && entity.Parent == focus.Parent && entity != focus
	return isFollowed && !isOtherSubscription
}

func (f *follower) hasRoom(e *model.Event, isKey bool) bool {
	told := f.told[stepKind{e.Kind, e.Cause, e.Entity, e.Message, isKey}]
	isDelivery := e.Kind == model.EventDeliver || e.Kind == model.EventRun
	switch {
	case e.At > f.subject.until:
		return f.stepsAfter < maxStepsAfter && (told == 0 || told == 1 && isDelivery)
	case isKey && f.subject.until-e.At <= oneMoment && told < maxStepsOfAKind, isKey && e.At == f.subject.until:
		return len(f.steps) < 2*maxSteps
	case len(f.steps) >= maxSteps:
		return false
	case isDelivery:
		return told < maxDeliveries
	case e.Kind == model.EventOffer || e.Kind == model.EventEnqueue || e.Kind == model.EventComplete:
		return told < maxStepsOfAKind
	}
	return told == 0
}

func (f *follower) add(e *model.Event, isKey bool) {
	kind := stepKind{e.Kind, e.Cause, e.Entity, e.Message, isKey}
	told := f.told[kind]
	f.told[kind]++
	sentence, tone := f.sentence(e, isKey, told)
	if sentence == "" {
		return
	}
	name := f.listedName(e, told)
	canJoin := name != "" && len(f.together) > 0 && (e.Kind == model.EventForward || !slices.Contains(f.together, name))
	if last := len(f.steps) - 1; canJoin && f.steps[last].kind == e.Kind && f.steps[last].at == e.At {
		f.together = append(f.together, name)
		f.steps[last].text = text.Safe(listSentence(e, f.together))
		return
	}
	f.together = nil
	if name != "" {
		f.together = []string{name}
	}
	place := len(f.steps)
	for e.Kind == model.EventCrash && place > 0 && f.steps[place-1].at == e.At && f.steps[place-1].isRollback {
		place-- // The run reports the rollback before the crash that causes it.
	}
	f.steps = slices.Insert(f.steps, place, step{
		note: note{at: e.At, text: text.Safe(sentence), tone: tone, message: e.Message},
		kind: e.Kind, isRepeat: e.Kind == model.EventDeliver && told > 1, isRollback: e.Cause == model.RolledBack,
	})
	if e.At > f.subject.until {
		f.stepsAfter++
	}
}

// remember keeps what later sentences need.
func (f *follower) remember(e *model.Event) {
	_, isFollowed := f.offers[e.Offer]
	switch {
	case e.Kind == model.EventDeliver && isFollowed:
		f.holders[topology.WorkerOf(e)] = e.Message
	case e.Kind == model.EventLetGo && isFollowed, e.Kind == model.EventCrash:
		delete(f.holders, topology.WorkerOf(e))
	case e.Kind == model.EventEnqueue && e.Cause == model.None:
		f.batch, f.isInBatch = f.batch+1, f.isInBatch || isFollowed
		if isFollowed {
			f.copiedTo = e.Entity
		}
	case e.Kind == model.EventCall:
		f.batch, f.isInBatch = 0, false
	case e.Kind == model.EventComplete && e.Message == f.subject.id:
		f.isDone = true
	}
	f.newest.observe(e)
}
