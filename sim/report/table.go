package report

import (
	"math"
	"slices"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

// section is a group of a table's rows.
type section struct {
	title    string
	measures []measure
}

var metricGroups = []struct {
	title   string
	metrics []model.Metric
}{
	// In these two groups, the later rows add up to the first.
	{"Sends", []model.Metric{model.Offered, model.Acknowledged, model.SendFailed, model.SendPending}},
	{"Copies", append([]model.Metric{model.Enqueued}, copyOutcomes...)},
	{"Handling", []model.Metric{model.DuplicatesDropped, model.Unmatched, model.ClaimChecks, model.Deliveries, model.Runs,
		model.Reruns, model.DuplicateRuns, model.OutOfOrder, model.LockLost, model.Replies, model.MisroutedReplies}},
	{"Time", []model.Metric{model.EndToEndP50, model.EndToEndP99, model.EndToEndMax,
		model.WaitMean, model.LatencyMean, model.LatencyP50, model.LatencyP95, model.LatencyP99,
		model.LatencyMax, model.RoundTripMean, model.RoundTripP99, model.WorkRedone, model.LastRunEnd}},
	{"Load and cost", []model.Metric{model.PeakBacklog, model.Utilization, model.PeakInstances, model.InstanceHours,
		model.Calls, model.Throttled, model.Unauthorized,
		model.Logged, model.Operations, model.CostPerMillion, model.ComputeCost, model.Cost}},
}

var (
	copyOutcomes = []model.Metric{model.Completed, model.Lost, model.DeadLettered, model.Expired, model.Cancelled,
		model.Forwarded, model.Retried, model.Pending}
	// alwaysShown are shown even when they are 0: a reader wants to know that nothing was lost.
	alwaysShown = []model.Metric{model.Offered, model.Acknowledged, model.Enqueued, model.Completed, model.Lost,
		model.DuplicateRuns, model.OutOfOrder}
	// detailMetrics are left out of a summary unless the scenario's expectations name them.
	detailMetrics = []model.Metric{model.Deliveries, model.Runs, model.WaitMean, model.LatencyMean,
		model.LatencyP95, model.LastRunEnd, model.Calls, model.WorkRedone, model.RoundTripMean}
)

const maxEntities = 100

func allEntityMetrics() (metrics []model.Metric) {
	for _, group := range metricGroups {
		metrics = append(metrics, group.metrics...)
	}
	return slices.DeleteFunc(metrics, model.Metric.VariantOnly)
}

func rowsWhere(vs variantList, wanted func(measure) bool) (sections []section) {
	for _, group := range metricGroups {
		s := section{title: group.title}
		for _, m := range group.metrics {
			if slices.Contains(alwaysShown, m) || wanted(overall(m)) {
				s.measures = append(s.measures, overall(m))
			}
		}
		if s.measures != nil {
			sections = append(sections, s)
		}
	}
	return sections
}

func allRows(vs variantList) []section {
	return rowsWhere(vs, func(m measure) bool { return vs.worthShowing(m) || vs.expects(m) })
}

func summaryRows(vs variantList, withDetail bool) []section {
	sections := rowsWhere(vs, func(m measure) bool {
		wanted := withDetail || !slices.Contains(detailMetrics, m.metric)
		return wanted && vs.worthShowing(m) || vs.anyNonZero(m) && vs.expects(m)
	})
	for i := range sections {
		sections[i].title = ""
	}
	const limit = 8
	return append(sections, entityRows(vs, copyOutcomes, limit)...)
}

// entityRows gives each entity's figures, unless they would only repeat the variants' own.
func entityRows(vs variantList, metrics []model.Metric, limit int) (sections []section) {
	more := 0
	for _, e := range vs.entities() {
		switch {
		// A dead-letter queue that nobody reads would only repeat the count of dead letters.
		case !e.Kind.CountsInVariant() && !vs.anyNonZero(measure{e.Name, model.Deliveries}), vs.isOnlyEntity(e.Name):
		case len(sections) < limit:
			sections = append(sections, entitySection(vs, e.Name, metrics))
		default:
			more++
		}
	}
	if more > 0 {
		sections = append(sections, section{title: "and " + text.Count(more) + " more, in --format csv"})
	}
	return sections
}

func entitySection(vs variantList, entity string, metrics []model.Metric) section {
	s := section{title: entity}
	for _, metric := range allEntityMetrics() {
		m := measure{entity, metric}
		listed := slices.Contains(metrics, metric)
		if listed && metric == model.Completed || listed && vs.worthShowing(m) || vs.expects(m) && vs.anyNonZero(m) {
			s.measures = append(s.measures, m)
		}
	}
	return s
}

func metricTable(vs variantList, sections []section) page.Table {
	table := page.Table{Head: variantHeads(vs, "")}
	for i, s := range sections {
		if s.title != "" || i > 0 && len(s.measures) > 0 {
			table.Rows = append(table.Rows, page.Row{Group: s.title})
		}
		for _, m := range s.measures {
			cells := []page.Cell{page.Text(vs.label(m.metric))}
			for _, v := range vs {
				cell := figureCell(m.metric, m.of(v))
				if m.metric == model.OutOfOrder && !orderMatters(v, m.entity) {
					cell.Tone = page.Neutral
				}
				cells = append(cells, cell)
			}
			table.Rows = append(table.Rows, page.Row{Cells: cells})
		}
	}
	return table
}

func figureCell(m model.Metric, e study.Estimate) page.Cell {
	cell := page.Text(m.Format(e.Figure))
	if e.Margin > 0 {
		cell.Note = "±" + formatMargin(m, e.Margin)
	}
	if e.Value > 0 && slices.Contains(harms, m) {
		cell.Tone = page.Bad
	}
	return cell
}

// formatMargin keeps two digits: an interval's width is no more exact than that.
func formatMargin(m model.Metric, width float64) string {
	unit := math.Pow10(int(math.Floor(math.Log10(width))) - 1)
	return m.Format(model.FigureOf(math.Round(width/unit) * unit))
}

// differenceSection compares each variant with the first, replication by replication.
func differenceSection(vs variantList, prices *study.Prices) []page.Block {
	if len(vs) < 2 || vs.replications() < 2 {
		return nil
	}
	first, table := vs[0], page.Table{Head: slices.Delete(variantHeads(vs, ""), 1, 2)}
	for _, s := range allRows(vs) {
		for _, m := range s.measures {
			cells, differs := []page.Cell{page.Text(vs.label(m.metric))}, false
			for _, v := range vs[1:] {
				d := v.Difference(first, "", m.metric)
				cells, differs = append(cells, differenceCell(m.metric, d)), differs || d.Value != 0 || d.Margin != 0
			}
			if differs {
				table.Rows = append(table.Rows, page.Row{Cells: cells})
			}
		}
	}
	if table.Rows == nil {
		return nil
	}
	name := quoted(first.Scenario.Variant)
	return []page.Block{page.Heading("Differences from " + name), table, page.Note(
		"Each run of a variant is paired with the run of " + name + " that had the same arrivals and work. " +
			"A difference is unclear when its 95% interval includes 0. " +
			"Of twenty figures that do not differ, expect one to look as if it did. " + pricesNote(prices))}
}

func differenceCell(m model.Metric, d study.Estimate) page.Cell {
	cell := figureCell(m, d)
	cell.Tone = page.Neutral
	switch {
	case !d.Known:
	case d.Value == 0 && d.Margin == 0:
		cell.Text, cell.Tone = "same", page.Faint
	case !d.Clear():
		cell.Text, cell.Note, cell.Tone = "unclear", cell.Text+" "+cell.Note, page.Faint
	case d.Value > 0:
		cell.Text = "+" + cell.Text
	}
	return cell
}

func variantHeads(vs variantList, first string) []page.Cell {
	cells := []page.Cell{page.Text(first)}
	for i, v := range vs {
		cell := page.Text(v.Scenario.Variant)
		cell.Variant = i + 1
		cells = append(cells, cell)
	}
	return cells
}

func settingsTable(vs variantList, settings []Setting) page.Table {
	table := page.Table{Head: variantHeads(vs, "Setting"), Words: true}
	for _, s := range settings {
		cells := []page.Cell{{Span: page.Span{Text: s.Path, Code: true}}}
		for _, value := range s.Values {
			if value == "" {
				cells = append(cells, tonedCell("not set", page.Faint))
			} else {
				cells = append(cells, page.Text(text.Truncate(value, 200)))
			}
		}
		table.Rows = append(table.Rows, page.Row{Cells: cells})
	}
	return table
}

func textCells(texts ...string) (cells []page.Cell) {
	for _, t := range texts {
		cells = append(cells, page.Text(t))
	}
	return cells
}

func tonedCell(content string, tone page.Tone) page.Cell {
	return page.Cell{Span: page.Span{Text: content}, Tone: tone}
}
