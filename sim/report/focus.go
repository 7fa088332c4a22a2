package report

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

func (r *Run) focus() *model.Focus { return &r.scenario().Focus }

func measureOfFigure(f model.FocusFigure) measure { return measure{f.Entity, f.Metric} }

// ownFinding fills in the file's own wording, or returns nil if that might not be true of this run. The expectations
// stand for its claims. A paragraph about a variant that was not run is left out, unless it is the first.
func (r *Run) ownFinding() (paragraphs []string) {
	if r.Missed() > 0 {
		return nil
	}
	for i, parts := range r.focus().Finding {
		paragraph, ok := variantList(r.Variants).fill(parts)
		if ok {
			paragraphs = append(paragraphs, paragraph)
		} else if i == 0 {
			return nil
		}
	}
	return paragraphs
}

func (vs variantList) fill(parts []model.FindingPart) (paragraph string, ok bool) {
	var b strings.Builder
	for _, part := range parts {
		v := vs.named(part.Variant)
		switch {
		case part.Variant != "" && (v == nil || len(v.Checks) == 0):
			return "", false
		case part.Figure != nil:
			m := measureOfFigure(*part.Figure)
			if !m.of(v).Known {
				return "", false
			}
			b.WriteString(m.format(m.of(v)))
		case part.Variant != "" && part.Text == "":
			b.WriteString(quoted(part.Variant))
		default:
			b.WriteString(part.Text)
		}
	}
	return b.String(), true
}

// focused is the general finding of a scenario that names its figures: those first, and then any serious harm.
func (f finder) focused(figures []model.FocusFigure) (sentences []string) {
	var measures []measure
	for i, figure := range figures {
		m := measureOfFigure(figure)
		if len(f.variants.rank(m).variants) > 0 && (i == 0 || f.variants.anyNonZero(m)) && len(measures) < maxDifferences {
			measures = append(measures, m)
		}
	}
	serious, _ := rankHarms(f.variants)
	for _, m := range appendNew(measures, serious...) {
		r := f.variants.rank(m)
		switch {
		case len(f.variants) == 1:
			sentences = append(sentences, sentence(m.clause(r.figure(r.variants[0]))))
		case r.isClear():
			sentences = append(sentences, f.describe(r))
		case len(r.variants) == len(f.variants):
			sentences = append(sentences, r.describeAll())
		default:
			sentences = append(sentences, r.describeSome())
		}
	}
	return sentences
}

func appendNew(measures []measure, more ...measure) []measure {
	for _, m := range more {
		if !slices.Contains(measures, m) {
			measures = append(measures, m)
		}
	}
	return measures
}

// isAsWritten reports whether the run is the one that the file describes, so that its labels and roles apply.
func (r *Run) isAsWritten() bool { return len(r.Changes) == 0 && r.Missed() == 0 }

// tableFigures are the focus's figures. Unless the file's own finding holds, whatever else went wrong is added.
func (r *Run) tableFigures() []model.FocusFigure {
	figures := slices.Clone(r.focus().Figures)
	if r.ownFinding() != nil {
		return figures
	}
	if !r.isAsWritten() {
		for i := range figures {
			figures[i].Name = ""
		}
	}
	serious, _ := rankHarms(r.Variants)
	for _, m := range serious {
		if !slices.ContainsFunc(figures, func(f model.FocusFigure) bool { return measureOfFigure(f) == m }) {
			figures = append(figures, model.FocusFigure{Entity: m.entity, Metric: m.metric})
		}
	}
	return figures
}

// role says whether a variant is the problem or the fix.
func (r *Run) role(v *study.Variant) (name string, tone page.Tone) {
	switch {
	case !r.isAsWritten():
	case v.Scenario.Variant == r.focus().Problem:
		return "(problem)", page.Bad
	case v.Scenario.Variant == r.focus().Fix:
		return "(fix)", page.Good
	}
	return "", page.Neutral
}

// focusTable has a row for each variant, since their names are often too many and too long for a row of headings.
func (r *Run) focusTable() page.Table {
	figures := r.tableFigures()
	table := page.Table{Head: textCells("")}
	for _, figure := range figures {
		table.Head = append(table.Head, page.Text(figure.Label()))
	}
	for i, name := range variantHeads(r.Variants, "")[1:] {
		v, cells := r.Variants[i], []page.Cell{name}
		for _, figure := range figures {
			cell := figureCell(figure.Metric, measureOfFigure(figure).of(v))
			cell.Tone = page.Neutral // What is usually a harm, such as a dead letter, may be the fix here.
			cells = append(cells, cell)
		}
		cells[0].Note, cells[1].Tone = r.role(v)
		table.Rows = append(table.Rows, page.Row{Cells: cells})
	}
	if len(r.Variants) == 1 {
		return table.Transposed()
	}
	return table
}

// shortTable is the terminal's table of a scenario that names its figures. If the backlog is one, each row draws it.
func (r *Run) shortTable() page.Table {
	vs, table := variantList(r.Variants), r.focusTable()
	isBacklog := func(f model.FocusFigure) bool { return measureOfFigure(f) == overall(model.PeakBacklog) }
	if len(vs) > 1 && vs.end() > 0 && slices.ContainsFunc(r.focus().Figures, isBacklog) {
		const columns = 24
		table.Head = append(table.Head, page.Text("Backlog over time"))
		for i, bars := range backlogTimeline(vs).Sparklines(columns) {
			table.Rows[i].Cells = append(table.Rows[i].Cells, page.Text(bars))
		}
	}
	return table
}

// listsMissed reports whether the short report lists missed expectations. After a change they are no surprise.
func (r *Run) listsMissed() bool { return r.Missed() > 0 && len(r.Changes) == 0 }

// outcomesShowThePoint reports whether the chart of how messages ended has the focus's first figure, if there is one.
func (r *Run) outcomesShowThePoint() bool {
	figures := r.focus().Figures
	return figures == nil || slices.ContainsFunc(outcomeParts, func(part outcomePart) bool {
		return overall(part.metric) == measureOfFigure(figures[0])
	})
}

// shortNote is what the short table needs to say about its figures, in one line if it can.
func (r *Run) shortNote() page.Note {
	vs := variantList(r.Variants)
	notes := []string{runsNote(r.scenario().Seed, vs.replications()) + "."}
	figures := r.tableFigures()
	if slices.ContainsFunc(figures, func(f model.FocusFigure) bool { return f.Metric.Unit() == model.Dollars }) {
		notes = append(notes, pricesNote(r.Prices))
	}
	if slices.ContainsFunc(figures, func(f model.FocusFigure) bool { return vs.isLowerBound(measureOfFigure(f)) }) {
		notes = append(notes, lowerBoundNote)
	}
	if slices.ContainsFunc(figures, func(f model.FocusFigure) bool { return f.Metric == model.SendFailed }) && vs.mayRollBack() {
		notes = append(notes, rollbackNote)
	}
	if countChecks(vs) > 0 && !r.listsMissed() {
		notes = append(notes, strings.TrimRight(expectationCount(r.Comparison), ":.")+".")
	}
	return page.Note(strings.Join(append(notes, "Add --full for all the figures."), " "))
}
