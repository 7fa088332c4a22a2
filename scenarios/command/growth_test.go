package command_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/command"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

// shapes are scenarios with many of something. Each line that has a # is repeated, with its number in that place.
var shapes = []struct {
	name string
	size int // The smaller of the two sizes; the other is ten times it.
	yaml string
}{
	{"topics", 300, `
topics:
  t#: {subscriptions: {a: {}, b: {}}}
producers: {p: {to: t0, count: 1}}`},
	{"subscriptions", 200, `
servicebus: {tier: premium, messagingUnits: 16}
topics:
  t:
    subscriptions:
      s#: {}
producers: {p: {to: t, count: 2}}
consumers:
  c#: {from: t/s#, work: 10ms, handle: [{chance: 30%, then: fail}]}`},
	{"sessions-in-subscriptions", 100, `
servicebus: {tier: premium, messagingUnits: 16}
topics:
  t:
    subscriptions:
      s#: {requiresSession: true, lockDuration: 5s}
producers: {p: {to: t, count: 3, sessionId: a}}
consumers:
  c#: {from: t/s#, work: 2s, handle: [{chance: 50%, then: fail}]}
faults:
  - {crash: c#, at: 1s, down: 1s}`},
	{"expectations", 300, `
servicebus: {tier: premium, messagingUnits: 16}
queues:
  q#: {}
producers:
  p#: {to: q#, count: 3}
consumers:
  c#: {from: q#, concurrency: 3, work: {exponential: 10ms}, sdk: python}
expect:
  entities:
    q#: {completed: 3, outOfOrder: ">= 0"}
variants: {one: {}, two: {set: {consumers.c0.work: 11ms}}}`},
	{"crashes", 300, `
servicebus: {tier: premium, messagingUnits: 16}
queues:
  q#: {lockDuration: 5s}
producers:
  p#: {to: q#, count: 1}
consumers:
  c#: {from: q#, work: 2s, dependsOn: d#}
faults:
  - {crash: c#, at: 1s, down: 1s}
  - {outage: d#, at: 1ms, for: 1ms}`},
	{"overloaded-replies", 100, `
servicebus: {tier: premium, messagingUnits: 16}
until: 40s
queues:
  replies: {}
  q#: {}
producers:
  p#: {to: q#, every: 1s, size: 10, replyTo: replies}
consumers:
  c#: {from: q#, work: 4s, handle: [{send: [{reply: true}]}]}`},
	{"variants", 50, `
queues: {q: {}}
producers: {p: {to: q, count: 3}}
consumers: {c: {from: q}}
variants:
  v#: {set: {consumers.c.work: 1#ms}}`},
}

func repeatLines(yaml string, n int) string {
	var b strings.Builder
	for line := range strings.Lines(yaml + "\n") {
		for i := 0; i == 0 || i < n && strings.Contains(line, "#"); i++ {
			b.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(i)))
		}
	}
	return b.String()
}

// One operation runs a scenario and writes its report in every format. The time for an item should not depend on the size.
func BenchmarkReportGrowth(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{shape.size, 10 * shape.size} {
			b.Run(fmt.Sprintf("%s=%d", shape.name, size), func(b *testing.B) {
				file, err := scenarios.Parse(shape.name, []byte(repeatLines(shape.yaml, size)))
				require.NoError(b, err)
				selection, err := command.Select(file, command.Request{Name: shape.name})
				require.NoError(b, err)
				require.NoError(b, selection.Resolve())
				for b.Loop() {
					run, err := selection.Run(b.Context(), study.Options{}, report.HTML)
					require.NoError(b, err)
					for _, format := range []report.Format{report.Text, report.Markdown, report.HTML, report.JSON, report.CSV} {
						require.NoError(b, run.Write(io.Discard, report.Style{Format: format}))
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/item")
			})
		}
	}
}
