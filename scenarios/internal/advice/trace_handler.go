package advice

import (
	"math"
	"slices"
	"strings"

	"example.com/queuelab/scenarios/internal/advice/fluid"
	"example.com/queuelab/scenarios/internal/replay"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// tracedDeliveries are followed one by one. The rest are taken to go as the last does.
const tracedDeliveries = 16

// handling is one consumer's work on one flow.
type handling struct {
	*tracer
	c             *consumer
	f             *flow
	maxDeliveries float64
	byChance      bool
	mayChange     bool

	// These are by case, and end with the runs that meet none.
	first, again []float64  // the chance that it applies to a first delivery, and to a later one, if its when is true
	met          [][]sample // the runs that it decides
	exhausted    [][]sample // the messages whose last delivery it fails
}

// consume follows a consumer's share of a flow through its cases.
func (t *tracer) consume(c *consumer, f *flow, share float64) {
	if c.ExpectsBase64 && !f.base64 {
		t.refused = append(t.refused, stoppedFlow{f, c.source, model.NotBase64})
		return
	}
	h := handling{
		tracer: t, c: c, f: f, maxDeliveries: c.maxDeliveries(), byChance: share < 1,
		met: make([][]sample, len(c.runs)), exhausted: make([][]sample, len(c.runs)),
	}
	sent := t.earliest(f).Delayed(0, c.Start.Seconds())
	t.steps -= len(c.Handle)
	for i := range c.Handle {
		first, again := h.windowChances(i, sent)
		h.first, h.again = append(h.first, first*c.Handle[i].Chance), append(h.again, again*c.Handle[i].Chance)
	}
	h.first, h.again = append(h.first, 1), append(h.again, 1)
	for _, s := range f.samples {
		accepted := c.SessionIDs == nil || t.noProducers || c.sessionIDs[s.Routed(filter.SessionID).Text()]
		if accepted && t.steps > 0 {
			h.deliver(sample{s.Message, s.count * share})
		}
	}
	for i, met := range h.met {
		if len(met) > 0 {
			h.finish(i)
		}
	}
}

// windowChances gives the chance that a first delivery falls in a case's during, and that a later one does.
func (h *handling) windowChances(index int, sent fluid.Curve) (first, again float64) {
	during := h.c.Handle[index].During
	if during == model.Always() {
		return 1, 1
	}
	from, to := max(during.From.Seconds(), sent.Start()), during.To.Seconds()
	first, again = max(0, sent.Before(to)-sent.Before(from))/sent.Total(), 1
	if during.To != model.Never {
		h.mayChange, h.byChance = true, true
		length, retries := max(0, to-from), h.maxDeliveries-1
		if runs := length * h.c.handlers() / (meanOf(h.c.workOf(index)) + h.c.overhead); runs < first*h.f.messages() {
			first = runs / h.f.messages()
		}
		again = first
		if pause, returns := h.c.returnsAfter(index); returns && retries > 0 { // The window must last until the last delivery.
			again = math.Pow(max(0, 1-retries*pause/length), 1/min(retries, tracedDeliveries))
		}
	} else if first < 1 {
		h.mayChange = true
	}
	if math.IsNaN(again) || first == 0 {
		again = 0
	}
	return first, again
}

// unsampled names what a filter can read and a sample lacks: times, sequence numbers and consumers' state.
var unsampled = []string{
	model.CompletedProperty, "enqueue", "sequencenumber", "lockeduntil", "expiresat", "sys.size", "deadlettersource",
}

// matches reports whether a case's filter is true of a message, and whether that can be known.
func (h *handling) matches(index int, m *filter.Message) (matches, known bool) {
	if index == len(h.c.Handle) || h.c.Handle[index].When == nil {
		return true, true
	}
	when := h.c.Handle[index].When
	result, _ := when.Match(m, h.random)
	sql := strings.ToLower(when.String())
	known = result != filter.Error && !slices.ContainsFunc(unsampled, func(name string) bool { return strings.Contains(sql, name) })
	return result == filter.True || h.noProducers && result == filter.Unknown, known
}

// deliver follows one sample through its deliveries.
func (h *handling) deliver(s sample) {
	effort, view, waiting := &h.c.effort, *s.Message, s.count
	met, chances, last := make([]float64, len(h.met)), h.first, min(h.maxDeliveries, tracedDeliveries)
	effort.messages += s.count
	for delivery := 1.0; waiting > 1e-9*s.count && delivery <= last; delivery++ {
		view.DeliveryCount = s.DeliveryCount + int64(delivery)
		if delivery == last {
			view.DeliveryCount = s.DeliveryCount + int64(min(h.maxDeliveries, math.MaxInt32))
		}
		undecided, returned, returnedBy := waiting, 0.0, 0
		for i := 0; i < len(met) && undecided > 0; i++ {
			h.steps--
			matches, known := h.matches(i, &view)
			if !known {
				effort.add(undecided, model.Distribution{}, h.c.overhead)
				h.mayChange = true
				break
			}
			if !matches || chances[i] == 0 {
				continue
			}
			taken := undecided * chances[i]
			undecided, met[i], h.byChance = undecided-taken, met[i]+taken, h.byChance || chances[i] < 1
			effort.add(taken, h.workOf(i), h.c.overhead)
			if _, returns := h.c.returnsAfter(i); returns {
				returned, returnedBy = returned+taken, i
			}
		}
		if delivery == last && returned > 0 {
			count := returned * math.Pow(min(returned/waiting, 1), h.maxDeliveries-delivery)
			h.exhausted[returnedBy] = append(h.exhausted[returnedBy], sample{s.Message, count})
		}
		waiting, chances = returned, h.again
	}
	for i, count := range met {
		if count > 0 {
			handled := *s.Message
			handled.DeliveryCount++
			h.met[i] = append(h.met[i], sample{&handled, count})
		}
	}
}

// isRecorded reports whether a case's work comes from the origin's recording.
func (h *handling) isRecorded(index int) bool {
	return !h.c.hasOwnWork(index) && h.f.sender != nil && h.f.sender.producer != nil && h.f.origin.recorded(replay.Work)
}

func (h *handling) workOf(index int) model.Distribution {
	if h.isRecorded(index) {
		return model.Distribution{A: max(0, h.f.origin.recording.MeanWork)}
	}
	return h.c.workOf(index)
}

// after is the flow of these samples once a case has dealt with them, which takes so many seconds.
func (h *handling) after(samples []sample, seconds float64) *flow {
	f := h.f.part(samples)
	f.byChance, f.mayChange = f.byChance || h.byChance, f.mayChange || h.mayChange
	f.age += max(0, h.c.Start.Seconds()-h.earliest(h.f).End()) + seconds
	f.from, f.delay, f.notBefore = h.c.source, max(0, seconds-h.c.timePerMessage()), 0
	return f
}

// finish counts a case's runs, and follows what it sends, dead-letters or leaves to come back for ever.
func (h *handling) finish(index int) {
	met, work := h.met[index], meanOf(h.workOf(index))
	handled := h.after(met, work+h.c.overhead)
	if runs := &h.c.runs[index]; !h.isRecorded(index) {
		runs.messages += min(handled.messages(), h.f.messages())
		runs.byChance = runs.byChance || handled.byChance
	}
	if index == len(h.c.Handle) {
		return
	}
	ref := caseRef{h.c, index}
	settings := ref.settings()
	if rolledBack := settings.Transaction && (settings.Then == model.ThenFail || settings.Then == model.ThenCrash); !rolledBack {
		for item := range settings.Send {
			h.handlerSend(ref, item, handled)
		}
	}
	blamed := func(f *flow, cause model.Cause) *flow {
		f.deadLetter = deadLetter{cause: cause, inCase: ref}
		return f
	}
	pause, _ := h.c.returnsAfter(index)
	switch exhausted, retries := h.exhausted[index], h.maxDeliveries-1; {
	case settings.Then == model.ThenDeadLetter:
		h.deadLetter(h.c.source, blamed(handled.part(met), model.DeadLetteredByHandler))
	case settings.Then == model.ThenDefer && settings.FetchAfter != model.Never && h.alwaysMeets(index):
		h.loops = append(h.loops, loop{flow: blamed(handled.part(met), model.DeferredByHandler)})
	case len(exhausted) == 0 || h.c.Mode == model.ReceiveAndDelete:
	case math.IsInf(retries, 1):
		stuck := blamed(h.after(exhausted, pause), model.HandlerFailed)
		if pause < h.f.ttl.Seconds() {
			h.stuck = append(h.stuck, stuck)
		}
	case retries*pause < h.f.ttl.Seconds():
		h.deadLetter(h.c.source, blamed(h.after(exhausted, retries*pause+work), model.MaxDeliveryCountExceeded))
	}
}

// alwaysMeets reports whether a case's messages meet it whenever they are handled, and never expire.
func (h *handling) alwaysMeets(index int) bool {
	late := *h.met[index][0].Message
	late.DeliveryCount = math.MaxInt32
	for i := range index {
		if matches, _ := h.matches(i, &late); matches && h.c.Handle[i].Chance > 0 {
			return false
		}
	}
	matches, _ := h.matches(index, &late)
	return matches && h.again[index] == 1 && !h.mayChange && h.f.ttl == model.Never
}
