package watch

import (
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

type counter struct {
	metric model.Metric
	tone   text.Tone // when it is above 0
	always bool      // shown even if it is 0 in every variant, unless figures stand above
}

var counters = []counter{
	{model.Completed, text.Good, true},
	{model.Lost, text.Bad, true},
	{model.DuplicateRuns, text.Bad, false},
	{model.DeadLettered, text.Bad, false},
	{model.Expired, text.Bad, false},
	{model.SendFailed, text.Bad, false},
	{model.Unmatched, text.Bad, false},
	{model.MisroutedReplies, text.Bad, false},
	{model.OutOfOrder, text.Warning, false},
	{model.DuplicatesDropped, text.Strong, false},
	{model.Throttled, text.Warning, false},
	{model.Unauthorized, text.Bad, false},
	{model.Cancelled, text.Strong, false},
	{model.Retried, text.Warning, false},
	{model.LatencyP99, text.Strong, false},
}

func figureText(m model.Metric, f model.Figure) string {
	if f.Known && m.Unit() == model.Seconds {
		return topology.Span(seconds(f.Value))
	}
	return m.Format(f)
}

func anyHas(results []*model.Result, m model.Metric) bool {
	return slices.ContainsFunc(results, func(r *model.Result) bool { return r.Metrics.Get(m).Value != 0 })
}

// counterRows lays out one result. Results holds all that are or will be shown, so that each counter keeps its place.
// The figures that stand above the pane are left out.
func counterRows(result *model.Result, results []*model.Result, above []model.FocusFigure, width int) (rows []text.Line) {
	for _, c := range counters {
		isAbove := slices.ContainsFunc(above, func(f model.FocusFigure) bool { return f.Metric == c.metric && f.Entity == "" })
		isWanted := c.always && len(above) == 0 || anyHas(results, c.metric)
		isBesideThePoint := len(above) > 0 && (c.metric == model.LatencyP99 || c.metric == model.OutOfOrder)
		if isAbove || !isWanted || isBesideThePoint {
			continue
		}
		room := 0
		for _, r := range results {
			room = max(room, text.Width(figureText(c.metric, r.Metrics.Get(c.metric))))
		}
		if c.metric.Unit() == model.Seconds {
			room = len("59m59s")
		}
		figure, labelTone, figureTone := result.Metrics.Get(c.metric), text.Faint, text.Faint
		if figure.Value > 0 {
			labelTone, figureTone = text.Normal, c.tone
		}
		cell := text.NewLine(labelTone, strings.ToLower(c.metric.Label())+" ")
		rows = addCell(rows, cell.Add(figureTone, text.PadRight(figureText(c.metric, figure), room)), width)
	}
	return rows
}

// addCell puts a cell at the end of the last row, or on a new one if it does not fit.
func addCell(rows []text.Line, cell text.Line, width int) []text.Line {
	last := len(rows) - 1
	if last < 0 || rows[last].Width()+2+cell.Width() > width {
		return append(rows, cell)
	}
	rows[last] = rows[last].Add(text.Normal, "  ").Join(cell)
	return rows
}

// chart is the backlog over time. Both panes use the same scales.
type chart struct {
	length        time.Duration
	peak          float64
	width, height int
}

func (c chart) column(t time.Duration) int {
	if c.length == 0 {
		return 0
	}
	return min(int(float64(t)/float64(c.length)*float64(c.width)), c.width-1)
}

// bars draws a series' highest level in each column's time.
func (c chart) bars(series model.Series, now time.Duration) []text.Line {
	columns := make([]int64, c.column(now)+1)
	for i, point := range series.Points {
		from := time.Duration(i) * series.Step
		for x := c.column(from); x <= c.column(from+series.Step-1) && x < len(columns); x++ {
			columns[x] = max(columns[x], point.Backlog)
		}
	}
	var rows []text.Line
	for y := c.height - 1; y >= 0; y-- {
		cells := ""
		for _, backlog := range columns {
			cells += level(float64(backlog)/max(c.peak, 1)*float64(c.height) - float64(y))
		}
		rows = append(rows, text.NewLine(text.Accent, cells))
	}
	return rows
}

// rows draws the backlog, over an axis that marks the faults and the present.
func (c chart) rows(result *model.Result, now time.Duration) []text.Line {
	axis := make(text.Line, c.width)
	for x := range axis {
		axis[x] = text.Span{Text: "┄", Tone: text.Faint}
		if x <= c.column(now) {
			axis[x] = text.Span{Text: "─", Tone: text.Normal}
		}
	}
	for _, mark := range result.Marks {
		axis[c.column(mark.From)] = text.Span{Text: "▲", Tone: text.Bad}
	}
	return append(c.bars(result.Series, now), axis)
}

func paneFigures(panes []pane, width int) []text.Line {
	var names []string
	var results []*model.Result
	for _, pane := range panes {
		names, results = append(names, pane.Variant), append(results, pane.result())
	}
	return figureTable(names, results, width)
}

// figureTable lists every figure that a result has, under the names that run gives them.
func figureTable(headings []string, results []*model.Result, width int) []text.Line {
	const labelWidth = 20
	column := min(max((width-labelWidth)/len(results), 8), 28)
	heading := text.NewLine(text.Normal, text.Repeat(" ", labelWidth))
	for _, name := range headings {
		heading = heading.Add(text.Strong, text.PadLeft(text.Truncate(text.Safe(name), column-1), column))
	}
	rows := []text.Line{heading}
	for _, m := range model.AllMetrics() {
		if !anyHas(results, m) {
			continue
		}
		row := text.NewLine(text.Normal, text.PadRight(m.Label(), labelWidth))
		for _, r := range results {
			row = row.Add(text.Normal, text.PadLeft(m.Format(r.Metrics.Get(m)), column))
		}
		rows = append(rows, row)
	}
	return append(rows, nil, text.NewLine(text.Faint, "Figures that are 0 throughout are left out."))
}
