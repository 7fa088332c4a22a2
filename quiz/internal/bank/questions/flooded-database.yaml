version: 1
topic: flooded-database
exams: [az-204, ai-200]
sources: [/azure/architecture/patterns/queue-based-load-leveling, /azure/azure-functions/functions-concurrency]
questions:
  - id: calls-of-all-instances
    rules: [FN-SB-2]
    prompt: >-
      A function app runs on five instances, each with one core. In host.json, `maxConcurrentCalls` is 8. Its Service Bus
      queue has a long backlog, and each call uses one database connection. How many connections are in use at once?
    scenario:
      servicebus: {latency: 0}
      queues: {rows: {}}
      producers: {app: {to: rows, count: 200}}
      consumers: {writer: {from: rows, host: functions, instances: 5, maxConcurrentCalls: 8, work: 10s}}
      until: 5s
    options:
      - wrong: "5"
        why: Each instance runs eight calls at the same time, not one.
        if: {runs: 5}
      - wrong: "8"
        why: The setting is a limit for one instance, not for the app.
        if: {runs: 8}
      - right: "40"
        why: Each of the five instances runs eight calls.
        if: {runs: 40}
      - wrong: One for each message in the queue
        why: The other messages wait in the queue until a call ends.
        if: {runs: 200}

  - id: protect-a-small-database
    rules: [FN-SCALE-1, FN-SCALE-2, SB-LOCK-4, SB-DC-5]
    sources: [/azure/azure-functions/functions-target-based-scaling, /azure/azure-functions/event-driven-scaling]
    prompt: |-
      A function on the Consumption plan has a Service Bus trigger. Its database rejects more than 20 requests at once.
      `maxConcurrentCalls` is 16. With a backlog the app scales out, and good messages are dead-lettered.

      You need to make sure that the database rejects no request.

      Does the proposal meet the goal?
    scenario:
      queues: {rows: {}}
      dependencies: {database: {concurrency: 20}}
      producers: {app: {to: rows, count: 300}}
      consumers:
        writer: {from: rows, host: functions, maxConcurrentCalls: 16, work: 20s, dependsOn: [database], scale: {max: 100}}
      servicebus: {latency: 5ms, tier: premium}
    goal: {completed: 300, runs: 300}
    proposals:
      - wrong: Set `maxConcurrentCalls` to 4.
        why: That is also the target for scaling, so the app adds more instances. Together they still make more than 20 requests.
        set: {consumers.writer.maxConcurrentCalls: 4}
      - wrong: Limit the app to five instances.
        why: Five instances with 16 calls each make 80 requests at once.
        set: {consumers.writer.scale.max: 5}
      - right: Set `maxConcurrentCalls` to 4, and limit the app to five instances.
        why: Five instances with four calls each make 20 requests at most. The other messages wait in the queue.
        set: {consumers.writer.maxConcurrentCalls: 4, consumers.writer.scale.max: 5}
      - wrong: Increase the queue's `MaxDeliveryCount` to 20.
        why: The database is as full as before, and a rejected message is now tried up to 20 times.
        set: {queues.rows.maxDeliveryCount: 20}

  - id: more-handlers-same-database
    rules: [SB-RECV-1]
    prompt: >-
      A database runs 10 requests at once, and makes the others wait. Each takes one second. A worker with 10 handlers
      needs 100 seconds for a backlog of 1,000 messages. How long does it need with 40 handlers?
    scenario:
      servicebus: {latency: 0, tier: premium}
      queues: {rows: {}}
      dependencies: {database: {concurrency: 10, whenFull: wait}}
      producers: {app: {to: rows, count: 1000}}
      consumers: {writer: {from: rows, concurrency: 40, work: 1s, dependsOn: [database]}}
    options:
      - wrong: About 25 seconds
        why: That needs a database that runs 40 requests at once.
        if: {lastRunEnd: "< 30s"}
      - wrong: About 50 seconds
        why: The database still finishes only 10 requests in each second.
        if: {lastRunEnd: ["> 45s", "< 55s"]}
      - wrong: About 400 seconds
        why: Each message is held four times as long, but four times as many are held at once.
        if: {lastRunEnd: "> 300s"}
      - right: About 100 seconds
        why: The database sets the speed. The 30 extra handlers only wait, while they hold locks.
        if: {lastRunEnd: ["> 95s", "< 105s"]}
