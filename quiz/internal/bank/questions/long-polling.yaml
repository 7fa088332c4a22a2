version: 1
topic: long-polling
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted]
questions:
  - id: waiting-receive-returns-early
    traps: [4]
    rules: [SB-RECV-5]
    prompt: >-
      A receiver asks an empty Service Bus queue for one message, with a maximum wait time of 60 seconds. A message
      arrives after 20 seconds. When does the receiver get it?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, times: [20s]}}
      consumers: {worker: {from: jobs}}
    options:
      - wrong: At about 60 seconds
        why: The call does not continue to wait after a message arrives.
        if: {lastRunEnd: 60s}
      - wrong: At about 80 seconds
        why: The wait time is not a delay that is added to a message.
        if: {lastRunEnd: 80s}
      - right: At about 20 seconds
        why: With long polling, the call returns as soon as there is a message. The wait time is only a maximum.
        if: {lastRunEnd: 20s}

  - id: long-wait-keeps-nothing
    lesson: receive-modes
    traps: [4]
    rules: [SB-RECV-2, SB-RECV-5, CH-TRAP-2]
    sources: [/azure/service-bus-messaging/message-transfers-locks-settlement, /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted]
    prompt: >-
      A worker uses long polling on an empty queue, in receive-and-delete mode. A message arrives and is delivered to
      the worker. The worker crashes during the work. Where is the message?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, times: [20s]}}
      consumers: {worker: {from: jobs, mode: receive-and-delete, work: 10s}}
      faults: [{crash: worker, at: 25s, down: 10s}]
      until: 10m
    options:
      - right: "Nowhere: it was deleted as the worker received it."
        why: >-
          Long polling decides how long a receive waits. The receive mode alone decides whether the broker keeps the
          message.
        if: {lost: 1}
      - wrong: "In the queue: long polling only reads it."
        why: Long polling is a normal receive that waits. It is peek-lock mode that keeps a message in the queue.
        if: {lost: 0, deadLettered: 0}
      - wrong: "In the dead-letter queue: it was never settled."
        why: In this mode, a message is settled as soon as the broker sends it to the worker.
        if: {deadLettered: 1}

  - id: storage-empty-get
    lesson: storage-queues
    exams: [az-204]
    rules: [SQ-GET-2]
    sources: [/rest/api/storageservices/get-messages]
    prompt: The Storage queue is empty when this line runs. A message is added ten seconds later. What does the call do?
    language: csharp
    code: |
      QueueMessage[] messages = await queue.ReceiveMessagesAsync(
          maxMessages: 10,
          visibilityTimeout: TimeSpan.FromSeconds(60));
    options:
      - wrong: It returns the message after ten seconds.
        why: That is how a Service Bus receive works. The timeout here is how long received messages stay hidden.
      - right: It returns an empty array immediately.
        why: Storage queues have no long polling. The worker has to ask again.
      - wrong: It returns the message after 60 seconds.
        why: The visibility timeout is not a wait time.
      - wrong: It throws an exception, with HTTP status 404.
        why: A receive from an empty queue succeeds with no messages. Status 404 means that the queue does not exist.

  - id: poll-interval-trade
    lesson: two-services
    exams: [az-204]
    rules: [SQ-GET-2, CH-COST-1]
    sources: [/azure/storage/queues/storage-performance-checklist]
    prompt: >-
      A worker polls a Storage queue that is almost always empty. You increase the wait after an empty poll from 1
      second to 30 seconds. Which two results should you expect?
    options:
      - right: Fewer requests are billed.
        why: Every poll is a billed request, even one that finds nothing.
      - wrong: Each message is delivered more times.
        why: A poll of an empty queue delivers nothing, so the number of deliveries does not change.
      - wrong: Received messages stay hidden longer.
        why: That is set by the visibility timeout of each receive, which has not changed.
      - right: New messages wait longer.
        why: A message now waits up to 30 seconds for the next poll.
