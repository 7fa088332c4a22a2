package story

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
)

const idleQueue = `
queues: {q: {autoDeleteOnIdle: 5m}}
producers: {p: {to: q, times: [0s, 20m]}}`

const partitionedBacklog = `
queues: {q: {enablePartitioning: true}}
producers: {p: {to: q, count: 100}}
consumers: {w: {from: q, start: 1s, work: 10ms}}
expect: {outOfOrder: 0}`

// It starts with one handler, and soon has four.
const partitionedAndScaled = `
queues: {q: {enablePartitioning: true}}
producers: {p: {to: q, count: 100}}
consumers: {w: {from: q, start: 1s, work: 1s, scale: {min: 1, max: 4, interval: 1s, startup: 0}}}
expect: {outOfOrder: 0}`

const idleTopic = `
topics: {t: {autoDeleteOnIdle: 5m, subscriptions: {s: {autoDeleteOnIdle: 10m}}}}
producers: {p: {to: t, times: [0s, 20m]}}`

const idleReplyQueue = `
queues: {requests: {maxDeliveryCount: 1}, replies: {autoDeleteOnIdle: 5m}}
producers: {p: {to: requests, times: [10m], replyTo: replies}}
consumers: {w: {from: requests, handle: {send: {reply: true}}}}`

var entityCures = []cureCase{
	{name: "an idle queue takes its messages along", id: "p-1", harm: model.Lost, scenario: idleQueue,
		offers: []string{"Keep q when it is idle (autoDeleteOnIdle: never)"}},
	{name: "a send to a queue that was idle", id: "p-2", harm: model.SendFailed, scenario: idleQueue,
		offers: []string{"(autoDeleteOnIdle: never)"}},
	{name: "an idle topic takes its subscription along", id: "p-1", harm: model.Lost, scenario: idleTopic,
		offers: []string{"(autoDeleteOnIdle: never)"}},
	{name: "a reply to a queue that was idle", id: "w-1", harm: model.SendFailed, scenario: idleReplyQueue,
		offers: []string{"Keep replies"}},
	{name: "a forward to a queue that was idle", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {front: {forwardTo: q}, q: {autoDeleteOnIdle: 5m}}
producers: {p: {to: front, times: [10m]}}`,
		offers: []string{"Keep q"}},
	{name: "a backlog is spread over partitions", id: "p-1", harm: model.OutOfOrder, scenario: partitionedBacklog,
		offers: []string{"(partitionKey: key-1)"}},
	{name: "the partition key is not the session", id: "p-1", harm: model.SendFailed, scenario: `
queues: {q: {enablePartitioning: true}}
producers: {p: {to: q, count: 1, sessionId: a, partitionKey: b}}`,
		offers: []string{"Let the sessionId be the key"}},
}

func TestStoriesNameIdlenessAndPartitions(t *testing.T) {
	for _, c := range []struct{ scenario, id, says string }{
		{idleQueue, "p-1", "Nobody used q for 5m, so Service Bus deleted it."},
		{idleQueue, "p-2", "A deleted entity does not come back"},
		{idleTopic, "p-1", "Nobody used t for 5m"},
		{partitionedBacklog, "p-1", "q is partitioned"},
		{partitionedAndScaled, "p-1", "Handlers that run at the same time also finish in any order."},
	} {
		variants := scenariotest.Resolve(t, scenariotest.File(t, c.scenario))
		followers, err := followAll(t.Context(), readersOf(sourcesOf(variants, 1)), messageRef{id: c.id})
		require.NoError(t, err)
		chapter, err := ChapterOf(followers...)
		require.NoError(t, err)
		assert.Contains(t, chapter.Stories[0].Ending, c.says)
	}
}
