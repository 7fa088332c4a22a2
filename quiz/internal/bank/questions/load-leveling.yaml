version: 1
topic: load-leveling
exams: [az-204, ai-200]
sources: [/azure/architecture/patterns/queue-based-load-leveling]
questions:
  - id: burst-every-ten-minutes
    check: consumer-sizing
    rules: [CH-PAT-1, SB-RECV-1]
    prompt: |-
      Every ten minutes, 600 jobs arrive in a queue within one minute. No jobs arrive in the other nine minutes. A worker
      takes 1.5 seconds for each job.

      You need to finish each group of jobs before the next group arrives, with the fewest workers.

      How many workers should you run?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {burst: {to: jobs, every: 100ms, count: 600}}
      consumers: {worker: {from: jobs, work: 1.5s}}
    goal: {lastRunEnd: ["< 10m", "> 5m"]}
    options:
      - wrong: "1"
        why: One worker needs 900 seconds for each group, so the backlog would keep growing.
        set: {consumers.worker.concurrency: 1}
      - right: "2"
        why: A group is 900 seconds of work, and there are 600 seconds to do it. Two workers finish in about 450 seconds.
        set: {consumers.worker.concurrency: 2}
      - wrong: "8"
        why: Eight workers finish in less than two minutes, and are then idle. Two are enough.
        set: {consumers.worker.concurrency: 8}
      - wrong: "15"
        why: Fifteen workers match the peak load. You would need them only without a queue.
        set: {consumers.worker.concurrency: 15}
    explanation: With a queue, you need enough workers for the average load and not for the peak load, if the jobs can wait.

  - id: what-leveling-costs
    check: consumer-sizing
    rules: [CH-PAT-1]
    prompt: >-
      The workers of a queue can handle 2 jobs a second in total, which is more than the average load. For one minute,
      10 jobs a second arrive. The queue has enough space. What happens to the jobs that the workers cannot handle
      immediately?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {burst: {to: jobs, every: 100ms, count: 600}}
      consumers: {worker: {from: jobs, concurrency: 2, work: 1s}}
    options:
      - wrong: They are rejected until one of the workers is free.
        why: A queue accepts messages even when no worker is free.
        if: {sendFailed: "> 0"}
      - wrong: They are removed from the queue after one minute.
        why: A busy worker is not a reason to remove a message. The queue stores it until a worker is free.
        if: {completed: "< 600", sendFailed: 0}
      - wrong: They wait in the queue, for up to about half a minute.
        why: The workers finish only 120 of the 600 jobs in that minute. The others take 240 seconds.
        if: {completed: 600, latencyMax: "< 45s"}
      - right: They wait in the queue, for up to about four minutes.
        why: >-
          The backlog reaches 480 jobs, and the workers finish 2 a second. With fewer workers than the peak load needs,
          jobs wait.
        if: {completed: 600, latencyMax: ["> 230s", "< 250s"]}

  - id: backlog-grows-daily
    check: consumer-sizing
    rules: [CH-PAT-1, SB-RECV-1]
    prompt: |-
      A queue receives 50 messages a second on average: 200 at noon and 5 at night. Its workers can handle 40 a second, and
      the backlog is larger every morning. A message may wait for up to a day.

      You need to stop the backlog from growing every day, at the lowest cost.

      What should you do?
    options:
      - wrong: Add workers until they can handle just over 200 a second.
        why: That works, but you pay all day for the peak load. The queue can store the extra messages at noon.
      - wrong: Keep the workers, and increase the queue's maximum size.
        why: The backlog grows by 10 messages a second on average, so a queue of any size becomes full.
      - wrong: Keep the workers, and add a second queue.
        why: A second queue stores more messages. It does not make the workers faster.
      - right: Add workers until they can handle just over 50 a second.
        why: The workers must be faster than the average load. The queue stores the extra messages during a peak.

  - id: consumer-down-for-deploy
    rules: [CH-PAT-1, SB-SEND-1]
    sources: [/azure/service-bus-messaging/service-bus-queues-topics-subscriptions]
    prompt: >-
      A web app sends orders to a Service Bus queue. The only worker is stopped for a ten-minute deployment. The queue
      has default settings and enough space. What happens to orders sent in that time?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {}}
      producers: {web: {to: orders, every: 30s, count: 20}}
      consumers: {worker: {from: orders, start: 10m, work: 1s}}
    options:
      - wrong: They are rejected, because no receiver is connected.
        why: A send needs only the broker. A direct call to the worker would fail.
        if: {sendFailed: "> 0"}
      - right: They are stored, and then handled after the deployment.
        why: The sender and the receiver do not need to run at the same time. This is called temporal decoupling.
        if: {acknowledged: 20, completed: 20}
      - wrong: They are removed from the queue after ten attempts to deliver.
        why: Receivers ask for messages. With no receiver, there are no attempts to deliver.
        if: {deadLettered: "> 0"}

  - id: scale-out-moves-the-spike
    rules: [CH-PAT-1]
    prompt: |-
      Workers read a queue, and write to a database that can handle 100 writes a second. More workers start automatically
      when the queue grows. At each peak, the database is overloaded.

      You need to protect the database.

      What should you do?
    options:
      - wrong: Let every worker fetch more messages in advance.
        why: That is prefetch. The workers get messages faster, so the peak is worse.
      - wrong: Make the queue deliver messages faster.
        why: The database is the limit, not the queue.
      - right: Limit the number of workers that can run at one time.
        why: A queue levels the load only if the workers take messages at a rate that the database can handle.
      - wrong: Give each worker less time to finish a message.
        why: A message that is not finished in time is delivered again, which causes more writes.
