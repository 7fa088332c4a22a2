version: 1
topic: progress-tracking
exams: [az-204]
questions:
  - id: long-job-quick-takeover
    traps: [22]
    rules: [SQ-VIS-6, SQ-UPD-1, SQ-UPD-4]
    sources: [/rest/api/storageservices/update-message]
    prompt: |-
      Several workers read a Storage queue. A job takes 10 minutes.

      You need to keep other workers away from a running job. If its worker crashes, another must get the job within 2
      minutes.

      How should a worker hold the message?
    scenario:
      queues: {healthy: {service: storage}, crashing: {service: storage}}
      producers: {first: {to: healthy, count: 1}, second: {to: crashing, count: 1}}
      consumers:
        steady: {from: healthy, instances: 2, work: 10m}
        unlucky: {from: crashing, instances: 2, work: 10m}
      faults: [{crash: unlucky, instance: 1, at: 20s, down: 1h}]
      until: 12m20s
    goal: {entities: {healthy: {runs: 1}, crashing: {completed: 1}}}
    options:
      - wrong: Receive it with a visibility timeout of 15 minutes.
        why: After a crash, the job stays hidden for the rest of the 15 minutes.
        set: {consumers.steady.visibilityTimeout: 15m, consumers.unlucky.visibilityTimeout: 15m}
      - right: Hide it for 1 minute, and update it every 30 seconds.
        why: Each update hides it for another minute. After a crash the updates stop, and it is visible within a minute.
        set: {consumers.steady.visibilityTimeout: 1m, consumers.steady.renewEvery: 30s,
          consumers.unlucky.visibilityTimeout: 1m, consumers.unlucky.renewEvery: 30s}
      - wrong: Hide it for 1 minute, and rely on the SDK to renew that.
        why: "`QueueClient` renews nothing. Another worker gets the job after a minute."
        set: {consumers.steady.visibilityTimeout: 1m, consumers.unlucky.visibilityTimeout: 1m}

  - id: damaged-job-keeps-returning
    traps: [23]
    rules: [SQ-DQ-1, SQ-DQ-2, SQ-DQ-3, SQ-QUEUE-5]
    sources: [/rest/api/storageservices/get-messages]
    prompt: |-
      A worker reads a Storage queue with `QueueClient`. One damaged message fails every time, and has been returning for
      two days.

      You need to stop after five attempts, and keep the message for a developer.

      What should you do?
    options:
      - wrong: Set the queue's maximum delivery count to 5.
        why: That is a setting of Service Bus. A Storage queue has no such limit.
      - wrong: Dead-letter the message when `DequeueCount` is above 5.
        why: A Storage queue has no dead-letter queue, and `QueueClient` has no such method.
      - right: When `DequeueCount` is above 5, copy it to another queue and delete it.
        why: The service only counts. Your code must move the message to a poison queue.
      - wrong: Create a queue whose name ends in `-poison`, for the service to move it to.
        why: The name means nothing to the service, which never moves a message.
