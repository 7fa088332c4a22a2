title: The Functions host on a Service Bus queue
servicebus: {latency: 0}
queues:
  jobs: {lockDuration: 30s, maxDeliveryCount: 3}
producers:
  source: {to: jobs, count: 1, properties: {n: {cycle: [1, 2, 3, 4]}}}
consumers:
  function: {from: jobs, host: functions, work: 1s}
variants:
  FN-SB-1 an idle host gets a message at once:
    set: {producers.source.start: 1h}
    expect: {waitMean: 0}
  FN-SB-2 cores multiply the default:
    set: {until: 1s, producers.source.count: 100, consumers.function.cores: 2}
    expect: {runs: 32}
  FN-SB-2 but not a value that is set:
    set: {until: 1s, producers.source.count: 100, consumers.function.cores: 2, consumers.function.maxConcurrentCalls: 16}
    expect: {runs: 16}
  FN-SB-3 without auto-complete it comes back when its lock ends:
    set: {consumers.function.autoCompleteMessages: false, consumers.function.handle: [{then: ignore}]}
    expect: {duplicateRuns: 2, lastRunEnd: 61s, deadLettered: 1}
  FN-SB-4 and FN-SB-5 an exception abandons it all the same:
    set: {consumers.function.autoCompleteMessages: false, consumers.function.handle: [{then: fail}]}
    expect: {runs: 3, lastRunEnd: 3s, deadLettered: 1}
  FN-SB-6 renewal ends after five minutes:
    set: {consumers.function.handle: [{when: sys.DeliveryCount = 1, work: 6m}]}
    # SB-PROC-4: renewed every 19.9 s, last at 298.5 s.
    expect: {latencyMax: 329.5s, lockLost: 1, duplicateRuns: 1}
  FN-SB-7 a prefetched lock is renewed once its run begins:
    set:
      until: 41s
      producers.source.count: 2
      consumers.function: {from: jobs, host: functions, maxConcurrentCalls: 1, prefetchCount: 2, work: 20s}
    expect: {completed: 2, lockLost: 0}
  FN-SB-7 but not while it waits:
    set:
      until: 71s
      producers.source.count: 2
      consumers.function: {from: jobs, host: functions, maxConcurrentCalls: 1, prefetchCount: 2, work: 35s}
    expect: {completed: 1, lockLost: 1}
  FN-SB-8 after a crash it is back within one lock:
    set: {faults: [{crash: function, at: 500ms, down: 1s}]}
    expect: {lastRunEnd: 31s}
  FN-SB-9 eight sessions, whatever the cores:
    set:
      until: 1m
      queues.jobs.requiresSession: true
      producers.source: {to: jobs, count: 20, sessionId: "s-{n}"}
      consumers.function.cores: 4
    expect: {runs: 8}
  FN-SB-10 an exception abandons the whole batch:
    set:
      producers.source.count: 4
      consumers.function.isBatched: true
      consumers.function.handle: [{when: n = 3, then: fail}]
    expect: {runs: 9, completed: 0, deadLettered: 4, duplicateRuns: 4}
  FN-SB-10 a batch's locks are not renewed:
    set: {until: 41s, producers.source.count: 4, consumers.function.isBatched: true, consumers.function.work: 10s}
    expect: {completed: 0, lockLost: 4}
  FN-SBSET-1 a batch waits for its minimum:
    set:
      producers.source: {to: jobs, times: [0, 2s, 4s]}
      consumers.function: {from: jobs, host: functions, isBatched: true, minMessageBatchSize: 3, maxBatchWaitTime: 10s}
    expect: {lastRunEnd: 4s, waitMean: 2s}
  FN-SBSET-1 but no longer than maxBatchWaitTime:
    set:
      consumers.function: {from: jobs, host: functions, isBatched: true, minMessageBatchSize: 3, maxBatchWaitTime: 10s}
    expect: {waitMean: 10s}
  FN-CFG-5 the timeout covers a batch's whole invocation:
    set:
      producers.source.count: 4
      consumers.function: {from: jobs, host: functions, isBatched: true, work: 4s, functionTimeout: 10s}
    expect: {completed: 0, deadLettered: 4, lastRunEnd: ["> 30s", "< 31s"]}
  SB-PRE-10 a small prefetchCount leaves handlers idle:
    set: {producers.source.count: 8, consumers.function.prefetchCount: 2}
    expect: {lastRunEnd: 4s}
  SB-PRE-11 free places are offered in groups:
    set: {until: 5500ms, producers.source.count: 30, consumers.function: {from: jobs, host: functions, maxConcurrentCalls: 1, prefetchCount: 10, work: 1s}}
    expect: {deliveries: 10, completed: 5}
  SB-PRE-11 six at a time for a buffer of ten:
    set: {until: 6500ms, producers.source.count: 30, consumers.function: {from: jobs, host: functions, maxConcurrentCalls: 1, prefetchCount: 10, work: 1s}}
    expect: {deliveries: 16, completed: 6}
  SB-PRE-10 an unsettled message keeps its place until its lock ends:
    set:
      until: 29s
      producers.source.count: 2
      consumers.function: {from: jobs, host: functions, prefetchCount: 1, autoCompleteMessages: false, handle: [{then: ignore}]}
    expect: {deliveries: 1}
  SB-PRE-9 waits behind a buffer are served in turn, so steady traffic leaves none empty:
    set: {until: 5m, producers.source: {to: jobs, every: 2s, count: 150}, consumers.function.prefetchCount: 20}
    expect: {operations: 450}
  FN-SB-10 a failed batch gives up what the function has not settled:
    set:
      until: 4500ms
      producers.source.count: 4
      consumers.function:
        {from: jobs, host: functions, isBatched: true, autoCompleteMessages: false, work: 1s, handle: [{when: n = 2, then: ignore}, {when: n = 4, then: fail}]}
    expect: {completed: 2, deliveries: 6}
  FN-SB-12 with sessions a batch goes out once the session is idle:
    set:
      queues.jobs: {requiresSession: true}
      producers.source: {to: jobs, count: 2, sessionId: {cycle: [a, b]}}
      consumers.function: {from: jobs, host: functions, isBatched: true, minMessageBatchSize: 10, sessionIdleTimeout: 2s, work: 1s}
    # Each session is given up after its batch.
    expect: {lastRunEnd: 6s}
  FN-CFG-5 a timeout abandons the instance's other messages:
    set:
      queues.jobs.maxDeliveryCount: 1
      producers.source: {to: jobs, times: [0, 8s], properties: {n: {cycle: [1, 2]}}}
      consumers.function: {from: jobs, host: functions, functionTimeout: 10s, work: 5s, handle: [{when: n = 1, work: 1h}]}
    expect: {deadLettered: 2, lastRunEnd: 10s}
  FN-Q-18 its output to a Storage queue is Base64 too:
    set:
      queues.next: {service: storage}
      consumers.function.handle: [{send: next}]
      consumers.reader: {from: next, host: functions}
    expect: {completed: 2, deadLettered: 0}
