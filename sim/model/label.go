package model

import "example.com/queuelab/sim/kit/text"

var labels = map[Metric]string{
	Offered:           "Messages sent",
	Acknowledged:      "Sends accepted",
	SendFailed:        "Sends failed",
	DuplicatesDropped: "Duplicates dropped",
	Unmatched:         "Matched no rule",
	Enqueued:          "Copies stored",
	Deliveries:        "Deliveries",
	Runs:              "Handler runs",
	Completed:         "Completed",
	DeadLettered:      "Dead-lettered",
	Expired:           "Expired",
	Lost:              "Lost",
	Cancelled:         "Cancelled",
	Forwarded:         "Forwarded",
	Pending:           "Left in the queue",
	DuplicateRuns:     "Duplicate runs",
	OutOfOrder:        "Out of order",
	LockLost:          "Lock lost errors",
	Throttled:         "Calls throttled",
	Operations:        "Billed operations",
	Cost:              "Cost per month",
	CostPerMillion:    "Cost per million messages",
	SendPending:       "Still being sent",
	PeakBacklog:       "Peak backlog",
	LastRunEnd:        "Processing ended at",
	Utilization:       "Handlers busy",
	WaitMean:          "Wait, mean",
	LatencyMean:       "Latency, mean",
	LatencyP50:        "Latency, median",
	LatencyP95:        "Latency, p95",
	LatencyP99:        "Latency, p99",
	LatencyMax:        "Latency, worst",
	Calls:             "Calls to Azure",
	Unauthorized:      "Calls unauthorized",
	Logged:            "Requests logged",
	ClaimChecks:       "Claim checks",
	WorkRedone:        "Work repeated",
	Reruns:            "Processed again",
	Replies:           "Replies",
	MisroutedReplies:  "Replies misrouted",
	RoundTripMean:     "Round trip, mean",
	RoundTripP99:      "Round trip, p99",
	Retried:           "Replaced by a retry",
	EndToEndP50:       "End to end, median",
	EndToEndP99:       "End to end, p99",
	EndToEndMax:       "End to end, worst",
	PeakInstances:     "Most instances",
	InstanceHours:     "Instance hours",
	ComputeCost:       "Compute per month",
}

// Label names a metric in plain words, for a row or an axis.
func (m Metric) Label() string {
	if label, ok := labels[m]; ok {
		return label
	}
	return m.String()
}

// Title is a service's name as Azure writes it.
func (s Service) Title() string {
	return [...]string{"Service Bus", "Storage", "direct call"}[s]
}

// Format writes a metric's figure in its unit, or a dash.
func (m Metric) Format(f Figure) string {
	if !f.Known {
		return text.NoData
	}
	switch m.Unit() {
	case Seconds:
		if f.AtLeast {
			return "at least " + text.Seconds(f.Value)
		}
		return text.Seconds(f.Value)
	case Fraction:
		return text.Percent(f.Value)
	case Dollars:
		return text.Dollars(f.Value)
	default:
		return text.Number(f.Value)
	}
}
