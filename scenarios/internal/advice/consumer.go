package advice

import (
	"math"
	"time"

	"example.com/queuelab/sim/model"
)

// consumer numbers its cases as Handle does. The index len(Handle) stands for the runs that meet no case.
type consumer struct {
	*model.Consumer
	source   *entity
	crashes  []model.Fault // those that have a fixed time, in order
	overhead float64       // a handler's time in calls for each delivery: it receives, then settles

	sessionIDs map[string]bool

	effort  effort
	runs    []runCount              // by case
	senders map[*model.Send]*sender // for the sends that some flow reaches
}

// runCount is the messages that meet a case.
type runCount struct {
	messages float64
	byChance bool
}

// effort adds up what a consumer's handlers do.
type effort struct {
	messages, deliveries float64
	seconds, squares     float64 // of work and calls
}

func (e *effort) add(deliveries float64, work model.Distribution, overhead float64) {
	mean, variance := momentsOf(work)
	mean += overhead
	e.deliveries += deliveries
	e.seconds += deliveries * mean
	e.squares += deliveries * (mean*mean + variance)
}

// variation is the square of the coefficient of variation of a delivery's time.
func (e *effort) variation() float64 {
	const rounding = 1e-9
	if v := e.squares*e.deliveries/(e.seconds*e.seconds) - 1; v > rounding {
		return v
	}
	return 0
}

// caseRef names one case of a consumer.
type caseRef struct {
	consumer *consumer
	index    int
}

func (r caseRef) settings() *model.Case { return &r.consumer.Handle[r.index] }

func (r caseRef) path() string { return r.consumer.CasePath(r.index) }

func newConsumer(settings *model.Consumer, source *entity, crashes []model.Fault) *consumer {
	c := &consumer{
		Consumer: settings, source: source, crashes: crashes,
		runs: make([]runCount, len(settings.Handle)+1), senders: map[*model.Send]*sender{}, sessionIDs: map[string]bool{},
	}
	for _, id := range settings.SessionIDs {
		c.sessionIDs[id] = true
	}
	receive, settle := 1/float64(c.BatchSize), 1.0
	if c.Mode == model.ReceiveAndDelete || c.isBatchTrigger() && c.BatchSize > 1 {
		settle = 0
	}
	if c.PrefetchCount > 0 || c.isStorageTrigger() {
		receive = 0
	}
	c.overhead = (receive + settle) * source.latency.Seconds()
	return c
}

func (c *consumer) at(keys ...string) Location { return at(c.Path(), keys...) }

// isBatchTrigger reports whether it is a function with isBatched.
func (c *consumer) isBatchTrigger() bool { return c.Host == model.Functions && c.Batched }

func (c *consumer) isStorageTrigger() bool {
	return c.Host == model.Functions && c.source.Service == model.Storage
}

func (c *consumer) handlers() float64 {
	return float64(c.MostInstances() * c.Handlers(c.source.Service))
}

// slots is how many sessions it can hold at once.
func (c *consumer) slots() float64 { return float64(c.MostInstances() * c.Concurrency) }

func (c *consumer) callsPerSession() float64 { return float64(c.MaxConcurrentCallsPerSession) }

// capacity is the messages a second that its handlers get through.
func (c *consumer) capacity() float64 { return min(c.handlers()/c.timePerMessage(), model.MaxRate) }

// sessionCapacity is the messages a second that it gets through in one session.
func (c *consumer) sessionCapacity() float64 {
	return min(c.callsPerSession()/c.timePerMessage(), model.MaxRate)
}

// timePerMessage is a handler's mean time for a message, over all its deliveries.
func (c *consumer) timePerMessage() float64 {
	if c.effort.messages > 0 {
		return c.effort.seconds / c.effort.messages
	}
	return c.timePerDelivery()
}

// timePerDelivery is a handler's mean time for one delivery.
func (c *consumer) timePerDelivery() float64 {
	if c.effort.deliveries > 0 {
		return c.effort.seconds / c.effort.deliveries
	}
	return meanOf(c.Work) + c.overhead
}

func (c *consumer) hasOwnWork(index int) bool {
	return index < len(c.Handle) && c.Handle[index].Work != nil
}

func (c *consumer) workOf(index int) model.Distribution {
	if c.hasOwnWork(index) {
		return *c.Handle[index].Work
	}
	return c.Work
}

// longestRun is the time that a cure has to allow for one run and its settlement.
func (c *consumer) longestRun() (longest float64) {
	for i, runs := range c.runs {
		if runs.messages > 0 {
			longest = max(longest, longestOf(c.workOf(i), runs.messages))
		}
	}
	return longest + c.overhead
}

// maxDeliveries is how often it can get one message.
func (c *consumer) maxDeliveries() float64 {
	switch e := c.source; {
	case e.Service == model.NoService || c.Mode == model.ReceiveAndDelete:
		return 1
	case c.BackOff != nil:
		return float64(c.BackOff.MaxAttempts)
	case e.Service == model.Storage && c.MaxDequeueCount > 0 && e.deadLetters != nil:
		return float64(c.MaxDequeueCount)
	case e.Service == model.Storage || e.Kind.IsDeadLetterQueue():
		return math.Inf(1)
	}
	return float64(c.source.MaxDeliveryCount)
}

// returnsAfter reports whether a case leaves its message to be delivered again, and how long after the run begins.
func (c *consumer) returnsAfter(index int) (seconds float64, returns bool) {
	work := meanOf(c.workOf(index)) + c.overhead
	if index == len(c.Handle) || c.source.Service == model.NoService {
		return work, false
	}
	then, onStorage := c.Handle[index].Then, c.source.Service == model.Storage
	hostSettles := onStorage && c.Host == model.Functions || !onStorage && c.AutoCompleteMessages
	unsettled := then == model.ThenCrash || then == model.ThenIgnore && !hostSettles
	switch {
	case then != model.ThenFail && !unsettled:
		return work, false
	case then == model.ThenFail && c.BackOff != nil:
		return work + c.BackOff.Lasts().Seconds()/float64(max(c.BackOff.MaxAttempts-1, 1)), true
	case onStorage:
		return max(work, c.VisibilityTimeout.Seconds()), true
	case unsettled && !c.source.RequiresSession:
		return max(work, c.lock().Seconds()), true
	}
	return work, true
}

func (c *consumer) lock() time.Duration { return c.source.lockOwner().LockDuration }

// lockHeld is how long it keeps a lock. A batch's locks are not renewed (FN-SB-10).
func (c *consumer) lockHeld() time.Duration {
	if c.Batched {
		return c.lock()
	}
	return c.renewedLock()
}

// renewedLock is how long a lock lasts, to the end of the last renewal that comes in time (SB-PROC-4, SB-PROC-5).
func (c *consumer) renewedLock() time.Duration {
	if c.MaxAutoLockRenewalDuration == model.Never {
		return model.Never
	}
	period := model.RenewalDelay(c.lock())
	return max(c.MaxAutoLockRenewalDuration-1, 0)/period*period + c.lock()
}

func (c *consumer) renewsVisibility() bool {
	inTime := func(every time.Duration) bool { return every > 0 && every < c.VisibilityTimeout }
	return inTime(c.RenewEvery) || inTime(c.CheckpointEvery)
}
