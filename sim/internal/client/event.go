package client

import (
	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// eventKind says what a scheduled event is for, and so what its index names.
type eventKind uint8

const (
	// The index names a call. They are void once a disconnect has cut it.

	callStarts   eventKind = iota
	callDeparts            // after its sleep on a busy mark
	callTimesOut           // while it waits on a busy mark
	callArrives
	callReturns

	messageDue        // a producer
	uploadDone        // a message
	cancelDue         // a cancellation
	scaleDue          // a scaler
	dependencyHasRoom // a dependency

	// The index names an instance.

	grantEnds
	connectionCloses
	connectionHangs

	// The rest are void once their instance has crashed. The index names:

	instanceStarts // an instance
	stopMayEnd     // an instance
	graceEnds      // an instance
	pollDue        // an instance of the queue trigger
	fetchDue       // a planned fetch

	receiverResumes   // a receiver
	bufferWaitEnds    // a receiver, one of whose handlers has waited on an empty buffer
	bufferPlaceFreed  // a receiver, in whose buffer an unsettled message had a place
	sessionRenewalDue // a receiver
	linkReopens       // a receiver with a prefetch buffer, after a disconnect

	handlerWakes  // a handler
	workEnds      // a handler
	renewalDue    // a handler
	checkpointDue // a handler

	eventKindCount
)

// An event has its kind, its index and its instance's crash epoch (or its call's cuts), from the low bits up. An index
// reaches well past the limit on live messages, which calls and cancellations can outnumber.
const (
	// EventBits is how many bits the clients' events use. Events with a higher bit set are not theirs.
	EventBits = 55

	kindBits  = 5
	kindMask  = 1<<kindBits - 1
	epochMask = 1<<(EventBits-32) - 1

	_ = kindMask - (eventKindCount - 1) // does not compile if the kinds outgrow their bits
)

func event(kind eventKind, index, crashEpoch uint32) engine.Event {
	return engine.Event(kind) | engine.Event(index)<<kindBits | engine.Event(crashEpoch&epochMask)<<32
}

func (in *instance) event(kind eventKind, index uint32) engine.Event {
	return event(kind, index, in.crashEpoch)
}

func (in *instance) crashedSince(ev engine.Event) bool {
	return uint32(ev>>32) != in.crashEpoch&epochMask
}

// Dispatch carries out an event that a client scheduled.
func (p *Pool) Dispatch(ev engine.Event) {
	// Nearly all events are of these kinds. The processor predicts a few tests better than a jump through a table.
	switch index, kind := uint32(ev)>>kindBits, eventKind(ev&kindMask); kind {
	case callArrives:
		if c := p.calls.At(index); !c.cutSince(ev) {
			c.arrive()
		}
	case callReturns:
		switch c := p.calls.At(index); {
		case c.cutSince(ev):
		case c.status == model.None && !c.obsolete(): // the usual case of onReply
			c.end()
		default:
			c.onReply()
		}
	case workEnds:
		// A worker's restart ends work early.
		if h := p.handlers[index]; !h.in.crashedSince(ev) && h.working && h.workEndsAt == p.now() {
			h.endWork()
		}
	case messageDue:
		p.producers[index].produce()
	default:
		p.dispatchOther(ev)
	}
}

func (p *Pool) dispatchOther(ev engine.Event) {
	index := uint32(ev) >> kindBits
	switch kind := eventKind(ev & kindMask); kind {
	case callStarts, callDeparts, callTimesOut:
		if c := p.calls.At(index); !c.cutSince(ev) {
			c.dispatch(kind)
		}
	case uploadDone:
		m := p.catalog.at(message.ID(index))
		m.template.producer.onUploaded(m)
	case cancelDue:
		p.cancels.At(index).start(index)
	case scaleDue:
		p.scalers[index].decide()
	case dependencyHasRoom:
		p.dependencies[index].admit()
	case grantEnds:
		p.instances[index].client.RefuseWaiting()
	case connectionCloses, connectionHangs:
		p.instances[index].endConnection(kind == connectionHangs)
	case fetchDue:
		f := *p.fetches.At(index)
		p.fetches.Free(index)
		if !f.handler.in.crashedSince(ev) {
			f.onDue()
		}
	case instanceStarts, stopMayEnd, graceEnds, pollDue:
		if in := p.instances[index]; !in.crashedSince(ev) {
			in.dispatch(kind)
		}
	case receiverResumes, bufferWaitEnds, bufferPlaceFreed, sessionRenewalDue, linkReopens:
		if r := p.receivers[index]; !r.in.crashedSince(ev) {
			r.dispatch(kind)
		}
	case handlerWakes, renewalDue, checkpointDue:
		if h := p.handlers[index]; !h.in.crashedSince(ev) {
			h.dispatch(kind)
		}
	}
}

func (c *call) dispatch(kind eventKind) {
	if c.purpose == settleMessage && !c.callerCrashed() {
		c.receiver.prefetch.reopen()
	}
	if c.isCalledOff() {
		c.callOff()
		return
	}
	switch kind {
	case callStarts:
		c.startUnlessHeldBack()
	case callDeparts:
		c.depart()
	case callTimesOut:
		c.forEachCredit((*call).timeOutOnBusyMark)
	}
}

func (in *instance) dispatch(kind eventKind) {
	switch kind {
	case instanceStarts:
		in.start()
	case stopMayEnd:
		in.endIfDone()
	case graceEnds:
		in.endGrace()
	case pollDue:
		in.driver.(*queueTrigger).wake()
	}
}

func (r *receiver) dispatch(kind eventKind) {
	switch kind {
	case receiverResumes:
		r.resume()
	case bufferWaitEnds:
		r.prefetch.endWaits()
	case bufferPlaceFreed:
		r.prefetch.freePlaces(1)
	case sessionRenewalDue:
		r.renewSession()
	case linkReopens:
		r.prefetch.reopen()
	}
}

func (h *handler) dispatch(kind eventKind) {
	switch kind {
	case handlerWakes:
		h.next()
	case renewalDue:
		h.in.driver.renew(h)
	case checkpointDue:
		h.planCheckpoint()
		h.in.driver.saveProgress(h, h.progress())
	}
}
