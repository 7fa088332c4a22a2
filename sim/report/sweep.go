package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

// Sweep is the report on a sweep.
type Sweep struct {
	*study.Sweep
	Origin
	Metrics []model.Metric // to chart and tabulate; nil: those of the requirements and the goal, or latency and cost
}

// Write writes the report. JSON and CSV have every point and metric; the others list a bounded number of points.
func (s *Sweep) Write(w io.Writer, style Style) error {
	switch style.Format {
	case JSON:
		return s.writeJSON(w)
	case CSV:
		return s.writeCSV(w)
	}
	p := &page.Page{Title: s.title()}
	p.Add(page.Lead{Sentences: s.finding(), Variants: s.Variants})
	note := s.footnote()
	if style.Format == Text {
		p.Add(sweepCharts(s, []measure{s.mainMeasure()})...)
		p.Add(s.table(40)...)
		p.Add(note)
		return style.write(w, p)
	}
	p.Add(note, page.Heading("Charts"))
	p.Add(sweepCharts(s, s.shown())...)
	p.Add(page.Heading("Figures"))
	p.Add(s.table(500)...)
	if slices.ContainsFunc(s.shown(), func(m measure) bool { return m.metric.Unit() == model.Dollars }) {
		p.Add(page.Note(pricesNote(s.Prices)))
	}
	p.Add(page.Heading("Assumptions"), assumptionsNote, assumptions(s.firstScenarios(), s.Prices))
	p.Add(s.reproductionSection()...)
	return style.write(w, p)
}

func (s *Sweep) title() string { return cmp.Or(s.Scenario.Title, s.Name) }

// firstScenarios gives each variant's first scenario.
func (s *Sweep) firstScenarios() (scenarios []*model.Scenario) {
	for points := range slices.Chunk(s.Points, len(s.Points)/len(s.Variants)) {
		if scenario, err := s.Resolve(points[0].Variant, points[0].Values); err == nil {
			scenarios = append(scenarios, scenario)
		}
	}
	return scenarios
}

// leavesOutCompute reports whether the report compares costs between numbers of instances that have no price.
func (s *Sweep) leavesOutCompute() bool {
	if !slices.Contains(s.shown(), overall(model.Cost)) && !slices.Contains(s.asked(), overall(model.Cost)) {
		return false
	}
	scenarios := s.firstScenarios()
	for _, p := range []*study.Point{s.Best, &s.Points[len(s.Points)-1]} {
		if p == nil {
			continue
		}
		if scenario, err := s.Resolve(p.Variant, p.Values); err == nil {
			scenarios = append(scenarios, scenario)
		}
	}
	return comparesUnpricedInstances(scenarios)
}

// replications is the highest number of runs of any point.
func (s *Sweep) replications() int {
	return slices.MaxFunc(s.Points, func(a, b study.Point) int { return a.Replications - b.Replications }).Replications
}

func (s *Sweep) footnote() page.Note {
	runs := s.replications()
	note := methodNote(s.Scenario.Seed, runs, s.Prices)
	if s.count(func(p *study.Point) bool { return p.Replications < runs }) > 0 {
		note = strings.Replace(note, "Means of ", "Means of up to ", 1)
	}
	shown := s.shown()
	hasLowerBound := func(p *study.Point) bool {
		return slices.ContainsFunc(shown, func(m measure) bool { return m.at(p).AtLeast })
	}
	if s.count(hasLowerBound) > 0 {
		note += " " + lowerBoundNote
	}
	if slices.Contains(shown, overall(model.Cost)) && s.lacksCost() {
		note += " " + burstNote
	}
	return page.Note(note)
}

func (s *Sweep) lacksCost() bool {
	return s.count(func(p *study.Point) bool { return isBurst(p.Estimate(model.Cost), p.Estimate(model.Offered)) }) > 0
}

// required lists what the requirements name, each once.
func (s *Sweep) required() (measures []measure) {
	for _, c := range s.Points[0].Checks {
		if m := measureOf(c); !slices.Contains(measures, m) {
			measures = append(measures, m)
		}
	}
	return measures
}

// asked lists what the requirements and the goal name. It adds the most common failure of the best setting that was
// passed over for its failures.
func (s *Sweep) asked() []measure {
	measures := s.required()
	if s.goalIsMetric() {
		measures = addMetric(measures, s.Goal.Metric)
	}
	if i := slices.IndexFunc(s.PassedOver, func(p *study.Point) bool { return p.Objection == study.MoreFailures }); i >= 0 {
		measures = addMetric(measures, failuresAt(s.PassedOver[i])[0])
	}
	return measures
}

