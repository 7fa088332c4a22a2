title: Long polling waits for a message, and polling asks again
about: |
  Door alarms arrive about twice a minute for two hours, so the queue is usually empty. Every call
  to the queue is billed, even one that returns no message.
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
    about: >-
      uses Service Bus. A receive call waits until a message arrives, for up to a minute by default.
      This is long polling.
    # Three operations for each of about 240 alarms, and a few empty receives.
    expect: {waitMean: "< 50ms", operations: "< 1000"}
  poll-1s:
    about: uses a Storage queue and asks every second. This is polling.
    set: {queues.alarms.service: storage, consumers.guard.pollInterval: 1s}
    expect: {waitMean: ["> 400ms", "< 650ms"], operations: "> 7000"}
  poll-30s:
    about: uses a Storage queue and asks every 30 seconds.
    set: {queues.alarms.service: storage, consumers.guard.pollInterval: 30s}
    expect: {waitMean: ["> 12s", "< 18s"], operations: "< 1250"}
  functions:
    about: >-
      lets Azure Functions poll the Storage queue. It asks often after a message, then less often,
      down to once a minute.
    set:
      queues.alarms.service: storage
      producers.doors.encoding: base64
      consumers.guard.host: functions
    expect: {waitMean: "> 5s", latencyMax: "< 61s", operations: ["> 1250", "< 7000"]}
focus:
  problem: poll-30s
  fix: long-poll
  figures:
    waitMean: Average wait
    operations: Billed operations
  event: deliver
  finding: |
    With long polling an alarm waited {long-poll.waitMean} on average. With slow polling
    ({poll-30s}) it waited {poll-30s.waitMean}.

    Fast polling ({poll-1s}) needed {poll-1s.operations} billed operations, and long polling needed
    only {long-poll.operations}.
  why: |
    A Storage queue answers at once, even when it is empty, so you must choose between a long wait
    and many calls. Service Bus keeps the call open, and answers as soon as a message arrives.
  try: |
    Try it with `--set producers.doors.rate=2/s`. When a queue is busy, few polls are empty.
