package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

// At 30 s the scaler finds 20 jobs, and wants four instances. It keeps them, so the hour has 1 + 3 × 3570/3600 instance hours.
const scalesToFour = `
until: 1h
queues: {jobs: {}}
producers: {source: {to: jobs, count: 20}}
consumers:
  worker:
    from: jobs
    work: 1m
    scale: {min: 1, max: 10, cooldown: 2h}
`

func TestAFindingGivesTheInstancesAndTheirPartOfTheCost(t *testing.T) {
	// 3.975 instances at $0.10 for 730 hours are $290, and Standard adds $9.81.
	finding := documentOf(t, run(t, scalesToFour+"    pricePerHour: 0.10")).Finding
	assert.Regexp(t, `The peak was 4 instances, and 3\.9[78] instance hours were used\.`, finding)
	assert.Contains(t, finding, "would cost $300 (prices of 2024-07-01), of which $290 is compute.")
	assert.NotContains(t, documentOf(t, run(t, scalesToFour)).Finding, "compute")
}

func TestTheInstanceChartFollowsTheScaler(t *testing.T) {
	figure := figuresOf(t, written(t, run(t, scalesToFour), report.HTML), "Instances of worker over time")[0]
	p := onlyPlot(t, figure)
	var counts []float64
	for _, vertex := range p.vertices(t, lineOf(t, figure, p, "default")) {
		counts = append(counts, p.y.valueAt(vertex.y))
	}
	assert.InDelta(t, 1, counts[0], 0.05)
	assert.InDelta(t, 4, counts[len(counts)-1], 0.05)
}

func TestACostThatComparesInstancesSaysIfComputeIsLeftOut(t *testing.T) {
	const leftOut = "The cost leaves out compute"
	axis, cheapest := []string{"consumers.worker.scale.max=1..2"}, &study.Goal{Metric: model.Cost}
	assertFinding(t, sweep(t, scalesToFour, cheapest, axis), leftOut)
	priced := documentOf(t, sweep(t, scalesToFour+"    pricePerHour: 0.10", cheapest, axis)).Finding
	assert.Contains(t, priced, "The cheapest setting is max=1.")
	assert.NotContains(t, priced, leftOut)
}

func TestAFindingNamesWorkThatAStopCutShort(t *testing.T) {
	r := run(t, `
servicebus: {latency: 0}
queues: {jobs: {}}
producers: {source: {to: jobs, count: 1}}
consumers: {worker: {from: jobs, work: 1m}}
faults: [{stop: worker, at: 10s, grace: 30s}]`)
	assert.Contains(t, documentOf(t, r).Finding, "Nothing was lost, but 40 s of work was repeated.")
}
