package report

import (
	"slices"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/chart"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

// What a report says of consumers' instances: their number over time, and their price.

const computeLeftOut = "The cost leaves out compute, though the number of instances differs; set pricePerHour on the consumer to add it."

func scales(s *model.Scenario) bool {
	return slices.ContainsFunc(s.Consumers, func(c model.Consumer) bool { return c.Scale != nil })
}

func (vs variantList) anyScenario(has func(*model.Scenario) bool) bool {
	return slices.ContainsFunc(vs, func(v *study.Variant) bool { return has(v.Scenario) })
}

// instancesMatter reports whether the figures for instances say more than the scenario's own settings do.
func (vs variantList) instancesMatter() bool {
	return vs.anyScenario(scales) || vs.anyScenario((*model.Scenario).PricesCompute)
}

// comparesUnpricedInstances reports whether a consumer with no price has other instances in some of the scenarios.
func comparesUnpricedInstances(scenarios []*model.Scenario) bool {
	first := map[string]*model.Consumer{}
	for _, s := range scenarios {
		for i := range s.Consumers {
			c, other := &s.Consumers[i], first[s.Consumers[i].Name]
			switch {
			case other == nil:
				first[c.Name] = c
			case c.PricePerHour > 0 && other.PricePerHour > 0:
			case c.Instances != other.Instances || (c.Scale == nil) != (other.Scale == nil) || c.Scale != nil && *c.Scale != *other.Scale:
				return true
			}
		}
	}
	return false
}

// describeInstances is for one variant whose instances matter.
func describeInstances(v *study.Variant, prices *study.Prices) (sentences []string) {
	clause := func(m model.Metric) string { return overall(m).clause(m.Format(v.Estimate("", m).Figure)) }
	if scales(v.Scenario) {
		sentences = append(sentences, sentence(clause(model.PeakInstances)+", and "+clause(model.InstanceHours)))
	}
	if compute := v.Estimate("", model.ComputeCost); compute.Known {
		part := ", of which " + model.ComputeCost.Format(compute.Figure) + " is compute"
		sentences = append(sentences, sentence(clause(model.Cost)+pricesSuffix(prices)+part))
	}
	return sentences
}

// instanceCharts has one for each consumer that scales in some variant.
func instanceCharts(vs variantList) (charts []page.Figure) {
	const maxCharts = 6
	var names []string
	for _, v := range vs {
		for _, c := range v.Scenario.Consumers {
			if c.Scale != nil && !slices.Contains(names, c.Name) && len(names) < maxCharts && vs.end() > 0 {
				names = append(names, c.Name)
			}
		}
	}
	for _, name := range names {
		charts = append(charts, page.Figure{Title: "Instances of " + name + " over time", Chart: instanceTimeline(vs, name),
			Caption: "The most at once in each step. An instance counts while it starts, stops or is down." + firstRunNote(vs)})
	}
	return charts
}

func instanceTimeline(vs variantList, consumer string) chart.Timeline {
	timeline := chart.Timeline{End: vs.end().Seconds(), Y: chart.Axis{Title: "Instances", Format: text.Number, Whole: true}}
	for i, v := range vs {
		n := slices.IndexFunc(v.Scenario.Consumers, func(c model.Consumer) bool { return c.Name == consumer })
		if n < 0 {
			continue
		}
		track := chart.Track{Series: chart.Series{Name: v.Scenario.Variant, Style: i}, Marks: faultMarks(v.First)}
		if c := &v.Scenario.Consumers[n]; c.Scale == nil {
			count := float64(c.Instances)
			track.Points = []chart.Point{{X: min(c.Start, v.First.End).Seconds(), Y: count}, {X: v.First.End.Seconds(), Y: count}}
		} else {
			track.Points = levelsOf(v.First.Consumers[n].Instances, v.First.End)
		}
		timeline.Tracks = append(timeline.Tracks, track)
	}
	return timeline
}
