package model

import "time"

// Result is what one run of one variant came to. Its cost is left for package study, which knows the prices.
type Result struct {
	Variant   string
	Seed      uint64
	End       time.Duration
	Metrics   Metrics
	Entities  []EntityResult   // in the order of [Scenario.Entities], topics aside
	Consumers []ConsumerResult // those that are simulated, in the order of the scenario
	Sending   Sending
	Usage     Usage
	Series    Series
	Sends     Series     // its Backlog is messages still with their senders, and its Succeeded those acknowledged
	Latency   []Quantile // ascending; empty if no message succeeded or is waiting
	Marks     []Mark     // the first few hundred
}

// EntityResult holds one entity's figures.
type EntityResult struct {
	Entity
	Metrics Metrics
	// Series is empty unless the entity counts in the variant and has a consumer. Its Offered are copies that fell due.
	Series Series
	// SessionOutOfOrder says that a message with a sessionId is among those that finished out of order.
	SessionOutOfOrder bool
	DeletedOnIdle     bool // by its autoDeleteOnIdle, or by that of an entity that it belongs to
}

// ConsumerResult says how many instances a consumer had.
type ConsumerResult struct {
	Name          string
	InstanceHours float64
	Instances     Series // its Backlog is the most instances at once; empty unless the consumer scales
}

// MetricsOf returns an entity's figures, the variant's for "", or nil if there is no such entity.
func (r *Result) MetricsOf(entity string) *Metrics {
	if entity == "" {
		return &r.Metrics
	}
	for i := range r.Entities {
		if r.Entities[i].Name == entity {
			return &r.Entities[i].Metrics
		}
	}
	return nil
}

// Sending says when producers offered their messages. What handlers send is not in it.
type Sending struct {
	Messages    int64
	Instants    int64 // the different times at which they were offered
	First, Last time.Duration
}

// Usage is what a run would be billed for.
type Usage struct {
	ServiceBusOperations int64 // none on Premium (SB-BILL-5)
	StorageClass1        int64 // Put, Update and Delete (CH-COST-2)
	StorageClass2        int64 // Get and Peek
	StorageMeanBytes     int64 // kept in Storage queues, averaged over the run

	ServiceBusEmpty EmptyReceives // a part of ServiceBusOperations
	StorageEmpty    EmptyReceives // a part of StorageClass2
}

// EmptyReceives counts the billed calls that asked for a message or a session and got none.
type EmptyReceives struct {
	All          int64
	WhileSending int64 // those between the first and the last offer of [Sending]
}

// Series follows a variant through time in a bounded number of equal steps.
type Series struct {
	Step   time.Duration
	Points []Point // point i covers [i*Step, (i+1)*Step)
}

// Point is one step of a [Series].
type Point struct {
	Backlog   int64 // the most copies available at once
	Offered   int64
	Succeeded int64 // successful runs
}

// Quantile says that this fraction of messages had at most this latency.
type Quantile struct {
	Fraction float64
	Latency  time.Duration
}

// Mark is a fault as it struck.
type Mark struct {
	Kind   FaultKind
	Target string
	Window // From equals To for a fault that takes no time
}

// Comparison is how an [Expectation] compares a figure with its value.
type Comparison uint8

// The comparisons.
const (
	Equal Comparison = iota
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
)

// Expectation is one comparison that a result should meet.
type Expectation struct {
	Entity     string // "": the variant
	Metric     Metric
	Comparison Comparison
	Want       Figure
	Text       string // as it was written: "0", "< 2s"
}

// Check returns the result's figure, and whether it meets the expectation.
func (e Expectation) Check(r *Result) (got Figure, ok bool) {
	if metrics := r.MetricsOf(e.Entity); metrics != nil {
		got = metrics.Get(e.Metric)
	}
	return got, e.MetBy(got)
}

// MetBy reports whether a figure meets the expectation. A figure with no data meets only null.
func (e Expectation) MetBy(got Figure) bool {
	if !e.Want.Known {
		return got.Known == (e.Comparison == NotEqual)
	}
	if !got.Known {
		return false
	}
	switch e.Comparison {
	case NotEqual:
		return got.Value != e.Want.Value
	case Less:
		return got.Value < e.Want.Value
	case LessOrEqual:
		return got.Value <= e.Want.Value
	case Greater:
		return got.Value > e.Want.Value
	case GreaterOrEqual:
		return got.Value >= e.Want.Value
	default:
		return got.Value == e.Want.Value
	}
}
