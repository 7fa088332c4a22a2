version: 1
topic: duplicate-detection
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/duplicate-detection]
questions:
  - id: repeat-send-succeeds
    traps: [13]
    rules: [SB-DUP-1, SB-DUP-4]
    prompt: >-
      A queue has duplicate detection, with a window of ten minutes. An order is sent, received and completed. Two
      minutes later the sender sends it again, with the same `MessageId`. What happens to the second send?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 10m}}
      producers: {shop: {to: orders, times: [0, 2m], messageId: order-7}}
      consumers: {worker: {from: orders, work: 1s}}
    options:
      - wrong: It fails with an error that names the duplicate.
        why: The broker reports success, so that a sender can safely retry.
        if: {sendFailed: 1}
      - wrong: It succeeds, and the order is handled again.
        why: The broker remembers the IDs that were sent, even after the first message is completed.
        if: {runs: 2}
      - right: It succeeds, and the broker discards the message.
        why: The broker remembers the ID for the whole window. It does not tell the sender that it discarded the message.
        if: {acknowledged: 2, duplicatesDropped: 1, runs: 1}
      - wrong: It succeeds, and the message is dead-lettered.
        why: A duplicate is not stored anywhere.
        if: {deadLettered: 1}

  - id: what-makes-a-duplicate
    traps: [12]
    rules: [SB-DUP-2, CH-TRAP-3]
    prompt: >-
      A queue has duplicate detection, and its other settings are the defaults. Two messages are sent to it one second
      apart. They have only one thing in common. In which case does the broker discard the second message?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true}}
      producers: {shop: {to: orders, times: [0, 1s]}}
    goal: {duplicatesDropped: 1}
    options:
      - right: The same `MessageId`
        why: The broker compares only the ID. If you reuse an ID by mistake, you lose a message.
        set: {producers.shop.messageId: same, producers.shop.size: {cycle: [1KB, 2KB]}}
      - wrong: The same body
        why: The broker never reads the body.
      - wrong: The same `SessionId`
        why: A session groups related messages, so many messages have the same `SessionId`.
        set: {producers.shop.sessionId: same}
      - wrong: The same `CorrelationId`
        why: That property is for the application. Duplicate detection ignores it.
        set: {producers.shop.correlationId: same}

  - id: repeat-after-the-window
    traps: [12]
    rules: [SB-DUP-1, SB-CFG-7]
    prompt: >-
      A queue's duplicate detection window is ten minutes, and nothing is receiving from it. Messages with the same
      `MessageId` are sent at 09:00, 09:04 and 09:30. Which does the queue hold afterwards?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 10m}}
      producers: {shop: {to: orders, times: [0, 4m, 30m], messageId: order-7}}
      until: 1h
    options:
      - right: Those of 09:00 and 09:30
        why: The second is sent inside the window. At 09:30 the window has ended, although the first message is still in the queue.
        if: {pending: 2, duplicatesDropped: 1}
      - wrong: Only the one of 09:00
        why: The broker checks a history of recent IDs, not the contents of the queue.
        if: {pending: 1, duplicatesDropped: 2}
      - wrong: All three of the messages
        why: The message of 09:04 has an ID that was sent four minutes earlier.
        if: {pending: 3}

  - id: detection-leaves-redelivery
    traps: [6, 13]
    rules: [SB-DUP-5, SB-LOCK-7]
    prompt: >-
      A queue has duplicate detection. A message is sent once, and a worker in peek-lock mode crashes while handling it.
      The worker restarts before the detection window ends. What happens to the message?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true}}
      producers: {shop: {to: orders, count: 1}}
      consumers: {worker: {from: orders, work: 10s}}
      faults: [{crash: worker, at: 5s, down: 10s}]
    options:
      - wrong: It is discarded as a duplicate.
        why: Only a message that is sent a second time can be discarded.
        if: {duplicatesDropped: 1}
      - wrong: It stays hidden until the window ends.
        why: It is hidden only until its lock expires. The window does not affect receivers.
        if: {latencyMax: ">= 10m"}
      - right: It is delivered again and handled.
        why: Duplicate detection checks sends. A redelivery is not a send, so handlers must still be idempotent.
        if: {runs: 2, completed: 1, latencyMax: "< 5m"}
      - wrong: It is dead-lettered.
        why: By default, a message is dead-lettered only after ten deliveries.
        if: {deadLettered: 1}

  - id: resubmitted-copy-vanishes
    traps: [13]
    rules: [SB-DLQ-4, SB-DUP-4]
    prompt: >-
      A queue has duplicate detection, with a window of one day. A message is sent and dead-lettered. Ten minutes later,
      a repair tool sends an exact copy to the queue, and completes the dead-lettered message. Where is the message now?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 1d}}
      producers: {app: {to: jobs, count: 1}}
      consumers:
        worker: {from: jobs, handle: [{during: [0, 1m], then: dead-letter}]}
        repair: {from: jobs/$deadletterqueue, start: 10m, handle: [{send: [{to: jobs, copy: true}]}]}
      until: 1h
    options:
      - right: "Nowhere: the copy was discarded as a duplicate."
        why: It had the same `MessageId` inside the window, and the send still succeeded. Give the copy a new ID.
        if: {duplicatesDropped: 1, entities: {jobs: {enqueued: 1}, jobs/$deadletterqueue: {pending: 0}}}
      - wrong: "In the queue: dead-lettering cleared its ID."
        why: The broker remembers an ID for the whole window, even if its message is dead-lettered.
        if: {entities: {jobs: {enqueued: 2}}}
      - wrong: "In the dead-letter queue: the tool's send failed."
        why: The send of a duplicate succeeds, so the tool then completed the dead-lettered message.
        if: {entities: {jobs/$deadletterqueue: {pending: 1}}}

  - id: contract-message-id
    case: contract-review
    exams: [ai-200]
    traps: [12]
    rules: [SB-DUP-1, SB-DUP-4, SB-SEND-2]
    prompt: |-
      You create `contracts` again, with duplicate detection.

      You need to discard repeated requests, but accept each new revision.

      What should the API use as each request's `message_id`?
    options:
      - wrong: The contract's number, and nothing else
        why: A new revision that is uploaded inside the window would be discarded too.
      - wrong: A new UUID for each attempt to send
        why: A repeated request would have a new ID, so it would be analyzed again.
      - wrong: The contract's number and the time of the attempt
        why: The time is different for each attempt, so no duplicate would be detected.
      - right: The contract's number and its revision
        why: A repeated request has the same ID and is discarded. A new revision has a new ID and is accepted.

  - id: az-detect-for-an-hour
    traps: [12]
    rules: [CLI-SB-3, CLI-SB-4, CLI-SB-5, SB-DUP-1, SB-CFG-7]
    sources: [/azure/service-bus-messaging/duplicate-detection, /cli/azure/servicebus/queue]
    prompt: |-
      A device may send an order again, with the same `MessageId`, up to 30 minutes later.

      You need to create a queue that discards the second message.

      How should you complete the command?
    language: bash
    code: |
      az servicebus queue create --resource-group shop \
          --namespace-name northdepot --name orders [[1]] \
          --duplicate-detection-history-time-window [[2]]
    scenario:
      queues: {orders: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: PT1H}}
      producers: {device: {to: orders, times: [0, 30m], messageId: order-7, sessionId: device-1}}
    goal: {pending: 1}
    blanks:
      - - wrong: --enable-session true
          why: Sessions keep messages in order. They do not find duplicates.
          set: {queues.orders: {requiresSession: true}}
        - right: --enable-duplicate-detection true
          why: This enables the feature. You can set it only when you create the queue.
        - wrong: --max-delivery-count 1
          why: That limits the deliveries of one message. The second send is another message.
          set: {queues.orders: {maxDeliveryCount: 1}}
      - - wrong: PT30S
          why: That is 30 seconds, not 30 minutes.
          set: {queues.orders.duplicateDetectionHistoryTimeWindow: PT30S}
        - wrong: PT10M
          why: Ten minutes is the default. After that time, the broker no longer remembers the ID.
          set: {queues.orders.duplicateDetectionHistoryTimeWindow: PT10M}
        - right: PT1H
          why: The broker remembers each ID for one hour, which is long enough.
