package report

import (
	"io"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

// Index is the front page of a set of reports. With built-in scenarios it is the comparison of the two services.
type Index struct {
	entries  []indexEntry
	compared [len(criteria)][]page.Cell
}

// indexEntry keeps only the sentences of a run, so that an index of many takes little memory.
type indexEntry struct {
	group, title, link, finding string
	missed                      int
}

// Add lists a report under a group, with a link to its page. builtIn is the scenario's name if it is a built-in one,
// unchanged, whose run is then shown as evidence for the points that it makes.
func (x *Index) Add(r *Run, builtIn, group, link string) {
	x.entries = append(x.entries, indexEntry{group, r.title(), link, r.finding()[0], r.Missed()})
	for i, c := range criteria {
		if c.scenario != builtIn {
			continue
		}
		situation := c.situation
		if direct := evidence(r, c.measure, model.NoService); direct != "" {
			situation += ". With no queue: " + strings.ToLower(direct[:1]) + direct[1:]
		}
		x.compared[i] = []page.Cell{{Span: page.Span{Text: c.name, Link: link}, Note: situation},
			{Span: page.Span{Text: c.serviceBus}, Note: evidence(r, c.measure, model.ServiceBus)},
			{Span: page.Span{Text: c.storage}, Note: evidence(r, c.measure, model.Storage)}}
	}
}

// evidence gives a figure for the variants that use a service: "Lost: 22 with “a”; 0 with “b”".
func evidence(r *Run, m measure, service model.Service) string {
	c := variantList(r.Variants).rank(m)
	c.variants = slices.DeleteFunc(c.variants, func(v *study.Variant) bool { return !uses(v.Scenario, service) })
	var parts []string
	groups := c.groups(0)
	for _, group := range groups {
		part := c.figure(group[0])
		if m.metric == model.Cost && service == model.ServiceBus {
			part += " on the " + group[0].Scenario.ServiceBus.Tier.String() + " tier"
		}
		if len(groups) > 1 {
			part += " with " + listFew(quotedNames(group), "and")
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return ""
	}
	return datedLabel(m, r.Prices) + ": " + strings.Join(parts, "; ")
}

// criteria are Microsoft's own comparison (CH-CMP), in our words, with the scenario and the metric that show each.
var criteria = [...]struct {
	name, situation, scenario string
	measure                   measure
	serviceBus, storage       string // what each service offers
}{
	{"Loss", "A worker crashes", "receive-modes", overall(model.Lost),
		"At least once with peek-lock; at most once with receive-and-delete", "At least once"},
	{"Order", "Handlers work at the same time", "fifo", overall(model.OutOfOrder),
		"First in, first out, guaranteed only with sessions", "Not guaranteed"},
	{"Duplicates", "A sender retries", "duplicate-detection", overall(model.DuplicateRuns),
		"Detected by MessageId, on Standard and Premium", "Not detected"},
	{"Polling", "A queue that is usually empty", "long-polling", overall(model.WaitMean),
		"A receive waits for a message", "A Get returns at once, so workers poll"},
	{"Cost at low load", "Two messages a minute", "long-polling", overall(model.Cost),
		"By operation, plus a monthly charge on Standard; by the hour on Premium", "By request, empty polls too, and by data stored"},
	{"Cost at high load", "Twenty messages a second", "receive-modes", overall(model.Cost),
		"Three operations a message; two with receive-and-delete", "Three requests a message; fewer with larger Gets"},
	{"Message size", "Messages of increasing size", "message-size", overall(model.SendFailed),
		"256 KB; up to 100 MB on Premium", "64 KB, or 48 KB before Base64"},
	{"Queue size", "A very large backlog", "large-backlog", overall(model.SendFailed),
		"Up to 80 GB", "Up to 500 TiB"},
	{"Slow handlers", "Work takes longer than the lock", "lock-expiry", overall(model.DuplicateRuns),
		"A lock of up to 5 minutes, which can be renewed", "A visibility timeout of up to 7 days, which can be extended"},
	{"Poison messages", "Some always fail", "dead-letter", overall(model.DeadLettered),
		"Dead-lettered by the broker", "Moved by your code or by the Functions host"},
	{"Spikes", "A sudden increase in load", "load-leveling", overall(model.SendFailed),
		"Absorbed by the queue", "Absorbed by the queue"},
	{"Expiry", "Nobody reads for days", "time-to-live", overall(model.Expired),
		"Kept for ever by default; 14 days at most on Basic", "Kept for 7 days by default, or for ever"},
	{"Transactions", "Ten crashes between two steps, in 100 orders", "transactions", measure{"shipping", model.Completed},
		"Yes, on Standard and Premium", "No"},
	{"Publish and subscribe", "Three receivers need all 300 orders", "topics", overall(model.Acknowledged),
		"Topics, on Standard and Premium", "No: send a copy to each queue"},
	{"Batches", "Many small messages", "batching", overall(model.Calls),
		"Send and receive", "Get up to 32; no batch send"},
	{"Saving progress", "A long job is interrupted", "progress-tracking", overall(model.WorkRedone),
		"In session state", "In the message itself"},
	{"Throughput", "Many sends at once", "throttling", overall(model.Throttled),
		"1,000 credits a second for a namespace; no fixed limit on Premium",
		"A target of 2,000 messages of 1 KB a second for a queue"},
	{"Request log", "An audit of requests", "server-logs", overall(model.Logged),
		"No; Premium has audit logs with totals of sends and receives", "Yes, once turned on"},
	{"Loss of a region", "A failover", "geo-recovery", overall(model.Lost),
		"Premium can copy messages, or settings alone", "A geo-redundant account copies messages, with a lag"},
}

const comparisonPage = "https://learn.microsoft.com/azure/service-bus-messaging/" +
	"service-bus-azure-and-service-bus-queues-compared-contrasted"

// Write writes the index as HTML or Markdown.
func (x *Index) Write(w io.Writer, style Style) error {
	p := &page.Page{Title: "QueueLab reports"}
	if table := x.comparison(); table.Rows != nil {
		p.Title = "Service Bus and Storage queues compared"
		p.Add(page.Paragraph{{Text: "What each service offers follows "}, {Text: "Microsoft's comparison", Link: comparisonPage},
			{Text: " and its pages on each service. Below each claim is the evidence, measured in a simulation " +
				"of the variants that it names. Follow a link for the charts, the settings and the command."}}, table)
	}
	all := page.Table{Words: true, Head: textCells("Scenario", "Finding")}
	group := ""
	for _, e := range x.entries {
		if e.group != group {
			group, all.Rows = e.group, append(all.Rows, page.Row{Group: e.group})
		}
		finding := page.Text(e.finding)
		if e.missed > 0 {
			finding.Text, finding.Tone = "Missed "+text.Plural(e.missed, "expectation")+". "+e.finding, page.Bad
		}
		all.Rows = append(all.Rows, page.Row{Cells: []page.Cell{{Span: page.Span{Text: e.title, Link: e.link}}, finding}})
	}
	p.Add(page.Heading("Every scenario"), all)
	return style.write(w, p)
}

func (x *Index) comparison() page.Table {
	table := page.Table{Words: true, Head: textCells("Point", "Service Bus", "Storage queues")}
	for _, cells := range x.compared {
		if cells != nil {
			table.Rows = append(table.Rows, page.Row{Cells: cells})
		}
	}
	return table
}
