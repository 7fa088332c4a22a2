version: 1
topic: deploy
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-transfers-locks-settlement]
questions:
  - id: killed-after-the-grace-period
    traps: [6]
    rules: [SB-LOCK-7, SB-LOCK-11]
    prompt: >-
      A worker uses peek-lock, and has just begun a job of 50 seconds. A deploy tells it to stop, and kills it after a
      grace period of 30 seconds. Another instance is waiting for messages. Which four events happen, in order?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 1}}
      consumers:
        old: {from: jobs, work: 50s}
        new: {from: jobs, work: 50s, start: 1s}
      faults: [{stop: old, at: 2s, grace: 30s, down: 1h}]
    steps:
      - right: The first worker is killed
        why: Its job needs more than the grace period. The message is not settled, so it stays locked.
        event: {event: crash}
      - right: The lock expires
        why: Nobody renews it, so the message becomes available again.
        event: {event: release}
      - right: The other instance starts the job from the beginning
        why: The message does not say how much of the job was done.
        event: {event: run, consumer: new}
      - right: The message is completed
        why: Nothing is lost, but a part of the work was done twice.
        event: {event: complete}
      - wrong: The message is dead-lettered
        why: It had only two deliveries. The default limit is ten.
        event: {event: dead-letter}

  - id: deploy-without-repeats
    rules: [SB-LOCK-7, SB-DUP-1, SB-PROC-1]
    prompt: |-
      A worker in a container needs 45 seconds for a message. A deploy gives it a grace period of 30 seconds. After each
      deploy, some jobs start again from the beginning.

      You need to have each job run once during a deploy, and lose none.

      What should you do?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 4}}
      consumers: {worker: {from: jobs, concurrency: 4, work: 45s}}
      faults: [{deploy: worker, at: 5s, grace: 30s}]
    goal: {runs: 4, completed: 4}
    options:
      - right: Increase the grace period to one minute.
        why: The worker takes no new messages, and has time to finish and complete those that it has.
        set: {faults.0.grace: 1m}
      - wrong: Increase the lock duration to five minutes.
        why: The worker is still killed. Its messages only come back later.
        set: {queues.jobs.lockDuration: 5m}
      - wrong: Turn on duplicate detection for the queue.
        why: That drops a repeated send. It does not prevent a second delivery.
        set: {queues.jobs.requiresDuplicateDetection: true}
      - wrong: Change the worker to receive-and-delete.
        why: No job would start again, because the jobs that are cut short would be lost.
        set: {consumers.worker.mode: receive-and-delete}

  - id: stop-with-a-full-buffer
    traps: [5, 8]
    rules: [SB-RECV-2, SB-PRE-5]
    sources: [/azure/service-bus-messaging/service-bus-prefetch]
    prompt: >-
      A worker uses receive-and-delete with prefetch. It is running one message, and has nine more in its buffer. A deploy
      stops it in an orderly way: it finishes the running message, and closes its receiver. What happens to the nine?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 10}}
      consumers: {worker: {from: jobs, mode: receive-and-delete, prefetchCount: 20, work: 10s}}
      faults: [{deploy: worker, at: 5s}]
    options:
      - wrong: The next instance receives them.
        why: That happens with peek-lock, where the broker keeps a message until it is completed.
        if: {completed: 10}
      - right: They are lost.
        why: The broker removed them when it sent them to the buffer. It cannot take them back.
        if: {lost: 9}
      - wrong: They are dead-lettered.
        why: The broker no longer has them.
        if: {deadLettered: 9}
