title: Each fault
servicebus: {latency: 0}
storage: {latency: 0}
queues:
  jobs: {lockDuration: 30s}
producers:
  source: {to: jobs, count: 1}
consumers:
  worker: {from: jobs, work: 10s}
variants:
  SB-LOCK-11 a crash leaves the lock in place:
    set: {faults: &crash [{crash: worker, at: 4s, down: 1s}]}
    expect: {runs: 2, reruns: 1, duplicateRuns: 0, lastRunEnd: 40s, workRedone: 4s}
  SB-PRE-5 a crash loses a receive-and-delete buffer:
    set: {producers.source.count: 10, consumers.worker.mode: receive-and-delete, consumers.worker.prefetchCount: 3, faults: *crash}
    # SB-PRE-11: of three places, two must be free before more is asked for. So one is in the handler, and two in the buffer.
    expect: {lost: 3, completed: 7}
  SB-RECV-2 a crash of one instance spares the others:
    set:
      producers.source.count: 3
      consumers.worker: {from: jobs, work: 10s, instances: 3, mode: receive-and-delete}
      faults: [{crash: worker, instance: 2, at: 4s, down: 1s}]
    expect: {lost: 1, completed: 2}
  SB-LOCK-11 a second crash keeps it down until the later time:
    set: {faults: [{crash: worker, at: 4s, down: 1m}, {crash: worker, at: 10s, down: 1s}]}
    expect: {lastRunEnd: 74s}
  SB-RECV-2 repeated crashes keep to their window:
    set:
      producers.source.count: 10
      consumers.worker.mode: receive-and-delete
      faults: [{crash: worker, every: 3s, during: [0, 15s], down: 1s}]
    expect: {lost: 4, completed: 6}
  SB-RECV-2 random crashes spare a run with chance 1/e:
    set:
      producers.source: {to: jobs, every: 20s, count: 2000}
      consumers.worker.mode: receive-and-delete
      faults: [{crash: worker, every: {exponential: 10s}, down: 0}]
    # 736, with a standard deviation of 22.
    expect: {completed: ["> 650", "< 822"]}
  SB-SEND-2 the retry of a lost acknowledgement stores a second copy:
    set: {faults: &unheard [{loseReplies: source, chance: 100%, during: [0, 1s]}]}
    expect: {offered: 1, enqueued: 2, duplicateRuns: 1, lastRunEnd: [">= 71600ms", "< 71664ms"]}
  SB-DUP-1 unless duplicates are detected:
    set: {queues.jobs.requiresDuplicateDetection: true, faults: *unheard}
    expect: {acknowledged: 1, enqueued: 1, duplicatesDropped: 1}
  SQ-PUT-3 which Storage cannot do:
    set: {queues.jobs: {service: storage}, faults: *unheard}
    expect: {enqueued: 2, duplicateRuns: 1}
  SB-RECV-2 a lost transfer loses the message:
    set: {consumers.worker.mode: receive-and-delete, faults: &undelivered [{loseReplies: worker, chance: 100%, during: [0, 1s]}]}
    expect: {lost: 1, runs: 0}
  SB-RECV-4 in peek-lock it comes again:
    set: {faults: *undelivered}
    expect: {deliveries: 2, runs: 1, completed: 1}
  SB-LOCK-8 a repeated completion finds its token used:
    set: {faults: &unsettled [{loseReplies: worker, chance: 100%, calls: [settle], during: [0, 11s]}]}
    expect: {runs: 1, completed: 1, lockLost: 1}
  SQ-DEL-2 as does a repeated Delete:
    set: {queues.jobs: {service: storage}, faults: *unsettled}
    expect: {runs: 1, completed: 1, lockLost: 1}
  SB-LOCK-7 a lock runs out in an outage:
    set: {faults: [{outage: servicebus, at: 5s, for: 1m}]}
    expect: {duplicateRuns: 1, completed: 1, lost: 0}
  SQ-POP-3 a Delete that is retried past the timeout still works:
    set: {queues.jobs: {service: storage}, consumers.worker.visibilityTimeout: 12s, faults: [{outage: storage, at: 5s, for: 9s}]}
    expect: {runs: 1, completed: 1}
  SB-LOCK-4 a dependency's outage uses up deliveries:
    set: {consumers.worker: {from: jobs, work: 1s, dependsOn: [database]}, faults: [{outage: database, at: 500ms, for: 9s}]}
    expect: {runs: 10, deadLettered: 1}
  SB-LOCK-12 a dropped lock counts no delivery:
    set: {queues.jobs.maxDeliveryCount: 1, faults: [{dropLocks: jobs, at: 4s}]}
    expect: {lockLost: 1, duplicateRuns: 1, completed: 1, lastRunEnd: 20s}
  SB-LOCK-12 nor does a dropped session:
    set:
      queues.jobs: {requiresSession: true, maxDeliveryCount: 1}
      producers.source.sessionId: a
      faults: [{dropLocks: jobs, at: 4s}]
    expect: {lockLost: 1, completed: 1, lastRunEnd: 14s}
  SB-LOCK-14 a lock outlives a disconnect, and is settled afterwards:
    set: {faults: &cut [{disconnect: worker, at: 4s}]}
    expect: {runs: 1, completed: 1, lockLost: 0, lastRunEnd: 10s}
  SB-SESS-9 a session does not, and its work is done again with no delivery counted:
    set: {queues.jobs: {requiresSession: true, maxDeliveryCount: 1}, producers.source.sessionId: a, faults: *cut}
    expect: {duplicateRuns: 1, lockLost: 1, completed: 1, deadLettered: 0}
  SB-PRE-12 a disconnect loses a receive-and-delete buffer, but not the message at work:
    set: {producers.source.count: 10, consumers.worker.mode: receive-and-delete, consumers.worker.prefetchCount: 3, faults: *cut}
    expect: {lost: 2, completed: 8}
  SB-CONN-1 sends whose answers are cut are stored twice:
    set: {servicebus.latency: 2s, producers.source.count: 3, faults: &unanswered [{disconnect: source, at: 1500ms}]}
    expect: {acknowledged: 3, enqueued: 6, duplicateRuns: 3}
  SB-CONN-1 unless the queue detects duplicates:
    set: {servicebus.latency: 2s, producers.source.count: 3, queues.jobs.requiresDuplicateDetection: true, faults: *unanswered}
    expect: {acknowledged: 3, enqueued: 3, duplicateRuns: 0}
  SQ-RETRY-3 a disconnect between Storage calls does nothing:
    set: {queues.jobs: {service: storage}, faults: *cut}
    expect: {runs: 1, completed: 1, lockLost: 0, lastRunEnd: 10s}
