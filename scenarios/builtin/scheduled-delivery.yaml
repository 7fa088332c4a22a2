title: Send now, deliver later, or think again
about: |
  A shop reminds customers of a full basket an hour after they fill it. Of 100
  customers, one in four pays within ten minutes and should hear nothing.

  - **scheduled** gives each reminder a scheduled enqueue time. Nobody can
    receive it before then, and all 100 go out.
  - **cancelled** keeps the sequence number that scheduling returns, and cancels
    with it when the customer pays. A `MessageId` cannot be used for this.
  - **too-late** cancels after 61 minutes, when the reminder has already gone.
  - **storage** puts each message with an initial visibility timeout, which can
    be seven days at most and uses up part of its time to live.
  - **storage-deleted** takes one back with the pop receipt that Put returned.

  Look at the latency, which is the hour, and at what was cancelled.

  Try `--variant scheduled --set consumers.mailer.work=1m`: the time says when a
  message joins the back of the queue, not when it is handled.
queues:
  reminders: {}
producers:
  baskets:
    to: reminders
    every: 10s
    count: 100
    delay: 1h
    properties: {customer: {cycle: [leaves, leaves, leaves, pays]}}
consumers:
  mailer: {from: reminders, work: 100ms}
expect: {enqueued: 100, pending: 0, waitMean: ">= 1h", latencyMax: "< 1h2s"}
variants:
  scheduled:
    expect: {completed: 100, cancelled: 0}
  cancelled:
    set:
      producers.baskets.cancel: {when: "customer = 'pays'", after: 10m}
    expect: {completed: 75, cancelled: 25}
  too-late:
    set:
      producers.baskets.cancel: {when: "customer = 'pays'", after: 61m}
    expect: {completed: 100, cancelled: 0}
  storage:
    set: {queues.reminders.service: storage}
    expect: {completed: 100, cancelled: 0}
  storage-deleted:
    set:
      queues.reminders.service: storage
      producers.baskets.cancel: {when: "customer = 'pays'", after: 10m}
    expect: {completed: 75, cancelled: 25}
focus:
  problem: scheduled
  fix: cancelled
  figures: [cancelled, completed, waitMean]
  event: cancel
