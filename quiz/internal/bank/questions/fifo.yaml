version: 1
topic: fifo
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-sessions]
questions:
  - id: ledger-pool-order
    check: guaranteed-order
    traps: [1]
    rules: [SB-ORD-3, SB-SESS-4, SB-SESS-6]
    prompt: |-
      Several handlers read one Service Bus queue of bank operations. Sometimes a withdrawal finishes before a deposit that
      was sent earlier for the same account.

      You need to handle each account's messages in the order in which they were sent.

      What should you use?
    scenario:
      servicebus: {latency: 0}
      queues: {ledger: {}}
      producers: {bank: {to: ledger, count: 6, sessionId: {cycle: [a, b]}}}
      consumers: {worker: {from: ledger, concurrency: 2, start: 1s, work: 1s, handle: [{when: "sys.MessageId = 'bank-1'", work: 10s}]}}
    goal: {completed: 6, outOfOrder: 0}
    options:
      - wrong: A queue with duplicate detection enabled
        why: That discards a message that is sent twice. Two handlers can still work on one account at the same time.
        set: {queues.ledger.requiresDuplicateDetection: true}
      - wrong: A queue with the longest lock duration
        why: A lock covers one message. Other handlers skip it and take the next.
        set: {queues.ledger.lockDuration: 5m}
      - right: A queue with a session for each account
        why: Only one receiver at a time holds an account's session, and it receives the messages in order.
        set: {queues.ledger.requiresSession: true}
      - wrong: The same queue in a Premium namespace
        why: Premium gives dedicated capacity. It does not change how handlers share a queue.
        set: {servicebus.tier: premium}

  - id: chat-turns-session-id
    check: guaranteed-order
    traps: [1]
    rules: [SB-SESS-1, SB-SESS-6]
    prompt: |-
      A queue with sessions carries the messages of many chat conversations.

      You need to handle the messages of each conversation in order, and different conversations in parallel.

      What should the sender put in `SessionId`?
    options:
      - right: The conversation's ID
        why: Each conversation is then one session. Different receivers can hold different sessions.
      - wrong: A new random ID for every message
        why: Each message would be a separate session, and there is no order between sessions.
      - wrong: One fixed value for all messages
        why: The order is kept, but only one receiver can hold that session, so nothing runs in parallel.
      - wrong: The message's number, from 1
        why: That puts the first message of every conversation in one session, and divides each conversation.
    explanation: >-
      Messages are in order within a session, and sessions run in parallel. Choose the smallest group that needs an
      order.

  - id: session-id-without-sessions
    check: guaranteed-order
    traps: [1]
    rules: [SB-SESS-1, SB-ORD-3]
    prompt: >-
      A sender gives every message the same `SessionId`, but the queue was created without sessions. Two handlers read
      the queue in parallel. The first message takes much longer than the others. What happens?
    scenario:
      servicebus: {latency: 0}
      queues: {steps: {}}
      producers: {app: {to: steps, count: 3, sessionId: s}}
      consumers: {worker: {from: steps, concurrency: 2, work: 1s, handle: [{when: "sys.MessageId = 'app-1'", work: 10s}]}}
    options:
      - wrong: Later messages wait for the first to finish.
        why: Only a queue that requires sessions gives a whole session to one receiver.
        if: {completed: 3, outOfOrder: 0}
      - right: Later messages finish before the first one does.
        why: A queue without sessions ignores `SessionId`, so the second handler continues with the next messages.
        if: {completed: 3, outOfOrder: "> 0"}
      - wrong: The broker rejects all of the messages.
        why: "The opposite case is rejected: a message with no `SessionId` that is sent to a queue with sessions."
        if: {sendFailed: 3}
      - wrong: The broker dead-letters all of the messages.
        why: An unused `SessionId` is not an error.
        if: {deadLettered: 3}

  - id: failing-message-blocks-session
    rules: [SB-SESS-6, SB-DC-5]
    prompt: >-
      A session holds A, B and C, in that order. Its receiver receives one message at a time, and none in advance. A
      always fails and is abandoned. The maximum delivery count is 3. In what order does the handler get the messages?
    scenario:
      servicebus: {latency: 0}
      queues: {steps: {requiresSession: true, maxDeliveryCount: 3}}
      producers: {app: {to: steps, count: 3, sessionId: s, messageId: {cycle: [A, B, C]}}}
      consumers: {worker: {from: steps, work: 1s, handle: [{when: "sys.MessageId = 'A'", then: fail}]}}
    options:
      - wrong: A, B, C, A, A
        why: Abandoning does not move a message to the end of its session.
        if: {order: [A, B, C, A, A]}
      - wrong: A, B, A, C, A
        why: Later messages are not delivered between the retries. That would change the order.
        if: {order: [A, B, A, C, A]}
      - wrong: A, A, A, and nothing more
        why: Dead-lettering A does not close the session. B and C are still delivered.
        if: {order: [A, A, A]}
      - right: A, A, A, B, C
        why: An abandoned message is delivered next, so A blocks its session until it is dead-lettered. Then B and C are delivered.
        if: {order: [A, A, A, B, C]}

  - id: storage-reappears-later
    lesson: storage-queues
    exams: [az-204]
    traps: [1]
    rules: [SQ-ORD-1, SQ-ORD-3, SQ-VIS-6]
    sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted, /rest/api/storageservices/get-messages]
    prompt: >-
      One worker reads a Storage queue, one message at a time, with a visibility timeout of 30 seconds. It receives A,
      fails after a second, and does not delete A. B is also in the queue, and takes a second. What does the worker
      receive next?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 2, messageId: {cycle: [A, B]}}}
      consumers: {worker: {from: jobs, work: 1s, handle: [{when: "sys.MessageId = 'A' AND sys.DeliveryCount = 1", then: fail}]}}
    options:
      - wrong: A again, and only then B
        why: A hidden message does not block B.
        if: {order: [A, A, B]}
      - right: B, and later A again
        why: >-
          A hidden message does not block others, so B finishes first. A Storage queue does not guarantee FIFO, even
          with one worker.
        if: {order: [A, B, A]}
      - wrong: B, and A never again
        why: Receiving only hid A. It was not deleted, so it becomes visible again.
        if: {order: [A, B]}

  - id: no-session-id-on-session-queue
    rules: [SB-SESS-2]
    prompt: A queue requires sessions. An old client sends it a message with no `SessionId`. What happens?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresSession: true}}
      producers: {old: {to: orders, count: 1}}
    options:
      - right: The send fails with an error, and nothing is stored.
        why: A queue with sessions rejects such a message as an invalid operation.
        if: {sendFailed: 1, enqueued: 0}
      - wrong: The message is stored in a default session.
        why: There is no default session. The sender must name one.
        if: {acknowledged: 1, pending: 1}
      - wrong: The send succeeds, and the message is discarded.
        why: The sender gets an error.
        if: {acknowledged: 1, enqueued: 0}

  - id: add-sessions-to-live-queue
    rules: [SB-LIM-7, SB-SESS-3, SB-SESS-2]
    sources: [/azure/service-bus-messaging/enable-message-sessions, /azure/service-bus-messaging/message-sessions]
    prompt: |-
      A queue in a Standard namespace was created without sessions.

      You need to handle each customer's messages in order.

      Which three actions should you perform?
    options:
      - right: Make the receivers accept sessions.
        why: A queue with sessions rejects a receiver that does not use sessions.
      - right: Make the senders set `SessionId` to the customer.
        why: That groups the messages. The new queue rejects a message without it.
      - wrong: Move the queue to a Premium namespace.
        why: Standard has sessions. Only Basic does not.
      - right: Create a new queue that requires sessions.
        why: You cannot change this setting after a queue is created.
      - wrong: Create each customer's session in advance.
        why: There is no call to create a session. It exists when a message has its ID.

  - id: one-session-many-workers
    rules: [SB-SESS-4, SB-SESS-6]
    prompt: >-
      Twelve messages share one `SessionId`, and each takes 10 seconds. You scale from one session receiver to four,
      each handling one message at a time. About how long do all twelve messages take?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {requiresSession: true}}
      producers: {app: {to: jobs, count: 12, sessionId: all}}
      consumers: {worker: {from: jobs, instances: 4, concurrency: 1, work: 10s}}
    options:
      - wrong: 30 seconds
        why: That would need at least four sessions, with equal shares of the messages.
        if: {lastRunEnd: 30s}
      - wrong: 10 seconds
        why: That would need twelve handlers and twelve sessions.
        if: {lastRunEnd: 10s}
      - right: 120 seconds
        why: >-
          One receiver holds the session, so the other three are idle. Messages that are handled in order cannot be
          handled in parallel.
        if: {lastRunEnd: 120s}
      - wrong: 480 seconds
        why: The receivers do not each get a copy. Each message is handled once.
        if: {lastRunEnd: 480s}

  - id: parcel-scan-order
    lesson: topics
    case: parcel-network
    traps: [1]
    rules: [SB-ORD-3, SB-SESS-6, SB-CFG-5]
    prompt: |-
      Tracking reads its own subscription with several handlers.

      You need to guarantee that each parcel's scans are applied in order.

      Does the proposal meet the goal?
    scenario:
      servicebus: {latency: 0}
      topics: {scans: {subscriptions: {tracking: {}}}}
      producers: {scanner: {to: scans, count: 6, sessionId: {cycle: [p1, p2]}}}
      consumers: {tracking: {from: scans/tracking, concurrency: 2, start: 1s, work: 1s, handle: [{when: "sys.MessageId = 'scanner-1'", work: 10s}]}}
    goal: {completed: 6, outOfOrder: 0}
    proposals:
      - wrong: Use receive-and-delete, so that no scan is delivered twice.
        why: Parallel handlers still finish in any order. Also, a crash now loses scans.
        set: {consumers.tracking.mode: receive-and-delete}
      - right: Create the subscription with sessions, and use session receivers.
        why: You enable sessions on each subscription. Only one receiver at a time then holds a parcel's session.
        set: {topics.scans.subscriptions.tracking.requiresSession: true}
      - wrong: Make the receiver fetch several scans in advance, in sequence.
        why: That is prefetch. The scans are already delivered in sequence, but parallel handlers finish in any order.
        set: {consumers.tracking.prefetchCount: 10}

  - id: az-queue-for-order
    traps: [1]
    rules: [CLI-SB-4, CLI-SB-5, SB-SESS-6, SB-ORD-3]
    sources: [/azure/service-bus-messaging/enable-message-sessions, /cli/azure/servicebus/queue]
    prompt: |-
      Senders set `SessionId` to the customer's number. Several handlers will read a new queue.

      You need to guarantee that each customer's messages are handled in order.

      How should you complete the command?
    language: bash
    code: |
      az servicebus queue create --resource-group shop \
          --namespace-name northdepot --name orders [[1]]
    scenario:
      queues: {orders: {}}
      producers: {shop: {to: orders, count: 6, sessionId: {cycle: [a, b]}}}
      consumers:
        worker: {from: orders, concurrency: 2, start: 1s, work: 1s, handle: [{when: "sys.MessageId = 'shop-1'", work: 10s}]}
    goal: {completed: 6, outOfOrder: 0}
    blanks:
      - - right: --enable-session true
          why: One receiver at a time then holds each session. You can set this only when you create the queue.
          set: {queues.orders.requiresSession: true}
        - wrong: --max-delivery-count 1
          why: No message is delivered twice, but two handlers can still work on one customer's messages at the same time.
          set: {queues.orders.maxDeliveryCount: 1}
        - wrong: --lock-duration PT5M
          why: A lock covers one message. Other handlers receive the next messages.
          set: {queues.orders.lockDuration: PT5M}
