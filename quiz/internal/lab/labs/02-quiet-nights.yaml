title: Sign-in emails are slow only at night
level: easy
topic: long-polling
lesson: functions
symptom: |
  A function sends sign-in links from a Storage queue. At busy times they go out at once. At night, with one request
  every few minutes, people wait up to a minute and give up. The function itself takes 300 ms, never fails, and is
  idle nearly all the time.
goal: Every email of the night goes out within 5 s, and the queue costs under $1 a month.
settings:
  consumers.mailer.instances:
    start: 2
    takes: a whole number from 1
    about: Instances of the function app, which are always on.
  consumers.mailer.batchSize:
    start: 16
    takes: a whole number from 1 to 32
    about: "host.json: messages asked for in each Get, from 1 to 32."
  consumers.mailer.visibilityTimeout:
    start: 30s
    takes: a duration from 0s to 7d
    about: "host.json: the delay before a failed message is tried again."
  consumers.mailer.maxPollingInterval:
    start: 1m
    takes: a duration from 100ms
    about: "host.json: the longest sleep between Gets, from 100ms."
hints:
  - Run it and read the slowest email's story. What was the host doing while the message waited?
  - A Storage queue cannot tell its reader that a message has arrived. The host polls, and sleeps about twice as long after each empty Get.
  - Every Get is billed, on every instance, even an empty one. Try a `maxPollingInterval` of `4s`.
debrief: |
  A Get on a Storage queue returns at once, with or without messages, so the Functions host polls. On an empty queue it
  backs off to `maxPollingInterval`, and a new message can wait that long. A lower value limits the wait.

  **The cost:** empty Gets are billed, so half the interval or twice the instances doubles the cost of an empty queue. A Service Bus
  receive waits at the broker and returns when a message arrives, so it does not have this problem.
figures:
  Emails sent: completed
  Slowest email: latencyMax
  Cost a month: cost
  Mean wait for a handler: waitMean
  Billed operations: operations
scenario:
  until: 2h
  queues:
    sign-ins: {service: storage}
  producers:
    site: {to: sign-ins, rate: 20/h, count: 20, encoding: base64}
  consumers:
    mailer: {from: sign-ins, host: functions, work: 300ms}
  expect: {completed: 20, latencyMax: <= 5s, cost: < 1}
