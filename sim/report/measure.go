package report

import (
	"strings"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// measure is a metric of an entity, or of the whole variant for "".
type measure struct {
	entity string
	metric model.Metric
}

func measureOf(c study.Check) measure { return measure{c.Entity, c.Metric} }

// overall is a metric of the whole variant.
func overall(m model.Metric) measure { return measure{metric: m} }

// allOverall lists every metric of the whole variant.
func allOverall() (measures []measure) {
	for _, m := range model.AllMetrics() {
		measures = append(measures, overall(m))
	}
	return measures
}

func (m measure) of(v *study.Variant) study.Estimate { return v.Estimate(m.entity, m.metric) }

func (m measure) checksIn(v *study.Variant) []study.Check { return v.ChecksOf(m.entity, m.metric) }

// at gives the measure's figure at a point. A point keeps an entity's figure only if a requirement names it.
func (m measure) at(p *study.Point) study.Estimate {
	if m.entity == "" {
		return p.Estimate(m.metric)
	}
	for _, c := range p.Checks {
		if m.isNamedBy(c.Expectation) {
			return c.Got
		}
	}
	return study.Estimate{}
}

func (m measure) isNamedBy(e model.Expectation) bool {
	return m.metric == e.Metric && strings.EqualFold(m.entity, e.Entity)
}

// name is the measure in the words of a requirement: "lost of orders".
func (m measure) name() string {
	if m.entity == "" {
		return m.metric.String()
	}
	return m.metric.String() + " of " + m.entity
}

// withEntity adds the measure's entity to a label.
func (m measure) withEntity(label string) string {
	if m.entity == "" {
		return label
	}
	return label + " in " + m.entity
}

func datedLabel(m measure, prices *study.Prices) string {
	if m.metric.Unit() == model.Dollars {
		return m.metric.Label() + pricesSuffix(prices)
	}
	return m.withEntity(m.metric.Label())
}

// path names the measure as --require does.
func (m measure) path() string {
	if m.entity == "" {
		return m.metric.String()
	}
	return entityPath(m.entity, m.metric.String())
}

func entityPath(entity, metric string) string { return "entities." + entity + "." + metric }

// format writes a figure of the measure, rounded and with its unit.
func (m measure) format(e study.Estimate) string { return m.metric.Format(e.Figure) }
