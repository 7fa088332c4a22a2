title: A queue absorbs a spike in load
about: |
  A ticket site gets 5 bookings a second, then 50 a second for half a minute. A handler, the code
  that processes one booking, needs half a second for each.
queues:
  bookings: {}
producers:
  site:
    to: bookings
    stages:
      - {rate: 5/s, for: 1m}
      - {rate: 50/s, for: 30s}
      - {rate: 5/s, for: 4m30s}
consumers:
  worker: {from: bookings, concurrency: 6, work: 500ms}
variants:
  direct:
    about: has no queue. The site calls 6 handlers directly.
    set: {queues: null, producers.site.to: worker, consumers.worker.from: null}
    # Erlang's loss formula: six handlers refuse 77% of the spike's 1,500.
    expect: {sendFailed: ["> 950", "< 1450"], latencyMax: 500ms}
  average:
    about: puts a Service Bus queue between the site and 6 handlers.
    # 50 a second arrive and 11 leave, for 30 seconds.
    expect: {sendFailed: 0, peakBacklog: ["> 950", "< 1400"], latencyMax: "> 1m", utilization: "> 60%"}
  peak:
    about: has the queue and 40 handlers, enough for the spike.
    set: {consumers.worker.concurrency: 40}
    expect: {sendFailed: 0, latencyP99: "< 1s", utilization: "< 15%"}
  storage-average:
    about: has 6 handlers and a Storage queue, Azure's other kind.
    set: {queues.bookings.service: storage}
    expect: {sendFailed: 0, peakBacklog: ["> 950", "< 1400"], latencyMax: "> 1m", utilization: "> 60%"}
  storage-peak:
    about: has 40 handlers and a Storage queue.
    set: {queues.bookings.service: storage, consumers.worker.concurrency: 40}
    expect: {sendFailed: 0, latencyP99: "< 2s", utilization: "< 15%"}
  direct-down:
    about: has no queue, and its 40 handlers stop for a minute.
    set:
      queues: null
      producers.site.to: worker
      consumers.worker.from: null
      consumers.worker.concurrency: 40
      faults: [{crash: worker, at: 3m, down: 1m}]
    # A minute of 5 a second.
    expect: {sendFailed: ["> 200", "< 420"]}
  queue-down:
    about: has a queue, and its 40 handlers stop for a minute.
    set:
      consumers.worker.concurrency: 40
      faults: [{crash: worker, at: 3m, down: 1m}]
    expect: {sendFailed: 0, lost: 0, pending: 0, peakBacklog: ["> 200", "< 420"]}
focus:
  problem: direct
  fix: average
  figures:
    sendFailed: Rejected
    peakBacklog: Most waiting
  event: send-fail
  finding: |
    With no queue, {direct.sendFailed} bookings were rejected. With a queue and the same handlers,
    {average.sendFailed} were rejected: up to {average.peakBacklog} waited in the queue instead, and
    the slowest took {average.latencyMax}.

    While the handlers were stopped, {direct-down.sendFailed} direct calls failed. With a queue,
    {queue-down.sendFailed} did.
  why: |
    A queue keeps the waiting messages, the backlog, until a handler is free. So you need handlers
    for the average load, not the peak: this is load leveling. The sender also works while the
    receiver is stopped: this is decoupling.
  try: |
    Try it with `--variant average --set consumers.worker.concurrency=12`.
