title: A scheduled message arrives later, and can be cancelled
about: |
  A shop schedules a reminder for one hour after a customer fills a basket. Of 100 customers, 25 pay
  within ten minutes, and should get no reminder.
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
    about: sets a scheduled enqueue time, and cancels nothing.
    expect: {completed: 100, cancelled: 0}
  cancelled:
    about: cancels the reminder when the customer pays.
    set:
      producers.baskets.cancel: {when: "customer = 'pays'", after: 10m}
    expect: {completed: 75, cancelled: 25}
  too-late:
    about: tries to cancel it after 61 minutes.
    set:
      producers.baskets.cancel: {when: "customer = 'pays'", after: 61m}
    expect: {completed: 100, cancelled: 0}
  storage:
    about: sends to a Storage queue with a visibility timeout of one hour.
    set: {queues.reminders.service: storage}
    expect: {completed: 100, cancelled: 0}
  storage-deleted:
    about: also deletes the reminder when the customer pays.
    set:
      queues.reminders.service: storage
      producers.baskets.cancel: {when: "customer = 'pays'", after: 10m}
    expect: {completed: 75, cancelled: 25}
focus:
  problem: scheduled
  fix: cancelled
  figures:
    cancelled: Cancelled
    completed: Reminders delivered
    waitMean: Average wait
  event: cancel
  finding: |
    Scheduled reminders waited {scheduled.waitMean}, and all {scheduled.completed} were delivered.
    With {cancelled}, {cancelled.cancelled} were cancelled in time, so only {cancelled.completed}
    were delivered.

    After the scheduled time it was too late: {too-late.cancelled} were cancelled.
  why: |
    To cancel on Service Bus, use the sequence number that scheduling returns, not the `MessageId`.
    On Storage, delete with the id and pop receipt (a token) that the send returns. Storage's delay
    is seven days at most, and is part of the message's time to live.
  try: |
    Try it with `--variant scheduled --set consumers.mailer.work=1m`. At its scheduled time a
    message joins the end of the queue, so it can wait longer.
