package ledger

import (
	"math"
	"time"

	"example.com/queuelab/sim/model"
)

// lowerBoundShare is the share by which waiting messages must be able to move a figure for it to be only a lower bound.
const lowerBoundShare = 0.05

// waiting sums up the messages that are waiting when a run ends.
type waiting struct {
	ages     histogram
	notBegun durationSum // the ages of those that no handler has begun
	// unbounded counts those that could take any time: they are older than the slowest success, or in a backlog. The
	// others are taken to end as those that succeeded did.
	unbounded       int64
	inBacklog       bool // one that is not begun is older than the median success, so all the younger are behind it
	median, slowest time.Duration
}

func waitingAfter(successes *histogram) (w waiting) {
	if successes.count > 0 {
		w.median, w.slowest = successes.longestOf((successes.count+1)/2), successes.longest
	}
	return w
}

func (w *waiting) add(age time.Duration, begun bool) {
	w.ages.add(age)
	if !begun {
		w.notBegun.add(age)
	}
	switch {
	case begun && age > w.slowest, !begun && w.inBacklog:
		w.unbounded++
	case !begun && age > w.median:
		w.inBacklog = true
		w.unbounded += w.notBegun.count
	}
}

func (w *waiting) merge(other *waiting) {
	w.ages.merge(&other.ages)
	w.notBegun.merge(other.notBegun)
	w.unbounded += other.unbounded
}

// times holds those of the messages that succeeded, and with them the ages of those that are waiting.
type times struct {
	succeeded, all *histogram
	waiting        *waiting
}

func timesOf(succeeded *histogram, w *waiting) times {
	if w.ages.count == 0 {
		return times{succeeded, succeeded, w}
	}
	all := new(histogram)
	all.merge(succeeded)
	all.merge(&w.ages)
	return times{succeeded, all, w}
}

// mark says that waiting messages decide a figure.
func (t times) mark(f model.Figure, atLeast bool) model.Figure {
	f.AtLeast = atLeast && t.waiting.ages.count > 0
	return f
}

// percentile compares the figure with what it would be if the unbounded messages never ended.
func (t times) percentile(percent int64) model.Figure {
	rank := (percent*(t.succeeded.count+t.waiting.unbounded) + 99) / 100
	figure := t.all.percentile(percent)
	return t.mark(figure, differ(figure, model.TimeFigure(t.succeeded.longestOf(max(rank, 1)))))
}

func (t times) longest() model.Figure {
	return t.mark(t.all.percentile(100), t.percentile(99).AtLeast || t.waiting.ages.longest > t.succeeded.longest)
}

// setTimes works out the wait and the latencies, and marks those that waiting messages decide.
func (t *counters) setTimes(ms *model.Metrics, w *waiting) {
	latency := timesOf(&t.latency, w)
	ms.Set(model.LatencyP50, latency.percentile(50))
	ms.Set(model.LatencyP95, latency.percentile(95))
	ms.Set(model.LatencyP99, latency.percentile(99))
	ms.Set(model.LatencyMax, latency.longest())
	mean := latency.all.mean()
	ms.Set(model.LatencyMean, latency.mark(mean, ms.Get(model.LatencyP99).AtLeast || differ(mean, t.latency.mean())))

	waits := t.wait
	waits.merge(w.notBegun)
	manyNotBegun := float64(min(w.notBegun.count, w.unbounded)) > lowerBoundShare*float64(waits.count)
	ms.Set(model.WaitMean, latency.mark(waits.mean(), manyNotBegun || differ(waits.mean(), t.wait.mean())))
}

func differ(a, b model.Figure) bool {
	return math.Abs(a.Value-b.Value) > lowerBoundShare*a.Value
}
