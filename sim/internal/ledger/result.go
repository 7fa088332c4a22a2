package ledger

import (
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// Result works out the figures as they stand at end, all but the cost, and leaves the ledger as it was. Pending has the
// copies that the service says it holds, by entity id less 1; nil takes the history's word for it. It fails if the two
// disagree, or if the history cannot be true.
func (l *Ledger) Result(end time.Duration, pending []int64) (*model.Result, error) {
	if pending == nil {
		for _, e := range l.entities {
			pending = append(pending, -e.copies[model.Gone])
		}
	}
	if err := l.check(end, pending); err != nil {
		return nil, err
	}
	result := &model.Result{
		Variant:   l.run.Variant,
		Seed:      l.run.Seed,
		End:       end,
		Entities:  make([]model.EntityResult, 0, len(l.entities)),
		Consumers: l.consumerResults(end),
		Sending:   l.sending,
		Series:    l.seriesUntil(&l.series, end, l.backlog),
		Sends:     l.seriesUntil(&l.sends, end, l.sendPending()),
		Marks:     slices.Clone(l.marks),
	}
	var (
		variant                         counters
		variantWaiting                  waiting
		variantCapacity                 uint128
		variantPending, peak, forwarded int64
	)
	waits, inWork := l.waitingAt(end), l.inWorkAt(end)
	for i, e := range l.entities {
		if e.Kind == model.TopicEntity {
			variantWaiting.merge(&waits[i])
			continue
		}
		capacity := e.capacity(end)
		backlog := e.copies[model.Available]
		counted, left := e.withRealClients(inWork[e]), pending[i]+inWork[e]
		figures := model.EntityResult{Entity: e.Entity, SessionOutOfOrder: counted.sessionOutOfOrder, DeletedOnIdle: e.deletedOnIdle}
		figures.Metrics = counted.metrics(left, max(e.peakBacklog, backlog), capacity)
		counted.setTimes(&figures.Metrics, &waits[i])
		if e.consumers != nil {
			e.instances.report(end, &figures.Metrics)
		}
		if e.series != nil {
			figures.Series = l.seriesUntil(e.series, end, backlog)
		}
		result.Entities = append(result.Entities, figures)
		forwarded += e.moved(model.EventForward)
		if e.inVariant {
			variant.merge(counted)
			variantWaiting.merge(&waits[i])
			variantCapacity.merge(capacity)
			variantPending += left
		}
	}
	for _, p := range result.Series.Points {
		peak = max(peak, p.Backlog)
	}
	result.Metrics = variant.metrics(variantPending, peak, variantCapacity)
	variant.setTimes(&result.Metrics, &variantWaiting)
	l.setEndToEnd(&variant.latency, end, &result.Metrics)
	if l.consumers != nil {
		l.instances.report(end, &result.Metrics)
	}
	result.Latency = timesOf(&variant.latency, &variantWaiting).all.curve()
	setCount(&result.Metrics, model.Offered, l.offered)
	setCount(&result.Metrics, model.Acknowledged, l.acknowledged)
	setCount(&result.Metrics, model.SendFailed, l.sendFailed)
	setCount(&result.Metrics, model.SendPending, l.sendPending())
	setCount(&result.Metrics, model.DuplicatesDropped, l.duplicates)
	setCount(&result.Metrics, model.Unmatched, l.unmatched)
	setCount(&result.Metrics, model.ClaimChecks, l.claimChecks)
	l.usage.report(&l.run, forwarded, result)
	return result, nil
}

func (l *Ledger) seriesUntil(of *series, end time.Duration, backlog int64) model.Series {
	s := of.until(end, backlog)
	// Nothing happens at until itself, and a step that begins there would look like a collapse.
	if last := len(s.Points) - 1; end == l.run.Until && last > 0 && time.Duration(last)*s.Step == end {
		s.Points = s.Points[:last]
	}
	return s
}

func (l *Ledger) check(end time.Duration, pending []int64) error {
	switch {
	case l.err != nil:
		return l.err
	case end < l.now:
		return fmt.Errorf("broken history: it goes on to %v, past the end at %v", l.now, end)
	case len(pending) != len(l.entities):
		return fmt.Errorf("pending copies are given for %d entities, not %d", len(pending), len(l.entities))
	}
	for i := range l.entities {
		if err := l.entities[i].checkConservation(pending[i]); err != nil {
			return err
		}
	}
	return nil
}

func (e *entity) checkConservation(pending int64) error {
	enqueued, completed, deadLettered := e.moved(model.EventEnqueue), e.moved(model.EventComplete), e.moved(model.EventDeadLetter)
	expired, lost := e.moved(model.EventExpire), e.moved(model.EventLose)
	cancelled, forwarded, retried := e.moved(model.EventCancel), e.moved(model.EventForward), e.moved(model.EventReplace)
	if enqueued != completed+deadLettered+expired+lost+cancelled+forwarded+retried+pending {
		return fmt.Errorf("conservation fails in %s: %d enqueued, but %d completed + %d dead-lettered + %d expired + "+
			"%d lost + %d cancelled + %d forwarded + %d retried + %d pending",
			e.Name, enqueued, completed, deadLettered, expired, lost, cancelled, forwarded, retried, pending)
	}
	if left := -e.copies[model.Gone]; left != pending {
		return fmt.Errorf("conservation fails in %s: %d pending, but its changes of state leave %d", e.Name, pending, left)
	}
	return nil
}

func (t *counters) metrics(pending, peakBacklog int64, capacity uint128) (ms model.Metrics) {
	setCount(&ms, model.Enqueued, t.moved(model.EventEnqueue))
	setCount(&ms, model.Deliveries, t.moved(model.EventDeliver))
	setCount(&ms, model.Runs, t.runs+t.reports)
	setCount(&ms, model.Reruns, t.runs-t.wait.count+t.repeatedReports)
	setCount(&ms, model.Completed, t.moved(model.EventComplete))
	setCount(&ms, model.DeadLettered, t.moved(model.EventDeadLetter))
	setCount(&ms, model.Expired, t.moved(model.EventExpire))
	setCount(&ms, model.Lost, t.moved(model.EventLose))
	setCount(&ms, model.Cancelled, t.moved(model.EventCancel))
	setCount(&ms, model.Forwarded, t.moved(model.EventForward))
	setCount(&ms, model.Retried, t.moved(model.EventReplace))
	setCount(&ms, model.Pending, pending)
	setCount(&ms, model.DuplicateRuns, t.duplicateRuns)
	setCount(&ms, model.OutOfOrder, t.outOfOrder)
	setCount(&ms, model.LockLost, t.lockLost)
	setCount(&ms, model.PeakBacklog, peakBacklog)
	setCount(&ms, model.Replies, t.roundTrip.count+t.misrouted)
	setCount(&ms, model.MisroutedReplies, t.misrouted)
	if t.runsEnded+t.reports > 0 {
		ms.Set(model.LastRunEnd, model.TimeFigure(t.lastRunEnd))
	}
	if capacity != (uint128{}) {
		ms.Set(model.Utilization, model.FigureOf(t.busy.sum.float()/capacity.float()))
	}
	if t.busy.count > 0 {
		ms.Set(model.WorkRedone, model.FigureOf(t.redone.float()/float64(time.Second)))
	}
	ms.Set(model.RoundTripMean, t.roundTrip.mean())
	ms.Set(model.RoundTripP99, t.roundTrip.percentile(99))
	return ms
}

func setCount(ms *model.Metrics, m model.Metric, n int64) { ms.Set(m, model.FigureOf(float64(n))) }
