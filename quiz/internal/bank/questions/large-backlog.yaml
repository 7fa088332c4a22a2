version: 1
topic: large-backlog
exams: [az-204]
sources: [/azure/service-bus-messaging/service-bus-quotas]
questions:
  - id: queue-is-full
    exams: [az-204, ai-200]
    rules: [SB-TIER-6, SB-ERR-2]
    prompt: >-
      A Service Bus queue in the Standard tier has a maximum size of 1 GB. Its workers are stopped. Senders try to add
      1.2 GB of messages. What happens when the queue is full?
    scenario:
      queues: {pictures: {maxSizeInMegabytes: 1024}}
      producers: {cameras: {to: pictures, every: 100ms, count: 5000, size: 250KB}}
    options:
      - right: The newest sends fail with an error.
        why: A full queue rejects new messages with `QuotaExceeded`, and keeps the messages that it has.
        if: {sendFailed: "> 0", pending: "> 4000"}
      - wrong: The oldest messages are deleted.
        why: The broker never deletes a stored message to make space.
        if: {sendFailed: 0, deadLettered: 0, pending: "< 5000"}
      - wrong: The newest messages are moved to a separate queue.
        why: There is no queue for extra messages. Even the dead-letter queue counts toward the same size.
        if: {deadLettered: "> 0"}
      - wrong: The queue grows automatically.
        why: The maximum size changes only when you change it.
        if: {pending: 5000}

  - id: dead-letters-fill-the-queue
    lesson: locks
    exams: [az-204, ai-200]
    traps: [11]
    rules: [SB-ERR-2, SB-DLQ-3, SB-DLQ-4]
    sources: [/azure/service-bus-messaging/service-bus-messaging-exceptions-latest, /azure/service-bus-messaging/service-bus-dead-letter-queues]
    prompt: |-
      For months, the workers of a queue have dead-lettered the messages that they cannot parse. Now sends fail with
      `QuotaExceeded`, although the queue has no active messages.

      You need to prevent this error in the future.

      What should you use?
    scenario:
      queues: {feed: {maxSizeInMegabytes: 1024}}
      producers: {partner: {to: feed, every: 1s, count: 4500, size: 250KB}}
      consumers: {worker: {from: feed, handle: [{then: dead-letter}]}}
    goal: {sendFailed: 0}
    options:
      - wrong: A setting that makes old messages expire sooner
        why: That is the time to live. It does not apply in the dead-letter queue.
        set: {queues.feed.defaultMessageTimeToLive: 1m}
      - wrong: More workers on the main queue
        why: The main queue is already empty, and these workers do not read the dead-letter queue.
        set: {consumers.worker.instances: 4}
      - right: A receiver for the dead-letter queue
        why: Dead-lettered messages count toward the queue's size, and stay until a receiver removes them.
        set: {consumers.cleaner: {from: feed/$deadletterqueue}}
      - wrong: A higher maximum delivery count
        why: The workers dead-letter these messages themselves, on the first delivery.
        set: {queues.feed.maxDeliveryCount: 100}

  - id: three-day-outage
    traps: [2]
    rules: [CH-PICK-1, SB-TIER-6, SQ-CAP-1, SQ-SIZE-1]
    sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted]
    prompt: |-
      Meters send 50 messages of 10 KB each second, which is about 41 GB a day.

      You need to store all the messages in one queue while its consumer is offline for three days.

      Does the proposal meet the goal?
    proposals:
      - wrong: Use a Standard Service Bus queue of the largest size.
        why: The largest is 80 GB, with partitioning. Three days need about 124 GB.
      - wrong: Use a Premium Service Bus queue of the largest size, with no other setting changed.
        why: The namespace has more space, but one queue holds at most 80 GB.
      - right: Use a Storage queue, with default settings.
        why: It can hold terabytes, each message is under 64 KB, and a message is kept for seven days by default.
