title: Entities that are deleted when idle (SB-TTL-7)
servicebus: {latency: 0}
queues:
  jobs: {autoDeleteOnIdle: 5m}
producers:
  source: {to: jobs, times: [0s]}
variants:
  each send starts the time again:
    set: {producers.source.times: [0s, 4m59s, 9m58s]}
    expect: {lost: 0, sendFailed: 0, pending: 3}
  the deletion goes ahead of a send in its instant:
    set: {producers.source.times: [0s, 5m]}
    expect: {lost: 1, sendFailed: 1}
  the time runs from the start, before any send:
    set: {producers.source.times: [6m]}
    expect: {lost: 0, sendFailed: 1}
  a run without until does not wait for a deletion:
    expect: {lost: 0, pending: 1}
  a run with until sees it:
    set: {until: 6m}
    expect: {lost: 1, pending: 0}
  never:
    set: {until: 1d, queues.jobs.autoDeleteOnIdle: never}
    expect: {lost: 0, pending: 1}
  a consumer that starts too late finds nothing, and the run ends:
    set: {consumers: {worker: {from: jobs, start: 10m}}}
    expect: {lost: 1, deliveries: 0}
  a late consumer goes on failing until the end:
    set: {until: 20m, consumers: {worker: {from: jobs, start: 10m, prefetchCount: 5}}}
    expect: {lost: 1, deliveries: 0}
  renewing a lock is use:
    set: {consumers: {worker: {from: jobs, work: 12m, maxAutoLockRenewalDuration: 15m}}}
    expect: {lost: 0, completed: 1}
  a handler that makes no call is no use:
    set: {consumers: {worker: {from: jobs, work: 12m, maxAutoLockRenewalDuration: 0}}}
    expect: {lost: 1, completed: 0, runs: 1}
  a receiver gives up a session of a deleted queue:
    set:
      until: 20m
      queues.jobs.requiresSession: true
      producers.source.sessionId: a
      consumers: {worker: {from: jobs, concurrency: 1, prefetchCount: 1, work: 12m, maxAutoLockRenewalDuration: 0}}
    expect: {lost: 1, completed: 0, runs: 1}
  a consumer that is down for too long loses its queue:
    set:
      producers.source.times: [0s, 2m, 20m]
      consumers: {worker: {from: jobs}}
      faults: [{crash: worker, at: 1m, down: 10m}]
    expect: {completed: 1, lost: 1, sendFailed: 1}
  a scheduled message keeps its queue:
    set: {producers.source.delay: 1h, consumers: {worker: {from: jobs, start: 64m}}}
    expect: {lost: 0, completed: 1}
  dead letters go with their queue:
    set:
      until: 20m
      consumers: {worker: {from: jobs, handle: [{then: dead-letter}]}}
      faults: [{crash: worker, at: 1m, down: 1h}]
    expect: {deadLettered: 1, entities: {jobs/$deadletterqueue: {lost: 1}}}
  SB-FWD-4 what is forwarded to a deleted queue is dead-lettered:
    set: {queues.front: {forwardTo: jobs, autoDeleteOnIdle: 5m}, producers.source: {to: front, times: [10m]}}
    expect: {sendFailed: 0, deadLettered: 1}
  arrivals do not keep a subscription, and later sends still succeed:
    set:
      queues: null
      topics: {jobs: {subscriptions: {unread: {autoDeleteOnIdle: 5m}}}}
      producers.source: {to: jobs, every: 1m, count: 8}
    expect: {lost: 5, unmatched: 3, sendFailed: 0}
  a reader of a subscription keeps the topic:
    set:
      queues: null
      topics: {jobs: {autoDeleteOnIdle: 5m, subscriptions: {all: {}}}}
      producers.source.times: [0s, 20m]
      consumers: {worker: {from: jobs/all}}
    expect: {completed: 2, sendFailed: 0}
  a topic takes its subscriptions with it:
    set:
      queues: null
      topics: {jobs: {autoDeleteOnIdle: 5m, subscriptions: {a: {}, b: {}}}}
      producers.source.times: [0s, 20m]
    expect: {lost: 2, sendFailed: 1}
  SB-CFG-9 Basic has no autoDeleteOnIdle:
    set: {until: 1h, servicebus.tier: basic}
    expect: {lost: 0, pending: 1}