// addMetric adds a metric of the whole variant, unless it is there.
func addMetric(measures []measure, metric model.Metric) []measure {
	if m := overall(metric); !slices.Contains(measures, m) {
		return append(measures, m)
	}
	return measures
}

// shown lists what the charts and the table give.
func (s *Sweep) shown() (measures []measure) {
	for _, metric := range s.Metrics {
		measures = addMetric(measures, metric)
	}
	if measures != nil {
		return measures
	}
	measures = s.asked()
	addIfItVaries := func(metrics ...model.Metric) {
		for _, metric := range metrics {
			shown := slices.ContainsFunc(measures, func(m measure) bool { return m.metric == metric })
			if len(measures) < 3 && !shown && s.varies(overall(metric)) {
				measures = addMetric(measures, metric)
			}
		}
	}
	_, p99 := leadingTimes(hasHops(s.Scenario))
	addIfItVaries(p99)
	// Failures are shown even where no setting changes them.
	for _, metric := range study.Failures() {
		if s.count(func(p *study.Point) bool { return p.Estimate(metric).Value > 0 }) > 0 {
			measures = addMetric(measures, metric)
		}
	}
	cost := model.Cost
	if s.lacksCost() {
		cost = model.CostPerMillion
	}
	// Any two handlers finish out of order, so that is shown only if it is asked for.
	addIfItVaries(model.DuplicateRuns, model.MisroutedReplies, model.Throttled, cost, model.PeakBacklog,
		model.Unauthorized, model.LockLost)
	if measures == nil {
		return []measure{overall(p99)}
	}
	return measures
}

// mainMeasure is the measure of a report with one chart. It is one that was asked about, and if possible one that varies.
func (s *Sweep) mainMeasure() measure {
	if s.Metrics != nil {
		return overall(s.Metrics[0])
	}
	measures := s.asked()
	if measures == nil {
		measures = s.shown()
	}
	return measures[max(slices.IndexFunc(measures, s.varies), 0)]
}

// varies reports whether a figure changes notably from point to point.
func (s *Sweep) varies(m measure) bool {
	lowest, highest := s.extremes(m)
	return lowest != nil && m.at(lowest).Value < (1-notableGap)*m.at(highest).Value
}

// extremes finds the first points with the lowest and the highest figure. They are nil if no point has one.
func (s *Sweep) extremes(m measure) (lowest, highest *study.Point) {
	for i := range s.Points {
		p := &s.Points[i]
		e := m.at(p)
		if e.Known && (lowest == nil || e.Value < m.at(lowest).Value) {
			lowest = p
		}
		if e.Known && (highest == nil || e.Value > m.at(highest).Value) {
			highest = p
		}
	}
	return lowest, highest
}

// axisName is the last key of an axis's path, unless another axis ends the same.
func (s *Sweep) axisName(a int) string {
	last := func(path string) string { return path[strings.LastIndex(path, ".")+1:] }
	for i, other := range s.Axes {
		if i != a && last(other.Path) == last(s.Axes[a].Path) {
			return s.Axes[a].Path
		}
	}
	return last(s.Axes[a].Path)
}

// pointName names a point: "concurrency=8 with sessions".
func (s *Sweep) pointName(p *study.Point) string {
	var settings []string
	for a, value := range p.Values {
		settings = append(settings, s.axisName(a)+"="+value)
	}
	if len(s.Variants) > 1 {
		return text.List(settings, "and") + " with " + quoted(p.Variant)
	}
	return text.List(settings, "and")
}

func formatRequirement(e model.Expectation) string {
	value := strings.TrimLeft(e.Text, "<>=!≤≥≠")
	sign := cmp.Or(strings.TrimSuffix(e.Text, value), "=")
	return measure{e.Entity, e.Metric}.name() + " " + sign + " " + strings.TrimSpace(value)
}

func (s *Sweep) count(counts func(*study.Point) bool) (n int) {
	for i := range s.Points {
		if counts(&s.Points[i]) {
			n++
		}
	}
	return n
}

// goalIsMetric reports whether the sweep minimizes or maximizes a metric, and not a varied setting.
func (s *Sweep) goalIsMetric() bool { return s.Goal != nil && s.Goal.Path == "" }
