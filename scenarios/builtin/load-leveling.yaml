title: A queue turns a spike into a wait
about: |
  A ticket site takes 5 bookings a second, until a concert goes on sale and it
  takes 50 a second for half a minute. A booking is half a second of work, so
  the spike needs 25 handlers and the average fewer than 5.

  - **direct** calls six handlers with no queue. Most of the spike is refused.
  - **average** puts a queue before the same six. Nothing is refused; the spike
    becomes a backlog that takes some three minutes to clear.
  - **peak** has 40 handlers. Nobody waits, and the handlers are mostly idle.
  - **storage-average** and **storage-peak** level the load just as well.
  - **direct-down** and **queue-down** have 40 handlers, which stop for a
    minute. Direct calls fail; the queue keeps accepting. That is decoupling.

  Look at the failed sends, the backlog and latency, and how busy the handlers
  were. A queue suits callers who need no quick answer.

  Try `--variant average --set consumers.worker.concurrency=12` for a middle
  way.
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
    set: {queues: null, producers.site.to: worker, consumers.worker.from: null}
    # Erlang's loss formula: six handlers refuse 77% of the spike's 1,500.
    expect: {sendFailed: ["> 950", "< 1450"], latencyMax: 500ms}
  average:
    # 50 a second arrive and 11 leave, for 30 seconds.
    expect: {sendFailed: 0, peakBacklog: ["> 950", "< 1400"], latencyMax: "> 1m", utilization: "> 60%"}
  peak:
    set: {consumers.worker.concurrency: 40}
    expect: {sendFailed: 0, latencyP99: "< 1s", utilization: "< 15%"}
  storage-average:
    set: {queues.bookings.service: storage}
    expect: {sendFailed: 0, peakBacklog: ["> 950", "< 1400"], latencyMax: "> 1m", utilization: "> 60%"}
  storage-peak:
    set: {queues.bookings.service: storage, consumers.worker.concurrency: 40}
    expect: {sendFailed: 0, latencyP99: "< 2s", utilization: "< 15%"}
  direct-down:
    set:
      queues: null
      producers.site.to: worker
      consumers.worker.from: null
      consumers.worker.concurrency: 40
      faults: [{crash: worker, at: 3m, down: 1m}]
    # A minute of 5 a second.
    expect: {sendFailed: ["> 200", "< 420"]}
  queue-down:
    set:
      consumers.worker.concurrency: 40
      faults: [{crash: worker, at: 3m, down: 1m}]
    expect: {sendFailed: 0, lost: 0, pending: 0, peakBacklog: ["> 200", "< 420"]}
focus:
  problem: direct
  fix: average
  figures: [sendFailed, peakBacklog]
  event: send-fail
