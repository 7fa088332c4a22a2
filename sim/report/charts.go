package report

import (
	"slices"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/chart"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

type outcomePart struct {
	metric model.Metric
	label  string
	fill   chart.Fill
}

var outcomeParts = []outcomePart{
	{model.Completed, "completed", chart.Solid},
	{model.Pending, "left waiting", chart.Hollow},
	{model.SendPending, "still being sent", chart.Hollow},
	{model.Cancelled, "cancelled", chart.Ruled},
	{model.DuplicatesDropped, "dropped as duplicates", chart.Barred},
	{model.Unmatched, "matched no rule", chart.Checked},
	{model.Expired, "expired", chart.Dotted},
	{model.DeadLettered, "dead-lettered", chart.Striped},
	{model.SendFailed, "sends failed", chart.BackStriped},
	{model.Lost, "lost", chart.Crossed},
}

func outcomeChart(vs variantList) page.Figure {
	var bars chart.Bars
	for i, v := range vs {
		bar := chart.Bar{Name: v.Scenario.Variant, Style: i}
		for _, part := range outcomeParts {
			if value := v.Estimate("", part.metric).Value; value > 0 {
				bar.Parts = append(bar.Parts, chart.Part{Label: part.label, Value: value, Fill: part.fill})
			}
		}
		bars = append(bars, bar)
	}
	caption := "Each subscription's copy counts once. A very small share is drawn wider than it is, so that it shows."
	if vs.mayRollBack() {
		caption += " " + rollbackNote
	}
	return page.Figure{Title: "Messages by how they ended", Chart: bars, Caption: caption}
}

// firstRunNote ends the caption of a chart that shows only the first replication.
func firstRunNote(vs variantList) string {
	if vs.replications() == 1 {
		return ""
	}
	return " This is the first of the " + text.Count(vs.replications()) + " runs."
}

var faultLabels = map[model.FaultKind]string{
	model.Crash: "crash of ", model.Outage: "outage of ", model.DropLocks: "locks dropped in ",
	model.Failover: "failover of ", model.LoseReplies: "lost replies to ", model.Disconnect: "disconnect of ",
	model.Stop: "stop of ", model.Deploy: "deploy of ", model.Slow: "slow ",
}

func faultMarks(result *model.Result) (faultMarks []chart.Mark) {
	for _, m := range result.Marks {
		faultMarks = append(faultMarks, chart.Mark{From: m.From.Seconds(), To: m.To.Seconds(), Label: faultLabels[m.Kind] + m.Target})
	}
	return faultMarks
}

func backlogTimeline(vs variantList) chart.Timeline {
	timeline := chart.Timeline{End: vs.end().Seconds(), Y: chart.Axis{Title: "Messages waiting", Format: text.Number, Whole: true}}
	for i, v := range vs {
		track := chart.Track{Series: chart.Series{Name: v.Scenario.Variant, Style: i}, Marks: faultMarks(v.First)}
		track.Points = levelsOf(v.First.Series, v.First.End)
		timeline.Tracks = append(timeline.Tracks, track)
	}
	return timeline
}

// levelsOf gives the highest level in each step of a series, and holds the last until the end.
func levelsOf(series model.Series, end time.Duration) (points []chart.Point) {
	for n, p := range series.Points {
		points = append(points, chart.Point{X: float64(n) * series.Step.Seconds(), Y: float64(p.Backlog)})
	}
	if n := len(points); n > 0 {
		points = append(points, chart.Point{X: end.Seconds(), Y: points[n-1].Y})
	}
	return points
}

func backlogChart(vs variantList) page.Figure {
	return page.Figure{Title: "Backlog over time", Chart: backlogTimeline(vs),
		Caption: "The most messages available at once in each step: not locked, hidden, scheduled or deferred." + firstRunNote(vs)}
}

// What the charts of a simulation count, and measure to.
const (
	simulatedSuccesses = "Handler runs that succeeded"
	simulatedSuccess   = "the end of its first successful run"
)

func throughputChart(vs variantList, successes string) page.Figure {
	// All variants get one step, long enough to smooth out noise. Each variant's own step divides it, as steps are
	// powers of two.
	const maxSteps = 120
	var step time.Duration
	for _, v := range vs {
		step = max(step, v.First.Series.Step)
	}
	if vs.end()/step > maxSteps {
		step *= 2
	}
	timeline := chart.Timeline{End: vs.end().Seconds()}
	highest := 0.0
	for i, v := range vs {
		offered := &chart.Series{Name: "sent", Style: chart.Reference}
		done := chart.Series{Name: v.Scenario.Variant, Style: i}
		for points := range slices.Chunk(v.First.Series.Points, int(step/v.First.Series.Step)) {
			var in, out int64
			for _, p := range points {
				in, out = in+p.Offered, out+p.Succeeded
			}
			at := float64(len(done.Points)) * step.Seconds()
			offered.Points = append(offered.Points, chart.Point{X: at, Y: float64(in) / step.Seconds()})
			done.Points = append(done.Points, chart.Point{X: at, Y: float64(out) / step.Seconds()})
			highest = max(highest, float64(max(in, out))/step.Seconds())
		}
		timeline.Tracks = append(timeline.Tracks, chart.Track{Series: done, Reference: offered, Marks: faultMarks(v.First)})
	}
	unit, seconds := rateUnit(highest)
	for _, track := range timeline.Tracks {
		for n := range track.Points {
			track.Points[n].Y *= seconds
			track.Reference.Points[n].Y *= seconds
		}
	}
	timeline.Y = chart.Axis{Title: "Messages " + unit, Format: text.Number}
	return page.Figure{Title: "Throughput over time, in messages " + unit, Chart: timeline,
		Caption: successes + ", in steps of " + text.Duration(step) + "." + firstRunNote(vs)}
}

// rateUnit picks the unit in which the highest rate, given per second, is at least 1.
func rateUnit(highest float64) (name string, seconds float64) {
	switch {
	case highest == 0 || highest >= 1:
		return "a second", 1
	case highest*60 >= 1:
		return "a minute", 60
	case highest*3600 >= 1:
		return "an hour", 3600
	}
	return "a day", 86400
}

// latencyChart plots percentiles, with the tail stretched: that is where designs differ.
func latencyChart(vs variantList, success string) page.Block {
	ticks := []chart.Tick{{Value: 1, Label: "fastest"}, {Value: 2, Label: "p50"}, {Value: 10, Label: "p90"},
		{Value: 100, Label: "p99"}, {Value: 1000, Label: "p99.9"}, {Value: 10_000, Label: "slowest"}}
	lines := chart.Lines{X: chart.Axis{Title: "Percentile of messages", Log: true, Ticks: ticks}, Y: axisOf(model.LatencyP99)}
	lines.Y.Title = "Latency"
	var withoutLatency []string
	for i, v := range vs {
		if len(v.First.Latency) == 0 {
			withoutLatency = append(withoutLatency, quoted(v.Scenario.Variant))
			continue
		}
		series := chart.Series{Name: v.Scenario.Variant, Style: i}
		for _, q := range v.First.Latency {
			if q.Fraction <= 0.999 || q.Fraction == 1 {
				series.Points = append(series.Points, chart.Point{X: min(1/(1-q.Fraction), 10_000), Y: q.Latency.Seconds()})
			}
		}
		lines.Series = append(lines.Series, series)
	}
	if lines.Series == nil {
		return page.Paragraph(page.Plain("No message succeeded or is waiting for a consumer, so there is no latency to show."))
	}
	useLogIfWide(&lines)
	caption := "From the moment a message is sent to " + success + ". Messages that failed are left out."
	if vs.anyScenario(hasHops) {
		caption += " " + hopNote
	}
	if slices.ContainsFunc(vs, func(v *study.Variant) bool { return v.First.Metrics.Get(model.LatencyMax).AtLeast }) {
		caption += " Those still waiting at the end count with their age, so the true latency is at least what is shown."
	}
	if withoutLatency != nil {
		caption += " There is no latency with " + listFew(withoutLatency, "or") + "."
	}
	return page.Figure{Title: "Latency distribution", Chart: lines, Caption: caption + firstRunNote(vs)}
}

func axisOf(m model.Metric) chart.Axis {
	return chart.Axis{Title: m.Label(), Time: m.Unit() == model.Seconds, Whole: m.Unit() == model.Count,
		Format: func(v float64) string { return m.Format(model.FigureOf(v)) }}
}

// useLogIfWide keeps small times apart when a few are very large.
func useLogIfWide(lines *chart.Lines) {
	var values []float64
	for _, s := range lines.Series {
		for _, p := range s.Points {
			if p.Y > 0 {
				values = append(values, p.Y)
			}
		}
	}
	if lines.Y.Time && values != nil && slices.Max(values) > 30*slices.Min(values) {
		lines.Y.Log, lines.Y.Title = true, lines.Y.Title+" (log scale)"
	}
}
