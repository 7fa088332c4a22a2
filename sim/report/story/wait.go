package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// wait is a period in which a copy is available and nobody has it.
type wait struct {
	copy  *copyLog
	since time.Duration
	start activityTotals
	// On a session entity: the deliveries of its own session, and the time for which a live or a dead worker held it.
	ownSession     int64
	held, orphaned time.Duration
}

// longWait is the longest wait of a copy or a message, with its main cause.
type longWait struct {
	length time.Duration
	age    time.Duration // of the message at its end
	cause  problem
}

// worthCuring gives the cause of a wait that did no other harm, if the wait is long and is most of the delay.
func (w longWait) worthCuring() problem {
	if w.length < 10*time.Second || w.length < w.age/2 {
		return problem{}
	}
	return w.cause
}

// countSessionLock adds the time until now for which the copy's session has been locked.
func (w *wait) countSessionLock(now time.Duration) {
	lock, held := w.copy.entity.Sessions[w.copy.session]
	if !held {
		return
	}
	from, aliveUntil := max(lock.Since, w.since), now
	if crashedAt := lock.Holder.Crash.At; crashedAt >= lock.Since && !slices.Contains(lock.Holder.Sessions, w.copy.session) {
		aliveUntil = max(crashedAt, from)
	}
	w.held += aliveUntil - from
	w.orphaned += now - aliveUntil
}

// end says what the wait was spent behind, if it was longer than a few calls take.
func (w *wait) end(now time.Duration) {
	c, length := w.copy, now-w.since
	if length <= c.run.noticeable(c.entity) {
		return
	}
	w.countSessionLock(now)
	a := c.run.activity(c.entity, now)
	sentence := fmt.Sprintf("It has waited %s in %s", topology.Span(length), c.entity.Name)
	if w.ownSession > 0 && w.held >= length/2 {
		sentence += fmt.Sprintf(", behind %s of session %s", otherDeliveries(w.ownSession), c.session)
	} else if ahead := a.delivered - w.start.delivered; ahead > 0 {
		sentence += ", behind " + otherDeliveries(ahead)
	}
	c.msg.waited += length
	reasons, cause := w.reasons(a, length)
	if c.longWait.length < length {
		c.longWait = longWait{length, now - c.msg.send.offer.At, problemIn(cause, c.entity)}
	}
	if c.msg.longWait.length < length {
		c.msg.longWait = c.longWait
	}
	c.addPlain(now, sentence+reasons)
}

func otherDeliveries(n int64) string {
	if n == 1 {
		return "1 other delivery"
	}
	return text.Count(n) + " other deliveries"
}

// share is the part of a wait that one reason accounts for.
type share struct {
	spent  time.Duration
	reason string
	cause  problemKind
}

// reasons names whatever accounts for a sixth of the wait or more, the largest first. It also gives the problem behind
// most of the wait, if there is one.
func (w *wait) reasons(a *activity, length time.Duration) (string, problemKind) {
	entity := w.copy.entity
	if to := deadLettersGoTo(entity); to != "" { // SB-FWD-9
		return ": " + to + " was full or disabled (forwardDeadLetteredMessagesTo)", noProblem
	}
	if len(entity.Readers) == 0 && len(w.copy.run.External) == 0 {
		return ": no consumer reads it", noProblem
	}
	shares := slices.DeleteFunc(w.shares(a, length), func(s share) bool { return s.spent < length/6 })
	if len(shares) == 0 {
		return "", noProblem
	}
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.spent, a.spent) })
	var reasons []string
	for _, s := range shares {
		if len(shares) > 1 || s.spent < length-length/4 {
			s.reason = "for " + topology.Span(s.spent) + " " + s.reason
		}
		reasons = append(reasons, s.reason)
	}
	if shares[0].spent < length/2 {
		shares[0].cause = noProblem
	}
	return ": " + strings.Join(reasons, "; "), shares[0].cause
}

