package scenarios_test

import (
	"example.com/queuelab/scenarios/internal/advice"
	"example.com/queuelab/sim/model"
)

var entityHarmCases = []harmCase{
	{name: "a queue is idle between two sends", kind: advice.IdleDeletion, harm: model.SendFailed, text: `
queues: {replies: {autoDeleteOnIdle: 5m}}
producers: {p: {to: replies, times: [0s, 20m]}}`},
	{name: "sends are too rare to keep a queue", kind: advice.IdleDeletion, harm: model.SendFailed, text: `
queues: {replies: {autoDeleteOnIdle: 5m}}
producers: {p: {to: replies, every: 6m, count: 10}}`},
	{name: "a consumer starts after its queue is deleted", kind: advice.IdleDeletion, harm: model.Lost, text: `
queues: {jobs: {autoDeleteOnIdle: 5m}}
producers: {p: {to: jobs, count: 10}}
consumers: {w: {from: jobs, start: 1h}}`},
	{name: "a subscription's consumer is down for too long", kind: advice.IdleDeletion, harm: model.Lost, text: `
topics: {news: {subscriptions: {cache: {autoDeleteOnIdle: 5m}}}}
producers: {p: {to: news, every: 10s, for: 30m}}
consumers: {w: {from: news/cache}}
faults: [{crash: w, at: 2m, down: 10m}]`},
	{name: "order is expected across partitions", kind: advice.PartitionOrder, harm: model.OutOfOrder, text: `
queues: {jobs: {enablePartitioning: true}}
producers: {p: {to: jobs, count: 100}}
consumers: {w: {from: jobs, work: 100ms}}
expect: {outOfOrder: 0}`},
	{name: "the partition key is not the session", kind: advice.SendRefused, harm: model.SendFailed, text: `
queues: {jobs: {enablePartitioning: true}}
producers: {p: {to: jobs, count: 1, sessionId: a, partitionKey: b}}`},
	{name: "each id of a batch is a partition key", kind: advice.SendRefused, harm: model.SendFailed, text: `
queues: {jobs: {enablePartitioning: true, requiresDuplicateDetection: true}}
producers: {p: {to: jobs, count: 10, batchSize: 10}}`},
}
