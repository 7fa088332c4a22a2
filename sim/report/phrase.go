package report

import (
	"fmt"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

// phrases says each metric as a clause about its figure. {one|many} follows the figure's number.
var phrases = map[model.Metric]string{
	model.Offered:           "%s {message was|messages were} sent",
	model.Acknowledged:      "%s {send was|sends were} accepted",
	model.SendFailed:        "%s {send|sends} failed",
	model.DuplicatesDropped: "%s {duplicate was|duplicates were} dropped",
	model.Unmatched:         "%s {message|messages} matched no rule",
	model.Enqueued:          "%s {copy was|copies were} stored",
	model.Deliveries:        "%s {delivery was|deliveries were} made",
	model.Runs:              "handlers ran %s {time|times}",
	model.Completed:         "%s {message was|messages were} completed",
	model.DeadLettered:      "%s {message was|messages were} dead-lettered",
	model.Expired:           "%s {message|messages} expired",
	model.Lost:              "%s {message was|messages were} lost",
	model.Cancelled:         "%s {message was|messages were} cancelled",
	model.Forwarded:         "%s {message was|messages were} forwarded",
	model.Pending:           "%s {message was|messages were} left waiting",
	model.DuplicateRuns:     "finished messages were processed again %s {time|times}",
	model.OutOfOrder:        "%s {message|messages} finished out of order",
	model.LockLost:          "%s lock lost {error|errors} occurred",
	model.Throttled:         "%s {call was|calls were} throttled",
	model.Operations:        "%s {operation was|operations were} billed",
	model.Cost:              "a month at this rate would cost %s",
	model.CostPerMillion:    "a million such messages would cost %s",
	model.SendPending:       "%s {message was|messages were} still being sent",
	model.PeakBacklog:       "the largest backlog was %s",
	model.LastRunEnd:        "processing ended after %s",
	model.Utilization:       "handlers were busy %s of the time",
	model.WaitMean:          "the mean wait was %s",
	model.LatencyMean:       "mean latency was %s",
	model.LatencyP50:        "median latency was %s",
	model.LatencyP95:        "the p95 latency was %s",
	model.LatencyP99:        "the p99 latency was %s",
	model.LatencyMax:        "the slowest message took %s",
	model.Calls:             "%s {call|calls} reached Azure",
	model.Unauthorized:      "%s {call was|calls were} unauthorized",
	model.Logged:            "%s {request was|requests were} logged",
	model.ClaimChecks:       "%s {body was|bodies were} sent by claim check",
	model.WorkRedone:        "%s of work was repeated",
	model.Reruns:            "messages were processed again %s {time|times}",
	model.Replies:           "%s {reply was|replies were} received",
	model.MisroutedReplies:  "%s {reply|replies} went to the wrong sender",
	model.RoundTripMean:     "the mean round trip was %s",
	model.RoundTripP99:      "the p99 round trip was %s",
	model.Retried:           "%s {copy was|copies were} replaced by a retry",
	model.EndToEndP50:       "the median end-to-end time was %s",
	model.EndToEndP99:       "the p99 end-to-end time was %s",
	model.EndToEndMax:       "the longest end-to-end time was %s",
	model.PeakInstances:     "the peak was %s {instance|instances}",
	model.InstanceHours:     "%s instance {hour was|hours were} used",
	model.ComputeCost:       "a month of these instances would cost %s",
}

// clause says that the measure had this figure: "in orders, 3 messages were lost".
func (m measure) clause(figure string) string {
	phrase, ok := phrases[m.metric]
	if !ok {
		phrase = m.metric.String() + " was %s"
	}
	if before, rest, found := strings.Cut(phrase, "{"); found {
		forms, after, _ := strings.Cut(rest, "}")
		one, many, _ := strings.Cut(forms, "|")
		phrase = before + many + after
		if figure == "1" {
			phrase = before + one + after
		}
	}
	if action, isTimes := strings.CutSuffix(phrase, " %s times"); isTimes && figure == "0" {
		phrase = "%s " + action
	}
	if figure == "0" && strings.HasPrefix(phrase, "%s") {
		figure = "no"
	}
	clause := fmt.Sprintf(phrase, figure)
	if before, found := strings.CutSuffix(clause, " 1 time"); found {
		clause = before + " once"
	} else if before, found := strings.CutSuffix(clause, " 2 times"); found {
		clause = before + " twice"
	}
	if m.entity != "" {
		return "in " + m.entity + ", " + clause
	}
	return clause
}

// shortFigure writes a later figure of a sentence, whose first figure had the whole clause.
func (m measure) shortFigure(figure string, value float64) string {
	switch times := strings.Contains(phrases[m.metric], "{time|"); {
	case times && value == 0:
		return "never"
	case times && figure == "1":
		return "once"
	case times && figure == "2":
		return "twice"
	case times:
		return figure + " times"
	case value == 0 && strings.HasPrefix(phrases[m.metric], "%s"):
		return "none"
	}
	return figure
}

// sentence adds a capital and a full stop. The clause must not start with a user's name for something.
func sentence(clause string) string { return text.Capital(clause) + "." }

// quoted marks a variant's name in a sentence, where "with peak" or "with storage" would read as plain words.
func quoted(variant string) string { return page.Quoted(variant) }

// countInWords spells out a count of variants, so that it is not mistaken for one of the figures around it.
func countInWords(n int) string {
	if words := strings.Fields("zero one two three four five six seven eight nine"); n < len(words) {
		return words[n]
	}
	return text.Count(n)
}

// listFew lists at most five names, so that the sentence stays short.
func listFew(names []string, conjunction string) string {
	const limit = 5
	if len(names) > limit {
		names = append(names[:limit-1:limit-1], countInWords(len(names)-limit+1)+" others")
	}
	return text.List(names, conjunction)
}

func pricesSuffix(prices *study.Prices) string { return " (prices of " + prices.Date() + ")" }