func (w *wait) shares(a *activity, length time.Duration) []share {
	entity := w.copy.entity
	lockDuration := topology.Span(entity.LockDuration)
	shares := []share{
		{w.orphaned, "its session stayed locked to a worker that had hung (lockDuration is " + lockDuration + ")", noProblem},
		{w.held, "one receiver held its session, and took its messages in order (requiresSession)", noProblem},
	}
	var spent [conditionCount]time.Duration
	for cond := range spent {
		spent[cond] = a.spent[cond] - w.start.spent[cond]
	}
	if len(entity.Readers) == 0 { // What an external client does between its calls is not known.
		shares[1].reason = "a receiver held its session (requiresSession)"
		return append(shares, share{spent[serviceDown], entity.Service.Title() + " was down", noProblem})
	}
	// Free handlers that got few deliveries were asleep. If they got many, they were making calls between runs.
	fetched := w.fetched(a)
	if working := a.working - w.start.working; fetched == plenty && !hasQueueTrigger(entity) {
		spent[ready], spent[busy] = spent[ready]-working, spent[busy]+working
	}
	for cond := range conditionCount {
		if part := min(spent[cond], length-w.held-w.orphaned); part >= length/6 {
			reason, cause := w.explain(cond, a, fetched)
			shares = append(shares, share{part, reason, cause})
		}
	}
	return shares
}

// fetched is what the consumers got during a wait.
type fetched uint8

const (
	plenty fetched = iota
	little         // from Storage
	onlyPlainText
)

func (w *wait) fetched(a *activity) fetched {
	switch delivered := a.delivered - w.start.delivered; {
	case w.copy.entity.Readers[0].ExpectsBase64 && w.copy.run.plainText && a.runs-w.start.runs < delivered/2:
		return onlyPlainText
	case w.copy.onStorage() && delivered <= int64(a.handlers):
		return little
	}
	return plenty
}

func hasQueueTrigger(entity *topology.Entity) bool {
	return entity.Service == model.Storage && len(entity.Readers) > 0 && entity.Readers[0].Host == model.Functions
}

func isBatchTrigger(c *model.Consumer) bool { return c.Batched && c.Host == model.Functions }

// explain words a condition of the entity's consumers, and gives the problem behind it.
func (w *wait) explain(cond condition, a *activity, fetched fetched) (string, problemKind) {
	entity := w.copy.entity
	reader, several := entity.Readers[0], len(entity.Readers) > 1
	idleTimeout := "sessionIdleTimeout is " + topology.Span(reader.SessionIdleTimeout) + ")"
	switch scale := reader.Scale; {
	case (cond == notStarted || cond == down) && scale != nil && scale.Min == 0 && !several && w.since >= reader.Start:
		return fmt.Sprintf("no instance of %s was ready (scale.min is 0, interval is %s, startup is %s)",
			reader.Name, topology.Span(scale.Interval), topology.Span(scale.Startup)), scaledToZero
	case cond == notStarted && several:
		return "no consumer had started (start)", noProblem
	case cond == notStarted:
		return reader.Name + " had not started (start is " + topology.Span(reader.Start) + ")", noProblem
	case cond == down && topology.IsShutdown(&a.crash): // FN-Q-15
		why := w.copy.run.whyShutDown(&a.crash)
		return "the host of " + a.crash.Consumer + " had shut down, because its " + why, w.denial(&a.crash)
	case cond == down && several:
		return "no consumer was up", noProblem
	case cond == down:
		if a.crash.Kind == model.EventStopped || a.crash.Cause == model.GraceEnded {
			return reader.Name + " was stopping or down", noProblem
		}
		return reader.Name + " was down", noProblem
	case cond == serviceDown:
		return entity.Service.Title() + " was down", noProblem
	case cond == callsRefused:
		return w.explainRefusal(&a.refusal)
	case cond == busy && entity.RequiresSession:
		return whyBusy(entity), sessionSlotsFull
	case cond == busy:
		return whyBusy(entity), handlersBusy
	case cond == slotsHeld && isBatchTrigger(reader): // FN-SB-11
		w.copy.msg.addPage(sessionsPage)
		return "each instance held another session, and a batch trigger holds one at a time (isBatched, " +
			idleTimeout, sessionSlotsFull
	case cond == slotsHeld:
		w.copy.msg.addPage(sessionsPage)
		return "each worker held its limit of other sessions, and keeps a session even when it is idle (" +
			concurrencyOf(reader, entity) + ", " + idleTimeout, sessionSlotsFull
	}
	return w.explainIdleHandlers(fetched)
}

