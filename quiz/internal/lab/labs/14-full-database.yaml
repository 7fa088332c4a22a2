title: Scaling out dead-letters good rows
level: hard
topic: flooded-database
lesson: functions
symptom: |
  Each night an import sends 1,500 rows to a Service Bus queue. A function on the Consumption plan writes each row to a
  database. One write takes 4 to 6 seconds. The database runs 24 requests at once, and rejects any more. The import starts well.
  Within a minute, most rows fail and are dead-lettered, although nothing is wrong with them.
goal: All 1,500 rows are written within 7 minutes, and the database rejects no request.
settings:
  consumers.writer.maxConcurrentCalls:
    start: 16
    takes: a whole number from 1
    about: "host.json: handlers on each instance."
  consumers.writer.scale.max:
    start: 200
    takes: a whole number from 1
    about: The app's scale-out limit (`functionAppScaleLimit`).
  queues.rows.lockDuration:
    start: 1m
    takes: a duration from 5s to 5m
    about: How long a lock lasts.
  queues.rows.maxDeliveryCount:
    start: 10
    takes: a whole number from 1
    about: Deliveries before a message is dead-lettered.
hints:
  - Run it and read a story. Which instance has the message, and why does it fail?
  - The backlog makes Azure add instances. Each has its own handlers, and all of them use one database.
  - "`maxConcurrentCalls` is also the target for scaling, so a lower value alone only adds instances. Too few handlers are too slow."
  - Keep instances × handlers at 24. For example, set the scale-out limit to 2, and `maxConcurrentCalls` to 12.
debrief: |
  The queue protects the database only while all handlers together stay within its limit. That needs two limits: on the
  instances, and on the handlers of each. A rejected row is abandoned and comes back at once, so a higher delivery count
  only makes more rejected requests.

  **The cost:** the app cannot go faster than the database, so a larger import waits in the queue. Other programs that use
  the database need a share of its 24 places. If the load is often higher, the database has to grow first.
figures:
  Rows written: completed
  Requests to the database: runs
  Last row written at: lastRunEnd
  Dead-lettered: deadLettered
  Most instances: peakInstances
scenario:
  until: 30m
  queues:
    rows: {}
  dependencies:
    database: {concurrency: 24}
  producers:
    import: {to: rows, every: 20ms, count: 1500}
  consumers:
    writer:
      from: rows
      host: functions
      plan: consumption
      work: {uniform: [4s, 6s]}
      dependsOn: [database]
      scale: {min: 1}
  expect: {completed: 1500, runs: <= 1500, lastRunEnd: <= 7m}
