package report

import (
	"io"
	"slices"
	"strings"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// dataFormat is the version of the JSON. It changes only if a field is removed, or changes its type or unit.
const dataFormat = 1

type figuresJSON struct {
	Metrics   object[number]    `json:"metrics"`
	Intervals object[[]float64] `json:"intervals,omitempty"`
	AtLeast   []string          `json:"atLeast,omitempty"` // the metrics whose figures are lower bounds
}

func figuresOf(metrics []model.Metric, replications int, estimate func(model.Metric) study.Estimate) (f figuresJSON) {
	for _, m := range metrics {
		e := estimate(m)
		f.Metrics = append(f.Metrics, member[number]{m.String(), number(e.Figure)})
		if e.AtLeast {
			f.AtLeast = append(f.AtLeast, m.String())
		}
		if low, high, ok := e.Interval(); ok {
			f.Intervals = append(f.Intervals, member[[]float64]{m.String(), []float64{low, high}})
		} else if replications > 1 {
			f.Intervals = append(f.Intervals, member[[]float64]{key: m.String()})
		}
	}
	return f
}

type checkJSON struct {
	Entity  string `json:"entity,omitempty"`
	Metric  string `json:"metric"`
	Want    string `json:"want"`
	Got     number `json:"got"`
	AtLeast bool   `json:"atLeast,omitempty"`
	OK      bool   `json:"ok"`
}

func checksOf(checks []study.Check) []checkJSON {
	all := []checkJSON{}
	for _, c := range checks {
		all = append(all, checkJSON{c.Entity, c.Metric.String(), c.Text, number(c.Got.Figure), c.Got.AtLeast, c.OK})
	}
	return all
}

type headJSON struct {
	Format       int    `json:"format"`
	Title        string `json:"title"`
	Seed         uint64 `json:"seed"`
	Replications int    `json:"replications"`
	PricesDate   string `json:"pricesDate"`
	Finding      string `json:"finding"`
}

type variantJSON struct {
	Name string `json:"name"`
	figuresJSON
	Overloaded   bool                   `json:"overloaded"`
	Entities     object[object[number]] `json:"entities"`
	Expectations []checkJSON            `json:"expectations"`
	Difference   *differenceJSON        `json:"difference,omitempty"`
	Series       seriesJSON             `json:"series"`
	Instances    object[instancesJSON]  `json:"instances,omitempty"` // of the consumers that scale
	Latency      latencyJSON            `json:"latency"`
}

type latencyJSON struct {
	Fractions []float64 `json:"fractions"`
	Seconds   []float64 `json:"seconds"`
}

func latencyOf(quantiles []model.Quantile) latencyJSON {
	l := latencyJSON{[]float64{}, []float64{}}
	for _, q := range quantiles {
		l.Fractions, l.Seconds = append(l.Fractions, q.Fraction), append(l.Seconds, model.TimeFigure(q.Latency).Value)
	}
	return l
}

type differenceJSON struct {
	From string `json:"from"`
	figuresJSON
}

type seriesJSON struct {
	Step      float64 `json:"step"`
	Backlog   []int64 `json:"backlog"`
	Offered   []int64 `json:"offered"`
	Succeeded []int64 `json:"succeeded"`
}

func seriesOf(series model.Series) seriesJSON {
	s := seriesJSON{Step: series.Step.Seconds()}
	for _, p := range series.Points {
		s.Backlog, s.Offered = append(s.Backlog, p.Backlog), append(s.Offered, p.Offered)
		s.Succeeded = append(s.Succeeded, p.Succeeded)
	}
	return s
}

type instancesJSON struct {
	Step   float64 `json:"step"`
	Counts []int64 `json:"counts"`
}

func instancesOf(consumers []model.ConsumerResult) (all object[instancesJSON]) {
	for _, c := range consumers {
		if s := seriesOf(c.Instances); s.Backlog != nil {
			all = append(all, member[instancesJSON]{c.Name, instancesJSON{s.Step, s.Backlog}})
		}
	}
	return all
}

func entityMetrics() []model.Metric {
	return slices.DeleteFunc(model.AllMetrics(), model.Metric.VariantOnly)
}

func (r *Run) writeJSON(w io.Writer) error {
	replications := variantList(r.Variants).replications()
	head := headJSON{dataFormat, r.title(), r.scenario().Seed, replications, r.Prices.Date(), strings.Join(r.finding(), " ")}
	document := struct {
		headJSON
		Variants []variantJSON `json:"variants"`
		Program  []programJSON `json:"program,omitempty"`
	}{headJSON: head, Program: r.program}
	for i, v := range r.Variants {
		figures := func(entity string, metrics []model.Metric) figuresJSON {
			return figuresOf(metrics, v.Replications, func(m model.Metric) study.Estimate { return v.Estimate(entity, m) })
		}
		out := variantJSON{Name: v.Scenario.Variant, figuresJSON: figures("", model.AllMetrics()), Overloaded: v.Overloaded(),
			Expectations: checksOf(v.Checks), Series: seriesOf(v.First.Series), Latency: latencyOf(v.First.Latency),
			Instances: instancesOf(v.First.Consumers)}
		for n := range v.First.Entities {
			name := v.First.Entities[n].Name
			entity := figures(name, entityMetrics())
			out.Entities = append(out.Entities, member[object[number]]{name, entity.Metrics})
			for _, metric := range entity.AtLeast {
				out.AtLeast = append(out.AtLeast, entityPath(name, metric))
			}
		}
		if first := r.Variants[0]; i > 0 && v.Replications > 1 {
			difference := func(m model.Metric) study.Estimate { return v.Difference(first, "", m) }
			out.Difference = &differenceJSON{first.Scenario.Variant, figuresOf(model.AllMetrics(), v.Replications, difference)}
		}
		document.Variants = append(document.Variants, out)
	}
	return writeJSON(w, document)
}
