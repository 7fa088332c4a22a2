version: 1
topic: duplicate-detection
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/duplicate-detection]
questions:
  - id: repeat-send-succeeds
    traps: [13]
    rules: [SB-DUP-1, SB-DUP-4]
    prompt: >-
      A queue detects duplicates over ten minutes. An order is sent, received and completed. Two minutes later the
      sender sends it again, with the same `MessageId`. What happens to the second send?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 10m}}
      producers: {shop: {to: orders, times: [0, 2m], messageId: order-7}}
      consumers: {worker: {from: orders, work: 1s}}
    options:
      - wrong: It fails with an error that names the duplicate.
        why: A retry is meant to be safe, so it is reported as a success.
        if: {sendFailed: 1}
      - wrong: It succeeds, and the order is handled again.
        why: The history is of IDs that were sent. It does not matter that the first message has gone.
        if: {runs: 2}
      - right: It succeeds, and the broker discards the message.
        why: The broker remembers the ID for the whole window, and does not tell the sender about the drop.
        if: {acknowledged: 2, duplicatesDropped: 1, runs: 1}
      - wrong: It succeeds, and the message is dead-lettered.
        why: A duplicate is not stored anywhere.
        if: {deadLettered: 1}

  - id: what-makes-a-duplicate
    traps: [12]
    rules: [SB-DUP-2, CH-TRAP-3]
    prompt: >-
      An unpartitioned queue detects duplicates. Two messages reach it a second apart, and are alike in only one thing.
      Which likeness gets the second one dropped?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true}}
      producers: {shop: {to: orders, times: [0, 1s]}}
    goal: {duplicatesDropped: 1}
    options:
      - right: The same `MessageId`
        why: The ID is all that is compared, so reusing one by mistake loses a good message.
        set: {producers.shop.messageId: same, producers.shop.size: {cycle: [1KB, 2KB]}}
      - wrong: The same body
        why: The broker never reads the body.
      - wrong: The same `SessionId`
        why: A session groups related messages. It is meant to hold many.
        set: {producers.shop.sessionId: same}
      - wrong: The same `CorrelationId`
        why: That field is for the application, and plays no part in the check.
        set: {producers.shop.correlationId: same}

  - id: repeat-after-the-window
    traps: [12]
    rules: [SB-DUP-1, SB-CFG-7]
    prompt: >-
      A queue's duplicate detection window is ten minutes, and nothing is receiving from it. Messages with one and the
      same `MessageId` are sent at 09:00, 09:04 and 09:30. Which does the queue hold afterwards?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 10m}}
      producers: {shop: {to: orders, times: [0, 4m, 30m], messageId: order-7}}
      until: 1h
    options:
      - right: Those of 09:00 and 09:30
        why: The second falls inside the window. By 09:30 the ID is forgotten, although the first is still queued.
        if: {pending: 2, duplicatesDropped: 1}
      - wrong: Only the one of 09:00
        why: The broker checks a history of recent IDs, not the contents of the queue.
        if: {pending: 1, duplicatesDropped: 2}
      - wrong: All three of the messages
        why: The one of 09:04 repeats an ID that was seen four minutes before.
        if: {pending: 3}

  - id: detection-leaves-redelivery
    traps: [6, 13]
    rules: [SB-DUP-5, SB-LOCK-7]
    prompt: >-
      A queue detects duplicates. A message is sent once, and a peek-lock worker crashes while handling it. The worker
      restarts well inside the detection window. What becomes of the message?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true}}
      producers: {shop: {to: orders, count: 1}}
      consumers: {worker: {from: orders, work: 10s}}
      faults: [{crash: worker, at: 5s, down: 10s}]
    options:
      - wrong: It is dropped as a repeat of itself.
        why: That would lose work after every crash. Only a second send can be dropped.
        if: {duplicatesDropped: 1}
      - wrong: It stays hidden until the window ends.
        why: It is hidden only while its lock lasts. The window has no bearing on receivers.
        if: {latencyMax: ">= 10m"}
      - right: It is delivered again and handled.
        why: Duplicate detection checks sends. A redelivery is not a send, so handlers must still be idempotent.
        if: {runs: 2, completed: 1, latencyMax: "< 5m"}
      - wrong: It is dead-lettered.
        why: One unfinished delivery does not use up the default limit of ten.
        if: {deadLettered: 1}

  - id: resubmitted-copy-vanishes
    traps: [13]
    rules: [SB-DLQ-4, SB-DUP-4]
    prompt: >-
      A queue detects duplicates over one day. Ten minutes after a message is sent and dead-lettered, a repair tool
      sends an exact copy of it to the queue, and completes the dead letter. Where is the message now?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 1d}}
      producers: {app: {to: jobs, count: 1}}
      consumers:
        worker: {from: jobs, handle: [{during: [0, 1m], then: dead-letter}]}
        repair: {from: jobs/$deadletterqueue, start: 10m, handle: [{send: [{to: jobs, copy: true}]}]}
      until: 1h
    options:
      - right: "Nowhere: the copy was dropped as a repeat."
        why: It reused a `MessageId` inside the window, and the send looked like a success. Give the copy a new ID.
        if: {duplicatesDropped: 1, entities: {jobs: {enqueued: 1}, jobs/$deadletterqueue: {pending: 0}}}
      - wrong: "In the queue: dead-lettering cleared its ID."
        why: An ID stays in the history for the whole window, whatever becomes of its message.
        if: {entities: {jobs: {enqueued: 2}}}
      - wrong: "In the dead-letter queue: the tool's send failed."
        why: The send of a duplicate succeeds, so the tool went on to complete the dead letter.
        if: {entities: {jobs/$deadletterqueue: {pending: 1}}}

  - id: contract-message-id
    case: contract-review
    exams: [ai-200]
    traps: [12]
    rules: [SB-DUP-1, SB-DUP-4, SB-SEND-2]
    prompt: You recreate `contracts` with duplicate detection. What should the API use as each request's `message_id`?
    options:
      - wrong: The contract's number, and nothing else
        why: A new revision that is uploaded inside the window would be dropped too.
      - wrong: A new UUID for each attempt to send
        why: A repeat would look like a new message, and be analyzed again.
      - wrong: The contract's number and the time of the attempt
        why: The time differs on each attempt, so no repeat would be caught.
      - right: The contract's number and its revision
        why: A repeated send has the same value and is dropped. A new revision has a new one and gets through.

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
