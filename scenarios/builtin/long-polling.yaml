title: Waiting for a message against asking for one
about: |
  Door alarms arrive at random, about two a minute, for two hours. The queue is
  nearly always empty, and every call to it is billed, empty or not.

  - **long-poll** is Service Bus: a receive waits at the broker, for up to a
    minute by default, and returns the moment an alarm arrives.
  - **poll-1s** is Storage, where Get never waits. Asking every second keeps
    the delay to half a second, and nearly every call comes back empty.
  - **poll-30s** saves the calls, and an alarm waits 15 seconds on average.
  - **functions** is the Azure Functions trigger on Storage. It polls fast
    after a message, then backs off to once a minute.

  Look at the wait beside the billed operations: polling trades one for the
  other. Long polling only makes the receive wait. It is peek-lock that keeps a
  message in the queue.

  Try `--set producers.doors.rate=2/s`: a busy queue has few empty polls.
until: 2h
servicebus: {tier: basic}
queues:
  alarms: {}
producers:
  doors: {to: alarms, rate: 2/m}
consumers:
  guard: {from: alarms, work: 100ms}
variants:
  long-poll:
    # Three operations for each of about 240 alarms, and a few empty receives.
    expect: {waitMean: "< 50ms", operations: "< 1000"}
  poll-1s:
    set: {queues.alarms.service: storage, consumers.guard.pollInterval: 1s}
    expect: {waitMean: ["> 400ms", "< 650ms"], operations: "> 7000"}
  poll-30s:
    set: {queues.alarms.service: storage, consumers.guard.pollInterval: 30s}
    expect: {waitMean: ["> 12s", "< 18s"], operations: "< 1250"}
  functions:
    set:
      queues.alarms.service: storage
      producers.doors.encoding: base64
      consumers.guard.host: functions
    expect: {waitMean: "> 5s", latencyMax: "< 61s", operations: ["> 1250", "< 7000"]}
focus:
  problem: poll-30s
  fix: long-poll
  figures: [waitMean, operations]
  event: deliver
