package story

import (
	"maps"
	"math/bits"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// maxRemembered bounds each table of an [exampleFinder], whatever the size of the run.
const maxRemembered = 8192

// examples are the messages of a run that are worth telling.
type examples struct {
	first     messageRef
	byOutcome map[outcome]messageRef
	slowest   messageRef
	latency   time.Duration // of the slowest; negative if no message was done
	onlyOne   bool          // no second message was offered, so none is the slowest
	// slowestAtOnce is the slowest of those that were done in their first delivery.
	slowestAtOnce messageRef
	latencyAtOnce time.Duration
	// samples has the 1st, 2nd, 4th, 8th ... case of each outcome, among which its causes may differ.
	samples map[outcome][]messageRef
}

// exampleFinder watches a run for its examples.
type exampleFinder struct {
	examples
	known      *topology.Topology // only the run, its clients and their reports
	slowestIn  model.EntityID
	canTell    func(messageRef) bool // false for a message whose first events are gone
	unfinished map[uint64]messageRef // deferred, released or held at a crash, and not gone since
	retried    map[uint64]bool       // sends that are being repeated for lack of an answer
	down       map[topology.Worker]bool
	counts     map[outcome]uint
	// origins leads from a message that a handler sent to the producer's message that began the chain, where a story
	// is best started. It is nil if no handler sends.
	origins, olderOrigins map[uint64]messageRef
}

func newExampleFinder() *exampleFinder {
	return &exampleFinder{
		examples: examples{byOutcome: map[outcome]messageRef{}, latency: -1, samples: map[outcome][]messageRef{}},
		known:    topology.New(), canTell: func(messageRef) bool { return true }, unfinished: map[uint64]messageRef{},
		retried: map[uint64]bool{}, down: map[topology.Worker]bool{}, counts: map[outcome]uint{},
	}
}

func (f *exampleFinder) observe(event model.Event) {
	e := &event
	switch e.Kind {
	case model.EventStart:
		f.known.Observe(e)
	case model.EventWorkDone:
		if !f.known.HasReports(e.EntityID) && f.slowestIn == e.EntityID { // Its completions no longer stand for work.
			f.slowest, f.latency = messageRef{}, -1
		}
		f.known.Observe(e)
	case model.EventCrash, model.EventRestart:
		f.down[topology.WorkerOf(e)] = e.Kind == model.EventCrash
	case model.EventClient:
		f.known.Observe(e)
		cases := f.known.Consumer(e.Definition.Client.Name).Handle
		if f.origins == nil && slices.ContainsFunc(cases, func(c model.Case) bool { return len(c.Send) > 0 }) {
			f.origins = map[uint64]messageRef{}
		}
	}
	if e.Offer == 0 {
		return
	}
	external := f.known.IsExternal(e.Consumer)
	if isFirstSuccess(f.known, e) && e.Age > f.latency {
		f.slowest, f.latency, f.slowestIn = f.originOf(e), e.Age, e.EntityID
	}
	if isFirstSuccess(f.known, e) && e.Delivery <= 1 && e.Age > f.latencyAtOnce {
		f.slowestAtOnce, f.latencyAtOnce = f.originOf(e), e.Age
	}
	switch {
	case e.Kind == model.EventRetry && isSend(e.Operation) && isUnanswered(e) && len(f.retried) < maxRemembered:
		f.retried[e.Offer] = true
	case e.Kind == model.EventAcknowledge || e.Kind == model.EventSendFail:
		delete(f.retried, e.Offer)
	case e.Kind == model.EventOffer:
		f.observeOffer(e)
	case e.Kind == model.EventRun && f.origins != nil:
		f.remember(e.Offer, f.originOf(e))
	case e.Kind == model.EventRunEnd && e.Cause == model.WorkerRestarted: // It has another story than the one that timed out.
		f.add(outcome{Redelivered, e.Cause}, e)
	case e.Kind == model.EventLockLost && external: // For a simulated client, a late settlement shows as a second run.
		f.add(outcome{Redelivered, model.MessageLockLost}, e)
	case e.Kind == model.EventDefer, e.Kind == model.EventRelease, e.Kind == model.EventLetGo && f.leavesHeld(e):
		if len(f.unfinished) < maxRemembered {
			f.unfinished[e.Offer] = f.originOf(e)
		}
		if e.Cause == model.ConnectionLost || e.Cause == model.LocksDropped || e.Cause == model.Released ||
			e.Cause == model.SessionClosed && external {
			f.add(outcome{fate: Redelivered}, e) // Its next delivery has the same count.
		}
	case e.From != model.Gone && e.To == model.Gone:
		delete(f.unfinished, e.Offer)
	}
	if o, ok := outcomeOf(f.known, e, e.Kind == model.EventDuplicate && f.retried[e.Offer]); ok {
		f.add(o, e)
	}
}

// leavesHeld reports whether a crash makes a client let go of a delivery that the service still keeps for it.
func (f *exampleFinder) leavesHeld(letGo *model.Event) bool {
	return f.down[topology.WorkerOf(letGo)] && letGo.Delivery > 0 && !f.known.IsExternal(letGo.Consumer) &&
		f.known.Consumer(letGo.Consumer).Mode == model.PeekLock
}

func (f *exampleFinder) observeOffer(e *model.Event) {
	f.onlyOne = f.first.offer == 0
	if f.onlyOne {
		f.first = messageRef{e.Message, e.Offer}
	}
	if origin, ok := f.lookUp(e.Parent); ok {
		f.remember(e.Offer, origin)
	}
}

func (f *exampleFinder) add(o outcome, e *model.Event) {
	if _, seen := f.byOutcome[o]; !seen && f.canTell(f.originOf(e)) {
		f.byOutcome[o] = f.originOf(e)
	}
	f.counts[o]++
	if bits.OnesCount(f.counts[o]) == 1 {
		f.samples[o] = append(f.samples[o], f.originOf(e))
	}
}

// isExample reports whether a message is an example so far.
func (f *exampleFinder) isExample(ref messageRef) bool {
	return ref == f.first || ref == f.slowest || slices.Contains(slices.Collect(maps.Values(f.byOutcome)), ref)
}

func (f *exampleFinder) end() {
	for _, offer := range slices.Sorted(maps.Keys(f.unfinished)) {
		if f.canTell(f.unfinished[offer]) {
			f.byOutcome[outcome{fate: Stuck}] = f.unfinished[offer]
			f.samples[outcome{fate: Stuck}] = []messageRef{f.unfinished[offer]}
			break
		}
	}
	if !f.canTell(f.slowest) {
		f.slowest = messageRef{}
	}
}

// originOf is the message that began the chain of an event's message, or else that message itself.
func (f *exampleFinder) originOf(e *model.Event) messageRef {
	if origin, ok := f.lookUp(e.Offer); ok {
		return origin
	}
	return messageRef{e.Message, e.Offer}
}

func (f *exampleFinder) lookUp(offer uint64) (messageRef, bool) {
	origin, ok := f.origins[offer]
	if !ok {
		origin, ok = f.olderOrigins[offer]
	}
	return origin, ok
}

func (f *exampleFinder) remember(offer uint64, origin messageRef) {
	if len(f.origins) == maxRemembered {
		f.origins, f.olderOrigins = map[uint64]messageRef{}, f.origins
	}
	f.origins[offer] = origin
}
