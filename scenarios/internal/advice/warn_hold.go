package advice

import (
	"fmt"
	"math"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// holdCheck warns where a consumer keeps a message for longer than its lock, visibility timeout or functionTimeout.
type holdCheck struct {
	*adviser
	c *consumer
}

func (h holdCheck) run() {
	c := h.c
	if c.effort.messages == 0 {
		return
	}
	h.checkGrace()
	if long, found := h.runReaching(c.FunctionTimeout); found {
		h.warnOfTimeout(long)
		return
	}
	if c.source.Service == model.Storage && c.Host == model.SDK {
		h.checkVisibility()
	}
	if c.source.Service != model.ServiceBus || c.Mode != model.PeekLock {
		return
	}
	switch long, found := h.runReaching(c.lockHeld()); {
	case found:
		h.warnOfLock(long)
	case c.source.RequiresSession:
		h.checkSessionLock()
	case c.Batched:
		h.checkBatch(c.lock(), "the lock of "+exact(c.lock())+", which is not renewed for a batch (FN-SB-10)")
	}
	if !c.source.RequiresSession {
		h.checkPrefetch()
	}
}

// longRun is the work of a consumer, or of one of its cases, that is likely to reach a limit.
type longRun struct {
	at   Location
	text string
}

// runReaching finds the work that most often reaches a limit, if any is likely to.
func (h holdCheck) runReaching(limit time.Duration) (long longRun, found bool) {
	c, q := h.c, h.queueOf(h.c.source)
	latest := h.until - limit.Seconds() // A run that begins later cannot reach the limit.
	begun := min(q.In.Before(latest), q.Out.Before(latest)+c.handlers())
	if limit == model.Never || c.Start.Seconds() >= latest || begun == 0 {
		return long, false
	}
	highest := 0.0
	for i, runs := range c.runs {
		work := c.workOf(i)
		share := shareReaching(work, limit.Seconds())
		count := runs.messages * begun / c.source.messages * share
		if !likely(count, runs.byChance || share < 1) || count <= highest {
			continue
		}
		highest, long = count, longRun{c.at("work"), "a run takes " + exact(work.A)}
		if c.hasOwnWork(i) {
			long.at = at(c.CasePath(i), "work")
		}
		if work.Shape != model.Constant {
			long.text = text.Percent(share) + " of runs take over " + exact(limit)
		}
	}
	return long, highest > 0
}

func (h holdCheck) warnOfTimeout(long longRun) {
	c, needed := h.c, roundUp(h.c.longestRun())
	raise := cure("set functionTimeout to "+exact(needed), setTime(c.Path(), "functionTimeout", needed))
	if _, longest := c.Plan.FunctionTimeout(); needed > longest {
		raise.Text += " on a plan that allows it"
		raise.Set = append(raise.Set, set(c.Path(), "plan", model.FlexConsumptionPlan.String()))
	}
	if c.source.Service == model.ServiceBus && c.longestRun() >= c.lockHeld().Seconds() {
		raise.Text += " and keep the lock renewed"
		raise.Set = append(raise.Set, h.renewLock().Set...)
	}
	problem := fmt.Sprintf("%s, and the functionTimeout of %s restarts the worker, "+
		"so every invocation in the instance fails (FN-CFG-5)", long.text, exact(c.FunctionTimeout))
	h.warn(FunctionTimeout, long.at, problem, raise, cure("split the work"))
}

// lockReason says why a lock is not held for longer.
func (h holdCheck) lockReason() string {
	if h.c.Batched {
		return "a batch's locks are not renewed, FN-SB-10"
	}
	if defaults := h.c.Language.ReceiverDefaults(); h.c.MaxAutoLockRenewalDuration+defaults.MaxAutoLockRenewalDuration == 0 {
		return fmt.Sprintf("the %s library renews no lock unasked, %s", h.c.Language.Title(), defaults.Rule)
	}
	return fmt.Sprintf("a lock of %s, renewed for %s", exact(h.c.lock()), exact(h.c.MaxAutoLockRenewalDuration))
}

// renewLock is the cure that keeps the consumer's locks renewed for as long as it needs them.
func (h holdCheck) renewLock() (fix model.Cure) {
	c, seconds := h.c, h.c.longestRun()
	if c.source.RequiresSession {
		seconds = h.longestSession()
	}
	if c.Batched {
		fix = cure("take one message at a time", setNumber(c.Path(), "batchSize", 1))
		if c.isBatchTrigger() {
			fix.Set[0] = set(c.Path(), "isBatched", "false")
		}
		if seconds < c.renewedLock().Seconds() {
			return fix
		}
		fix.Text += " and "
	}
	needed := roundUp(seconds)
	advice := "set maxAutoLockRenewalDuration to " + exact(needed) + " or more"
	if needed == model.Never {
		advice = "renew the lock without a limit"
	}
	return cure(fix.Text+advice, append(fix.Set, setTime(c.Path(), "maxAutoLockRenewalDuration", needed))...)
}

func (h holdCheck) warnOfLock(long longRun) {
	c, cures, needed := h.c, []model.Cure{h.renewLock()}, roundUp(h.c.longestRun())
	if c.Batched && needed <= model.MaxLockDuration && (c.BatchSize == 1 || h.batchSize() <= 1) && !c.source.RequiresSession {
		cures = append(cures, cure("set lockDuration to "+exact(needed), setTime(c.source.lockOwner().Path(), "lockDuration", needed)))
	}
	problem := fmt.Sprintf("%s, but its lock is lost after %s (%s), so the message is run again and cannot be completed (SB-PROC-5)",
		long.text, exact(c.lockHeld()), h.lockReason())
	h.warn(LockRunsOut, long.at, problem, cures...)
}

// backlog is the most messages that are sure to wait at one time, with those that consumers have taken.
func (h holdCheck) backlog() float64 {
	if h.noProducers {
		return math.Inf(1)
	}
	const rounding = 0.01
	e := h.c.source
	if e.backlog == nil {
		e.backlog = new(math.Floor(h.queueOf(e).Peak(e.spread()) + rounding))
	}
	return *e.backlog
}

// lastsFor reports whether the run goes on for so long after the consumer first has so many messages.
func (h holdCheck) lastsFor(seconds, messages float64) bool {
	in := h.queueOf(h.c.source).In
	return max(h.c.Start.Seconds(), in.Reaches(min(messages, in.Total())))+seconds < h.until
}

// checkPrefetch compares a message's wait in the buffer with its lock. Renewal starts when a handler takes it (SB-PROC-5).
func (h holdCheck) checkPrefetch() {
	c, lock := h.c, h.c.lock().Seconds()
	handlers, each, running := float64(c.Concurrency), c.timePerDelivery(), c.source.handlers()
	buffered := min(float64(c.PrefetchCount), math.Floor((h.backlog()-running)/c.source.total().instances))
	if buffered < 1 {
		return
	}
	held, formula := buffered/handlers*each, text.Count(whole(buffered))+" prefetched ÷ "+counted(handlers, "handler")
	if c.lockHeld() == c.lock() {
		held, formula = held+each, "("+formula+" + 1)"
	}
	if held < lock || !h.lastsFor(held+each, running+buffered) {
		return
	}
	// What the handlers get through in a third of the lock (SB-PRE-8), and less if one run takes most of it.
	advised := int(max(0, min(math.Round(lock/3*handlers/each), math.Floor((lock-c.longestRun())/each/2)*handlers, buffered-1)))
	problem := fmt.Sprintf("a message is held for %s × %s = %s with no renewal, and its lock lasts %s, "+
		"so messages are run again and use up their deliveries (SB-PRE-8)", formula, about(each), about(held), exact(c.lock()))
	h.warn(PrefetchOutlastsLock, c.at("prefetchCount"), problem, lower(c, "prefetchCount", advised))
}

func lower(c *consumer, key string, to int) model.Cure {
	return cure(fmt.Sprintf("lower %s to %d", key, to), setNumber(c.Path(), key, to))
}

// batchSize is the largest batch that the consumer is sure to get.
func (h holdCheck) batchSize() float64 {
	return min(float64(h.c.BatchSize), math.Ceil(h.backlog()/h.c.source.handlers()))
}

// checkBatch compares the time for a whole batch with a lock or a visibility timeout, which limitText names.
func (h holdCheck) checkBatch(limit time.Duration, limitText string) {
	c := h.c
	if c.FunctionTimeout < limit {
		limit, limitText = c.FunctionTimeout, "the functionTimeout of "+exact(c.FunctionTimeout)+" (FN-CFG-5)"
	}
	size, each := h.batchSize(), c.timePerDelivery()
	deviation := each * math.Sqrt(c.effort.variation())
	waits := size
	if c.renewsVisibility() {
		waits-- // The last is renewed once its turn comes.
	}
	if size < 2 || waits*each-deviation*math.Sqrt(size) <= limit.Seconds() || !h.lastsFor(size*each, size) {
		return
	}
	fits := math.Floor(min(limit.Seconds()/2/each, size-1))
	for fits > 1 && fits*each+2*deviations*deviation*math.Sqrt(fits)+c.longestRun() > limit.Seconds() {
		fits = math.Floor(fits * 0.9)
	}
	key, advised := "batchSize", max(1, int(fits))
	if c.isBatchTrigger() {
		key = "maxMessageBatchSize"
	}
	fix := lower(c, key, advised)
	if c.MinMessageBatchSize > advised {
		fix.Set = append(fix.Set, setNumber(c.Path(), "minMessageBatchSize", advised))
	}
	if advised == 1 && c.Batched {
		fix = h.renewLock()
	}
	problem := fmt.Sprintf("a batch takes %s × %s = %s, longer than %s, so messages are run again",
		text.Count(whole(size)), about(each), about(size*each), limitText)
	h.warn(BatchOutlastsHold, c.at(key, "isBatched"), problem, fix)
}

func (h holdCheck) checkVisibility() {
	c, timeout := h.c, h.c.VisibilityTimeout
	// A late Delete works unless another worker has taken the message meanwhile (SQ-VIS-6).
	if !h.noProducers && c.source.handlers() == 1 {
		return
	}
	long, found := h.runReaching(timeout)
	if !found || c.renewsVisibility() {
		h.checkBatch(timeout, "the visibility timeout of "+exact(timeout)+" (SQ-VIS-5)")
		return
	}
	var cures []model.Cure
	if needed := roundUp(c.longestRun() * float64(c.BatchSize)); needed <= model.MaxVisibilityTimeout {
		cures = append(cures, cure("raise visibilityTimeout", setTime(c.Path(), "visibilityTimeout", needed)))
	}
	renew := cure("set renewEvery to "+exact(timeout/2), setTime(c.Path(), "renewEvery", timeout/2))
	if c.BatchSize > 1 { // The others of a batch are not renewed.
		renew = cure(renew.Text+" and take one message at a time", append(renew.Set, setNumber(c.Path(), "batchSize", 1))...)
	}
	problem := fmt.Sprintf("%s, but its message is hidden for %s, so another worker can take it and run it again (SQ-VIS-6)",
		long.text, exact(timeout))
	h.warn(VisibilityRunsOut, long.at, problem, append(cures, renew)...)
}
