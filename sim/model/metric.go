package model

import (
	"strings"
	"time"
)

// Metric is one figure of a result. The same names serve expectations, JSON and CSV.
type Metric uint8

// The metrics. docs/metrics.md defines them.
const (
	Offered Metric = iota
	Acknowledged
	SendFailed
	DuplicatesDropped
	Unmatched
	Enqueued
	Deliveries
	Runs
	Completed
	DeadLettered
	Expired
	Lost
	Cancelled
	Forwarded
	Pending
	DuplicateRuns
	OutOfOrder
	LockLost
	Throttled
	Operations
	Cost
	PeakBacklog
	LastRunEnd
	Utilization
	WaitMean
	LatencyMean
	LatencyP50
	LatencyP95
	LatencyP99
	LatencyMax
	Calls // requests that reached a service, refused ones too
	Unauthorized
	Logged
	ClaimChecks
	WorkRedone
	Replies
	MisroutedReplies
	RoundTripMean
	RoundTripP99
	Reruns
	CostPerMillion
	SendPending
	Retried
	EndToEndP50
	EndToEndP99
	EndToEndMax
	PeakInstances
	InstanceHours
	ComputeCost
	metricCount
)

// Unit is what a metric measures.
type Unit uint8

// The units.
const (
	Count Unit = iota
	Seconds
	Fraction
	Dollars
	Hours // of instances
)

// DollarsAMonth is the unit of [Cost].
const DollarsAMonth = Dollars

var metricFacts = [metricCount]struct {
	name        string
	unit        Unit
	variantOnly bool
}{
	Offered:           {"offered", Count, true},
	Acknowledged:      {"acknowledged", Count, true},
	SendFailed:        {"sendFailed", Count, true},
	DuplicatesDropped: {"duplicatesDropped", Count, true},
	Unmatched:         {"unmatched", Count, true},
	Enqueued:          {"enqueued", Count, false},
	Deliveries:        {"deliveries", Count, false},
	Runs:              {"runs", Count, false},
	Completed:         {"completed", Count, false},
	DeadLettered:      {"deadLettered", Count, false},
	Expired:           {"expired", Count, false},
	Lost:              {"lost", Count, false},
	Cancelled:         {"cancelled", Count, false},
	Forwarded:         {"forwarded", Count, false},
	Pending:           {"pending", Count, false},
	DuplicateRuns:     {"duplicateRuns", Count, false},
	OutOfOrder:        {"outOfOrder", Count, false},
	LockLost:          {"lockLost", Count, false},
	Throttled:         {"throttled", Count, true},
	Operations:        {"operations", Count, true},
	Cost:              {"cost", Dollars, true},
	PeakBacklog:       {"peakBacklog", Count, false},
	LastRunEnd:        {"lastRunEnd", Seconds, false},
	Utilization:       {"utilization", Fraction, false},
	WaitMean:          {"waitMean", Seconds, false},
	LatencyMean:       {"latencyMean", Seconds, false},
	LatencyP50:        {"latencyP50", Seconds, false},
	LatencyP95:        {"latencyP95", Seconds, false},
	LatencyP99:        {"latencyP99", Seconds, false},
	LatencyMax:        {"latencyMax", Seconds, false},
	Calls:             {"calls", Count, true},
	Unauthorized:      {"unauthorized", Count, true},
	Logged:            {"logged", Count, true},
	ClaimChecks:       {"claimChecks", Count, true},
	WorkRedone:        {"workRedone", Seconds, false},
	Replies:           {"replies", Count, false},
	MisroutedReplies:  {"misroutedReplies", Count, false},
	RoundTripMean:     {"roundTripMean", Seconds, false},
	RoundTripP99:      {"roundTripP99", Seconds, false},
	Reruns:            {"reruns", Count, false},
	CostPerMillion:    {"costPerMillion", Dollars, true},
	SendPending:       {"sendPending", Count, true},
	Retried:           {"retried", Count, false},
	EndToEndP50:       {"endToEndP50", Seconds, true},
	EndToEndP99:       {"endToEndP99", Seconds, true},
	EndToEndMax:       {"endToEndMax", Seconds, true},
	PeakInstances:     {"peakInstances", Count, false},
	InstanceHours:     {"instanceHours", Hours, false},
	ComputeCost:       {"computeCost", Dollars, true},
}

// AllMetrics lists the metrics in the order in which results give them.
func AllMetrics() []Metric {
	all := make([]Metric, metricCount)
	for i := range all {
		all[i] = Metric(i)
	}
	return all
}

// MetricNamed finds a metric by its name, in any letter case.
func MetricNamed(name string) (Metric, bool) {
	for m, facts := range metricFacts {
		if strings.EqualFold(facts.name, name) {
			return Metric(m), true
		}
	}
	return 0, false
}

func (m Metric) String() string { return metricFacts[m].name }

// Unit is the unit of the metric's figures.
func (m Metric) Unit() Unit { return metricFacts[m].unit }

// VariantOnly reports whether the metric belongs to a variant as a whole, and to no entity.
func (m Metric) VariantOnly() bool { return metricFacts[m].variantOnly }

// Figure is a metric's value. The zero Figure has no data, which is not the same as 0.
type Figure struct {
	Value float64
	Known bool
	// AtLeast marks a time that messages still waiting decide. It counts their ages, so the true figure is no lower.
	AtLeast bool
}

// FigureOf makes a known figure.
func FigureOf(value float64) Figure { return Figure{Value: value, Known: true} }

// TimeFigure gives a time in seconds. Results and expectations both use it, so equal times compare equal.
func TimeFigure(d time.Duration) Figure { return FigureOf(float64(d) / float64(time.Second)) }

// Metrics holds a figure for each metric.
type Metrics struct{ figures [metricCount]Figure }

// Get returns a metric's figure.
func (ms *Metrics) Get(m Metric) Figure { return ms.figures[m] }

// Set stores a metric's figure.
func (ms *Metrics) Set(m Metric, f Figure) { ms.figures[m] = f }
