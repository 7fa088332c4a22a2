title: The sale's receipts never arrive
level: medium
topic: time-to-live
lesson: time
symptom: |
  A sale put 3,000 receipts on a Service Bus queue in one minute. The backlog grew, was gone two minutes later,
  and most customers got no receipt. There are no errors, and the dead-letter queue is empty. A receipt takes about 1 s,
  and holds one of the mail server's 8 connections.
goal: All 3,000 receipts are sent, each within 7 minutes, by at most 8 handlers.
settings:
  consumers.mailer.instances:
    start: 2
    takes: a whole number from 1
    about: Processes that read the queue.
  consumers.mailer.concurrency:
    start: 1
    takes: a whole number from 1
    about: Handlers in each process.
  producers.shop.timeToLive:
    start: 2m
    takes: a duration above 0s, or never
    about: The time to live that the shop gives each message.
  queues.receipts.defaultMessageTimeToLive:
    start: 3m
    takes: a duration from 1s, or never
    about: The queue's time to live, such as 10m, 1d or never.
  queues.receipts.deadLetteringOnMessageExpiration:
    start: false
    takes: true or false
    about: Whether an expired message is dead-lettered.
hints:
  - Run it and read a story. What removes a message from a queue without any receiver or error?
  - Eight handlers send about 8 receipts a second. How long does the last of 3,000 wait?
  - The queue's time to live is a limit on the message's. Raise both, for example to `1h`, and use all 8 handlers.
debrief: |
  A queue lets 8 handlers take a burst of 50 messages a second, because the messages wait: over 5 minutes for the last
  receipt. If the time to live is shorter than that wait, messages expire with no error. The shorter of the message's and the queue's applies,
  so both had to rise.

  **The cost:** customers wait minutes at the peak; sending at once would take over 50 handlers. Dead-lettering on
  expiry sends no receipt, but is useful: next time the messages are there to count and to send again.
figures:
  Receipts sent: completed
  Slowest receipt: latencyMax
  Expired: expired
  Dead-lettered: deadLettered
  Peak backlog: peakBacklog
mostHandlers: 8
scenario:
  until: 1h
  queues:
    receipts: {}
  producers:
    shop: {to: receipts, rate: 50/s, count: 3000}
  consumers:
    mailer: {from: receipts, work: {uniform: [500ms, 1500ms]}}
  expect: {completed: 3000, latencyMax: <= 7m}
