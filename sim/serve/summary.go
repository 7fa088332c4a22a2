package serve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/mistake"
	"example.com/queuelab/sim/serve/internal/live"
)

// Summary is what has happened since the start.
type Summary struct {
	result      *model.Result
	refusals    map[live.Refused]int64
	connections int // of AMQP, that gave a valid token
	expect      []model.Expectation
	reports     reports
	findings    mistake.Findings
}

// Summary returns what has happened so far, having checked that its figures account for every message.
func (s *Server) Summary() (summary Summary, err error) {
	r := s.current()
	r.service.Do(func() {
		summary.result, err = r.service.Result()
		summary.refusals = maps.Clone(r.service.Refusals())
		summary.connections = r.namespace.Connections()
		summary.reports = r.reports
		if err == nil {
			summary.findings = r.finder.Findings(summary.result)
		}
	})
	summary.expect = s.scenario.Expect
	return summary, err
}

// Text writes the summary in lines of this width. Their number does not grow with the number of entities.
func (s Summary) Text(width int) string {
	out := &screen{width: width}
	count := func(m model.Metric) int64 { return int64(s.result.Metrics.Get(m).Value) }
	sentences := []string{"Stopped after " + text.Duration(s.result.End.Round(time.Millisecond)) + "."}
	if s.connections > 0 {
		sentences = append(sentences, "Clients made "+text.Plural(s.connections, "AMQP connection")+".")
	}
	if sent := count(model.Acknowledged); sent > 0 {
		sentences = append(sentences, "Messages sent: "+text.Count(sent)+".")
	} else {
		sentences = append(sentences, "No message was sent.")
	}
	for _, m := range []model.Metric{model.DuplicatesDropped, model.Unmatched} {
		if n := count(m); n > 0 {
			sentences = append(sentences, m.Label()+": "+text.Count(n)+".")
		}
	}
	if s.reports.accepted > 0 {
		sentences = append(sentences, "Reports of finished work: "+text.Count(s.reports.accepted)+".")
	}
	out.say("", "%s", strings.Join(sentences, " "))
	writeEntities(out, s.result.Entities, model.ServiceBus)
	writeEntities(out, s.result.Entities, model.Storage)
	s.writeRefusals(out)
	out.WriteString(s.findings.Text(width))
	if s.reports.refused > 0 {
		out.line("")
		out.say("warning: ", "POST /done refused %s, so that work is not counted. The first: %v.",
			text.Plural(s.reports.refused, "report"), s.reports.firstRefusal)
	}
	s.writeExpectations(out)
	return out.String()
}

// hints say what a user can do about a refusal.
var hints = map[model.Cause]string{
	model.ServiceBusy:             "Azure limits the rate of calls; --no-throttle lifts the limit.",
	model.ServerBusy:              "Azure limits the rate of calls; --no-throttle lifts the limit.",
	model.MessagingEntityNotFound: "Create the entity first, or start with --queue NAME.",
	model.QueueNotFound:           "Create the queue first.",
	model.MessageLockLost:         "The lock had ended, or the message was settled already.",
	model.SessionLockLost:         "The session's lock had ended, or its link had.",
	model.MessageSizeExceeded:     "Premium takes larger messages: --set servicebus.tier=premium.",
	model.MissingRight:            "The key or token lacks the right, or is for another entity.",
	model.CredentialNotValid:      "The key or token is missing, wrong or expired, or keys are switched off.",
}

// writeRefusals gives each cause with its operations, the most frequent first.
func (s Summary) writeRefusals(out *screen) {
	if len(s.refusals) == 0 {
		return
	}
	totals, operations := map[model.Cause]int64{}, map[model.Cause][]string{}
	byOperation := func(a, b live.Refused) int { return cmp.Compare(a.Operation, b.Operation) }
	for _, refused := range slices.SortedFunc(maps.Keys(s.refusals), byOperation) {
		totals[refused.Cause] += s.refusals[refused]
		// A token that is wrong, or is for a missing entity, is refused before any operation.
		operations[refused.Cause] = append(operations[refused.Cause], cmp.Or(refused.Operation.String(), "connecting"))
	}
	causes := slices.SortedFunc(maps.Keys(totals), func(a, b model.Cause) int {
		return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a, b))
	})
	out.line("\nRefused calls")
	for _, cause := range causes {
		lead := indent + text.PadLeft(text.Count(totals[cause]), len(text.Count(totals[causes[0]]))) + indent
		out.say(lead, "%s", strings.TrimSpace(fmt.Sprintf("%v (%s). %s", cause, strings.Join(operations[cause], ", "), hints[cause])))
	}
}
