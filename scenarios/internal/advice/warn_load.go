package advice

import (
	"fmt"
	"math"
	"slices"

	"example.com/queuelab/scenarios/internal/advice/fluid"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

const (
	// targetUtilization is how busy a cure leaves the handlers. Closer to 1, chance alone builds long backlogs.
	targetUtilization = 0.85
	// sustained is how long a load must last to be a rate, and not a burst.
	sustained = 10
	// maxFunctionInstances is as far as a cure scales a function out, so that it needs no particular plan.
	maxFunctionInstances = 10
)

// loadCheck compares what an entity is sent with what its consumers can do. Its cures change the first consumer.
type loadCheck struct {
	*adviser
	e *entity
}

func (l loadCheck) run() {
	e := l.e
	if l.noProducers || !e.isRead() || len(e.inflows) == 0 || e.looping {
		return
	}
	if warned := l.checkIdleSessions(); !warned {
		l.checkRate()
	}
	if e.Kind != model.DirectEntity && !l.throttled[e.Service] {
		l.checkExpiry()
	}
}

// addHandlers is the cure that gives the consumer at least so many handlers, if its host and the limits allow them.
func (l loadCheck) addHandlers(handlers float64) (fix model.Cure, possible bool) {
	c, hasSessions := l.e.readers[0], l.e.RequiresSession
	fits := func(total float64) bool { return float64(l.footprint.Handlers)+total-c.handlers() <= model.MaxHandlers }
	if c.isStorageTrigger() && c.Scale == nil { // FN-Q-4
		threshold := math.Ceil(handlers/float64(c.MostInstances())) - float64(c.BatchSize)
		total := (threshold + float64(c.BatchSize)) * float64(c.MostInstances())
		return cure("run "+counted(total, "handler"), setNumber(c.Path(), "newBatchThreshold", int(whole(threshold)))), fits(total)
	}
	azureKey := "maxConcurrentCalls"
	if hasSessions {
		azureKey = "maxConcurrentSessions"
	}
	key, unit := "concurrency", float64(c.MostInstances()*max(c.MaxConcurrentCallsPerSession, 1))
	perInstance := float64(c.Handlers(l.e.Service))
	scalesOut := c.isBatchTrigger() && (!hasSessions || perInstance == 1) || c.Scale != nil // FN-SB-10
	switch {
	case scalesOut:
		key, unit = c.InstancesKey(), perInstance
	case l.file.HasKey(c.Path(), azureKey) || c.Host == model.Functions && !l.file.HasKey(c.Path(), "concurrency"):
		key = azureKey
	}
	value := max(1, math.Ceil(handlers/unit))
	total, growth := value*unit, value*unit/c.handlers()
	possible = fits(total) && float64(l.footprint.Receives)*growth <= model.MaxLiveMessages &&
		(l.e.Service != model.ServiceBus || total <= model.MaxConcurrentReceives) &&
		(!scalesOut || c.Scale != nil || value <= maxFunctionInstances) &&
		(!hasSessions && !scalesOut || float64(l.footprint.Prefetched)*growth <= model.MaxPrefetched)
	advice := "run " + counted(total, "handler")
	if c.Scale != nil {
		advice = "scale to " + counted(value, "instance")
	}
	return cure(advice, setNumber(c.Path(), key, int(whole(value)))), possible
}

// addCapacity is the cure that lets the entity's consumers handle so many messages a second.
func (l loadCheck) addCapacity(rate float64) model.Cure {
	e, s, c := l.e, l.e.sessions, l.e.readers[0]
	handlers := c.handlers() + (rate-e.handlerCapacity())*c.timePerMessage()
	switch {
	case s.numbered:
		handlers += rate * (c.SessionIdleTimeout + 3*e.latency).Seconds() * c.callsPerSession()
	case s.known && s.max*e.sessionCapacity() < rate:
		return l.addSessions(math.Ceil(rate / e.sessionCapacity()))
	case s.known:
		handlers = max(handlers, s.max*c.callsPerSession()) // A busy session keeps its slot.
	}
	if fix, possible := l.addHandlers(handlers); possible {
		return fix
	}
	if c.isBatchTrigger() {
		return cure("take one message at a time, so that an instance runs several at once")
	}
	return cure("divide the messages among several queues")
}

func (l loadCheck) addSessions(count float64) model.Cure {
	c := l.e.readers[0]
	fix, possible := l.addHandlers(max(c.handlers(), count*c.callsPerSession()))
	fix.Text = "spread the messages over " + counted(count, "session") + ", since more handlers alone cannot help (SB-SESS-4)"
	if count <= c.slots() {
		fix.Set = nil
	}
	seen := map[*sender]bool{}
	for _, f := range l.e.inflows {
		possible = possible && l.file.HasKey(f.sender.path, "sessionId")
		if !seen[f.sender] {
			seen[f.sender] = true
			fix.Set = append(fix.Set, set(f.sender.path, "sessionId", fmt.Sprintf("{between: [1, %d]}", whole(count))))
		}
	}
	if !possible {
		fix.Set = nil
	}
	return fix
}

// checkRate warns of a lasting load above the capacity. A burst, or a spike that the average absorbs, is what a queue is for.
func (l loadCheck) checkRate() {
	const fewMessages, fewRuns = 10, 3
	e, direct := l.e, l.e.Kind == model.DirectEntity
	paced := l.arrivals(slices.DeleteFunc(slices.Clone(e.inflows), func(f *flow) bool { return !f.origin.isPaced() }))
	span, capacity, handlers := paced.End()-paced.Start(), e.capacity(), e.handlers()
	each := handlers / e.handlerCapacity()
	left := paced.Total() - handlers - e.spread()*math.Sqrt(paced.Total()) - capacity*(max(l.end, paced.End())-paced.Start())
	lasts := span >= max(sustained*0.99, fewRuns*each) || paced.End() >= l.until
	if !(span > 0) || direct && left < 1 || !direct && (left < fewMessages || !lasts) {
		return
	}
	rate := paced.Total() / span
	formula := fmt.Sprintf("%s ÷ %s of work and calls for each", counted(handlers, "handler"), about(each))
	if capacity < e.handlerCapacity() {
		formula = fmt.Sprintf("%s × %s a second in each", counted(e.sessions.max, "session"), text.Number(e.sessionCapacity()))
	}
	outcome, needed := "the backlog grows for as long as that lasts", rate/targetUtilization
	if direct { // With no queue, the handlers must cover the busiest moment.
		busy := peakRate(paced) * each
		outcome, needed = "the rest are refused", (busy+2*deviations*math.Sqrt(busy)+deviations)/each
	}
	problem := fmt.Sprintf("%s is sent %s messages a second on average, and at most %s can be handled (%s), so %s",
		e.Name, text.Number(rate), text.Number(capacity), formula, outcome)
	where := e.readers[0].at("scale", "concurrency", "maxConcurrentCalls", "maxConcurrentSessions", "instances", "work")
	l.warn(Overload, where, problem, l.addCapacity(needed), cure("shorten the work"))
}

// peakRate is the most messages that come in a second.
func peakRate(c fluid.Curve) (peak float64) {
	for _, point := range c {
		peak = max(peak, c.Before(point.Time+1)-c.Before(point.Time))
	}
	return peak
}
