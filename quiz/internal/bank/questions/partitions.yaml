version: 1
topic: partitions
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-partitioning]
questions:
  - id: meter-readings-partition-order
    traps: [1]
    rules: [SB-PART-2, SB-PART-4, SB-PART-5]
    prompt: |-
      A meter sends its readings to a partitioned queue. One handler reads the queue, one message at a time. After a
      backlog, it gets the readings in the wrong order.

      You need to receive the readings in the order in which they were sent.

      What should you do?
    scenario:
      servicebus: {latency: 0}
      queues: {readings: {enablePartitioning: true}}
      producers: {meter: {to: readings, every: 1s, count: 50}}
      consumers: {worker: {from: readings, start: 1m, work: 100ms}}
    goal: {completed: 50, outOfOrder: 0}
    options:
      - wrong: Give all readings the same `CorrelationId`.
        why: The broker does not use `CorrelationId` to choose a partition.
        set: {producers.meter.correlationId: meter-7}
      - right: Give all readings the same `PartitionKey`.
        why: Messages with one key go to one partition, and a partition delivers them in order.
        set: {producers.meter.partitionKey: meter-7}
      - wrong: Create the queue with duplicate detection.
        why: Each `MessageId` is then a partition key. The readings have different ids, so they still go to many partitions.
        set: {queues.readings.requiresDuplicateDetection: true}
      - wrong: Set the handler's prefetch count to 50.
        why: Prefetch gets messages sooner. It does not sort them.
        set: {consumers.worker.prefetchCount: 50}

  - id: batch-of-ids-on-partitions
    rules: [SB-PART-2, SB-PART-6]
    prompt: >-
      A partitioned queue has duplicate detection. A sender puts 20 new invoices in one batch. Each has its own
      `MessageId`, and none has a `SessionId` or a `PartitionKey`. What happens?
    scenario:
      servicebus: {latency: 0}
      queues: {invoices: {enablePartitioning: true, requiresDuplicateDetection: true}}
      producers: {billing: {to: invoices, count: 20, batchSize: 20}}
    options:
      - wrong: The broker stores all 20 invoices.
        why: That happens without duplicate detection, because the messages then have no key.
        if: {enqueued: 20}
      - wrong: The broker stores only the first invoice.
        why: The ids are different, so none is a duplicate. A batch is also never rejected in part.
        if: {enqueued: 1}
      - wrong: The broker dead-letters all 20 invoices.
        why: A rejected message is never stored, so it cannot be dead-lettered.
        if: {deadLettered: 20}
      - right: The broker rejects the whole batch.
        why: With duplicate detection, each `MessageId` is a partition key. A batch cannot have several keys.
        if: {sendFailed: 20, enqueued: 0}

  - id: session-id-and-partition-key-differ
    rules: [SB-PART-2, SB-PART-3]
    prompt: |-
      A partitioned queue has sessions. A sender sets `SessionId` to the order's number, and `PartitionKey` to the name
      of the region. Every send fails.

      You need to make the sends succeed, and keep one session for each order.

      What should you do?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {enablePartitioning: true, requiresSession: true}}
      producers: {shop: {to: orders, every: 1s, count: 5, sessionId: "order-{n}", partitionKey: north}}
    goal: {enqueued: 5, sendFailed: 0}
    options:
      - right: Do not set `PartitionKey`.
        why: "`SessionId` is already the partition key. If a message has both, they must be equal."
        set: {producers.shop.partitionKey: null}
      - wrong: Do not set `SessionId`.
        why: A queue with sessions rejects a message that has no `SessionId`.
        set: {producers.shop.sessionId: null}
      - wrong: Set `MessageId` to the region too.
        why: "`SessionId` and `PartitionKey` are still different. `MessageId` is a key only if the message has neither."
        set: {producers.shop.messageId: north}
      - wrong: Send all orders in one batch.
        why: The two properties are still different. A batch also cannot have several partition keys.
        set: {producers.shop: {to: orders, count: 5, batchSize: 5, sessionId: "order-{n}", partitionKey: north}}

  - id: transaction-needs-partition-key
    rules: [SB-PART-7, SB-PART-9]
    prompt: |-
      A handler reads a partitioned queue. In one transaction, it completes a message whose `PartitionKey` is `job-4`, and
      sends the next step to the same queue. The new message has no key, and the transaction fails.

      You need to make the transaction succeed.

      What should you do?
    scenario:
      servicebus: {latency: 0}
      queues: {steps: {enablePartitioning: true}}
      producers: {app: {to: steps, count: 1, partitionKey: job-4, subject: first}}
      consumers: {worker: {from: steps, handle: [{when: "sys.Label = 'first'", send: [{to: steps}], transaction: true}]}}
    goal: {completed: 2, deadLettered: 0}
    options:
      - wrong: Raise the queue's maximum delivery count.
        why: The transaction fails in the same way on every delivery.
        set: {queues.steps.maxDeliveryCount: 20}
      - wrong: Set the new message's `CorrelationId` to `job-4`.
        why: "`CorrelationId` is not a partition key, so the message still has none."
        set: {consumers.worker.handle.0.send.0.correlationId: job-4}
      - right: Set the new message's `PartitionKey` to `job-4`.
        why: A transaction works in one partition. The same key puts the new message where the completed one is.
        set: {consumers.worker.handle.0.send.0.partitionKey: job-4}
      - wrong: Raise the queue's lock duration to five minutes.
        why: The lock has not expired. The broker rejects the send because it has no key.
        set: {queues.steps.lockDuration: 5m}
