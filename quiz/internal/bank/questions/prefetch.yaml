version: 1
topic: prefetch
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-prefetch]
questions:
  - id: prefetch-outlasts-lock
    traps: [8]
    rules: [SB-PRE-2, SB-PRE-3]
    prompt: |-
      A queue has a lock duration of 60 seconds, and holds 20 messages. One handler takes 25 seconds for each, with
      automatic lock renewal. After you set the prefetch count to 20, completing fails with `MessageLockLost`.

      You need to stop these failures.

      What should you do?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 60s}}
      producers: {app: {to: jobs, count: 20}}
      consumers: {worker: {from: jobs, work: 25s, prefetchCount: 20}}
    goal: {lockLost: 0, completed: 20}
    options:
      - wrong: Let automatic renewal run for an hour.
        why: Renewal starts when a message reaches the handler. Nothing renews a lock in the buffer.
        set: {consumers.worker.maxAutoLockRenewalDuration: 1h}
      - right: Set the prefetch count back to 0.
        why: >-
          A lock starts when its message enters the prefetch buffer. With slow work, prefetch saves almost no time, and
          locks expire in the buffer.
        set: {consumers.worker.prefetchCount: 0}
      - wrong: Increase the lock duration to two minutes.
        why: The last message waits in the buffer for about eight minutes.
        set: {queues.jobs.lockDuration: 2m}
      - wrong: Increase the maximum delivery count to 100.
        why: That allows more deliveries. The locks still expire.
        set: {queues.jobs.maxDeliveryCount: 100}

  - id: prefetch-starves-second-worker
    traps: [8]
    rules: [SB-PRE-1, SB-PRE-2]
    prompt: >-
      Ten messages wait in a queue with a lock duration of five minutes, and each takes 10 seconds. Worker A starts with
      one handler and a prefetch count of 50. An identical worker B starts five seconds later. About when is the last
      message finished?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 5m}}
      producers: {app: {to: jobs, count: 10}}
      consumers:
        worker-a: {from: jobs, work: 10s, prefetchCount: 50}
        worker-b: {from: jobs, work: 10s, prefetchCount: 50, start: 5s}
    options:
      - right: After 100 seconds
        why: All ten messages are locked in A's buffer before B starts, so B is idle.
        if: {lastRunEnd: 100s}
      - wrong: After 55 seconds
        why: That is the time without prefetch. B cannot take messages out of A's buffer.
        if: {lastRunEnd: 55s}
      - wrong: After 10 seconds
        why: Prefetch receives messages in advance. It does not run handlers in parallel.
        if: {lastRunEnd: 10s}
      - wrong: After 300 seconds
        why: No lock expires here, because A finishes in less than five minutes.
        if: {lastRunEnd: ">= 300s"}

  - id: prefetch-where-it-pays
    rules: [SB-PRE-1, SB-PRE-8]
    prompt: >-
      Four consumers each read their own queue, whose lock duration is one minute. Which consumer benefits most from a
      prefetch count of 100?
    options:
      - wrong: One with a backlog, at 30 seconds a message, near the namespace
        why: A round trip is very short compared with the work, and most locks would expire in the buffer.
      - wrong: One with no backlog, at 2 ms a message, far from the namespace
        why: With no backlog, there are no messages to prefetch.
      - right: One with a backlog, at 2 ms a message, far from the namespace
        why: It spends most of its time on round trips, which prefetch avoids. It empties the buffer long before a lock expires.
      - wrong: One with a backlog, at 30 seconds a message, far from the namespace
        why: Even a slow round trip is short compared with the work, and locks would expire in the buffer.

  - id: prefetch-receive-and-delete-loss
    traps: [5, 8]
    rules: [SB-PRE-5]
    prompt: >-
      A queue holds 20 messages. A worker in receive-and-delete mode, with a prefetch count of 50, handles them one at a
      time. It crashes while it handles the third. How many messages are lost?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 20}}
      consumers: {worker: {from: jobs, mode: receive-and-delete, prefetchCount: 50, work: 10s}}
      faults: [{crash: worker, at: 25s, down: 10s}]
    options:
      - wrong: "1"
        why: The 17 messages in the buffer were also deleted from the queue.
        if: {lost: 1}
      - wrong: "0"
        why: That needs peek-lock mode, in which prefetched messages are only locked.
        if: {lost: 0}
      - wrong: "20"
        why: The first two were handled before the crash.
        if: {lost: 20}
      - right: "18"
        why: Every message that was sent to the worker was deleted from the queue, including those in the buffer.
        if: {lost: 18}