// denial notes a call that failed for want of access, and gives that problem if so.
func (w *wait) denial(failed *model.Event) problemKind {
	if !failed.Cause.Unauthorized() {
		return noProblem
	}
	w.copy.msg.denied = deniedRemark(w.copy.run.Consumer(failed.Consumer), w.copy.entity)
	return receiverDenied
}

func (w *wait) explainRefusal(e *model.Event) (string, problemKind) {
	switch c := w.copy; {
	case e.Cause.Unauthorized():
		return c.run.whyDenied(e.Consumer, c.run.Consumer(e.Consumer).Access, c.entity, e.Operation, e.At), w.denial(e)
	case e.Cause.Throttled():
		c.msg.addPage(throttlingPageFor(e.Cause))
		return "receives were throttled, and backed off (" + e.Cause.String() + ")", throttled
	}
	return w.copy.entity.Name + " rejected receives (status)", entityDisabled
}

func whyBusy(entity *topology.Entity) string {
	switch reader := entity.Readers[0]; {
	case hasQueueTrigger(entity):
		return fmt.Sprintf("the host had too many runs in progress to fetch more (newBatchThreshold is %d)", reader.NewBatchThreshold)
	case isBatchTrigger(reader): // FN-SB-10
		return "each instance was busy with a batch, and takes one at a time (isBatched, instances)"
	case len(entity.Readers) > 1:
		return "every handler was busy (instances, concurrency)"
	case reader.Scale != nil:
		return fmt.Sprintf("every handler was busy (scale.max is %d, %s)", reader.Scale.Max, concurrencyOf(reader, entity))
	case reader.Instances > 1:
		return fmt.Sprintf("every handler was busy (%d instances, %s)", reader.Instances, concurrencyOf(reader, entity))
	default:
		return "every handler was busy (" + concurrencyOf(reader, entity) + ")"
	}
}

// concurrencyOf gives the setting and its value. Under Functions it has the name that host.json gives it.
func concurrencyOf(reader *model.Consumer, entity *topology.Entity) string {
	name := "concurrency"
	if reader.Host == model.Functions && entity.RequiresSession {
		name = "maxConcurrentSessions"
	} else if reader.Host == model.Functions {
		name = "maxConcurrentCalls"
	}
	return fmt.Sprintf("%s is %d", name, reader.Concurrency)
}

func (w *wait) explainIdleHandlers(fetched fetched) (string, problemKind) {
	entity := w.copy.entity
	reader := entity.Readers[0]
	maxInterval := "maxPollingInterval is " + topology.Span(reader.MaxPollingInterval) + ")"
	smallPrefetch := reader.Language == model.DotNet && reader.PrefetchCount > 0 && reader.PrefetchCount < reader.Concurrency
	switch {
	case reader.Mode == model.PeekLock && !entity.RequiresSession && smallPrefetch: // SB-PRE-10
		w.copy.msg.addPage(prefetchPage)
		return fmt.Sprintf("handlers were idle, because a receiver holds no more unsettled messages than its prefetch buffer "+
			"(prefetchCount is %d)", reader.PrefetchCount), prefetchIdlesHandlers
	case hasQueueTrigger(entity) && fetched == onlyPlainText: // FN-Q-13
		return "the host slept between polls, because a Get of nothing but plain text counts as empty (messageEncoding, " +
			maxInterval, noProblem
	case hasQueueTrigger(entity):
		return "the host slept between polls, longer after each empty one (" + maxInterval, pollsTooRare
	case fetched == little:
		return reader.Name + " slept between polls (pollInterval is " + topology.Span(reader.PollInterval) + ")", pollsTooRare
	case len(reader.SessionIDs) > 0:
		return "no consumer had accepted its session (sessionIds)", noProblem
	}
	return "handlers were waiting on calls to the broker (latency is " + topology.Span(w.copy.run.latency(entity)) + ")", noProblem
}
