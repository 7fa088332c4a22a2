package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/model"
)

// hostRestart is how long a Functions host that has shut down stays down. It is an assumption (FN-Q-16).
const hostRestart = 10 * time.Second

// queueTrigger is the Functions host on a Storage queue. One loop fetches for all of its handlers (FN-Q-1).
type queueTrigger struct {
	storageDriver
	idle    idleHandlers
	fetched deliveryList // waits while the plain text of the same Get goes to the poison queue
	fetchLoop
}

type fetchLoop struct {
	busy       bool // with a Get, or asleep
	foundQueue bool // FN-Q-17
	written    bool // the host has sent to its own queue, since its latest Get began
	sleeps     uint8
	atMaxSleep bool
	sleepTimer engine.Timer
	poisoner   *handler // moves a Get's plain text to the poison queue
}

func (t *queueTrigger) start() {
	t.idle.pushAll(t.handlers)
	t.poll()
}

// drain has nothing to give back: the trigger starts what it gets at once (FN-Q-14).
func (t *queueTrigger) drain() {}

func (t *queueTrigger) stop() {
	for _, h := range t.handlers {
		h.reset()
	}
	t.fetched.dropAll(model.Crashed)
	t.pool.Clock.Cancel(t.sleepTimer)
	t.idle, t.fetchLoop = t.idle[:0], fetchLoop{}
}

// shutDown ends the host for an error that the trigger does not handle (FN-Q-15).
func (t *queueTrigger) shutDown(c *call) { t.crash(hostRestart, c.status, c.op) }

// hasRoom reports whether few enough invocations are running to fetch again (FN-Q-3).
func (t *queueTrigger) hasRoom() bool {
	return len(t.handlers)-len(t.idle) <= t.consumer.NewBatchThreshold
}

func (t *queueTrigger) poll() {
	if t.busy || t.stopping || !t.hasRoom() {
		return
	}
	t.busy, t.written = true, false
	if t.foundQueue {
		t.newCall(getMessages, model.OpGetMessages, t.consumer.from).start()
	} else {
		t.newCall(findQueue, model.OpGetQueueMetadata, t.consumer.from).start()
	}
}

func (t *queueTrigger) wake() {
	t.busy = false
	t.poll()
}

func (t *queueTrigger) onCallDone(c *call) {
	switch h := c.handler; {
	case c.purpose == releaseMessage:
	case c.purpose == getMessages || c.purpose == findQueue:
		t.onPolled(c)
	case c.purpose == extendVisibility:
		t.onRenewed(c)
	case c.purpose == putInPoisonQueue && c.status == model.None:
		t.delete(h, model.Poisoned)
	case c.status == model.None || c.status == model.MessageNotFound:
		h.dropCurrent()
	default:
		t.shutDown(c)
	}
}

// onPolled hears the answer to a Get, or to the call for the queue's metadata (FN-Q-15).
func (t *queueTrigger) onPolled(c *call) {
	switch {
	case c.status == model.ReplyLost:
		t.sleepFor(c.pause())
	case c.transient() && c.status != model.ConnectionLost:
		t.foundQueue = false
		t.backOff()
	case c.status != model.None:
		t.shutDown(c)
	case c.purpose == findQueue:
		t.foundQueue = true
		t.wake()
	default:
		t.decode(&c.got)
	}
}

// decode has text that is not Base64 poisoned, one message after another, before the Get returns (FN-Q-13).
func (t *queueTrigger) decode(got *deliveryList) {
	var plain deliveryList
	for !got.empty() {
		d := got.pop()
		if t.consumer.cannotDecode(d) {
			plain.push(d)
		} else {
			t.fetched.push(d)
		}
	}
	if plain.empty() {
		t.invoke()
		return
	}
	t.poisoner = t.idle.pop()
	t.poisoner.batch = plain
	t.poisoner.next()
}

// invoke starts what a Get has returned (FN-Q-2).
func (t *queueTrigger) invoke() {
	if t.stopping {
		t.giveBack(&t.fetched, nil)
	}
	if t.fetched.empty() {
		t.backOff()
		return
	}
	for !t.fetched.empty() {
		t.idle.pop().take(t.fetched.pop())
	}
	t.fetchLoop = fetchLoop{foundQueue: true}
	t.poll()
}

func (t *queueTrigger) next(h *handler) {
	t.idle.push(h)
	if t.poisoner == h {
		t.poisoner = nil
		t.invoke()
	} else {
		t.poll()
	}
}

func (t *queueTrigger) backOff() {
	sleep := t.nextSleep(t.consumer.MaxPollingInterval, t.random.Next())
	if t.written { // FN-POLL-4
		sleep = 0
	}
	t.sleepFor(sleep)
}

func (t *queueTrigger) sleepFor(d time.Duration) {
	t.sleepTimer = t.pool.Clock.StartTimer(engine.Add(t.pool.now(), d), t.event(pollDue, t.index))
}

// nextSleep is the idle back-off of FN-POLL-2.
func (l *fetchLoop) nextSleep(longest time.Duration, bits engine.Bits) time.Duration {
	const shortest, maxDoublings = model.FunctionsMinPollingInterval, 36 // 100 ms doubled this often is centuries
	if l.atMaxSleep || l.sleeps > maxDoublings {
		return longest
	}
	sleep := shortest
	if l.sleeps > 0 {
		sleep += bits.Uniform(shortest*8/10, shortest*12/10-1) << (l.sleeps - 1)
	}
	l.sleeps++
	l.atMaxSleep = sleep >= longest
	return min(sleep, longest)
}

// onSent cuts the host's sleep short when it has itself written to the queue that it reads (FN-POLL-4). Each consumer
// is taken to be an app of its own.
func (t *queueTrigger) onSent(to *destination) {
	if to != t.consumer.from {
		return
	}
	t.written = true
	if wasAsleep := t.pool.Clock.Cancel(t.sleepTimer); wasAsleep {
		t.wake()
	}
}

func (t *queueTrigger) keepLock(h *handler) { t.planRenewal(h, t.visibility/2) } // FN-Q-6

func (t *queueTrigger) renew(h *handler) {
	t.keepLock(h)
	t.saveProgress(h, noProgress)
}

// saveProgress has its Update cancelled when the run ends (FN-Q-6).
func (t *queueTrigger) saveProgress(h *handler, progress time.Duration) {
	t.extend(h, progress, forRun)
}

func (t *queueTrigger) onRenewed(c *call) {
	if c.outlivedRun() {
		return
	}
	t.onExtended(c)
	switch h := c.handler; c.status {
	case model.None, model.MessageNotFound:
	case model.ReplyLost: // FN-Q-15
		h.stopTimers()
		h.renewal = h.timerInRun(engine.Add(t.pool.now(), c.pause()), renewalDue)
	default:
		t.shutDown(c)
	}
}

func (t *queueTrigger) settle(h *handler) {
	h.update = nil
	switch {
	case h.outcome == model.ThenComplete || h.outcome == model.ThenIgnore: // FN-Q-7
		t.delete(h, model.None)
	case t.failedForLastTime(h):
		t.poison(h, model.Poisoned)
	case t.consumer.poison != nil: // FN-Q-8
		t.delayRetry(h)
	default:
		h.dropCurrent()
	}
}
